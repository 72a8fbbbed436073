"""Holding a run to a theorem: its bound, and its formulas evaluated on the exact trace."""

from deltaphi.proofs.audit.guarantees import Guarantee, Judgement, guarantee

__all__ = ["Guarantee", "Judgement", "guarantee"]
