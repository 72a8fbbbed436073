"""Rational upper bounds on square roots. Each is a non-decreasing function of the number."""

from fractions import Fraction
from math import ceil, isqrt

from deltaphi.reference.numbers import Rational


def integer_root_above(number: Rational) -> int:
    """The least integer whose square is at least a positive number."""
    return isqrt(ceil(number) - 1) + 1


def short_root_above(number: Fraction) -> Fraction:
    """The least m·2^k, with m an integer from 8 to 16, whose square is at least a positive number.

    It is at most 9/8 of the root: `short_root_above(Fraction(2))` is 3/2.
    """
    unit = Fraction(2) ** ((number.numerator.bit_length() - number.denominator.bit_length()) // 2 - 4)
    while number >= (16 * unit) ** 2:
        unit *= 2
    return integer_root_above(number / unit**2) * unit
