"""Running an algorithm on a whole instance."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from deltaphi.reference.display import fields
from deltaphi.reference.errors import TooSmallError, UnsuitableInstanceError
from deltaphi.reference.instances import (
    ExpertsInstance,
    FlowTimeInstance,
    Instance,
    LoadBalancingInstance,
    LossesInstance,
    SetCoverInstance,
)
from deltaphi.reference.numbers import Enclosure, Rational
from deltaphi.reference.protocols import INSTANCE_TYPES, Algorithm, Problem
from deltaphi.reference.registry import load_algorithm
from deltaphi.reference.runners import (
    CoveringRunner,
    ExpertsRunner,
    FlowTimeRunner,
    LoadBalancingRunner,
    LossesRunner,
    Observer,
    Progress,
    Runner,
    SetCoverRunner,
)

if TYPE_CHECKING:
    from deltaphi.reference.optima import Optimum

_CONTENTS = {
    FlowTimeInstance: "jobs with release times and sizes",
    SetCoverInstance: "sets and elements",
    LoadBalancingInstance: "times of jobs on machines",
    ExpertsInstance: "experts' predictions and outcomes",
    LossesInstance: "experts' losses",
}


@dataclass(frozen=True)
class Run:
    """The result of a run.

    `instance` is the one played, with unit costs if they were asked for. If the algorithm showed its target
    or budget to be too small, `too_small` gives the reason and `cost` is None.
    """

    algorithm: Algorithm
    instance: Instance
    runner: Runner
    cost: Enclosure | None
    optimum: "Optimum | None"
    too_small: str | None

    @property
    def ratio(self) -> Enclosure | None:
        """Cost over optimum, where both are known and the optimum is positive."""
        if self.cost is None or self.optimum is None or self.optimum.value.lower <= 0:
            return None
        return self.cost / self.optimum.value

    @property
    def regret(self) -> Enclosure | None:
        """Cost less the best expert's, for the two expert problems."""
        if not self.algorithm.problem.by_regret or self.cost is None or self.optimum is None:
            return None
        return self.cost - self.optimum.value

    @property
    def skipped(self) -> int:
        """How many logged jobs were left out because their size is unknown."""
        return len(self.instance.skipped) if isinstance(self.instance, FlowTimeInstance) else 0

    @property
    def rounded(self) -> bool:
        """Whether the algorithm rounded its state, or the cost is an enclosure."""
        inexact = self.cost is not None and not self.cost.is_exact
        return inexact or bool(getattr(self.runner.player, "rounded", False))

    def _repr_html_(self) -> str:
        optimum = self.optimum and self.optimum.value
        values = {"cost": self.cost, "optimum": optimum, "ratio": self.ratio, "regret": self.regret}
        notes = {
            "too small": self.too_small,
            "skipped": self.skipped or None,
            "rounded": "yes" if self.rounded else None,
        }
        return fields({"algorithm": self.algorithm.name, **self.algorithm.options, **values, **notes})

    @cached_property
    def decisions(self) -> Sequence[Rational | None] | None:
        """The decisions in input order, with None for a skipped job."""
        if self.too_small is not None:
            return None
        if not isinstance(self.instance, FlowTimeInstance):
            return self.runner.decisions
        made, skipped = iter(self.runner.decisions), set(self.instance.skipped)
        return [None if job in skipped else next(made) for job in range(len(self.instance) + len(skipped))]


def run(
    algorithm: Algorithm | str,
    instance: Instance,
    *,
    with_optimum: bool = True,
    timeout: float | None = None,
    observer: Observer | None = None,
    progress: Progress | None = None,
    searching: Progress | None = None,
) -> Run:
    """Run an algorithm on an instance, and seek the offline optimum for at most `timeout` seconds.

    A name stands for that algorithm with its default options; `load_algorithm` sets others.
    `progress` is told the steps played, and `searching` the seconds spent on the optimum.
    """
    if isinstance(algorithm, str):
        algorithm = load_algorithm(algorithm)
    instance = prepare(algorithm, instance)
    runner = _start(algorithm, instance, observer)
    cost = too_small = None
    try:
        runner.play(instance, progress)
        cost = runner.cost
    except TooSmallError as answer:
        too_small = str(answer)
    best = None
    if with_optimum:
        from deltaphi.reference.optima import optimum

        best = optimum(instance, timeout=timeout, progress=searching)
    return Run(algorithm, instance, runner, cost, best, too_small)


def play(
    algorithm: Algorithm,
    instance: Instance,
    observer: Observer | None = None,
    progress: Progress | None = None,
) -> Runner:
    """Play a whole instance and return the runner. A refused target or budget raises `TooSmallError`."""
    instance = prepare(algorithm, instance)
    runner = _start(algorithm, instance, observer)
    runner.play(instance, progress)
    return runner


def prepare(algorithm: Algorithm, instance: Instance) -> Instance:
    """The instance as this algorithm plays it: of the right kind, and with unit costs if asked for."""
    wanted = INSTANCE_TYPES[algorithm.problem]
    if not isinstance(instance, wanted):
        found = _CONTENTS.get(type(instance), f"a {type(instance).__name__}")
        raise UnsuitableInstanceError(
            f"{algorithm.name} needs {_CONTENTS[wanted]}, but the instance holds {found}"
        )
    if isinstance(instance, SetCoverInstance):
        if algorithm.unit_costs:
            return instance.with_unit_costs()
        if algorithm.problem is Problem.SET_COVER and not instance.has_equal_costs:
            raise UnsuitableInstanceError.unequal_costs()
    return instance


def _start(algorithm: Algorithm, instance: Instance, observer: Observer | None) -> Runner:
    match instance:
        case FlowTimeInstance():
            return FlowTimeRunner(algorithm, observer)
        case SetCoverInstance() if algorithm.problem is Problem.COVERING_LP:
            return CoveringRunner(algorithm, instance, observer)
        case SetCoverInstance():
            return SetCoverRunner(algorithm, instance.sets, observer, set_cost=instance.costs[0])
        case LoadBalancingInstance():
            return LoadBalancingRunner(algorithm, instance.machines, observer)
        case ExpertsInstance():
            return ExpertsRunner(algorithm, instance.experts, observer)
        case LossesInstance():
            return LossesRunner(algorithm, instance.experts, observer)
