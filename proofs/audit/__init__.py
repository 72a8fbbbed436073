"""Checking a run of an algorithm against its theorem: the cost bound, and the formulas on the exact trace."""

from deltaphi.proofs.audit.auditing import audit
from deltaphi.proofs.audit.guarantees import Guarantee, Judgement, guarantee
from deltaphi.proofs.audit.results import Audit, Status, Violation
from deltaphi.proofs.audit.tracing import Row, write_trace

__all__ = [
    "Audit",
    "Guarantee",
    "Judgement",
    "Row",
    "Status",
    "Violation",
    "audit",
    "guarantee",
    "write_trace",
]
