"""What all recorders share: the limit on work, and the names that an algorithm's `state()` brings."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import isfinite
from typing import Any, ClassVar

from deltaphi.proofs.audit.families import Sparse, column, exact, table
from deltaphi.proofs.audit.scenes import Scene
from deltaphi.proofs.evaluation import Number
from deltaphi.proofs.language.outline import Outline
from deltaphi.reference.errors import InputError
from deltaphi.reference.players import Algorithm
from deltaphi.reference.runners import Step
from deltaphi.reference.running import Run
from deltaphi.reference.values import describe

# Where a theorem's symbol and the usual key of the state differ.
_KEYS = {"w": "weights"}


class Recorder(ABC):
    """Keeps the first events of a run, until checking them would take `limit` units of work.

    A unit is about one evaluation of a short formula on short numbers. After `scenes`, `audited` of the
    run's `events` are covered.
    """

    noun: ClassVar[str] = "step"
    reserved: ClassVar[tuple[str, ...]] = ()
    """Keys of the state that are not taken as the theorem's symbols."""

    def __init__(self, algorithm: Algorithm, instance: Any, theorem: Outline, limit: float) -> None:
        self.algorithm, self.instance, self.theorem, self.limit = algorithm, instance, theorem, limit
        self.events, self.audited = len(instance), 0
        self.work = 0.0
        formulas = [given.formula for given in theorem.given] + [theorem.steps[-1].formula]
        self.arities = {known.name: known.arity for formula in formulas for known in formula.symbols}
        self._states: dict[str, list[Any]] = {}
        self.floats: set[str] = set()

    @property
    def watches(self) -> bool:
        """Whether the run needs an observer."""
        return True

    @property
    def is_affordable(self) -> bool:
        """Whether the instance is narrow enough for even one event to be audited."""
        return self.least_work <= 2 * self.limit

    @property
    @abstractmethod
    def least_work(self) -> int:
        """The work that a single event would take."""

    @property
    def has_room(self) -> bool:
        """Whether another event can be audited."""
        return self.work <= self.limit and self.is_affordable

    def begin(self, state: Mapping[str, object]) -> None:
        """Take in the algorithm's state before the first event."""
        for name, arity in self.arities.items():
            value = _entry(state, name)
            listed = isinstance(value, Sequence | Mapping)
            if value is not None and name not in self.reserved and listed == (arity == 2) and arity < 3:
                self._states[name] = [self._copy(value, name)]

    @abstractmethod
    def observe(self, step: Step) -> None:
        """Take in an event."""

    @abstractmethod
    def scenes(self, run: Run) -> list[Scene]:
        """The uses of theorems that the finished run makes."""

    def place(self, event: int) -> str:
        """An event in words."""
        return f"{self.noun} {event}"

    def keep_state(self, step: Step) -> int:
        """Keep the state after an event, and return the bits of its longest number."""
        state = step.state() if self._states else {}
        for name, values in self._states.items():
            values.append(self._copy(_entry(state, name), name))
        return max((_bits(values[-1]) for values in self._states.values()), default=0)

    def _copy(self, value: Any, name: str) -> Any:
        entries = value.values() if isinstance(value, Mapping) else value
        if float in map(type, entries if isinstance(value, Mapping | list | tuple) else [value]):
            self.floats.add(name)
        return number_or_row(value, name)

    def state_families(self) -> dict[str, Any]:
        """Each kept name: a constant, or indexed by the event that it came before."""
        point = {}
        for name, values in self._states.items():
            if self.arities[name] < 2:
                point[name] = column(values) if self.arities[name] else values[0]
            elif all(isinstance(row, dict) for row in values):
                point[name] = Sparse(values)
            else:
                point[name] = table([row if isinstance(row, list) else () for row in values])
        return point


def effort(bits: int) -> float:
    """The units of work for one evaluation on numbers of this length."""
    return float(1 + (bits / 2048) ** 1.5)


def number_or_row(value: object, name: str) -> Any:
    """A copy of an entry of the state, in exact numbers."""
    if isinstance(value, Mapping) and all(type(index) is int for index in value):
        return {index: _number(entry, name) for index, entry in value.items()}
    if isinstance(value, list | tuple):
        return [_number(entry, name) for entry in value]
    return _number(value, name)


def _number(value: object, name: str) -> Number:
    if isinstance(value, float) and isfinite(value):
        value = Fraction(value)
    if not isinstance(value, int | Fraction):
        raise InputError(f"state() must give {name} as finite numbers at every event, not {describe(value)}")
    return exact(value)


def _entry(state: Mapping[str, object], name: str) -> object:
    return state.get(name, state.get(_KEYS.get(name, name)))


def _bits(entry: Any) -> int:
    values = entry.values() if isinstance(entry, dict) else entry if isinstance(entry, list) else [entry]
    return max((x.bit_length() if type(x) is int else x.height_bits() for x in values), default=0)
