"""The base class of recorders, which turn a run into values for the symbols of a theorem.

It chooses the events to keep, and copies the entries of the algorithm's `state()` that the theorem names. The
rival is the offline solution with which the theorem compares the algorithm.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import isfinite
from typing import Any, ClassVar

from flint import fmpq

from deltaphi.proofs.audit.budget import Prices, Spread
from deltaphi.proofs.audit.families import Column, Sparse, Table, exact
from deltaphi.proofs.audit.scenes import Scene, symbols_of
from deltaphi.proofs.evaluation import Number
from deltaphi.proofs.evaluation.rows import IrregularError, Row
from deltaphi.proofs.language.outline import Outline
from deltaphi.reference.errors import InputError
from deltaphi.reference.numbers import Enclosure
from deltaphi.reference.numbers.scaled import Scaled
from deltaphi.reference.players import Algorithm
from deltaphi.reference.runners import Step
from deltaphi.reference.running import Run
from deltaphi.reference.values import describe


@dataclass(frozen=True)
class Setting:
    """The symbols that the instance and the options settle. A theorem counts costs in multiples of `unit`."""

    point: dict[str, Any]
    unit: Fraction = Fraction(1)


class Recorder(ABC):
    """Watches a run of one problem, and names what it saw as the theorems do.

    It keeps the events that `limit` units of work can check. After `scenes`, those are `audited` of the run's
    `events`. If it sets `answer_only`, that says why the run has nothing to check but its answer.
    `states` holds the rows of each entry of the state, and `labels` are the symbols that only name a value.
    """

    noun = "step"
    reserved: ClassVar[tuple[str, ...]] = ()
    """Keys of the state that are not taken as the theorem's symbols."""
    of_rival: ClassVar[tuple[str, ...]] = ()
    """Symbols beyond the setting that tell nothing of the algorithm."""
    claims: ClassVar[tuple[str, ...]] = ()
    """Ways to say, in the run's symbols, that the cost is at most `bound`."""
    variants: ClassVar[Mapping[str, tuple[str, str]]] = {}
    """By theorem, an option, and the theorem that takes its place when that option is left out."""
    replays_draws: ClassVar[bool] = False
    """Whether decisions may carry odds that do not fix the choice, so that only a replay can check it."""

    def __init__(self, algorithm: Algorithm, instance: Any, theorem: Outline, limit: float) -> None:
        self.algorithm, self.instance, self.theorem, self.limit = algorithm, instance, theorem, limit
        self.spread, self.prices = Spread(limit, len(instance)), Prices(theorem)
        self.arities = {known.name: known.arity for known in symbols_of(theorem)}
        self.floats: set[str] = set()
        self.labels: set[str] = set()
        self.answer_only: str | None = None
        self.states: dict[str, dict[int, Any]] = {}

    @classmethod
    @abstractmethod
    def setting(cls, algorithm: Algorithm, instance: Any, rounded: bool = True) -> Setting:
        """The setting of an instance as the algorithm plays it, in a run that may have `rounded`."""

    @classmethod
    def obstacle(cls, algorithm: Algorithm, optimum: Enclosure) -> str | None:
        """A condition on the optimum that the problem's theorems need and this one fails, in
        words, or None.
        """
        return None

    @classmethod
    def measure(cls, algorithm: Algorithm) -> str:
        """What a theorem's bound is a bound on, in words."""
        return "cost"

    @classmethod
    def judged_cost(cls, run: Run) -> Enclosure | None:
        """The cost that a theorem speaks of. One seed's cost does not stand for an unknown expectation."""
        return None if getattr(run.runner, "obstacle", None) else run.cost

    def tells_of_the_algorithm(self, name: str) -> bool:
        """Whether a symbol beyond the setting depends on what the algorithm did."""
        return name not in self.of_rival

    @property
    @abstractmethod
    def least_work(self) -> float:
        """The work that a single event would take."""

    @property
    def is_affordable(self) -> bool:
        """Whether even one event of this instance can be audited."""
        return self.least_work <= self.limit

    @property
    def events(self) -> int:
        """How many events the run has."""
        return self.spread.count if self.is_affordable else len(self.instance)

    @property
    def audited(self) -> int:
        """How many of them the scenes cover."""
        return len(self.spread.sample or range(self.events)) if self.is_affordable else 0

    @property
    def whole_work(self) -> float:
        """The work that all of them would take."""
        return self.spread.whole if self.is_affordable else self.least_work * self.events

    def begin(self, player: Any, state: Mapping[str, object]) -> None:
        """Take in the algorithm's state before the first event."""
        state = self.entries(state)
        for name, arity in self.arities.items():
            value = state.get(name)
            listed = isinstance(value, Sequence | Mapping)
            if value is not None and name not in self.reserved and listed == (arity == 2) and arity < 3:
                self.states[name] = {1: self.copy(value, name)}

    @abstractmethod
    def observe(self, step: Step) -> None:
        """Take in an event."""

    @abstractmethod
    def scenes(self, run: Run) -> list[Scene]:
        """The theorems to check on the finished run, each with values for its symbols."""

    def place(self, event: int) -> str:
        """An event in words."""
        return f"{self.noun} {event}"

    def keep_state(self, step: Step) -> int:
        """Keep the state after the coming event if it is needed. Gives the bits of its longest number."""
        row = self.spread.count + 2
        if not self.states or not self.spread.needs_row(row):
            return 0
        state = self.entries(step.state())
        for name, rows in self.states.items():
            rows[row] = self.copy(state.get(name), name)
        return max(_bits(rows[row]) for rows in self.states.values())

    def count(self, work: float, ahead: float = 0.0) -> None:
        """Count the coming event, whose checks take this work. Each later one takes at least `ahead`."""
        if self.spread.add(work, ahead):
            for name, rows in self.states.items():
                self.states[name] = {row: value for row, value in rows.items() if self.spread.needs_row(row)}

    def entries(self, state: Mapping[str, object]) -> Mapping[str, object]:
        """The algorithm's state, by the names that theorems use."""
        return {"w": state["weights"], **state} if "weights" in state else state

    def copy(self, value: Any, name: str) -> Any:
        """An entry of the state, as it is kept."""
        entries = value.values() if isinstance(value, Mapping) else value
        if float in map(type, entries if isinstance(value, Mapping | list | tuple) else [value]):
            self.floats.add(name)
        return number_or_row(value, name)

    def state_families(self) -> dict[str, Any]:
        """Each kept name: a constant, or indexed by the event that it came before."""
        point = {}
        for name, rows in self.states.items():
            if self.arities[name] < 2:
                point[name] = Column(rows) if self.arities[name] else rows[1]
            elif all(isinstance(row, dict) for row in rows.values()):
                point[name] = Sparse(rows)
            else:
                point[name] = Table({at: row for at, row in rows.items() if isinstance(row, list | Row)})
        return point


def number_or_row(value: object, name: str) -> Any:
    """A copy of an entry of the state, in exact numbers. A list becomes a `Row` if that suits it."""
    if isinstance(value, Scaled):
        return Row(value.numerators, value.denominator)
    if isinstance(value, Mapping) and all(type(index) is int for index in value):
        return {index: exact(_number(entry, name)) for index, entry in value.items()}
    if not isinstance(value, list | tuple):
        return exact(_number(value, name))
    listed = list(value) if set(map(type, value)) <= {int, Fraction} else [_number(x, name) for x in value]
    try:
        return Row.of(listed)
    except IrregularError:
        return list(map(exact, listed))


def _number(value: object, name: str) -> Number:
    if isinstance(value, float) and isfinite(value):
        value = Fraction(value)
    if not isinstance(value, int | Fraction):
        raise InputError(f"state() must give {name} as finite numbers at every event, not {describe(value)}")
    return value


def _bits(entry: Any) -> int:
    if isinstance(entry, Row):
        return max(entry.denominator, max(entry.values, default=0)).bit_length()
    values = entry.values() if isinstance(entry, dict) else entry if isinstance(entry, list) else [entry]
    return max((x.height_bits() if type(x) is fmpq else _length(x) for x in values), default=0)


def _length(value: object) -> int:
    return max(map(int.bit_length, value.as_integer_ratio())) if isinstance(value, int | Fraction) else 0
