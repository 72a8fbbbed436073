"""Running an algorithm on a whole instance."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from deltaphi.reference.display import fields
from deltaphi.reference.errors import ProblemError, TooSmallError
from deltaphi.reference.instances.base import Instance
from deltaphi.reference.numbers import Enclosure
from deltaphi.reference.optima.certificates import Optimum
from deltaphi.reference.optima.solving import optimum
from deltaphi.reference.parts import parts_of
from deltaphi.reference.players import Algorithm, Player
from deltaphi.reference.problem import on_trust, replaces
from deltaphi.reference.readers.given import InstanceLike, as_instance, require_problem
from deltaphi.reference.registry import settled
from deltaphi.reference.runners.base import Early, Observer, Progress, Runner
from deltaphi.reference.settings import setting_to_json
from deltaphi.reference.values import value_to_json
from deltaphi.reference.watching import watching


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
    optimum: Optimum | None
    too_small: str | None

    @property
    def ratio(self) -> Enclosure | None:
        """Cost over optimum, where both are known and the optimum is positive."""
        if self.cost is None or self.optimum is None or self.optimum.value.lower <= 0:
            return None
        return self.cost / self.optimum.value

    @property
    def regret(self) -> Enclosure | None:
        """How much worse the run is than the best fixed decision, for a problem that is judged so."""
        if not self.algorithm.problem.by_regret or self.cost is None or self.optimum is None:
            return None
        best = self.optimum.value
        return best - self.cost if self.algorithm.problem.maximise else self.cost - best

    @property
    def skipped(self) -> int:
        """How many entries of a log were left out because their size is unknown."""
        return len(self.instance.skipped)

    @property
    def rounded(self) -> bool:
        """Whether the algorithm rounded its state, or the cost is an enclosure."""
        inexact = self.cost is not None and not self.cost.is_exact
        return inexact or bool(getattr(self.runner.player, "rounded", False))

    @property
    def on_trust(self) -> str | None:
        """The assumption that the problem's own `optimum` is right, in words, if no `certify` checked it."""
        return None if self.optimum is None else on_trust(self.algorithm.problem)

    def to_json(self, decisions: bool = False) -> dict[str, object]:
        """The result as `deltaphi run --no-audit --json` prints it, with the optimum if it was sought."""
        algorithm = self.algorithm
        optimum = self.optimum and self.optimum.value
        quantities = {"cost": self.cost, "optimum": optimum, "ratio": self.ratio, "regret": self.regret}
        setting = getattr(self.instance, "setting", None)
        return {
            **algorithm.to_json(),
            **({} if setting is None else {"setting": setting_to_json(setting)}),
            **{name: value and value.to_json() for name, value in quantities.items()},
            **({"expected": self.runner.expected} if algorithm.randomized else {}),
            **({"on_trust": self.on_trust} if self.on_trust else {}),
            "rounded": self.rounded,
            "too_small": self.too_small,
            "skipped": self.skipped,
            "read": self.instance.as_read(),
            "decisions": value_to_json(self.decisions) if decisions else None,
            **self.runner.details(),
        }

    def _repr_html_(self) -> str:
        optimum = self.optimum and self.optimum.value
        values = {"cost": self.cost, "optimum": optimum, "ratio": self.ratio, "regret": self.regret}
        notes = {
            "on trust": self.on_trust,
            "too small": self.too_small,
            "skipped": self.skipped or None,
            "rounded": "yes" if self.rounded else None,
        }
        return fields({"algorithm": self.algorithm.name, **self.algorithm.options, **values, **notes})

    @cached_property
    def decisions(self) -> Sequence[Any] | None:
        """The decisions in input order, with None for a skipped job."""
        if self.too_small is not None:
            return None
        if not self.instance.skipped:
            return self.runner.decisions
        made, skipped = iter(self.runner.decisions), set(self.instance.skipped)
        return [None if job in skipped else next(made) for job in range(len(self.instance) + len(skipped))]


def run(
    algorithm: Algorithm | str | type[Player],
    instance: InstanceLike,
    *,
    with_optimum: bool = True,
    timeout: float | None = None,
    observer: Observer | None = None,
    progress: Progress | None = None,
    searching: Progress | None = None,
    early: Early | None = None,
) -> Run:
    """Run an algorithm on an instance, and seek the offline optimum for at most `timeout` seconds.

    A name or a class stands for that algorithm with its default options; `load_algorithm` sets others.
    `progress` is told the steps played, and `searching` the seconds spent on the optimum. `early` lets a
    solver stop with its best answer so far; `runner.stopped` then says why.
    """
    algorithm = settled(algorithm)
    instance = prepare(algorithm, instance)
    cost = too_small = None
    with watching(algorithm):
        runner = parts_of(algorithm.problem).runner.ready_for(algorithm, instance, observer)
        runner.early = early
        try:
            runner.play(instance, progress)
            cost = runner.cost
        except TooSmallError as answer:
            too_small = str(answer)
    best = None
    if with_optimum and runner.stopped != "interrupt":
        best = optimum(instance, timeout=timeout, progress=searching)
        _require_unbeaten(algorithm, cost, best)
        if cost is not None and not best.value.is_exact and cost.upper < best.value.upper:
            best = best.tightened(instance, runner.decisions)
    return Run(algorithm, instance, runner, cost, best, too_small)


def play(
    algorithm: Algorithm,
    instance: InstanceLike,
    observer: Observer | None = None,
    progress: Progress | None = None,
) -> Runner:
    """Play a whole instance and return the runner. A refused target or budget raises `TooSmallError`."""
    instance = prepare(algorithm, instance)
    with watching(algorithm):
        runner = parts_of(algorithm.problem).runner.ready_for(algorithm, instance, observer)
        runner.play(instance, progress)
    return runner


def prepare(algorithm: Algorithm, instance: InstanceLike) -> Instance:
    """The instance as this algorithm plays it: of the right kind, and changed as the options ask."""
    instance = as_instance(instance, algorithm.problem, algorithm.fields)
    require_problem(instance, algorithm.problem, algorithm.name)
    return parts_of(algorithm.problem).runner.prepare(algorithm, instance)


def _require_unbeaten(algorithm: Algorithm, cost: Enclosure | None, best: Optimum) -> None:
    """Raise `ProblemError` if a run, which is a solution too, beats the problem's optimum."""
    problem = algorithm.problem
    if cost is None or problem.by_regret or problem.parts is not None:
        return
    if cost.lower > best.value.upper if problem.maximise else cost.upper < best.value.lower:
        name, found = problem.__name__, f"{algorithm.name} achieves {cost}"
        if replaces(problem, "optimum"):
            raise ProblemError(f"{name}.optimum wrongly gives {best.value}: {found}")
        advice = "decisions must list all that is_legal allows, and step must depend on its arguments alone"
        raise ProblemError(f"{name}: the best decisions give {best.value}, but {found}; {advice}")
