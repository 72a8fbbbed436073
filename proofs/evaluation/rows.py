"""Rows: the exact values of a term at many indices, as integers over one denominator.

A variable may stand for a row of indices. The evaluator then computes with rows as it does with numbers, so a
formula is walked once for all of them, and no operation needs a gcd for each entry. A row is exact and has a
value everywhere. Whatever would make it otherwise raises `IrregularError`, and the indices are taken singly.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Sequence
from itertools import repeat
from math import gcd, lcm
from typing import Any

from flint import arb, ctx, fmpq

# Unlike fractions are not worth a common denominator that is this much longer than their own.
_GROWTH, _SPARE_BITS = 4, 512
_LONG_BITS = 1 << 13


class IrregularError(TypeError):
    """A row met something inexact, or an operation that has no form for rows."""


class Row:
    """The numbers `values[k] / denominator`. The denominator is positive, and need not be the least."""

    __slots__ = ("denominator", "values")

    def __init__(self, values: Sequence[int], denominator: int = 1) -> None:
        self.values, self.denominator = values, denominator

    @classmethod
    def of(cls, numbers: Sequence[Any]) -> Row:
        """The row of some `int`s, `Fraction`s or `fmpq`s."""
        if set(map(type, numbers)) <= {int}:
            return cls(numbers)
        try:
            tops, bottoms = [int(x.numerator) for x in numbers], [int(x.denominator) for x in numbers]
        except AttributeError:
            raise IrregularError from None
        common, limit = 1, _GROWTH * max(bottoms).bit_length() + _SPARE_BITS
        for bottom in sorted(distinct := set(bottoms), reverse=True):
            if (common := lcm(common, bottom)).bit_length() > limit:
                raise IrregularError
        factors = {bottom: common // bottom for bottom in distinct}
        return cls(list(map(operator.mul, tops, map(factors.__getitem__, bottoms))), common)

    def __len__(self) -> int:
        return len(self.values)

    def __bool__(self) -> bool:
        raise IrregularError

    def __add__(self, other: Any) -> Row:
        if type(other) is int and type(span := self.values) is range and self.denominator == 1:
            return Row(range(span.start + other, span.stop + other))
        return self if type(other) is int and not other else _paired(operator.add, self, other)

    def __mul__(self, other: Any) -> Any:
        if type(other) is Row:
            return Row(
                list(map(operator.mul, self.values, other.values)), self.denominator * other.denominator
            )
        top, bottom = _ratio(other)
        shared = gcd(top, self.denominator)
        return Row(_times(self.values, top // shared), self.denominator // shared * bottom) if top else 0

    def __truediv__(self, other: Any) -> Any:
        return self * (1 / fmpq(*_ratio(other)))

    def __neg__(self) -> Row:
        return Row(list(map(operator.neg, self.values)), self.denominator)

    def __rsub__(self, other: Any) -> Row:
        return _paired(operator.sub, other, self)

    __radd__, __rmul__ = __add__, __mul__

    def part(self, start: int, stop: int) -> Row:
        """The entries from place `start` to before `stop`, counted from 0."""
        return self if (start, stop) == (0, len(self)) else Row(self.values[start:stop], self.denominator)

    @property
    def is_long(self) -> bool:
        """Whether reducing an entry to lowest terms would take far longer than computing with the row."""
        return self.denominator.bit_length() > _LONG_BITS

    def entry(self, place: int, rough: bool = False) -> Any:
        """One entry, as an `int` or an `fmpq`. If `rough`, that of a long row is a ball around it."""
        return self._single(self.values[place], rough)

    def total(self, rough: bool = False) -> Any:
        """The sum of the entries, in the same form as `entry`."""
        return self._single(sum(self.values), rough)

    def _single(self, top: int, rough: bool) -> Any:
        if rough and top and self.is_long:
            return _ball(top) / _ball(self.denominator)
        return quotient(top, self.denominator)

    def integers(self) -> Sequence[int]:
        """The entries, which must be whole."""
        if self.denominator == 1:
            return self.values
        if any(value % self.denominator for value in self.values):
            raise IrregularError
        return [value // self.denominator for value in self.values]


class Mask:
    """Where in a row a formula is true. It is true at some places and false at all the others."""

    __slots__ = ("truths",)

    def __init__(self, truths: list[bool]) -> None:
        self.truths = truths

    def negated(self) -> Mask:
        """Where it is false."""
        return Mask(list(map(operator.not_, self.truths)))

    def joined(self, other: Mask, both: bool) -> Mask | bool:
        """Where both are true, or else where either is."""
        return _mask(map(operator.and_ if both else operator.or_, self.truths, other.truths))

    def chosen(self, yes: Any, no: Any) -> Row:
        """`yes` where it is true, and `no` elsewhere."""
        (first, second), denominator = aligned([yes, no])
        triples = zip(self.truths, first, second, strict=False)
        return Row([one if truth else other for truth, one, other in triples], denominator)


def quotient(top: int, bottom: int) -> Any:
    """An `int` or an `fmpq`."""
    return top if bottom == 1 else fmpq(top, bottom)


def aligned(numbers: Sequence[Any]) -> tuple[list[Iterable[int]], int]:
    """The numerators of some rows and numbers over a common denominator, and that denominator.

    A single number gives an endless repetition of its numerator, so that it can be zipped with a row.
    """
    ratios = [(x.values, x.denominator) if type(x) is Row else _ratio(x) for x in numbers]
    common = lcm(*{bottom for _, bottom in ratios})
    return [
        repeat(top * (common // bottom)) if isinstance(top, int) else _times(top, common // bottom)
        for top, bottom in ratios
    ], common


def compared(op: str, left: Any, right: Any) -> Mask | bool:
    """Where a comparison holds, or whether it does if that is the same everywhere."""
    return _mask(map(_COMPARISONS[op], *aligned([left, right])[0]))


def operated(op: str, arguments: Sequence[Any]) -> Any:
    """An operation of the language, on arguments of which one at least is a row."""
    match op, arguments:
        case "abs", [row]:
            return Row(list(map(abs, row.values)), row.denominator)
        case "floor", [row]:
            return Row([value // row.denominator for value in row.values])
        case "ceil", [row]:
            return -operated("floor", [-row])
        case "min" | "max", [left, right]:
            (first, second), denominator = aligned([left, right])
            pairs = zip(first, second, strict=False)
            picked = (
                [a if a < b else b for a, b in pairs]
                if op == "min"
                else [b if a < b else a for a, b in pairs]
            )
            return Row(picked, denominator)
        case "/", [Row() as top, bottom] if _ratio(bottom)[0]:
            return top / bottom
        case "^", [Row() as base, int() as times] if 0 <= times <= 8:
            return Row([value**times for value in base.values], base.denominator**times)
    raise IrregularError


_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}


def _ball(whole: int) -> arb:
    """A ball around an integer, made from its leading bits alone."""
    dropped = whole.bit_length() - ctx.prec
    return arb((whole >> dropped, dropped), (1, dropped)) if dropped > 0 else arb(whole)


def _ratio(number: Any) -> tuple[int, int]:
    if type(number) is int:
        return number, 1
    if type(number) is not fmpq:
        raise IrregularError
    return int(number.p), int(number.q)


def _times(values: Sequence[int], factor: int) -> Sequence[int]:
    return values if factor == 1 else list(map(operator.mul, values, repeat(factor)))


def _paired(operation: Callable[[int, int], int], left: Any, right: Any) -> Row:
    numerators, denominator = aligned([left, right])
    return Row(list(map(operation, *numerators)), denominator)


def _mask(truths: Iterable[bool]) -> Mask | bool:
    listed = list(truths)
    return True if all(listed) else Mask(listed) if any(listed) else False
