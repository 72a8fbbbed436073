"""Exact comparisons of powers with rational exponents.

They use ball (interval) arithmetic at ever higher precision. Ties are detected separately, so this ends.
"""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import count

from flint import arb, ctx, fmpz

from deltaphi.reference.numbers.enclosure import Enclosure
from deltaphi.reference.numbers.precision import precision

_FIRST_PRECISION = 64
_SUM_PRECISION = 512


class Powers:
    """Powers of a rational base c > 1."""

    def __init__(self, base: Fraction) -> None:
        self._base = base
        self._logs: dict[int, arb] = {}

    def least_increase(self, exponents: Sequence[Fraction], steps: Mapping[int, Fraction]) -> int:
        """The first key i of `steps` at which c^(exponents[i] + steps[i]) − c^exponents[i] is least.

        Two increases are equal only if both steps are 0, or if exponents and steps agree. For write c = r^k
        with r no perfect power. Powers of r whose exponents differ by a non-integer are linearly
        independent, so any other tie r^a + r^b = r^d + r^e has whole exponents after scaling. The rational
        root theorem then leaves r = 2, which binary notation rules out.
        """
        rivals: dict[tuple[tuple[int, int], tuple[int, int]], int] = {}
        for index, step in steps.items():
            if not step:
                return index
            rivals.setdefault((exponents[index].as_integer_ratio(), step.as_integer_ratio()), index)
        precisions = _rising_precisions()
        while len(rivals) > 1:
            with precision(next(precisions)):
                log = self._log()
                increases = {
                    pair: (log * _ball(*pair[0])).exp() * (log * _ball(*pair[1])).expm1() for pair in rivals
                }
                least = min(increase.upper() for increase in increases.values())
                rivals = {pair: index for pair, index in rivals.items() if not increases[pair] > least}
        return rivals.popitem()[1]

    def exceeds(self, exponent: Fraction, value: Fraction) -> bool:
        """Whether c^exponent > value, for a value of at least 1."""
        if exponent <= 0:
            return False
        precisions = _rising_precisions()
        while True:
            with precision(next(precisions)):
                excess = (
                    self._log() * _ball(*exponent.as_integer_ratio()) - _ball(*value.as_integer_ratio()).log()
                )
            if excess > 0 or excess < 0:
                return bool(excess > 0)
            if self._equals(exponent, value):
                return False

    def enclose_sum(self, factors: Mapping[Fraction, Fraction]) -> Enclosure:
        """The sum of factor · c^exponent, for factors given by exponent."""
        with precision(_SUM_PRECISION):
            total = arb(0)
            for exponent, factor in factors.items():
                power = (self._log() * _ball(*exponent.as_integer_ratio())).exp()
                total += _ball(*factor.as_integer_ratio()) * power
            return Enclosure(midpoint(total.lower()), midpoint(total.upper()))

    def _equals(self, exponent: Fraction, value: Fraction) -> bool:
        """With the exponent a/b in lowest terms, this needs a rational r with c = r^b and value = r^a."""
        power, degree = exponent.as_integer_ratio()
        if degree > self._base.numerator.bit_length() or power > value.numerator.bit_length():
            return False
        root = Fraction(*(int(fmpz(part).root(degree)) for part in self._base.as_integer_ratio()))
        return bool(root**degree == self._base and root**power == value)

    def _log(self) -> arb:
        if ctx.prec not in self._logs:
            self._logs[ctx.prec] = _ball(*(self._base - 1).as_integer_ratio()).log1p()
        return self._logs[ctx.prec]


def midpoint(ball: arb) -> Fraction:
    """The centre of a finite ball, exactly."""
    mantissa, exponent = ball.mid().man_exp()
    return int(mantissa) * Fraction(2) ** int(exponent)


def _rising_precisions() -> Iterator[int]:
    return (_FIRST_PRECISION << doublings for doublings in count())


def _ball(numerator: int, denominator: int) -> arb:
    return arb(numerator) / denominator
