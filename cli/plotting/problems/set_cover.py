"""The picture of a fractional cover."""

from collections.abc import Sequence
from typing import cast

from matplotlib.figure import Figure

from deltaphi.cli.plotting.marks import ALGORITHM, OPTIMUM, counting, legend
from deltaphi.reference.instances import SetCoverInstance
from deltaphi.reference.numbers import Rational
from deltaphi.reference.problems.set_cover.optimum.cover import CoverCertificate
from deltaphi.reference.running import Run

_FEW = 100
_MOST_VECTOR_POINTS = 2_000


def draw(drawing: Figure, run: Run) -> None:
    """How much of each set is bought, and how well each element is covered."""
    program = cast(SetCoverInstance, run.instance)
    sides: list[tuple[str, str, str, Sequence[Rational | None]]] = [
        (run.algorithm.name, ALGORITHM, "o", run.runner.decisions)
    ]
    if run.optimum is not None and isinstance(best := run.optimum.certificate, CoverCertificate):
        sides.append(("an optimum" if run.optimum.value.is_exact else "best found", OPTIMUM, "x", best.x))
    bought, covered = drawing.subplots(2)
    for name, colour, marker, solution in sides:
        x = [float(value or 0) for value in solution]
        used = [index for index, value in enumerate(x) if value]
        coverage = sorted(sum(x[index] for index in sets) for sets in program.elements)
        size = 7 if program.sets <= _FEW else 3
        bought.plot(
            used,
            [x[index] for index in used],
            marker,
            color=colour,
            label=name,
            markersize=size,
            rasterized=len(used) > _MOST_VECTOR_POINTS,
        )
        covered.plot(
            range(1, len(coverage) + 1),
            coverage,
            marker=marker if len(program) <= _FEW else "",
            color=colour,
            label=name,
        )
    covered.axhline(1, color="black", linestyle=":", linewidth=1, label="needed")
    margin = 0.5 + program.sets / 100
    bought.set(
        title="The sets that are bought", xlabel="set", ylabel="x", xlim=(-margin, program.sets - 1 + margin)
    )
    covered.set(title="Coverage of the elements", xlabel="elements, least covered first", ylabel="sum of x")
    for axes in (bought, covered):
        axes.set_ylim(0, axes.get_ylim()[1] * 1.05)
        counting(axes.xaxis)
        legend(axes)
