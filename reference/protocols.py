"""One protocol per problem: the events that an algorithm receives and the decisions that it returns.

An algorithm is a subclass of `Scheduler`, `OnlineCover`, `Balancer`, `Voter`, `Picker` or `CoverSolver`.
Its constructor takes the one size that is known in advance (sets, machines or experts; nothing for a
scheduler or a solver), and then its options by keyword. Events and decisions are plain records of
integers and `Fraction`s.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from math import inf
from typing import Any, ClassVar

from msgspec import Struct

from deltaphi.reference.instances import (
    ExpertsInstance,
    FlowTimeInstance,
    Instance,
    LoadBalancingInstance,
    LossesInstance,
    SetCoverInstance,
)
from deltaphi.reference.numbers import Rational, abbreviate


class Problem(StrEnum):
    """What an algorithm solves. The covering LP is set cover with the whole instance known at once."""

    FLOW_TIME = "flow-time"
    SET_COVER = "set-cover"
    LOAD_BALANCING = "load-balancing"
    EXPERTS = "experts"
    LOSSES = "losses"
    COVERING_LP = "covering-lp"

    @property
    def by_regret(self) -> bool:
        """Whether cost less optimum is the measure. The best expert's loss can be 0 or negative."""
        return self in (Problem.EXPERTS, Problem.LOSSES)


INSTANCE_TYPES: Mapping[Problem, type[Instance]] = {
    Problem.FLOW_TIME: FlowTimeInstance,
    Problem.SET_COVER: SetCoverInstance,
    Problem.LOAD_BALANCING: LoadBalancingInstance,
    Problem.EXPERTS: ExpertsInstance,
    Problem.LOSSES: LossesInstance,
    Problem.COVERING_LP: SetCoverInstance,
}


class Event(Struct, frozen=True, gc=False, tag_field="event", tag=str.lower):
    """Something that an algorithm is told."""


class Arrival(Event, frozen=True):
    """A job is released. `size` is None unless the scheduler is clairvoyant."""

    time: Fraction
    job: int
    size: Fraction | None


class Completion(Event, frozen=True):
    """A job has received all its work, and has lost its share."""

    time: Fraction
    job: int


class Wake(Event, frozen=True):
    """The time that the last decision asked for has come."""

    time: Fraction


class Element(Event, frozen=True):
    """An element that lies in these sets must be covered."""

    sets: tuple[int, ...]


class Job(Event, frozen=True):
    """A job must be placed. None forbids a machine. `draw`, in [0, 1), comes only to a randomised rule."""

    times: tuple[Fraction | None, ...]
    draw: Fraction | None = None


class Advice(Event, frozen=True):
    """The experts' predictions. `draw`, in [0, 1), comes only to a randomised rule."""

    predictions: tuple[int, ...]
    draw: Fraction | None = None


class Outcome(Event, frozen=True):
    """The right answer to the question just voted on."""

    outcome: int


class Turn(Event, frozen=True):
    """An expert must be picked. `draw`, in [0, 1), comes only to a randomised rule."""

    draw: Fraction | None = None


class Losses(Event, frozen=True):
    """Every expert's loss in the turn just played."""

    losses: tuple[Fraction, ...]


class Program(Event, frozen=True):
    """A whole covering LP: the sets of each element, and the cost of each set."""

    elements: tuple[tuple[int, ...], ...]
    costs: tuple[Fraction, ...]


class Shares(Struct, frozen=True, gc=False):
    """A scheduler's decision: the shares that change, and when to be woken if nothing happens before.

    A job starts with share 0, and runs at speed · share / (sum of all shares). Each decision replaces the
    wake-up time of the one before.
    """

    changes: Mapping[int, Rational]
    wake: Rational | None = None


class Sample(Struct, frozen=True):
    """A randomised decision: the `choice` that the draw gave, and the odds of every choice.

    Choice k has a probability proportional to `weights[k]`. If `error` is not 0, the weights are integers
    rounded down, and together they fall short of the true ones by at most `error`.
    """

    choice: int
    weights: Sequence[Rational]
    error: int = 0


class Cover(Struct, frozen=True):
    """A solution of the covering LP, and optionally a price for each element, which bounds the optimum."""

    x: Sequence[Rational]
    prices: Sequence[Rational] | None = None


class Refusal(Struct, frozen=True):
    """The answer that the target or budget is below the optimum. For a budget, `prices` prove it."""

    reason: str
    prices: Sequence[Rational] | None = None


class Player(ABC):
    """What all algorithms share."""

    problem: ClassVar[Problem]
    randomized: ClassVar[bool] = False
    """Whether events carry a random draw."""
    proof: ClassVar[str | None] = None
    """What to audit against: a theorem of the library, or a proof file beside the class's own file."""
    step_seconds: ClassVar[float] = 5
    """How long an attack waits for one step of a user's class, or for one round of its LP solver."""

    @property
    def rounded(self) -> bool:
        """Whether the algorithm has rounded its own state."""
        return False

    def state(self) -> Mapping[str, object]:
        """The exact inner state, by name, for an observer. It is asked for only when one is watching."""
        return {}


class Scheduler(Player):
    """Schedules jobs on one machine, with preemption, for least total flow time."""

    problem = Problem.FLOW_TIME
    clairvoyant: ClassVar[bool] = False
    """Whether arrivals carry the job's size."""
    any_unit: ClassVar[bool] = False
    """A promise, not inherited, to only add, subtract and compare times, and never to ask for a wake-up.

    The runner may then pass times as integers in a unit of its own, which is several times faster.
    """

    @abstractmethod
    def decide(self, event: Arrival | Completion | Wake) -> Shares:
        """Answer an event. At one instant, completions come first, then the wake-up, then arrivals."""


class OnlineCover(Player):
    """Covers elements fractionally as they arrive. Made as `Class(sets, **options)`."""

    problem = Problem.SET_COVER

    @abstractmethod
    def decide(self, event: Element) -> Mapping[int, Rational]:
        """Return the new x of each set that is raised. The element's sets must then add up to at least 1."""


class Balancer(Player):
    """Places jobs on unrelated machines for least makespan. Made as `Class(machines, **options)`."""

    problem = Problem.LOAD_BALANCING

    @abstractmethod
    def decide(self, event: Job) -> int | Refusal:
        """Return the job's machine. Only an algorithm that was given a target may refuse."""


class Voter(Player):
    """Answers yes-or-no questions with experts' advice. Made as `Class(experts, **options)`."""

    problem = Problem.EXPERTS

    @abstractmethod
    def decide(self, event: Advice) -> int | Sample:
        """Vote 1 or 0. A randomised rule returns a sample with the weights of 0 and of 1."""

    @abstractmethod
    def learn(self, event: Outcome) -> None:
        """Take in the outcome."""


class Picker(Player):
    """Follows one expert in each turn, and suffers its loss. Made as `Class(experts, **options)`."""

    problem = Problem.LOSSES

    @abstractmethod
    def decide(self, event: Turn) -> int | Sample:
        """Pick an expert. A randomised rule returns a sample with the weight of each expert."""

    @abstractmethod
    def learn(self, event: Losses) -> None:
        """Take in the losses."""


class CoverSolver(Player):
    """Solves a covering LP approximately, in rounds."""

    problem = Problem.COVERING_LP
    on_round: Callable[[], None] = staticmethod(lambda: None)
    """To be called after each round. The runner sets it, for progress and observers."""

    @abstractmethod
    def decide(self, event: Program) -> Cover | Refusal:
        """Cover every element. Under a budget, cover each to 1 − delta within it, or refuse."""


@dataclass(frozen=True)
class Algorithm:
    """An algorithm with its options settled. Every run gets a fresh player from `factory`.

    `factory` takes the size that is known in advance, if the problem has one. `options` holds the numeric
    options, defaults included; the runners read `speed`, `target`, `budget` and `delta` from it.
    """

    name: str
    problem: Problem
    factory: Callable[..., Any]
    options: Mapping[str, Fraction] = field(default_factory=dict)
    clairvoyant: bool = False
    randomized: bool = False
    seed: int = 0
    exact: bool = False
    unit_costs: bool = False
    step_seconds: float = inf

    def __str__(self) -> str:
        settings = [f"{name} {abbreviate(value)}" for name, value in self.options.items()]
        settings += [f"seed {self.seed}"] * self.randomized + ["unit costs"] * self.unit_costs
        return ", ".join([self.name, *settings])
