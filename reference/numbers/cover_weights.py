"""The weights of an LP's elements, as integers of bounded size."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import ceil

from deltaphi.reference.numbers.rounding import must_round


class CoverWeights:
    """A weight for each element, and for each set the sum over its members. Only proportions matter.

    The weights start at 1, and all double for as long as their total is below 2n / allowance. A product is
    rounded up to an integer, which adds less than n, and so less than `allowance` of the new total.
    """

    def __init__(
        self, elements: Sequence[Sequence[int]], sets: int, allowance: Fraction, exact: bool
    ) -> None:
        self.members: list[list[int]] = [[] for _ in range(sets)]
        for element, indices in enumerate(elements):
            for index in indices:
                self.members[index].append(element)
        self.of_element = [1] * len(elements)
        self.of_set = [len(members) for members in self.members]
        self.total = len(elements)
        self.rounded = False
        self._elements = elements
        self._useful = [index for index, members in enumerate(self.members) if members]
        self._exact = exact
        self._least_total = ceil(2 * len(elements) / allowance)
        self.scale = 1
        self._refill()

    def shrink(self, losses: Mapping[int, int], rate: Fraction) -> None:
        """Multiply the weight of each listed element by 1 − rate · loss, which must be at least 1/2."""
        top, bottom = rate.as_integer_ratio()
        if self._exact:
            self._multiply(bottom)
            must_round([self.total], exact=True)
        of_element, of_set = self.of_element, self.of_set
        for element, loss in losses.items():
            drop, rest = divmod(of_element[element] * top * loss, bottom)
            if rest:
                self.rounded = True
            if drop:
                of_element[element] -= drop
                self.total -= drop
                for index in self._elements[element]:
                    of_set[index] -= drop
        self._refill()

    def cheapest_first(self, costs: Sequence[int]) -> list[int]:
        """The sets that have members, by rising cost per weight, and then by index."""
        # Two unequal quotients differ by at least 1/total², so this many binary places tell them apart.
        places = 2 * self.total.bit_length()
        keys = [(cost << places) // (weight or 1) for cost, weight in zip(costs, self.of_set, strict=True)]
        return sorted(self._useful, key=keys.__getitem__)

    def values(self) -> tuple[Fraction, ...]:
        """The weights on the scale at which they started at 1."""
        return tuple(Fraction(weight, self.scale) for weight in self.of_element)

    def _refill(self) -> None:
        if self.total < self._least_total:
            self._multiply(1 << ((self._least_total - 1) // self.total).bit_length())

    def _multiply(self, factor: int) -> None:
        self.of_element = [weight * factor for weight in self.of_element]
        self.of_set = [weight * factor for weight in self.of_set]
        self.total *= factor
        self.scale *= factor
