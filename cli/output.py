"""What every command shares: exit codes, JSON output and progress."""

import json
from enum import IntEnum
from typing import Annotated

import typer

JsonFlag = Annotated[bool, typer.Option("--json", help="Print JSON alone on standard output.")]


class Exit(IntEnum):
    """The exit codes."""

    SUCCESS = 0
    NEGATIVE = 1
    BAD_INPUT = 2
    UNKNOWN = 3


def print_json(value: object) -> None:
    """Print one JSON value on one line."""
    print(json.dumps(value), flush=True)
