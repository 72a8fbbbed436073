"""What a reader may need to be told."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum


class Format(StrEnum):
    """The layouts. `jobs`, `times`, `votes` and `losses` are the four kinds of CSV table."""

    JSON = "json"
    CSV = "csv"
    JOBS = "jobs"
    TIMES = "times"
    VOTES = "votes"
    LOSSES = "losses"
    SWF = "swf"
    SCP = "scp"
    RAIL = "rail"
    STEINER = "steiner"
    MATRIX = "matrix"


class Missing(StrEnum):
    """How a missing vote counts: as yes, as no, or as a mistake."""

    YES = "yes"
    NO = "no"
    WRONG = "wrong"


@dataclass(frozen=True)
class ReadOptions:
    """The layout, the machines of a time matrix with no header, and how to read a table of votes.

    `outcome` names the column of outcomes, and `yes` the label in it that means yes. `columns` names
    those that hold the data, or numbers them from 1.
    """

    format: Format | None = None
    machines: int | None = None
    outcome: str | None = None
    yes: str | None = None
    missing: Missing | None = None
    columns: Sequence[str] | None = None

    @property
    def for_votes(self) -> bool:
        """Whether any option for a table of votes is set."""
        return (self.outcome, self.yes, self.missing) != (None, None, None)
