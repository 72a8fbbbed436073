"""Choosing the picture for a result, and saving it."""

from io import BytesIO
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure

from deltaphi.adversaries.outcomes import Finding
from deltaphi.adversaries.ratios.results import BestRatio, Ratio
from deltaphi.cli.pictures import require_plottable
from deltaphi.cli.plotting.ratios import draw_ratio
from deltaphi.cli.plotting.requests import draw_requests
from deltaphi.reference.catalogue import particular
from deltaphi.reference.errors import InputError
from deltaphi.reference.files import write_whole
from deltaphi.reference.numbers import Enclosure, format_decimal
from deltaphi.reference.problem import replaces
from deltaphi.reference.rules import Rules
from deltaphi.reference.running import Run, run
from deltaphi.reference.values import describe


def plot(result: object, path: str | Path) -> None:
    """Save the `figure` of a result as SVG, PNG or PDF, whichever the file's name ends in."""
    path = Path(path)
    require_plottable(path)
    image, kind = BytesIO(), path.suffix[1:].lower()
    # Without a date or random ids, the same result gives the same bytes.
    undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(kind)
    with rc_context({"svg.hashsalt": "deltaphi"}):
        figure(result).savefig(image, format=kind, dpi=130, metadata=undated)
    write_whole(path, image.getvalue())


def figure(result: object) -> Figure:
    """The picture of a run, an audit, an attack, a worst case, a ratio, or a problem's own kind of result.

    Some pictures are drawn by playing the algorithm once more.
    """
    with rc_context(
        {
            "axes.spines.top": False,
            "axes.spines.right": False,
            "legend.frameon": False,
            "axes.titlelocation": "left",
            "axes.titlesize": 11,
        }
    ):
        drawing = Figure(figsize=(10, 7), layout="constrained")
        try:
            _draw(drawing, result)
        except OverflowError:
            raise InputError("the numbers are too large to draw") from None
    return drawing


def _draw(drawing: Figure, result: Any) -> None:
    if isinstance(result, Ratio | BestRatio):
        draw_ratio(drawing, result)
        return
    if isinstance(result, Finding):
        result = run(result.algorithm, result.instance)
    result = getattr(result, "run", result)
    problem = result.algorithm.problem if isinstance(result, Run) else getattr(result, "problem", None)
    if not isinstance(problem, type):
        raise InputError(f"there is no picture of {describe(result)}")
    if isinstance(result, Run):
        drawing.suptitle(_title(result), fontweight="bold", wrap=True, parse_math=False)
    if (own := particular("deltaphi.cli.plotting.problems", problem)) is not None:
        own.draw(drawing, result)
    elif replaces(problem, "plot"):
        Rules(result.instance.setting).call("plot", drawing, result)
    else:
        draw_requests(drawing, result)


def _title(result: Run) -> str:
    amount = "gain" if result.algorithm.problem.maximise else "cost"
    facts = ["refused as too small" if result.cost is None else f"{amount} {_rough(result.cost)}"]
    facts += [f"optimum {_rough(result.optimum.value)}"] if result.optimum else []
    return f"{result.algorithm}: {', '.join(facts)}"


def _rough(value: Enclosure) -> str:
    lower, upper = format_decimal(value.lower, 6), format_decimal(value.upper, 6)
    if lower != upper:
        return f"≈ {lower} to {upper}"
    return lower if str(value) == lower else f"≈ {lower}"
