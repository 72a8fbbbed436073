"""Pictures of schedules on one machine."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, cast

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from deltaphi.cli.plotting.marks import ALGORITHM, FAINT, OPTIMUM, Box, boxes, counting, legend
from deltaphi.reference.instances import FlowTimeInstance
from deltaphi.reference.numbers import Rational, format_decimal
from deltaphi.reference.players import Algorithm
from deltaphi.reference.registry import load_algorithm
from deltaphi.reference.runners import Step
from deltaphi.reference.running import Run, play

if TYPE_CHECKING:
    from deltaphi.adversaries import Schedule

_MOST_JOBS = 40
_MOST_EXCHANGES = 24
_MOST_VECTOR_POINTS = 2_000


def draw(drawing: Figure, result: "Run | Schedule") -> None:
    """A run beside the optimum, or the exchanges that turn a schedule into SRPT's."""
    if isinstance(result, Run):
        _draw_schedule(drawing, result, cast(FlowTimeInstance, result.instance))
    else:
        _draw_exchanges(drawing, result)


def _draw_schedule(drawing: Figure, run: Run, jobs: FlowTimeInstance) -> None:
    """The algorithm beside SRPT: job by job if there are few, and always the number of active jobs."""
    best = load_algorithm("srpt")
    sides = [(run.algorithm, run.algorithm.name, ALGORITHM, run.runner.decisions)]
    if run.algorithm.name != best.name:
        sides.append((best, "SRPT at speed 1", OPTIMUM, play(best, jobs).decisions))
    releases = _floats(jobs.releases)
    if len(jobs) <= _MOST_JOBS:
        drawing.set_figheight(3 + len(sides) * (1.3 + len(jobs) / 12))
        *charts, active = drawing.subplots(len(sides) + 1, sharex=True)
        for axes, (algorithm, name, colour, completions) in zip(charts, sides, strict=True):
            axes.hlines(range(len(jobs)), releases, _floats(completions), FAINT, zorder=0)
            axes.plot(releases, range(len(jobs)), ">", color="black", markersize=3)
            boxes(axes, _shares(algorithm, jobs, colour))
            axes.set(
                title=f"{name}: a bar is as thick as the job's share",
                ylabel="job",
                ylim=(len(jobs) - 0.3, -0.7),
            )
            counting(axes.yaxis)
    else:
        active, waits = drawing.subplots(2)
        _draw_waits(waits, jobs, [(name, colour, _floats(done)) for _, name, colour, done in sides])
    for (_, name, colour, completions), style in zip(sides, ("-", "--"), strict=False):
        changes = sorted([(time, 1) for time in releases] + [(time, -1) for time in _floats(completions)])
        counts = dict(
            zip([time for time, _ in changes], accumulate(change for _, change in changes), strict=True)
        )
        dashes = style if len(jobs) <= _MOST_JOBS else "-"
        active.step(
            list(counts), list(counts.values()), dashes, where="post", color=colour, label=name, lw=1.2
        )
    active.set(
        title="Active jobs: the area under a line is the total flow time", xlabel="time", ylabel="jobs"
    )
    active.set_ylim(bottom=0)
    counting(active.yaxis)
    legend(active)


def _floats(values: Sequence[Rational | None]) -> list[float]:
    return [float(value or 0) for value in values]


def _shares(algorithm: Algorithm, jobs: FlowTimeInstance, colour: str) -> list[Box]:
    states: list[tuple[float, dict[int, Fraction]]] = []

    def record(step: Step) -> None:
        state = step.state()
        states.append((float(state["time"]), state["shares"]))

    play(algorithm, jobs, record)
    bars: list[Box] = []
    for (start, shares), (end, _) in pairwise(states):
        total = sum(shares.values())
        for job, share in shares.items() if end > start else ():
            half = 0.45 * float(share / total)
            bars.append((start, end, job - half, job + half, colour))
    return bars


def _draw_waits(axes: Axes, jobs: FlowTimeInstance, sides: Sequence[tuple[str, str, list[float]]]) -> None:
    sizes, releases = _floats(jobs.sizes), _floats(jobs.releases)
    many = len(jobs) > _MOST_VECTOR_POINTS
    for name, colour, completions in sides:
        points = [
            (size, end - start)
            for size, start, end in zip(sizes, releases, completions, strict=True)
            if size > 0 and end > start
        ]
        if points:
            across, up = zip(*points, strict=True)
            axes.loglog(
                across, up, ".", color=colour, label=name, markersize=2 if many else 5, rasterized=many
            )
    axes.set(title="Each job of positive size", xlabel="size", ylabel="flow time")
    legend(axes)


def _draw_exchanges(drawing: Figure, start: "Schedule") -> None:
    """A row for the schedule after each exchange. Of a long argument, evenly spaced steps are shown."""
    from deltaphi.adversaries import exchanges

    steps = list(exchanges(start))
    shown = min(len(steps), _MOST_EXCHANGES)
    numbers = [-(-len(steps) * count // shown) for count in range(1, shown + 1)]
    rows = [start, *[steps[number - 1].schedule for number in numbers]]
    drawing.set_figheight(1.8 + 0.38 * len(rows))
    axes = drawing.subplots()
    horizon = float(max(start.completions, default=0))
    boxes(
        axes,
        [
            (float(at), float(end), row - 0.36, row + 0.36, f"C{job % 10}")
            for row, schedule in enumerate(rows)
            for job, at, end in schedule.pieces
        ],
        outlined=len(start.jobs) <= _MOST_JOBS,
    )
    for row, schedule in enumerate(rows):
        for job, at, end in schedule.pieces:
            if end - at > horizon * len(str(job)) / 80:
                axes.text(float(at + end) / 2, row, str(job), ha="center", va="center", color="white", size=8)
    times = [float(steps[number - 1].time) for number in numbers]
    axes.plot(times, [row - 0.45 for row in range(1, len(rows))], "v", color="black", markersize=5)
    names = ["start", *[f"step {number}" for number in numbers]]
    axes.set_yticks(
        range(len(rows)),
        [
            f"{name}: flow time {format_decimal(row.flow_time, 6)}"
            for name, row in zip(names, rows, strict=True)
        ],
        size=9,
    )
    axes.set(
        title="A bar is a job. A mark shows where the exchange begins",
        xlabel="time",
        ylim=(len(rows) - 0.4, -0.6),
    )
    drawing.suptitle(f"Exchanges that turn the schedule into SRPT's: {len(steps):,}", fontweight="bold")
