"""The search for points at which a claim is false or has no value. Every witness is confirmed rigorously."""

from deltaphi.proofs.refuter.witnesses import Counterexample, refute

__all__ = ["Counterexample", "refute"]
