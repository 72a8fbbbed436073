"""Weights that are all powers of one factor, compared exactly at a cost that does not grow with time."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import compress
from operator import add, sub

from deltaphi.reference.numbers.rounding import divide_up
from deltaphi.reference.numbers.scaled import Scaled

_TABLE_BITS = 60


class PowerWeights:
    """Weight i is `factor` to the power `exponents[i]`, with 0 < factor < 1."""

    def __init__(self, count: int, factor: Fraction) -> None:
        self.exponents = [0] * count
        self._factor = factor
        self._top, self._bottom = factor.as_integer_ratio()
        # Entry k is below 2^_TABLE_BITS · factor^k by at most k. There is one for every possible gap.
        self._table = [1 << _TABLE_BITS]
        self._asked: tuple[list[int], Scaled] | None = None

    def shrink(self, chosen: Sequence[bool]) -> None:
        """Multiply each chosen weight by the factor."""
        self.exponents = list(map(add, self.exponents, chosen))
        self._table.append(self._table[-1] * self._top // self._bottom)

    def at_least_half(self, chosen: Sequence[int]) -> bool:
        """Whether the chosen weights make up at least half of the total."""
        table, lead = self._table, min(self.exponents)
        estimates = [table[exponent - lead] for exponent in self.exponents]
        margin = 2 * sum(compress(estimates, chosen)) - sum(estimates)
        if abs(margin) > len(table) * len(estimates):
            return margin > 0
        return self._exact_margin(chosen) >= 0

    def _exact_margin(self, chosen: Sequence[int]) -> int:
        """An integer with the sign of the chosen weights less the others, summed from the heaviest down."""
        net = Counter(compress(self.exponents, chosen))
        net.subtract(exponent for exponent, flag in zip(self.exponents, chosen, strict=True) if not flag)
        # This many more factors at least halve a weight, since (1 − x)^(1/x) < 1/2.
        halving = divide_up(self._bottom, self._bottom - self._top)
        # The sum so far is margin / scale, in units of factor^previous.
        margin, scale, previous = 0, 1, 0
        for exponent in sorted(exponent for exponent, count in net.items() if count):
            gap = exponent - previous
            if margin == 0:
                scale = 1
            elif margin.bit_length() + gap // halving > (scale * len(chosen)).bit_length():
                break
            else:
                margin *= self._bottom**gap
                scale *= self._top**gap
            margin += net[exponent] * scale
            previous = exponent
        return margin

    def proportions(self) -> list[int]:
        """Integers in the same proportions as the weights. They are as long as the weights are far apart."""
        least, most = min(self.exponents), max(self.exponents)
        value = {k: self._top ** (k - least) * self._bottom ** (most - k) for k in set(self.exponents)}
        return [value[exponent] for exponent in self.exponents]

    def values(self) -> Scaled:
        """The exact weights. They are worked out from those last asked for, which is quick step by step."""
        before, last = self._asked or ([0] * len(self.exponents), Scaled([1] * len(self.exponents), 1))
        rises, lift = list(map(sub, self.exponents, before)), max(self.exponents) - max(before)
        factors = {rise: self._factor**rise * self._bottom**lift for rise in set(rises)}
        ratios = map({rise: factor.as_integer_ratio() for rise, factor in factors.items()}.__getitem__, rises)
        numerators = [
            (old if top == 1 else old * top) if bottom == 1 else old * top // bottom
            for old, (top, bottom) in zip(last.numerators, ratios, strict=True)
        ]
        self._asked = list(self.exponents), Scaled(numerators, last.denominator * self._bottom**lift)
        return self._asked[1]
