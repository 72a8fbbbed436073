"""The `--port` option, which lets a program in another language play the named algorithm."""

import os
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from deltaphi.reference.errors import InputError

if TYPE_CHECKING:
    from deltaphi.porting import Port
    from deltaphi.reference.players import Algorithm

TIMEOUT_VARIABLE = "DELTAPHI_PORT_TIMEOUT"

PortOption = Annotated[
    str | None,
    typer.Option(
        "--port", metavar="COMMAND", help='Let this program play the algorithm, such as "node port.mjs".'
    ),
]


def open_port(command: list[str], timeout: float | None = None) -> "Port":
    """A port whose time limit is the one given, or else the environment's, or else the default."""
    from deltaphi.porting import Port

    if timeout is None and (setting := os.environ.get(TIMEOUT_VARIABLE)):
        try:
            timeout = float(setting)
        except ValueError:
            raise InputError(f"{TIMEOUT_VARIABLE} must be a number of seconds, not {setting!r}") from None
    return Port(command) if timeout is None else Port(command, timeout)


@contextmanager
def played_by(command: str | None, algorithm: "Algorithm") -> Iterator["Algorithm"]:
    """The algorithm, played by the port if there is one. The command is split into words, with quotes."""
    if command is None:
        yield algorithm
        return
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise InputError(f"--port: cannot split {command!r} into words: {error}") from None
    if not words:
        raise InputError('--port needs a command, such as "node port.mjs"')
    with open_port(words) as port:
        yield port.playing(algorithm)
