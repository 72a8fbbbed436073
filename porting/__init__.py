"""The porting kit: play a port in another language, test it against the reference, and write vectors."""

from typing import TYPE_CHECKING

from deltaphi.reference.lazy import lazily

if TYPE_CHECKING:
    from deltaphi.porting.cases import SPECIFIED
    from deltaphi.porting.conformance import Conformance, Difference, Result, Status, conform
    from deltaphi.porting.contract import check_problem
    from deltaphi.porting.margins import Margin
    from deltaphi.porting.messages import Reply
    from deltaphi.porting.ports import Port
    from deltaphi.porting.process import PortError
    from deltaphi.porting.transcripts import Case
    from deltaphi.porting.vectors import read_cases, write_cases, write_vectors
else:
    __getattr__ = lazily(__name__)

__all__ = [
    "SPECIFIED",
    "Case",
    "Conformance",
    "Difference",
    "Margin",
    "Port",
    "PortError",
    "Reply",
    "Result",
    "Status",
    "check_problem",
    "conform",
    "read_cases",
    "write_cases",
    "write_vectors",
]
