"""The families of a run, indexed from 1. Outside its range a family is None, which no check can pass."""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from types import FunctionType

from flint import fmpq

from deltaphi.proofs.evaluation import Number

FOREVER = 1 << 62


def exact(value: Number) -> Number:
    """A rational as the evaluator computes with it. Anything else stays as it is."""
    if type(value) is int:
        return value
    if isinstance(value, Fraction | int):
        top, bottom = value.as_integer_ratio()
        return top if bottom == 1 else fmpq(top, bottom)
    return value


def column(values: Iterable[Number]) -> Callable[[int], Number]:
    """A family with one index."""
    return dict(enumerate(map(exact, values), 1)).get


def table(
    rows: Sequence[Sequence[Number]], entry: Callable[[Number], Number] = exact
) -> Callable[..., Number]:
    """A family with two indices. A row is converted by `entry` when it is first read."""
    converted: dict[int, dict[int, Number]] = {}

    def member(row: int, index: int) -> Number:
        if row not in converted:
            listed = rows[row - 1] if type(row) is int and 1 <= row <= len(rows) else ()
            converted[row] = dict(enumerate(map(entry, listed), 1))
        return converted[row].get(index)

    return member


class Stretched(ABC):
    """A family with two indices that knows for how long a value stays the same along one of them."""

    def __call__(self, row: int, index: int) -> Number:
        return self.down(row, index)[0]

    @abstractmethod
    def down(self, row: int, index: int) -> tuple[Number, int]:
        """The value, and how many rows from this one on are known to share it."""

    def across(self, row: int, index: int) -> tuple[Number, int]:
        """The value, and how many indices from this one on are known to share it."""
        return self(row, index), 1


class Sparse(Stretched):
    """Mostly zeros. Each row lists its other entries by their index from 0, as instances and decisions do."""

    def __init__(self, rows: Sequence[Mapping[int, Number]]) -> None:
        self._rows = {
            number: {index + 1: exact(row[index]) for index in sorted(row) if row[index]}
            for number, row in enumerate(rows, 1)
        }
        self._listed = {number: list(row) for number, row in self._rows.items()}

    def __call__(self, row: int, index: int) -> Number:
        return self._rows[row].get(index, 0) if row in self._rows else None

    @cached_property
    def _columns(self) -> dict[int, list[int]]:
        columns: dict[int, list[int]] = {}
        for number, row in self._rows.items():
            for index in row:
                columns.setdefault(index, []).append(number)
        return columns

    def down(self, row: int, index: int) -> tuple[Number, int]:
        value = self(row, index)
        if value != 0:
            return value, 1
        return 0, _distance(self._columns.get(index, ()), row, len(self._rows) + 1)

    def across(self, row: int, index: int) -> tuple[Number, int]:
        value = self(row, index)
        return (0, _distance(self._listed[row], index, FOREVER)) if value == 0 else (value, 1)


class History(Stretched):
    """Values that each event changes for a few indices only. Row t holds them before event t."""

    def __init__(self, first: Iterable[Number]) -> None:
        self._changes = {index: ([1], [exact(value)]) for index, value in enumerate(first, 1)}

    def change(self, row: int, index: int, value: Number) -> None:
        """Give an index a value from this row on. Rows must come in rising order."""
        rows, values = self._changes[index]
        rows.append(row)
        values.append(value)

    def last(self, index: int) -> Number:
        """The latest value of an index."""
        return self._changes[index][1][-1]

    def down(self, row: int, index: int) -> tuple[Number, int]:
        if index not in self._changes or row < 1:
            return None, 1
        rows, values = self._changes[index]
        place = bisect_right(rows, row)
        return values[place - 1], rows[place] - row if place < len(rows) else FOREVER


def arity(value: object) -> int:
    """How many indices a value takes. A family is `Stretched`, a function, or the `get` of a dict."""
    if isinstance(value, FunctionType):
        return value.__code__.co_argcount
    return 2 if isinstance(value, Stretched) else int(callable(value))


def _distance(places: Sequence[int], place: int, end: int) -> int:
    following = bisect_right(places, place)
    return (places[following] if following < len(places) else end) - place
