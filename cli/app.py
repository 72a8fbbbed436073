"""The `deltaphi` command and its subcommands."""

from typing import Annotated

import typer

from deltaphi.cli.adversary import adversary
from deltaphi.cli.check import SETTINGS, check
from deltaphi.cli.conform import ConformCommand, conform
from deltaphi.cli.export import export
from deltaphi.cli.falsify import falsify
from deltaphi.cli.optimum import optimum
from deltaphi.cli.recheck import recheck
from deltaphi.cli.report import report
from deltaphi.cli.run import ALGORITHM_LIST, run
from deltaphi.cli.vectors import vectors
from deltaphi.cli.verify import verify
from deltaphi.cli.worst_case import worst_case

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)


def _show_version(wanted: bool) -> None:
    if wanted:
        from deltaphi import __version__

        print(f"deltaphi {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Prove, run, attack and port online algorithms.

    Exit codes: 0 success, 1 a negative answer, 2 bad input, 3 unknown.

    Example: deltaphi check "log(1 + x) <= x" --given "x > -1"
    """


app.command(short_help="Prove theorems step by step, and refute the errata.")(verify)
app.command(short_help="Check certificates with the kernel alone.")(recheck)
app.command(short_help="Prove a claim, or find a point where it fails.", context_settings=SETTINGS)(check)
app.command(short_help="Run an algorithm on a file, and audit the run.", epilog=ALGORITHM_LIST)(run)
app.command(short_help="Find the offline optimum, with a certificate.")(optimum)
app.command(short_help="Play a lower-bound adversary against an algorithm.")(adversary)
app.command(short_help="Search for an instance that breaks a guarantee.")(falsify)
app.command(short_help="Search for the instance with the worst ratio.")(worst_case)
app.command(short_help="Write theorems up as one web page.")(report)
app.command(short_help="Write proofs out for Coq to check, or as LaTeX.")(export)
app.command(short_help="Write test vectors for a port.")(vectors)
app.command(short_help="Test a port against the reference.", cls=ConformCommand)(conform)
