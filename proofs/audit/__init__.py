"""Holding a run to a theorem: its bound, and its formulas evaluated on the exact trace."""

from deltaphi.proofs.audit.auditing import Audit, Violation, audit
from deltaphi.proofs.audit.guarantees import Guarantee, Judgement, guarantee
from deltaphi.proofs.audit.tracing import Row, write_trace

__all__ = ["Audit", "Guarantee", "Judgement", "Row", "Violation", "audit", "guarantee", "write_trace"]
