"""Weights to draw from: every draw is exact, and the odds are exact while the weights are small."""

from bisect import bisect_right
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate
from math import gcd
from operator import add, mul, rshift

from deltaphi.reference.numbers.rationals import Rational
from deltaphi.reference.numbers.rounding import must_round
from deltaphi.reference.numbers.scaled import Scaled

_MANTISSA_BITS = 256


class Weights:
    """Positive weights that start at 1, with exact sampling in proportion to them.

    Once the exact weights are long, each is followed by a mantissa and an exponent of its own, rounded
    down. The losses are kept, and multiplied out only if a draw falls too near a boundary to call.
    """

    def __init__(self, count: int, exact: bool) -> None:
        self._exact = exact
        self._integers = [1] * count
        self._unit = Fraction(1)
        self._pending: list[tuple[Sequence[int], int, int, int]] = []
        self._pending_units: list[tuple[int, int]] = []
        self._mantissas: list[int] = []
        self._exponents = [0] * count
        self._roundings = 0

    def shrink(self, losses: Sequence[Rational], rate: Fraction) -> None:
        """Multiply weight i by 1 − rate · losses[i], which must be positive."""
        row = Scaled.of(losses)
        top, bottom = rate.numerator, rate.denominator * row.denominator
        factors = _factors(row.numerators, top, bottom, 1)
        shared = gcd(*factors)
        self._pending_units.append((shared, bottom))
        if shared > 1:
            factors = _factors(row.numerators, top, bottom, shared)
        if self._mantissas:
            self._pending.append((row.numerators, top, bottom, shared))
            self._round_down(list(map(mul, self._mantissas, factors)))
            return
        self._integers = list(map(mul, self._integers, factors))
        if must_round(self._integers, self._exact):
            self._exponents = [-_MANTISSA_BITS] * len(factors)
            self._round_down([integer << _MANTISSA_BITS for integer in self._integers])

    def sample(self, draw: Fraction) -> tuple[int, list[int], int]:
        """The first index whose running sum exceeds `draw` times the total, with the odds and their error."""
        if not self._mantissas:
            return first_above(self._integers, draw, 0)[0], self._integers, 0
        top = max(self._exponents)
        pairs = zip(self._mantissas, self._exponents, strict=True)
        odds = [mantissa >> (top - exponent) for mantissa, exponent in pairs]
        # A rounding loses under 2 units in the last place of a full mantissa, and compounding under 2 more.
        error = len(odds) * (4 * self._roundings + 1)
        earliest, latest = first_above(odds, draw, error)
        if earliest != latest:
            earliest, _ = first_above(self._multiply_out(), draw, 0)
        return earliest, odds, error

    def values(self) -> Scaled:
        """The exact weights."""
        for top, bottom in self._pending_units:
            self._unit *= Fraction(top, bottom)
        self._pending_units.clear()
        top, bottom = self._unit.as_integer_ratio()
        return Scaled(self._multiply_out() if top == 1 else [top * x for x in self._multiply_out()], bottom)

    def _multiply_out(self) -> list[int]:
        for step in self._pending:
            self._integers = list(map(mul, self._integers, _factors(*step)))
        self._pending.clear()
        return self._integers

    def _round_down(self, products: list[int]) -> None:
        shifts = [product.bit_length() - _MANTISSA_BITS for product in products]
        self._mantissas = list(map(rshift, products, shifts))
        self._exponents = list(map(add, self._exponents, shifts))
        self._roundings += 1


def _factors(losses: Sequence[int], top: int, bottom: int, shared: int) -> list[int]:
    factors = [bottom - top * loss for loss in losses]
    return factors if shared == 1 else [factor // shared for factor in factors]


def first_above(weights: Sequence[Rational], draw: Fraction, error: int) -> tuple[int, int]:
    """The first and last index that the draw may pick, if the weights are short by `error` in all."""
    sums = list(accumulate(weights))
    mark = draw.numerator * sums[-1] // draw.denominator
    return bisect_right(sums, mark - error), bisect_right(sums, mark + error)
