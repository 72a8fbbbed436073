"""Choosing the picture for a result, and saving it."""

from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from matplotlib import rc_context
from matplotlib.figure import Figure

from deltaphi.cli.plot import require_plottable
from deltaphi.cli.plotting.covers import draw_cover
from deltaphi.cli.plotting.loads import draw_loads
from deltaphi.cli.plotting.schedules import draw_exchanges, draw_schedule
from deltaphi.cli.plotting.weights import draw_weights
from deltaphi.reference.errors import InputError
from deltaphi.reference.files import write_whole
from deltaphi.reference.instances import FlowTimeInstance, LoadBalancingInstance, SetCoverInstance
from deltaphi.reference.numbers import Enclosure, abbreviate, format_decimal
from deltaphi.reference.problems.experts.instance import ExpertsInstance
from deltaphi.reference.problems.losses.instance import LossesInstance
from deltaphi.reference.running import Run

if TYPE_CHECKING:
    from deltaphi.adversaries import Schedule


def plot(result: "Run | Schedule", path: str | Path) -> None:
    """Save the `figure` of a result as SVG, PNG or PDF, whichever the file's name ends in."""
    path = Path(path)
    require_plottable(path)
    image, kind = BytesIO(), path.suffix[1:].lower()
    # Without a date or random ids, the same result gives the same bytes.
    undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(kind)
    with rc_context({"svg.hashsalt": "deltaphi"}):
        figure(result).savefig(image, format=kind, dpi=130, metadata=undated)
    write_whole(path, image.getvalue())


def figure(result: "Run | Schedule") -> Figure:
    """The picture of a run, or of the exchanges that turn a schedule into SRPT's.

    A small schedule and the experts' weights are drawn by playing the algorithm once more.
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


def _draw(drawing: Figure, result: "Run | Schedule") -> None:
    if not isinstance(result, Run):
        draw_exchanges(drawing, result)
        return
    drawing.suptitle(_title(result), fontweight="bold", wrap=True)
    match result.instance:
        case FlowTimeInstance() as jobs:
            draw_schedule(drawing, result, jobs)
        case LoadBalancingInstance() as jobs:
            draw_loads(drawing, result, jobs)
        case SetCoverInstance() as program:
            draw_cover(drawing, result, program)
        case ExpertsInstance() | LossesInstance() as steps:
            draw_weights(drawing, result, steps)


def _title(run: Run) -> str:
    options = [f"{name} {abbreviate(value)}" for name, value in run.algorithm.options.items()]
    facts = ["refused as too small" if run.cost is None else f"cost {_rough(run.cost)}"]
    facts += [f"optimum {_rough(run.optimum.value)}"] if run.optimum else []
    return f"{', '.join([run.algorithm.name, *options])}: {', '.join(facts)}"


def _rough(value: Enclosure) -> str:
    lower, upper = format_decimal(value.lower, 6), format_decimal(value.upper, 6)
    if lower != upper:
        return f"≈ {lower} to {upper}"
    return lower if str(value) == lower else f"≈ {lower}"
