"""The `deltaphi` command and its subcommands."""

from importlib import import_module
from typing import Annotated

import typer

_COMMANDS = {
    "verify": "Prove theorems step by step, and refute the errata.",
    "recheck": "Check certificates with the kernel alone.",
    "check": "Prove a claim, or find a point where it fails.",
    "find": "Find the best constants for a claim or a potential.",
    "run": "Run an algorithm on a file, and audit the run.",
    "optimum": "Find the offline optimum, with a certificate.",
    "adversary": "Play a lower-bound adversary against an algorithm.",
    "falsify": "Search for an instance that breaks a guarantee.",
    "worst-case": "Search for the instance with the worst ratio.",
    "ratio": "Compute an exact competitive ratio, with a certificate.",
    "report": "Write theorems up as one web page.",
    "export": "Write proofs out for Coq to check, or as LaTeX.",
    "vectors": "Write test vectors for a port.",
    "conform": "Test a port against the reference.",
    "lsp": "Check proof files in an editor, as you type.",
}
"""The command `worst-case` is the function `worst_case` of `cli/worst_case.py`, and so on.

A module may have a dict `REGISTRATION`, with further arguments for Typer.
"""


def _show_version(wanted: bool) -> None:
    if wanted:
        from deltaphi import __version__

        print(f"deltaphi {__version__}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Prove, run, attack and port online algorithms.

    Exit codes: 0 success, 1 a negative answer, 2 bad input, 3 unknown.

    Example: deltaphi check "log(1 + x) <= x" --given "x > -1"
    """


def make_app(first_word: str | None = None) -> typer.Typer:
    """The command line. If its first word is a command then only that one is loaded, to start sooner."""
    app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback()(_options)
    for name in [first_word] if first_word is not None and first_word in _COMMANDS else _COMMANDS:
        word = name.replace("-", "_")
        module = import_module(f"deltaphi.cli.{word}")
        register = app.command(name, short_help=_COMMANDS[name], **getattr(module, "REGISTRATION", {}))
        register(getattr(module, word))
    return app
