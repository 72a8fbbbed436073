"""`deltaphi lsp`."""

from importlib.util import find_spec
from typing import Annotated

import typer

from deltaphi.cli.verify import Timeout
from deltaphi.reference.errors import InputError


def lsp(
    timeout: Timeout = 5.0,
    stdio: Annotated[bool, typer.Option("--stdio", hidden=True)] = True,  # Some editors always pass it.
) -> None:
    """Check proof files as you type them. An editor starts this, and speaks the Language Server Protocol.

    Example: deltaphi lsp --timeout 10
    """
    if not timeout > 0:
        raise InputError(f"the time limit must be a positive number of seconds, not {timeout}")
    if find_spec("pygls") is None:
        raise InputError('the language server needs pygls: pip install pygls, or ".[editor]" in a clone')
    from deltaphi.cli.editor.server import Server

    Server(timeout).run()
