"""The arguments of every command that reads an instance."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from deltaphi.reference.numbers.text import quote
from deltaphi.reference.readers import Format, Missing, ReadOptions

FileArgument = Annotated[
    Path, typer.Argument(metavar="FILE", help="The instance: JSON, CSV or a published layout, plain or .gz.")
]
FormatOption = Annotated[
    Format | None,
    typer.Option(
        "--format",
        case_sensitive=False,
        metavar="LAYOUT",
        help="The file's layout, if it fits more than one: json; csv, or its kinds jobs, times, votes and "
        "losses; swf; scp, rail or steiner; matrix.",
    ),
]
MachinesOption = Annotated[
    int | None,
    typer.Option("--machines", metavar="N", help="The number of machines of a time matrix with no header."),
]
OutcomeOption = Annotated[
    str | None,
    typer.Option("--outcome", metavar="COLUMN", help="The column of outcomes in a table of votes."),
]
YesOption = Annotated[
    str | None, typer.Option("--yes", metavar="LABEL", help="The outcome that a yes vote predicts.")
]
MissingOption = Annotated[
    Missing | None,
    typer.Option("--missing", case_sensitive=False, help="Count a missing vote as yes, no or a mistake."),
]
ColumnsOption = Annotated[
    str | None,
    typer.Option(
        "--columns",
        metavar="A,B,...",
        help="The columns that hold the data, by name or by position: a,b or 2-5.",
    ),
]

_MOST_LISTED = 8


class Layout(NamedTuple):
    """How to read the file."""

    format: FormatOption = None
    machines: MachinesOption = None
    outcome: OutcomeOption = None
    yes: YesOption = None
    missing: MissingOption = None
    columns: ColumnsOption = None

    @property
    def options(self) -> ReadOptions:
        """These arguments as the `ReadOptions` that the readers take."""
        return ReadOptions(*self)


def listed_columns(names: Sequence[str]) -> str:
    """The columns that were left out, such as `the columns 'job', 'notes'`."""
    shown = ", ".join(map(quote, names[:_MOST_LISTED]))
    if len(names) > _MOST_LISTED:
        shown += f" and {len(names) - _MOST_LISTED:,} more"
    return f"the columns {shown}" if len(names) > 1 else f"the column {shown}"
