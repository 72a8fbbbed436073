"""The picture of jobs on unrelated machines."""

from collections.abc import Sequence
from typing import cast

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from deltaphi.cli.plotting.marks import ALGORITHM, OPTIMUM, boxes, counting
from deltaphi.reference.instances import LoadBalancingInstance
from deltaphi.reference.numbers import Rational
from deltaphi.reference.problems.load_balancing.optimum.makespan import MakespanCertificate
from deltaphi.reference.running import Run

_MOST_BOXES = 3_000
_MOST_SPACED_MACHINES = 128


def draw(drawing: Figure, run: Run) -> None:
    """Each machine's jobs, stacked in order of arrival, and below them the best schedule that was found."""
    jobs = cast(LoadBalancingInstance, run.instance)
    sides: list[tuple[str, str, Sequence[Rational | None]]] = [
        (run.algorithm.name, ALGORITHM, run.runner.decisions)
    ]
    if run.optimum is not None and isinstance(best := run.optimum.certificate, MakespanCertificate):
        name = "An optimal schedule" if run.optimum.value.is_exact else "The best schedule found"
        sides.append((name, OPTIMUM, best.assignment))
    panels = drawing.subplots(len(sides), sharex=True, sharey=True, squeeze=False)[:, 0]
    for axes, (name, colour, machines) in zip(panels, sides, strict=True):
        _stack(axes, jobs, [int(machine or 0) for machine in machines], colour)
        axes.set(title=f"{name}: the load of each machine, and the makespan dashed", ylabel="load")
    panels[-1].set(xlabel="machine", xlim=(-0.6 - jobs.machines / 100, jobs.machines - 0.4))
    panels[-1].set_ylim(bottom=0)
    counting(panels[-1].xaxis)


def _stack(axes: Axes, jobs: LoadBalancingInstance, machines: Sequence[int], colour: str) -> None:
    # Alternate shades tell jobs apart without outlines, which would hide the short ones.
    shades = (colour, colour + "99")
    loads, counts = [0.0] * jobs.machines, [0] * jobs.machines
    spans = []
    for times, machine in zip(jobs.times, machines, strict=False):
        below = loads[machine]
        loads[machine] += float(times[machine] or 0)
        spans.append((machine, below, loads[machine], shades[counts[machine] % 2]))
        if loads[machine] > below:
            counts[machine] += 1
    spaced = jobs.machines <= _MOST_SPACED_MACHINES
    if len(spans) > _MOST_BOXES or not spaced:
        spans = [(machine, 0, load, colour) for machine, load in enumerate(loads)]
    # Among very many machines, one that stands out must stay wide enough to see.
    half = 0.4 if spaced else max(0.5, jobs.machines / 1000)
    boxes(axes, [(machine - half, machine + half, low, high, shade) for machine, low, high, shade in spans])
    axes.axhline(max(loads), color=colour, linestyle="--", linewidth=1)
