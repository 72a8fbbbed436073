"""Indexed values recorded from a run, such as `w[t, i]`, with indices from 1.

Outside its range a family gives None, with which no check can pass.
"""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import accumulate
from operator import mul, sub
from typing import Any

from flint import fmpq

from deltaphi.proofs.evaluation import Number
from deltaphi.proofs.evaluation.rows import IrregularError, Row

FOREVER = 1 << 62
_RECENT_ROWS = 64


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
    """Values by their indices, of which there are `arity`.

    One that `has_columns` is quick to read at many events together, such as `x[1..256, 3]`.
    """

    arity: int
    has_columns = False

    @abstractmethod
    def __call__(self, *indices: Any) -> Number:
        """The value at these indices."""

    @abstractmethod
    def members(self) -> Iterator[Member]:
        """Each value that the family takes, at one place at least. It may leave out integers."""

    def row(self, *indices: Any) -> Number | None:
        """The members at indices of which some are ranges or tuples. None if they must be read singly."""
        return None


class Column(Family):
    """A family stored as a list, indexed from 1, or as a dict, whose keys are tuples if `arity` exceeds 1."""

    def __init__(self, values: Iterable[Number] | Mapping[Any, Number], arity: int = 1) -> None:
        self._values, self.arity = {key: exact(value) for key, value in _numbered(values).items()}, arity

    def __call__(self, *indices: Any) -> Number:
        return self._values.get(indices if self.arity > 1 else indices[0])

    def members(self) -> Iterator[Member]:
        return ((key if self.arity > 1 else (key,), value) for key, value in self._values.items())


class Table(Family):
    """A family stored as rows, each a list or a `Row`. The last index selects an entry, counting from 1.

    The other indices select the row, as they select a value of a `Column`. Entries are divided by `unit`, and
    `convert` is applied to a row before it is read. If `rough`, a single entry of a long row is a ball.
    """

    def __init__(
        self,
        rows: Iterable[Any] | Mapping[Any, Any],
        convert: Callable[[Any], Sequence[Number]] | None = None,
        arity: int = 2,
        unit: Fraction | int = 1,
        rough: bool = False,
    ) -> None:
        self._rows, self._convert, self.arity = _numbered(rows), convert, arity
        self._unit, self._scale, self._rough = unit, exact(1 / Fraction(unit)), rough
        # Both kinds of reading come back to the last few rows.
        self._read: Callable[[Any], tuple[Any, dict[int, Number]]] = lru_cache(_RECENT_ROWS)(
            lambda key: (self._listed(key), {})
        )
        self._whole = lru_cache(_RECENT_ROWS)(self._as_row)

    def __call__(self, *indices: Any) -> Number:
        listed, known = self._read(indices[:-1] if self.arity > 2 else indices[0])
        found = known.get(index := indices[-1])
        if found is None and type(index) is int and 1 <= index <= len(listed):
            found = listed.entry(index - 1, self._rough) if type(listed) is Row else exact(listed[index - 1])
            known[index] = found = found if self._scale == 1 else found * self._scale
        return found

    @property
    def is_long(self) -> bool:
        """Whether some row has very long numbers."""
        return any(type(row) is Row and row.is_long for row in self._rows.values())

    def roughly(self) -> "Table":
        """The same rows, in a table that is `rough`."""
        return Table(self._rows, self._convert, self.arity, self._unit, rough=True)

    def row(self, *indices: Any) -> Number | None:
        *leading, places = indices
        if type(places) is not range or any(type(index) is not int for index in leading):
            return None
        whole = self._whole(tuple(leading) if self.arity > 2 else leading[0])
        if places.start < 1 or places.stop > len(whole) + 1:
            raise IrregularError
        return whole.part(places.start - 1, places.stop - 1)

    def members(self) -> Iterator[Member]:
        for key in self._rows:
            listed, leading = self._listed(key), key if self.arity > 2 else (key,)
            if self._scale != 1 or type(listed) is Row or set(map(type, listed)) != {int}:
                yield from (((*leading, at), self(*leading, at)) for at in range(1, len(listed) + 1))

    def _listed(self, key: Any) -> Any:
        listed = self._rows.get(key, ())
        return listed if self._convert is None else self._convert(listed)

    def _as_row(self, key: Any) -> Row:
        listed = self._listed(key)
        whole = listed if type(listed) is Row else Row.of(listed)
        return whole if self._scale == 1 else whole * self._scale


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
        self._plans: dict[tuple[range, range, bool], tuple[list[int], Row, list[int]]] = {}
        self._has_gaps = max(self._rows, default=0) > len(self._rows)

    def __call__(self, *indices: Any) -> Number:
        row, index = indices
        return self._rows[row].get(index, 0) if row in self._rows else None

    def members(self) -> Iterator[Member]:
        return (((at, index), value) for at, row in self._rows.items() for index, value in row.items())

    def row(self, *indices: Any) -> Number | None:
        match indices:
            case int() as at, range() as places if at in self._rows:
                entries = self._rows[at]
            case range() as places, int() as index if self._has_rows(places):
                entries = {at: self._rows[at][index] for at in self._columns.get(index, ())}
            case _:
                return None
        if not (inside := [place for place in entries if place in places]):
            return 0
        listed, values = Row.of([entries[place] for place in inside]), [0] * len(places)
        for place, value in zip(inside, listed.values, strict=True):
            values[place - places.start] = value
        return Row(values, listed.denominator)

    def times(self, vector: Number, inner: range, outer: range, by_rows: bool) -> Row:
        """For each outer index, the sum over the inner ones of an entry times the vector's there.

        The outer index is the first if `by_rows`. The vector may be one number for all.
        """
        if (inner, outer, by_rows) not in self._plans:
            if not self._has_rows(outer if by_rows else inner):
                raise IrregularError
            lists = [(self._listed if by_rows else self._columns).get(at, ()) for at in outer]
            lists = [[index for index in listed if index in inner] for listed in lists]
            pairs = [(at, index) for at, listed in zip(outer, lists, strict=True) for index in listed]
            self._plans[inner, outer, by_rows] = (
                [index - inner.start for _, index in pairs],
                Row.of([self(*(pair if by_rows else pair[::-1])) for pair in pairs]),
                list(accumulate(map(len, lists), initial=0)),
            )
        places, entries, ends = self._plans[inner, outer, by_rows]
        vector = vector if type(vector) is Row else Row.of([vector] * len(inner))
        terms: Iterable[int] = map(vector.values.__getitem__, places)
        running = list(
            accumulate(terms if self._is_incidence else map(mul, terms, entries.values), initial=0)
        )
        reached = list(map(running.__getitem__, ends))
        return Row(list(map(sub, reached[1:], reached)), vector.denominator * entries.denominator)

    def _has_rows(self, rows: range) -> bool:
        return not self._has_gaps and rows.start >= 1 and rows.stop <= len(self._rows) + 1

    @cached_property
    def _is_incidence(self) -> bool:
        return all(value == 1 for row in self._rows.values() for value in row.values())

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
        self.indices = self._changes.keys()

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
