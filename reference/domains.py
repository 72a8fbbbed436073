"""Domains: sets of possible requests or decisions, including those too large to write as a list.

`Vectors(Interval(0, 1), 3)` holds the triples of rationals from 0 to 1. A domain reads its members from
files, and the searches draw from it.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, islice, product
from math import comb, prod
from typing import Any

from deltaphi.reference.errors import InputError
from deltaphi.reference.numbers import Rational, abbreviate, parse_rational
from deltaphi.reference.numbers.text import quote
from deltaphi.reference.values import describe, frozen, kind_of, number_from, rank, show_value, whole

_MOST_YIELDED = 1_000_000
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,99}")
_WORDS = {"true": True, "false": False, "none": None, "null": None}


class Domain(ABC):
    """A set of plain values."""

    @abstractmethod
    def read(self, raw: object) -> Any:
        """The member that decoded JSON, a file's cell or a Python value stands for, or an InputError."""

    @property
    def count(self) -> int | None:
        """The number of members, or None if there is no end to them."""
        return None

    def members(self) -> Iterable[Any]:
        """Each member of a finite domain, in a fixed order."""
        raise InputError(f"{self} has infinitely many members")

    def __contains__(self, value: object) -> bool:
        try:
            return bool(self.read(value) == value)
        except InputError:
            return False


@dataclass(frozen=True)
class Integers(Domain):
    """The integers from `low` to `high`, both included. Without `high` they have no upper end."""

    low: int = 0
    high: int | None = None

    def __post_init__(self) -> None:
        if not (isinstance(self.low, int) and isinstance(self.high, int | None)):
            raise InputError("the ends of Integers must be integers")

    def read(self, raw: object) -> int:
        return int(_between(whole(number_from(raw)), self.low, self.high))

    @property
    def count(self) -> int | None:
        return None if self.high is None else max(self.high - self.low + 1, 0)

    def members(self) -> Iterable[int]:
        return super().members() if self.high is None else range(self.low, self.high + 1)


@dataclass(frozen=True)
class Interval(Domain):
    """The rationals from `low` to `high`, both included, as `Fraction`s. An end of None is no limit."""

    low: Rational | None = None
    high: Rational | None = None

    def __post_init__(self) -> None:
        if not all(isinstance(end, int | Fraction | None) for end in (self.low, self.high)):
            raise InputError("each end of an Interval must be an int, a Fraction or None")

    def read(self, raw: object) -> Fraction:
        number = _between(number_from(raw), self.low, self.high)
        return number if isinstance(number, Fraction) else Fraction(number)


@dataclass(frozen=True)
class Items(Domain):
    """As many labels as one likes, such as pages. An algorithm may only ask whether two are equal.

    A label is an integer or a string. The text "7" is the label 7, and "007" another.
    """

    def read(self, raw: object) -> int | str:
        if type(raw) is int:
            return raw
        if not isinstance(raw, str) or not (label := raw.strip()):
            raise InputError(f"an item is an integer or a name, not {kind_of(raw)}")
        return int(label) if _INTEGER.fullmatch(label) else label


class Choices(Domain):
    """The values in a list. A set is put in order."""

    def __init__(self, values: Iterable[object]) -> None:
        members = list(map(frozen, values))
        if isinstance(values, set | frozenset):
            members.sort(key=rank)
        self._members = {member: member for member in members}

    def read(self, raw: object) -> Any:
        if (value := frozen(raw)) in self._members:
            return self._members[value]
        found = [member for member in self._members if _spells(value, member)]
        if len(found) == 1:
            return found[0]
        listed = list(map(show_value, islice(found or self._members, 8)))
        if self.count > 8:
            listed.append("...")
        cause = "may be any of" if found else "is not one of"
        raise InputError(f"{quote(show_value(value))} {cause} {', '.join(listed)}")

    @property
    def count(self) -> int:
        return len(self._members)

    def members(self) -> Iterable[Any]:
        return self._members.keys()

    def __repr__(self) -> str:
        return f"Choices({describe(list(self._members))})"


class Tuples(Domain):
    """Tuples with an entry from each domain, as in `Tuples(["read", "write"], Items())`."""

    def __init__(self, *entries: Domain | Iterable[object]) -> None:
        self.entries = tuple(map(as_domain, entries))

    def read(self, raw: object) -> tuple[Any, ...]:
        if not isinstance(raw, list | tuple):
            raise InputError(f"expected a list of {len(self.entries)} entries, not {kind_of(raw)}")
        if len(raw) != len(self.entries):
            raise InputError(f"expected {len(self.entries)} entries, not {len(raw)}")
        return tuple([domain.read(entry) for domain, entry in zip(self.entries, raw, strict=True)])

    @property
    def count(self) -> int | None:
        counts = [entry.count for entry in self.entries]
        return None if None in counts else prod(count or 0 for count in counts)

    def members(self) -> Iterable[tuple[Any, ...]]:
        return product(*[entry.members() for entry in self.entries])

    def __repr__(self) -> str:
        return f"Tuples{describe(self.entries)}"


class Vectors(Tuples):
    """Tuples of `length` entries from one domain."""

    def __init__(self, entry: Domain | Iterable[object], length: int) -> None:
        super().__init__(*[as_domain(entry)] * length)


class Subsets(Domain):
    """Frozensets of members of a domain, with at least `least` and at most `most` of them."""

    def __init__(self, of: Domain | Iterable[object], least: int = 0, most: int | None = None) -> None:
        self.of, self.least = as_domain(of), least
        self.most = min((bound for bound in (most, self.of.count) if bound is not None), default=None)

    def read(self, raw: object) -> frozenset[Any]:
        if not isinstance(raw, list | tuple | set | frozenset):
            raise InputError(f"expected a list of members, not {kind_of(raw)}")
        chosen = frozenset(map(self.of.read, raw))
        if len(chosen) < len(raw):
            # A row such as 1,0,1 was meant as something else than a list of members.
            raise InputError("a set lists each of its members once")
        if len(chosen) < self.least or (self.most is not None and len(chosen) > self.most):
            raise InputError(f"the set has {len(chosen)} members, and needs {_span(self.least, self.most)}")
        return chosen

    @property
    def count(self) -> int | None:
        if (available := self.of.count) is None:
            return None
        return sum(comb(available, size) for size in self._sizes())

    def members(self) -> Iterable[frozenset[Any]]:
        available = list(self.of.members())
        return (frozenset(chosen) for size in self._sizes() for chosen in combinations(available, size))

    def _sizes(self) -> range:
        return range(self.least, (self.most or 0) + 1)

    def __repr__(self) -> str:
        return f"Subsets({self.of})"


def as_domain(values: Domain | Iterable[object]) -> Domain:
    """A domain as it is, and a range, list or set as the domain of its values."""
    if isinstance(values, Domain):
        return values
    if isinstance(values, range) and values.step == 1:
        return Integers(values.start, values.stop - 1)
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise InputError(f"expected a list, or a domain such as Items(), not {describe(values)}")
    if isinstance(values, Iterator):
        values = list(islice(values, _MOST_YIELDED + 1))
        if len(values) > _MOST_YIELDED:
            raise InputError(
                f"it yields more than {_MOST_YIELDED:,} values; return a domain such as Integers()"
            )
    return Choices(values)


def _between(number: Rational, low: Rational | None, high: Rational | None) -> Rational:
    if (low is not None and number < low) or (high is not None and number > high):
        raise InputError(f"{abbreviate(number)} is out of range; it must be {_span(low, high)}")
    return number


def _span(low: Rational | None, high: Rational | None) -> str:
    ends = {"at least": low, "at most": high}
    return " and ".join(f"{words} {abbreviate(end)}" for words, end in ends.items() if end is not None)


def _spells(written: Any, member: Any) -> bool:
    """Whether a file's value is a way to write a member: "0.5" for 1/2, "Buy" for "buy", a list for a set."""
    if isinstance(member, tuple | frozenset):
        if not isinstance(written, tuple) or len(written) != len(member):
            return False
        if isinstance(member, tuple):
            return all(map(_spells, written, member))
        return all(any(_spells(entry, wanted) for entry in written) for wanted in member)
    if isinstance(member, str):
        return isinstance(written, str | int) and str(written).strip().casefold() == member.casefold()
    if not isinstance(written, str):
        return bool(written == member)
    if (word := written.strip().casefold()) in _WORDS:
        return _WORDS[word] is member
    try:
        return bool(parse_rational(written) == member)
    except InputError:
        return False
