"""What every attack ends in: an instance with its exact cost and optimum, or a victim's failure."""

import dataclasses
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from math import isfinite

from deltaphi.reference.catalogue import ALGORITHMS
from deltaphi.reference.display import fields
from deltaphi.reference.errors import AlgorithmError, InputError, TooSmallError, UnsuitableInstanceError
from deltaphi.reference.instances import Instance
from deltaphi.reference.numbers import Enclosure
from deltaphi.reference.optima import optimum
from deltaphi.reference.players import Algorithm
from deltaphi.reference.problem import on_trust
from deltaphi.reference.rules import TooLargeError
from deltaphi.reference.runners import Progress
from deltaphi.reference.running import play, prepare

_REPEATS = 2

_listener: ContextVar[Progress | None] = ContextVar("listener", default=None)


@contextmanager
def reporting_to(progress: Progress | None) -> Iterator[None]:
    """Tell `progress` the steps of each game that is played inside this block."""
    before = _listener.set(progress)
    try:
        yield
    finally:
        _listener.reset(before)


def tell_progress(done: int, total: int | None) -> None:
    """Report progress to the callback of the enclosing `reporting_to` block, if there is one."""
    if (progress := _listener.get()) is not None:
        progress(done, total)


@dataclass(frozen=True)
class Finding:
    """An instance, the algorithm's cost on it, and the offline optimum."""

    algorithm: Algorithm = field(compare=False)
    instance: Instance
    cost: Enclosure
    optimum: Enclosure

    @property
    def ratio(self) -> Enclosure | None:
        """Cost over optimum, if the optimum is positive."""
        return self.cost / self.optimum if self.optimum.lower > 0 else None

    @property
    def regret(self) -> Enclosure:
        """How much worse the cost is than the optimum."""
        return self.optimum - self.cost if self.algorithm.problem.maximise else self.cost - self.optimum

    def to_json(self) -> dict[str, object]:
        """The result as its command prints it with `--json`."""
        return finding_to_json(self.algorithm, self)

    def _repr_html_(self) -> str:
        measures = {"cost": self.cost, "optimum": self.optimum, "ratio": self.ratio, "regret": self.regret}
        # A subclass adds how the instance was found.
        shown = {each.name: getattr(self, each.name) for each in dataclasses.fields(self) if each.repr}
        return fields(shown | measures | {"instance": self.instance.size})


def finding_to_json(algorithm: Algorithm, finding: Finding | None) -> dict[str, object]:
    """The keys that all attacks share. Without a finding, its instance and quantities are null."""
    trusted = on_trust(algorithm.problem)
    return {
        **algorithm.to_json(),
        **({"on_trust": trusted} if trusted else {}),
        "instance": finding and finding.instance.to_json(),
        "cost": finding and finding.cost.to_json(),
        "optimum": finding and finding.optimum.to_json(),
        "ratio": finding and finding.ratio and finding.ratio.to_json(),
    }


class VictimError(InputError):
    """The algorithm under attack raised an error or decided illegally. `instance` replays that."""

    def __init__(self, message: str, instance: Instance) -> None:
        super().__init__(message, instance)
        self.instance = instance

    def __str__(self) -> str:
        return str(self.args[0])

    @classmethod
    def wrong_refusal(cls, refusal: TooSmallError, instance: Instance) -> "VictimError":
        """The failure of refusing a target that the optimum meets."""
        return cls(f"the target can be met, but was refused at {refusal}", instance)


@contextmanager
def keeping(instance: Callable[[], Instance]) -> Iterator[None]:
    """Turn a failure of the algorithm inside the block into a `VictimError` that carries `instance()`.

    Refusing a target counts as a failure too, so use this only in a game where the target can be met.
    """
    try:
        yield
    except (AlgorithmError, UnsuitableInstanceError) as error:
        raise VictimError(str(error), instance()) from error
    except TooSmallError as error:
        raise VictimError.wrong_refusal(error, instance()) from error


def cost_of(algorithm: Algorithm, instance: Instance) -> Enclosure:
    """Play a whole instance. A refusal of the instance or of a target passes through as it is."""
    try:
        runner = play(algorithm, instance, progress=_listener.get())
    except AlgorithmError as error:
        raise VictimError(str(error), instance) from error
    if runner.obstacle is not None:
        # An instance that is hard for one seed says nothing about a rule.
        raise TooLargeError(f"the expected cost is out of reach: {runner.obstacle}")
    return runner.cost


def measure(algorithm: Algorithm, instance: Instance, timeout: float | None = None) -> Finding:
    """Score an instance exactly, as `run` would. `timeout` is for the optimum."""
    instance = prepare(algorithm, instance)
    return Finding(
        algorithm, instance, cost_of(algorithm, instance), optimum(instance, timeout=timeout).value
    )


def require_repeatable(algorithm: Algorithm, finding: Finding) -> None:
    """Run a user's algorithm on the finding's instance again, and raise `VictimError` if the cost differs."""
    if algorithm.name in ALGORITHMS:
        return
    for _ in range(_REPEATS):
        with keeping(lambda: finding.instance):
            again = cost_of(algorithm, finding.instance)
        if again != finding.cost:
            raise VictimError(
                f"{algorithm.name} cost {finding.cost} and then {again} on one instance; keep its state in "
                "the object, and for chance set randomized = True and leave the draws to deltaphi",
                finding.instance,
            )


def require_limits(seconds: float, tries: int | None) -> None:
    """Refuse a limit on a search that is not a positive number."""
    if tries is not None and tries < 1:
        raise InputError(f"the number of tries must be at least 1, not {tries}")
    if not (isfinite(seconds) and seconds > 0):
        raise InputError(f"the time limit must be a positive number of seconds, not {seconds:g}")
