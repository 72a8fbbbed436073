"""What all runners share: starting the player, numbering steps, draws, errors and observers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import cycle
from random import Random
from typing import Any, ClassVar, Literal, cast

from deltaphi.reference.catalogue import name_of_problem
from deltaphi.reference.errors import AlgorithmError, InputError, ProblemError, UnsuitableInstanceError
from deltaphi.reference.instances import Instance
from deltaphi.reference.numbers import Enclosure, Rational, common_denominator
from deltaphi.reference.numbers.rounding import SizeLimitError
from deltaphi.reference.players import Algorithm, Event
from deltaphi.reference.values import describe

_DRAW_BITS = 64


@dataclass(frozen=True, slots=True)
class Step:
    """What an observer sees once an event has been answered and the decision applied.

    `state()` gives the exact state of the runner and the algorithm, by name. Call it before the observer
    returns. `decision` is None for an event that needs none, and for a round of an LP solver.
    """

    number: int
    event: Event
    decision: object
    state: Callable[[], Mapping[str, Any]]


Observer = Callable[[Step], None]
Progress = Callable[[int, int | None], None]
"""Is told how many events or rounds are done, and of how many if that is known."""


@dataclass(frozen=True)
class Early:
    """Lets a solver that always has an answer stop with it: after `seconds`, or on `KeyboardInterrupt`.

    `tell` is told now and then, in words, how near to the optimum that answer is certified to be.
    """

    seconds: float | None = None
    tell: Callable[[str], None] | None = None


class Runner(ABC):
    """The base class of runners. A runner gives one algorithm its events, checks its decisions and adds
    costs.

    Each runner is for one run. Steps count from 1.
    """

    derived: ClassVar[bool] = False
    """Whether it runs the problems that have no runner of their own."""
    early: Early | None = None
    stopped: Literal["timeout", "interrupt"] | None = None
    """What ended the run before its algorithm did, if `early` allowed that."""

    def __init__(self, algorithm: Algorithm, observer: Observer | None, *size: object) -> None:
        parts = algorithm.problem.parts
        if not (isinstance(self, parts.runner) if parts else self.derived):
            problem = name_of_problem(algorithm.problem)
            raise InputError(f"{algorithm.name} solves {problem}, which {type(self).__name__} does not run")
        self.algorithm = algorithm
        self.steps = 0
        self._observer = observer
        self._random = Random(algorithm.seed) if algorithm.randomized else None
        self._fixed_draws = cycle(algorithm.draws)
        self.player = self._ask(lambda size: algorithm.factory(*size), size)

    @classmethod
    def prepare(cls, algorithm: Algorithm, instance: Any) -> Instance:
        """The instance as this algorithm plays it."""
        return cast(Instance, instance)

    @classmethod
    @abstractmethod
    def ready_for(cls, algorithm: Algorithm, instance: Any, observer: Observer | None) -> "Runner":
        """A fresh runner that can play this instance."""

    @property
    @abstractmethod
    def cost(self) -> Enclosure:
        """The cost so far. Where `expected` says so, it is the expectation over all draws."""

    @property
    def expected(self) -> bool:
        """Whether the algorithm is randomised, and the cost is its expectation and not that of one seed."""
        return False

    @property
    def obstacle(self) -> str | None:
        """Why the expectation of a randomised rule was given up, so that the cost is that of this one run."""
        return None

    @property
    def standing(self) -> str | None:
        """In words, how near to the optimum the run itself proves its answer to be, or None if it proves
        nothing.
        """
        return None

    def details(self) -> dict[str, object]:
        """What this problem adds to the JSON of a run."""
        return {}

    @property
    @abstractmethod
    def decisions(self) -> Sequence[Any]:
        """The decisions so far, as `deltaphi run --decisions` lists them."""

    @abstractmethod
    def instance(self) -> Instance:
        """The events so far, with the one that failed if any, as an instance that replays them."""

    @abstractmethod
    def play(self, instance: Any, progress: Progress | None = None) -> None:
        """Play a whole instance of the runner's problem, from the start."""

    @abstractmethod
    def _state(self) -> dict[str, object]:
        """The runner's part of `state`."""

    def state(self) -> Mapping[str, Any]:
        """The exact state of the algorithm and the runner, by name."""
        return {**self._ask(lambda player: player.state(), self.player), **self._state()}

    def _ask(self, method: Callable[[Any], Any], event: object) -> Any:
        try:
            return method(event)
        except (Exception, SystemExit) as error:
            raise self._failure(error) from error

    def _failure(self, error: BaseException) -> InputError:
        """What to raise for an error that came out of the algorithm."""
        if isinstance(error, ProblemError | UnsuitableInstanceError | SizeLimitError):
            return type(error)(f"{self.algorithm.name}: step {self.steps}: {error}")
        if isinstance(error, InputError):
            return self._illegal(str(error))
        return self._illegal(f"raised {type(error).__name__}: {error}")

    def _observe(self, event: Event, decision: object) -> None:
        if self._observer is not None:
            self._observer(Step(self.steps, event, decision, self.state))

    def _report(self, progress: Progress | None, total: int | None) -> None:
        if progress is not None:
            progress(self.steps, total)

    def _draw(self) -> Fraction | None:
        if self._random is None:
            return None
        if self.algorithm.draws:
            return next(self._fixed_draws)
        return Fraction(self._random.getrandbits(_DRAW_BITS), 1 << _DRAW_BITS)

    def _illegal(self, cause: str) -> AlgorithmError:
        return AlgorithmError(self.algorithm.name, self.steps, cause)

    def _index(self, value: object, count: int, name: str) -> int:
        if isinstance(value, int) and 0 <= value < count:
            return int(value)
        raise self._illegal(f"the {name} must be an integer from 0 to {count - 1}, not {describe(value)}")

    def _amount(self, value: object, name: str) -> Rational:
        if not isinstance(value, int | Fraction):
            raise self._illegal(f"{name} must be an int or a Fraction, not {describe(value)}")
        if value.numerator < 0:
            raise self._illegal(f"{name} is negative: {describe(value)}")
        return value

    def _scaled_amounts(self, values: object, count: int, name: str) -> tuple[Sequence[int], int]:
        """A list of `count` amounts, as integers and their denominator."""
        if not isinstance(values, list | tuple) or len(values) != count:
            raise self._illegal(f"{name} must be a list of {count} numbers, not {describe(values)}")
        if set(map(type, values)) == {int} and min(values) >= 0:
            return values, 1
        return common_denominator([self._amount(value, f"an entry of {name}") for value in values])

    def _amounts(self, values: object, count: int, name: str) -> Sequence[Rational]:
        self._scaled_amounts(values, count, name)
        return cast(Sequence[Rational], values)
