"""The `--plot` option. It is checked as it is parsed, so a bad one is refused before any work."""

from pathlib import Path
from typing import Annotated

import typer

from deltaphi.cli.pictures import require_plottable


def draw(result: object, path: Path) -> None:
    """Save the picture. It may play the algorithm again, so a port must still be running."""
    from deltaphi.cli.plotting import plot

    plot(result, path)


PlotOption = Annotated[
    Path | None,
    typer.Option("--plot", metavar="FILE", callback=require_plottable, help="Draw the run: SVG, PNG or PDF."),
]
