"""The picture of learning from experts."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import ceil
from typing import cast

import numpy
from matplotlib.figure import Figure

from deltaphi.cli.plotting.marks import FAINT, counting, legend
from deltaphi.reference.instances import ExpertsInstance, LossesInstance
from deltaphi.reference.numbers import Rational
from deltaphi.reference.players import Algorithm, Sample
from deltaphi.reference.problems.experts.runner import ExpertsRunner
from deltaphi.reference.problems.losses.runner import LossesRunner
from deltaphi.reference.running import Run

_SAMPLES = 250
_COLOURS = ("C0", "C1", "C2", "C3", "C4", "C5", "C6", "C9")

_Moment = tuple[int, float, list[float] | None]
"""A number of steps, the cost of those, and each expert's share of the weight then, if that is known."""


def draw(drawing: Figure, run: Run) -> None:
    """The experts' shares of the weight over time, and how far all are behind the expert who ends best."""
    steps = cast(ExpertsInstance | LossesInstance, run.instance)
    stride = max(ceil(len(steps) / _SAMPLES), 1)
    if isinstance(steps, ExpertsInstance):
        moments = list(_voting(run.algorithm, steps, stride))
        losses = (
            numpy.array(steps.predictions, dtype=numpy.int8).reshape(-1, steps.experts)
            != numpy.array(steps.outcomes)[:, None]
        )
    else:
        moments = list(_picking(run.algorithm, steps, stride))
        losses = numpy.array(steps.losses, dtype=float).reshape(-1, steps.experts)
    times = [time for time, _, _ in moments]
    totals = numpy.vstack([numpy.zeros(steps.experts), losses.cumsum(axis=0)])[times]
    leaders = [int(expert) for expert in totals[-1].argsort(kind="stable")[: len(_COLOURS)]]
    names = [f"expert {expert}" for expert in leaders]
    weighed = {time: shares for time, _, shares in moments if shares is not None}
    if not weighed:
        behind = drawing.subplots()
    else:
        axes, behind = drawing.subplots(2, sharex=True)
        shares = numpy.array(list(weighed.values()))[:, leaders].T
        others = [1 - shares.sum(axis=0)] if steps.experts > len(leaders) else []
        labels = [*names, f"{steps.experts - len(leaders):,} others"]
        axes.stackplot(list(weighed), *shares, *others, labels=labels, colors=[*_COLOURS, FAINT], alpha=0.85)
        axes.set(title="Weights, with the best experts lowest", ylabel="share of all weight", ylim=(0, 1))
        legend(axes)
    best = totals[:, leaders[0]]
    for expert, name, colour in zip(leaders, names, _COLOURS, strict=False):
        behind.plot(
            times, totals[:, expert] - best, color=colour, linewidth=1, label=None if weighed else name
        )
    behind.plot(
        times, numpy.array([cost for _, cost, _ in moments]) - best, "k", linewidth=2.2, label="algorithm"
    )
    loss = "mistakes" if isinstance(steps, ExpertsInstance) else "loss"
    behind.set(
        title=f"Regret against expert {leaders[0]}, who ends best", xlabel="step", ylabel=f"extra {loss}"
    )
    behind.margins(x=0)
    counting(behind.xaxis)
    legend(behind)


def _voting(algorithm: Algorithm, steps: ExpertsInstance, stride: int) -> Iterator[_Moment]:
    runner = ExpertsRunner(algorithm, steps.experts)
    for time in range(len(steps) + 1):
        if time % stride == 0 or time == len(steps):
            weights = runner.state().get("weights")
            yield time, float(runner.cost.lower), _shares(weights, steps.experts)
        if time < len(steps):
            runner.predict(steps.predictions[time])
            runner.reveal(steps.outcomes[time])


def _picking(algorithm: Algorithm, steps: LossesInstance, stride: int) -> Iterator[_Moment]:
    """Replay the run. The shares come from each draw's odds, since the exact weights can be very long."""
    runner = LossesRunner(algorithm, steps.experts)
    for time, losses in enumerate(steps.losses):
        choice = runner.pick()
        if time % stride == 0:
            odds = choice.weights if isinstance(choice, Sample) else None
            yield time, float(runner.cost.lower), _shares(odds, steps.experts)
        runner.reveal(losses)
    yield len(steps), float(runner.cost.lower), None


def _shares(weights: Sequence[Rational] | None, experts: int) -> list[float] | None:
    """Each weight over their total, or None if a user's class keeps something else under that name."""
    if not isinstance(weights, Sequence) or len(weights) != experts:
        return None
    if not all(isinstance(weight, int | Fraction) and weight >= 0 for weight in weights) or not any(weights):
        return None
    top, bottom = max(weights).as_integer_ratio()
    scaled = [weight.numerator * bottom / (weight.denominator * top) for weight in weights]
    total = sum(scaled)
    return [weight / total for weight in scaled]
