"""Exact rationals for long chains of sums, such as the times of round robin."""

from fractions import Fraction
from math import gcd

from deltaphi.reference.numbers.rationals import Rational


class Unreduced:
    """A rational that is never put in lowest terms.

    A denominator grows only by the factor that a division needs. Along one computation each therefore
    divides the later ones, and a sum costs one exact division where a `Fraction` pays for two long gcds.
    """

    __slots__ = ("denominator", "numerator")

    def __init__(self, numerator: int, denominator: int) -> None:
        self.numerator = numerator
        self.denominator = denominator

    def _align(self, other: "Exact") -> tuple[int, int, int]:
        """Both numerators over the least common denominator, and that denominator."""
        mine, theirs = self.denominator, other.denominator
        if mine == theirs:
            return self.numerator, other.numerator, mine
        if theirs == 1:
            return self.numerator, other.numerator * mine, mine
        if mine > theirs:
            multiplier, rest = divmod(mine, theirs)
            if not rest:
                return self.numerator, other.numerator * multiplier, mine
        else:
            multiplier, rest = divmod(theirs, mine)
            if not rest:
                return self.numerator * multiplier, other.numerator, theirs
        shared = gcd(mine, theirs)
        multiplier = theirs // shared
        return self.numerator * multiplier, other.numerator * (mine // shared), mine * multiplier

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
        return divide(Unreduced(self.numerator * factor.numerator, self.denominator), factor.denominator)

    def __floordiv__(self, divisor: int) -> int:
        return self.numerator // (self.denominator * divisor)

    def __bool__(self) -> bool:
        return self.numerator != 0

    def __eq__(self, other: object) -> bool:
        return isinstance(other, int | Unreduced | Fraction) and not self - other

    def __lt__(self, other: "Exact") -> bool:
        return (self - other).numerator < 0

    def __le__(self, other: "Exact") -> bool:
        return (self - other).numerator <= 0

    def __gt__(self, other: "Exact") -> bool:
        return (self - other).numerator > 0

    def __ge__(self, other: "Exact") -> bool:
        return (self - other).numerator >= 0


Exact = int | Fraction | Unreduced


def divide(value: Exact, divisor: Rational) -> Exact:
    """Divide by a positive rational. A whole quotient of integers stays an `int`."""
    if divisor == 1:
        return value
    numerator = value.numerator * divisor.denominator
    shared = gcd(numerator, divisor.numerator)
    numerator, denominator = numerator // shared, value.denominator * (divisor.numerator // shared)
    return numerator if denominator == 1 else Unreduced(numerator, denominator)


def reduce(value: Exact, divisor: int = 1) -> Fraction:
    """The value over `divisor`, in lowest terms."""
    return Fraction(value.numerator, value.denominator * divisor)
