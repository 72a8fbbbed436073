"""The families of a run, indexed from 1. Outside its range a family is None, which no check can pass."""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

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


Member = tuple[tuple[int, ...], Number]
"""Indices, and the value there."""


class Family(ABC):
    """Values by their indices, of which there are `arity`."""

    arity: int

    @abstractmethod
    def __call__(self, *indices: Any) -> Number:
        """The value at these indices."""

    @abstractmethod
    def members(self) -> Iterator[Member]:
        """Each value that the family takes, apart from 0, at one place at least."""


class Column(Family):
    """Values from index 1 on, or those of a dict. With more indices than one, its keys are tuples."""

    def __init__(self, values: Iterable[Number] | Mapping[Any, Number], arity: int = 1) -> None:
        self._values, self.arity = {key: exact(value) for key, value in _numbered(values).items()}, arity

    def __call__(self, *indices: Any) -> Number:
        return self._values.get(indices if self.arity > 1 else indices[0])

    def members(self) -> Iterator[Member]:
        return ((key if self.arity > 1 else (key,), value) for key, value in self._values.items())


class Table(Family):
    """Rows, which are numbered as a `Column`'s values are. `entry` converts a row when it is first read."""

    def __init__(
        self,
        rows: Iterable[Sequence[Number]] | Mapping[Any, Sequence[Number]],
        entry: Callable[[Number], Number] = exact,
        arity: int = 2,
    ) -> None:
        self._rows, self._entry, self.arity = _numbered(rows), entry, arity
        self._converted: dict[Any, dict[int, Number]] = {}

    def __call__(self, *indices: Any) -> Number:
        key = indices[:-1] if self.arity > 2 else indices[0]
        if key not in self._converted:
            self._converted[key] = dict(enumerate(map(self._entry, self._rows.get(key, ())), 1))
        return self._converted[key].get(indices[-1])

    def members(self) -> Iterator[Member]:
        for key, row in self._rows.items():
            leading = key if self.arity > 2 else (key,)
            yield from (((*leading, index), self._entry(value)) for index, value in enumerate(row, 1))


class Stretched(Family):
    """A family with two indices that knows for how long a value stays the same along one of them."""

    arity = 2

    def __call__(self, *indices: Any) -> Number:
        return self.down(*indices)[0]

    @abstractmethod
    def down(self, row: int, index: int) -> tuple[Number, int]:
        """The value, and how many rows from this one on are known to share it."""

    def across(self, row: int, index: int) -> tuple[Number, int]:
        """The value, and how many indices from this one on are known to share it."""
        return self(row, index), 1


class Sparse(Stretched):
    """Mostly zeros. Each row lists its other entries by their index from 0, as instances and decisions do."""

    def __init__(self, rows: Iterable[Mapping[int, Number]] | Mapping[int, Mapping[int, Number]]) -> None:
        self._rows = {
            number: {index + 1: exact(row[index]) for index in sorted(row) if row[index]}
            for number, row in _numbered(rows).items()
        }
        self._listed = {number: list(row) for number, row in self._rows.items()}
        self._has_gaps = max(self._rows, default=0) > len(self._rows)

    def __call__(self, *indices: Any) -> Number:
        row, index = indices
        return self._rows[row].get(index, 0) if row in self._rows else None

    def members(self) -> Iterator[Member]:
        return (((at, index), value) for at, row in self._rows.items() for index, value in row.items())

    @cached_property
    def _columns(self) -> dict[int, list[int]]:
        columns: dict[int, list[int]] = {}
        for number, row in self._rows.items():
            for index in row:
                columns.setdefault(index, []).append(number)
        return columns

    def down(self, row: int, index: int) -> tuple[Number, int]:
        value = self(row, index)
        if value != 0 or self._has_gaps:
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

    def members(self) -> Iterator[Member]:
        for index, (rows, values) in self._changes.items():
            yield from (((row, index), value) for row, value in zip(rows, values, strict=True))

    def down(self, row: int, index: int) -> tuple[Number, int]:
        if index not in self._changes or row < 1:
            return None, 1
        rows, values = self._changes[index]
        place = bisect_right(rows, row)
        return values[place - 1], rows[place] - row if place < len(rows) else FOREVER


def arity(value: object) -> int:
    """How many indices a value of a point takes."""
    return value.arity if isinstance(value, Family) else 0


def _numbered(values: Iterable[Any] | Mapping[Any, Any]) -> Mapping[Any, Any]:
    return values if isinstance(values, Mapping) else dict(enumerate(values, 1))


def _distance(places: Sequence[int], place: int, end: int) -> int:
    following = bisect_right(places, place)
    return (places[following] if following < len(places) else end) - place
