"""What every command shares: exit codes, JSON output and progress."""

import json
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from itertools import islice
from pathlib import Path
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


def print_pieces(pieces: Iterable[str]) -> None:
    """Print a text that may be too long to hold, such as 200 MB of exact completion times."""
    pieces = iter(pieces)
    while batch := list(islice(pieces, 256)):
        sys.stdout.write("".join(batch))
    print()


@contextmanager
def progress(label: str, delay: float = 2.0) -> Iterator[Callable[..., None]]:
    """Yield `report(done, total, note)`, which writes to standard error once called for `delay` seconds.

    A terminal gets one line that is rewritten and finally erased; a log gets a line every five seconds.
    """
    terminal = sys.stderr.isatty()
    due: float | None = None
    shown = False

    def report(done: int, total: int | None, note: str = "") -> None:
        nonlocal due, shown
        now = time.monotonic()
        due = now + delay if due is None else due
        if now >= due:
            due, shown = now + (0.2 if terminal else 5.0), True
            line = f"{label}: {done:,}" + ("" if total is None else f" of {total:,}") + note
            print(f"\r{line}\x1b[K" if terminal else f"{line}\n", end="", file=sys.stderr, flush=True)

    try:
        yield report
    finally:
        if terminal and shown:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)


def warn_of_stale(path: Path) -> None:
    """Say that a file has the name of a certificate which this run could not give."""
    print(
        f"warning: {path} is from an earlier run, and does not certify what was just checked", file=sys.stderr
    )
