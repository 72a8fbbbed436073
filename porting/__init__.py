"""The porting kit: play a port in another language, test it against the reference, and write vectors."""

from deltaphi.porting.cases import SPECIFIED
from deltaphi.porting.conformance import Conformance, Difference, Result, Status, conform
from deltaphi.porting.margins import Margin
from deltaphi.porting.messages import Reply
from deltaphi.porting.ports import Port
from deltaphi.porting.process import PortError
from deltaphi.porting.transcripts import Case
from deltaphi.porting.vectors import read_cases, write_cases, write_vectors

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
    "conform",
    "read_cases",
    "write_cases",
    "write_vectors",
]
