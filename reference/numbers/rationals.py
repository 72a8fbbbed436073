"""Rationals as integers over one denominator, which spares a gcd per operation."""

from collections.abc import Iterable
from fractions import Fraction
from math import lcm

Rational = int | Fraction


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
    terms = [Fraction(numerator, denominator) for denominator, numerator in numerators.items()]
    # Adding in pairs keeps the two operands of like size.
    while len(terms) > 1:
        terms = [a + b for a, b in zip(terms[::2], terms[1::2], strict=False)] + terms[len(terms) & ~1 :]
    return terms[0] if terms else Fraction(0)
