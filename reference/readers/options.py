"""The options for reading an instance file: its format, its columns, and how to read votes."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain

from deltaphi.reference.errors import InputError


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

    `outcome` names the column of outcomes, and `yes` the label in it that means yes. `columns` gives
    those that hold the data, by name or position from 1: `["a", "b"]`, `[2, 3]`, or "2-5".
    """

    format: Format | None = None
    machines: int | None = None
    outcome: str | None = None
    yes: str | None = None
    missing: Missing | None = None
    columns: Sequence[str | int] | None = None

    def __post_init__(self) -> None:
        if isinstance(self.columns, str):
            # A name that holds a comma stands in quotes, as in the file.
            cells = csv.reader(self.columns.splitlines(), skipinitialspace=True)
            object.__setattr__(self, "columns", tuple(chain.from_iterable(cells)))
        if self.columns is not None and not (
            self.columns and all(str(word).strip() for word in self.columns)
        ):
            raise InputError("--columns needs names or positions, such as a,b or 2-5")

    @property
    def for_votes(self) -> bool:
        """Whether any option for a table of votes is set."""
        return (self.outcome, self.yes, self.missing) != (None, None, None)
