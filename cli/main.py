"""The `deltaphi` command: its subcommands, and how errors become exit codes."""

import gc
import sys
from typing import Annotated

import typer

from deltaphi.cli.adversary import adversary
from deltaphi.cli.check import SETTINGS, check
from deltaphi.cli.conform import ConformCommand, conform
from deltaphi.cli.falsify import falsify
from deltaphi.cli.optimum import optimum
from deltaphi.cli.output import Exit
from deltaphi.cli.recheck import recheck
from deltaphi.cli.report import report
from deltaphi.cli.run import run
from deltaphi.cli.vectors import vectors
from deltaphi.cli.verify import verify
from deltaphi.cli.worst_case import worst_case
from deltaphi.reference.errors import InputError

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"deltaphi {version('deltaphi')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Prove, run, attack and port online algorithms.

    Exit codes: 0 success, 1 a negative answer, 2 bad input, 3 unknown.
    """


app.command()(verify)
app.command()(recheck)
app.command(context_settings=SETTINGS)(check)
app.command()(run)
app.command()(optimum)
app.command()(adversary)
app.command()(falsify)
app.command()(worst_case)
app.command()(report)
app.command()(vectors)
app.command(cls=ConformCommand)(conform)


def main() -> None:
    """Run the command line."""
    # Imports and instances make many objects that live to the end; frequent collections only slow them.
    gc.set_threshold(50_000)
    try:
        app(prog_name="deltaphi")
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(Exit.BAD_INPUT)
    finally:
        # This spares the collections at exit a walk over every object.
        gc.freeze()
