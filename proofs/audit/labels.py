"""Requests, decisions and configurations as a theorem sees them: as numbers, or as families of numbers."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, repeat
from math import isfinite
from typing import Any, cast

from deltaphi.proofs.audit.families import Family, Member, Table, exact
from deltaphi.proofs.evaluation import Number
from deltaphi.proofs.evaluation.rows import Row
from deltaphi.reference.values import rank


class ChangingSet:
    """A set over time, kept as the events at which each member joined or left. That takes little room."""

    def __init__(self) -> None:
        self.toggles: dict[Any, list[int]] = {}
        self._members: set[Any] = set()

    def at(self, event: int, members: AbstractSet[Any]) -> "SetAt":
        """Record the members at an event later than all so far, and return a view of the set at
        that event.
        """
        changed = self._members.symmetric_difference(members)
        self._members ^= changed
        for member in changed:
            self.toggles.setdefault(member, []).append(event)
        return SetAt(self, event, frozenset(changed))


@dataclass(frozen=True, slots=True)
class SetAt:
    """A changing set at one event, at which the members `changed` joined or left."""

    whole: ChangingSet
    event: int
    changed: frozenset[Any]

    def __contains__(self, member: object) -> bool:
        return bisect_right(self.whole.toggles.get(member, ()), self.event) % 2 == 1


_PLAIN = {int, Fraction, str, type(None)}
_LISTS = tuple, list
_SETS = set, frozenset, SetAt
_MAPPINGS = dict, Mapping  # The test for a dict is far quicker.
_CONTAINERS = *_LISTS, *_SETS, *_MAPPINGS
_MISSING = object()  # Not None, which is a label.


class Labels:
    """Gives each string, and None, a negative integer of its own, which no number of the run equals."""

    def __init__(self) -> None:
        self.codes: dict[str | None, int] = {}
        self.labels: dict[int, str | None] = {}
        self._taken: set[int | Fraction] = set()
        self._last = 0

    def learn(self, values: Iterable[Any]) -> None:
        """Take in some values, and number the labels that they hold."""
        atoms = dict.fromkeys(chain.from_iterable(map(_atoms, values)))
        self._taken.update(atom for atom in atoms if isinstance(atom, int | Fraction) and atom < 0)
        for atom in atoms:
            if (atom is None or isinstance(atom, str)) and atom not in self.codes:
                self._last -= 1
                while self._last in self._taken:
                    self._last -= 1
                self.codes[atom], self.labels[self._last] = self._last, atom

    def constants(self) -> dict[str, int]:
        """The labels that a theorem can name. None is `none`."""
        return {"none" if label is None else label: code for label, code in self.codes.items()}

    def number(self, value: Any) -> Number:
        """A number, a truth value or a label as a number. Anything else is None."""
        if type(value) is int or isinstance(value, Fraction | int):
            return exact(value)
        if isinstance(value, float):
            return exact(Fraction(value)) if isfinite(value) else None
        return self.codes.get(value) if value is None or isinstance(value, str) else None

    def symbol(self, value: Any, wanted: int | None, *, timed: bool = False) -> Any:
        """A value as a number or a family, with the `wanted` count of indices if it can have that many.

        With `timed`, the value is a dict from each event to the value there.
        """
        depths = set().union(*map(_depths, value.values())) if timed else _depths(value)
        depths = {depth + 1 if timed else depth for depth in depths} or {wanted or 1}
        arity = wanted if wanted in depths else max(depths)
        if timed and arity == 2 and all(map(is_flat, value.values())):
            return Lists(value, self)
        return Nested(value, arity, self, timed) if arity else self.number(value)

    def numbers(self, values: Sequence[Any]) -> Sequence[Number]:
        """The `number` of each value. Their labels must have been learnt."""
        kinds = set(map(type, values))
        if kinds <= {int}:
            return values
        if kinds <= {int, str, type(None)}:
            return list(map(self.codes.get, values, values))
        return list(map(self.number, values))


class Lists(Table):
    """A list of numbers and labels at each event."""

    has_columns = True

    def __init__(self, lists: Mapping[int, Sequence[Any]], labels: Labels) -> None:
        super().__init__(lists, labels.numbers)
        self._nested = Nested(lists, 2, labels, timed=True)

    def row(self, *indices: Any) -> Number | None:
        return super().row(*indices) if type(indices[0]) is int else self._nested.row(*indices)


class Nested(Family):
    """Nested containers read as a family. A tuple or list is indexed from 1, and a dict by its keys.

    A set gives 1 at each member. A set or a dict gives 0 anywhere else.
    """

    has_columns = True

    def __init__(self, value: Any, arity: int, labels: Labels, timed: bool) -> None:
        self._value, self.arity, self._labels, self._timed = value, arity, labels, timed

    def __call__(self, *indices: Any) -> Number:
        value = self._value
        if self._timed:
            value, indices = value.get(indices[0], _MISSING), indices[1:]
        for index in indices:
            value = self._inside(value, index)
        return self._labels.number(value)

    def row(self, *indices: Any) -> Number | None:
        count = max(len(index) for index in indices if type(index) is not int)
        each = [[index] * count if type(index) is int else index for index in indices]
        values = [self._value] * count
        if self._timed:
            values = list(map(self._value.get, each.pop(0), repeat(_MISSING)))
        for keys in each:
            if set(map(type, values)) == {dict}:
                values = list(map(dict.get, values, map(self._labels.labels.get, keys, keys), repeat(0)))
            else:
                values = list(map(self._inside, values, keys))
        return Row.of(self._labels.numbers(values))

    def _inside(self, value: Any, index: Any) -> Any:
        """The entry of a container at an index, or `_MISSING`."""
        if isinstance(value, _LISTS):
            return value[index - 1] if type(index) is int and 1 <= index <= len(value) else _MISSING
        key = self._labels.labels.get(index, index)
        if isinstance(value, _SETS):
            return int(key in value)
        return value.get(key, 0) if isinstance(value, _MAPPINGS) else _MISSING

    def members(self) -> Iterator[Member]:
        return self._members((), self._value)

    def _members(self, at: tuple[Any, ...], value: Any) -> Iterator[Member]:
        for index, inner in self._entries(value):
            if len(at) + 1 < self.arity:
                yield from self._members((*at, index), inner)
            elif type(inner) is not int:
                yield (*at, index), self._labels.number(inner)

    def _entries(self, value: Any) -> Iterable[tuple[Any, Any]]:
        if isinstance(value, Mapping):
            return [(self._labels.codes.get(key, key), inner) for key, inner in value.items()]
        return enumerate(value, 1) if isinstance(value, _LISTS) else ()


def is_flat(value: Any) -> bool:
    """Whether a value is a list of exact numbers and labels, which can be taken whole."""
    return type(value) in _LISTS and set(map(type, value)) <= _PLAIN


def _is_flat_dict(value: Any) -> bool:
    return type(value) is dict and {*map(type, value), *map(type, value.values())} <= _PLAIN


def copied(value: Any) -> Any:
    """A copy of nested containers, which their owner may go on to change."""
    if is_flat(value):
        return tuple(value)
    if _is_flat_dict(value):
        return value.copy()
    if isinstance(value, Mapping):
        return {key: copied(inner) for key, inner in value.items()}
    if isinstance(value, AbstractSet):
        return frozenset(value)
    if isinstance(value, Iterable) and hasattr(value, "__len__") and not isinstance(value, str):
        return tuple(map(copied, value))
    return value


def width(value: Any) -> int:
    """How many entries a value has at its outermost level."""
    return len(value) if isinstance(value, tuple | frozenset | dict) else 1


def holds_floats(value: Any) -> bool:
    """Whether a float lies anywhere in a value."""
    return not is_flat(value) and any(isinstance(atom, float) for atom in _atoms(value))


def _atoms(value: Any) -> Iterable[Any]:
    if is_flat(value):
        return cast(Iterable[Any], value)
    if _is_flat_dict(value):
        return chain.from_iterable(value.items())
    if isinstance(value, _SETS):
        # In order, so that labels get the same numbers in every process.
        value = sorted(value.changed if isinstance(value, SetAt) else value, key=rank)
    if isinstance(value, tuple | list | Mapping):
        return chain.from_iterable(map(_atoms, value.items() if isinstance(value, Mapping) else value))
    return [value] if value is None or isinstance(value, str | int | Fraction | float) else []


def _depths(value: Any) -> set[int]:
    """The counts of indices that lead to a number."""
    if not isinstance(value, _CONTAINERS):
        return {0}
    if is_flat(value) or _is_flat_dict(value):
        return {1}
    inner = () if isinstance(value, _SETS) else value.values() if isinstance(value, Mapping) else value
    return {depth + 1 for part in inner for depth in _depths(part)} or {1}
