"""Exact rationals for long chains of sums, such as the times of round robin."""

from fractions import Fraction
from math import gcd
from typing import Any

from deltaphi.reference.numbers.rationals import LONG_BITS, Rational, from_lowest_terms

# An `int`, or past `LONG_BITS` one of FLINT's.
_Integer = Any


class Unreduced:
    """A rational that is never put in lowest terms.

    A denominator grows only by the factor that a division needs. Along one computation each therefore
    divides the later ones, and a sum costs one exact division where a `Fraction` pays for two long gcds.
    """

    __slots__ = ("denominator", "numerator")

    def __init__(self, numerator: _Integer, denominator: _Integer) -> None:
        self.numerator = numerator
        self.denominator = denominator

    def _align(self, other: "Exact") -> tuple[int, int, int]:
        """Both numerators over the least common denominator, and that denominator."""
        mine, theirs = self.denominator, other.denominator
        if mine is theirs:
            return self.numerator, other.numerator, mine
        if type(other) is int:
            return self.numerator, other.numerator * mine, mine
        if mine == theirs:
            return self.numerator, other.numerator, mine
        if mine > theirs:
            multiplier, rest = divmod(mine, theirs)
            if not rest:
                return self.numerator, other.numerator * multiplier, mine
        else:
            multiplier, rest = divmod(theirs, mine)
            if not rest:
                # Keeping the longer form makes the next multiplier of this number short.
                self.numerator, self.denominator = self.numerator * multiplier, theirs
                return self.numerator, other.numerator, theirs
        shared = gcd(mine, theirs)
        multiplier = theirs // shared
        return self.numerator * multiplier, other.numerator * (mine // shared), mine * multiplier

    def _excess(self, other: "Exact") -> int:
        mine, theirs, _ = self._align(other)
        return mine - theirs

    def __add__(self, other: "Exact") -> "Unreduced":
        mine, theirs, denominator = self._align(other)
        return Unreduced(mine + theirs, denominator)

    __radd__ = __add__

    def __sub__(self, other: "Exact") -> "Unreduced":
        mine, theirs, denominator = self._align(other)
        return Unreduced(mine - theirs, denominator)

    def __rsub__(self, other: "Exact") -> "Unreduced":
        mine, theirs, denominator = self._align(other)
        return Unreduced(theirs - mine, denominator)

    def __mul__(self, factor: Rational) -> "Exact":
        if factor == 1:
            return self
        product = Unreduced(self.numerator * factor.numerator, self.denominator)
        return product if type(factor) is int else divide(product, factor.denominator)

    def __floordiv__(self, divisor: int) -> int:
        return int(self.numerator // (self.denominator if divisor == 1 else self.denominator * divisor))

    def __bool__(self) -> bool:
        return bool(self.numerator)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, int | Unreduced | Fraction) and not self._excess(other)

    def __lt__(self, other: "Exact") -> bool:
        return self._excess(other) < 0

    def __le__(self, other: "Exact") -> bool:
        return self._excess(other) <= 0

    def __gt__(self, other: "Exact") -> bool:
        return self._excess(other) > 0

    def __ge__(self, other: "Exact") -> bool:
        return self._excess(other) >= 0


Exact = int | Fraction | Unreduced


def divide(value: Exact, divisor: Rational) -> Exact:
    """Divide by a positive rational. A whole quotient of integers stays an `int`."""
    if divisor == 1:
        return value
    top, bottom = divisor.as_integer_ratio()
    numerator = value.numerator if bottom == 1 else value.numerator * bottom
    shared = gcd(int(numerator % top), top)
    numerator = numerator if shared == 1 else numerator // shared
    denominator = value.denominator * (top // shared)
    if denominator == 1:
        return int(numerator)
    if type(denominator) is int and denominator.bit_length() > LONG_BITS:
        from flint import fmpz

        return Unreduced(fmpz(numerator), fmpz(denominator))
    return Unreduced(numerator, denominator)


def reduce(value: Exact, divisor: int = 1) -> Fraction:
    """The value over `divisor`, in lowest terms."""
    numerator = value.numerator
    denominator: _Integer = value.denominator * divisor
    if type(denominator) is int:
        if denominator.bit_length() <= LONG_BITS:
            return Fraction(int(numerator), denominator)
        from flint import fmpz

        denominator = fmpz(denominator)
    shared = denominator.gcd(numerator)
    return from_lowest_terms(int(numerator // shared), int(denominator // shared))
