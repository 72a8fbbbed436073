"""The `--plot` option. It is checked as it is parsed, so a bad one is refused before any work."""

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from deltaphi.cli.output import require_destination
from deltaphi.reference.errors import InputError

if TYPE_CHECKING:
    from deltaphi.adversaries import Schedule
    from deltaphi.reference.running import Run

_FORMATS = (".svg", ".png", ".pdf")


def require_plottable(path: Path | None) -> Path | None:
    """Refuse a file that no plot can be written to."""
    if path is not None:
        if path.suffix.lower() not in _FORMATS:
            raise InputError(f"{path}: the name of a plot must end in .svg, .png or .pdf")
        require_destination("--plot", path)
        if find_spec("matplotlib") is None:
            raise InputError('a plot needs matplotlib: pip install matplotlib, or ".[plot]" in a clone')
    return path


def draw(result: "Run | Schedule", path: Path) -> None:
    """Save the picture. It may play the algorithm again, so a port must still be running."""
    from deltaphi.cli.plotting import plot

    plot(result, path)


PlotOption = Annotated[
    Path | None,
    typer.Option("--plot", metavar="FILE", callback=require_plottable, help="Draw the run: SVG, PNG or PDF."),
]
