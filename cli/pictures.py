"""Which files a picture can be saved in. It loads no matplotlib, so a command can ask before any work."""

from importlib.util import find_spec
from pathlib import Path

from deltaphi.reference.destinations import PLOT, require_destination
from deltaphi.reference.errors import InputError


def require_plottable(path: Path | None) -> Path | None:
    """Refuse a file that no plot can be written to."""
    if path is not None:
        if path.suffix.lower() not in PLOT.suffixes:
            raise InputError(f"{path}: the name of a plot must end in .svg, .png or .pdf")
        require_destination(path, PLOT)
        if find_spec("matplotlib") is None:
            raise InputError('a plot needs matplotlib: pip install matplotlib, or ".[plot]" in a clone')
    return path
