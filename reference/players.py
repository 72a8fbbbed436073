"""What an algorithm is: a `Player` that is told events and returns decisions, with its options settled."""

from abc import ABC
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import inf
from typing import Any, ClassVar

from msgspec import Struct

from deltaphi.reference.numbers import Rational, abbreviate
from deltaphi.reference.problem import Problem
from deltaphi.reference.settings import make_setting
from deltaphi.reference.values import show_value, value_to_json


class Event(Struct, frozen=True, gc=False, tag_field="event", tag=str.lower):
    """The base class of the inputs that an algorithm gets during a run, such as the arrival of a job."""


class Sample(Struct, frozen=True):
    """A randomised decision: the `choice` that the draw gave, and the odds of every choice.

    Choice k has a probability proportional to `weights[k]`. If `error` is not 0, the weights are integers
    rounded down, and together they fall short of the true ones by at most `error`.
    """

    choice: int
    weights: Sequence[Rational]
    error: int = 0


class Refusal(Struct, frozen=True):
    """The answer that the target or budget is below the optimum. For a budget, `prices` prove it."""

    reason: str
    prices: Sequence[Rational] | None = None


class Odds(Struct, frozen=True):
    """A decision that is left to chance: `Odds({"buy": 1, "rent": 3})` buys one time in four.

    The runner makes the draw and tells the player's `drawn`, so a rule cannot stray from its odds.
    """

    weights: Mapping[Any, Rational]


class Player(ABC):
    """An online algorithm. Set `problem`, and define `decide(request)`, which returns the decision.

    It is made as `Class(setting, **options)` for each run. If the problem's `decides_first` is set, define
    `decide()` and `learn(request)`. A randomised rule returns `Odds`.

        class Patient(Player):
            problem = SkiRental

            def __init__(self, setting, days: int = 4):
                self.left = days

            def decide(self, request):
                self.left = max(self.left - 1, -2)
                return {-1: "buy", -2: "own"}.get(self.left, "rent")
    """

    problem: ClassVar[type[Problem]]
    runner_options: ClassVar[Mapping[str, Fraction]] = {}
    """The options that the runner applies, with their defaults. The constructor need not name them."""
    randomized: ClassVar[bool] = False
    """Whether it decides by chance."""
    copyable: ClassVar[bool] = True
    """Whether `copy.deepcopy` gives a player that goes on by itself. Expectations and searches use copies."""
    proof: ClassVar[str | None] = None
    """What to audit against: a theorem of the library, or a proof file beside the class's own file."""
    step_seconds: ClassVar[float] = 5
    """How long an attack waits for one step of a user's class, or for one round of its LP solver."""

    def __init__(self, setting: Any = None) -> None:
        self.setting = setting

    def drawn(self, outcome: Any) -> Any:
        """Take in which of its `Odds` came up, and return the decision. By default that is the outcome."""
        return outcome

    @property
    def rounded(self) -> bool:
        """Whether the algorithm has rounded its own state."""
        return False

    def state(self) -> Mapping[str, object]:
        """The exact inner state, by name, for an observer. It is asked for only when one is watching."""
        return {}


@dataclass(frozen=True)
class Algorithm:
    """An algorithm with its options settled. Every run gets a fresh player from `factory`.

    `factory` takes what is known in advance: the setting, or a size. `player` is the class, even while a port
    stands in for it. `options` holds the numeric options, defaults included, and `other_options` the rest.
    `fields` are those of the problem's setting that were given with them, which win over an instance's own.
    `draws`, if there are any, are used in turn in place of those that the seed gives.
    """

    name: str
    problem: type[Problem]
    factory: Callable[..., Any]
    options: Mapping[str, Fraction] = field(default_factory=dict)
    player: type[Player] = Player
    other_options: Mapping[str, Any] = field(default_factory=dict)
    fields: Mapping[str, Any] = field(default_factory=dict)
    clairvoyant: bool = False
    randomized: bool = False
    seed: int = 0
    draws: tuple[Fraction, ...] = ()
    exact: bool = False
    unit_costs: bool = False
    step_seconds: float = inf

    @property
    def setting(self) -> Problem:
        """The problem with `fields`, and the defaults of its other fields."""
        return make_setting(self.problem, self.fields)

    def to_json(self) -> dict[str, object]:
        """The keys `algorithm` and `options` of a command's JSON."""
        options = {**self.options, **self.other_options}
        return {
            "algorithm": self.name,
            "options": {name: value_to_json(each) for name, each in options.items()},
        }

    def __str__(self) -> str:
        settings = [f"{name} {abbreviate(value)}" for name, value in self.options.items()]
        settings += [f"{name} {show_value(value)}" for name, value in self.other_options.items()]
        if self.randomized:
            settings.append(f"seed {self.seed}")
        if self.unit_costs:
            settings.append("unit costs")
        return ", ".join([self.name, *settings])
