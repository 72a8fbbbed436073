"""The picture of a run on any problem that is defined by its methods."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any, cast

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from deltaphi.cli.plotting.marks import ALGORITHM, OPTIMUM, counting, legend
from deltaphi.reference.instances.requests import RequestInstance
from deltaphi.reference.optima.decisions import DecisionsCertificate
from deltaphi.reference.rules import Rules, costs_of
from deltaphi.reference.running import Run
from deltaphi.reference.values import show_value

_MOST_LABELLED = 60
_MOST_POINTS = 2_000


def draw_requests(drawing: Figure, run: Run) -> None:
    """Both totals over time. Under a short run, each request with both decisions."""
    instance = cast(RequestInstance, run.instance)
    sides = {"algorithm": (ALGORITHM, run.runner.decisions)}
    if run.optimum is not None:
        sides["optimum"] = (OPTIMUM, cast(DecisionsCertificate, run.optimum.certificate).decisions)
    short = 0 < len(instance) <= _MOST_LABELLED
    heights = [3, 1] if short else [3]
    totals, *lower = drawing.subplots(len(heights), sharex=True, squeeze=False, height_ratios=heights)[:, 0]
    times = sorted({*range(0, len(instance), len(instance) // _MOST_POINTS + 1), len(instance)})
    for name, (colour, decisions) in sides.items():
        so_far = list(accumulate(costs_of(Rules(instance.setting), instance.requests, decisions), initial=0))
        label = (
            f"{name}, seed {run.algorithm.seed}" if run.algorithm.randomized and name == "algorithm" else name
        )
        totals.plot(
            times, [float(so_far[time]) for time in times], ".-" if short else "-", color=colour, label=label
        )
    totals.set(ylabel=f"{'gain' if instance.setting.maximise else 'cost'} so far")
    totals.set_title(instance.size, parse_math=False)
    legend(totals)
    for axes in lower:
        _write_rows(axes, {"request": ("black", instance.requests), **sides})
    [totals, *lower][-1].set(xlabel="step")
    counting(totals.xaxis)


def _write_rows(axes: Axes, rows: Mapping[str, tuple[str, Sequence[Any]]]) -> None:
    for place, (colour, values) in enumerate(rows.values()):
        texts = [text if len(text := show_value(value)) <= 9 else f"{text[:8]}…" for value in values]
        crowded = max(map(len, texts)) * len(texts) > 90
        for step, text in enumerate(texts, 1):
            axes.text(
                step,
                place,
                text,
                color=colour,
                ha="center",
                va="center",
                size=8,
                rotation=90 if crowded else 0,
                parse_math=False,
            )
    axes.set(ylim=(len(rows) - 0.5, -0.5), yticks=range(len(rows)), yticklabels=list(rows))
    axes.spines["left"].set_visible(False)
    axes.tick_params(left=False)
