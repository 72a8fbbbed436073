"""Rationals as integers over one denominator, which spares a gcd per operation."""

import numbers
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from typing import Any, cast

Rational = int | Fraction

LONG_BITS = 2048
"""Past this length FLINT multiplies, divides and reduces several times faster than Python."""


@numbers.Rational.register
@dataclass
class _LowestTerms:
    numerator: int
    denominator: int


def from_lowest_terms(numerator: int, denominator: int) -> Fraction:
    """A fraction that is known to be reduced. `Fraction` takes another rational's parts without a gcd."""
    return Fraction(cast(Fraction, _LowestTerms(numerator, denominator)))


def common_denominator(values: Iterable[Rational]) -> tuple[list[int], int]:
    """Return the values as numerators over their least common denominator, and that denominator."""
    ratios = [value.as_integer_ratio() for value in values]
    denominators = {denominator for _, denominator in ratios}
    common = lcm(*denominators)
    multiplier = {denominator: common // denominator for denominator in denominators}
    return [numerator * multiplier[denominator] for numerator, denominator in ratios], common


def exact_sum(values: Iterable[Rational]) -> Fraction:
    """Add rationals, with one reduction for each distinct denominator."""
    numerators: dict[int, int] = {}
    for value in values:
        numerator, denominator = value.as_integer_ratio()
        numerators[denominator] = numerators.get(denominator, 0) + numerator
    kind: Any = Fraction
    if max(numerators, default=1).bit_length() * len(numerators) > 4 * LONG_BITS:
        from flint import fmpq

        kind = fmpq
    terms = [kind(numerator, denominator) for denominator, numerator in numerators.items()]
    # Adding in pairs keeps the two operands of like size.
    while len(terms) > 1:
        terms = [a + b for a, b in zip(terms[::2], terms[1::2], strict=False)] + terms[len(terms) & ~1 :]
    total: Any = terms[0] if terms else Fraction(0)
    return total if type(total) is Fraction else from_lowest_terms(int(total.p), int(total.q))
