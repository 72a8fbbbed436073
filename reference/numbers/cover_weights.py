"""The weights of an LP's elements, as integers of bounded size."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from heapq import heapify, heappop, heappush, heapreplace
from math import ceil

from deltaphi.reference.numbers.rounding import must_round
from deltaphi.reference.numbers.scaled import Scaled


class CoverWeights:
    """A weight for each element; a set weighs the sum over its members. Only proportions matter.

    The weights start at 1, and all double for as long as their total is below 2n / allowance. A product is
    rounded up to an integer, which adds less than n, and so less than `allowance` of the new total.
    """

    def __init__(
        self, elements: Sequence[Sequence[int]], costs: Sequence[int], allowance: Fraction, exact: bool
    ) -> None:
        self.members: list[list[int]] = [[] for _ in costs]
        for element, indices in enumerate(elements):
            for index in indices:
                self.members[index].append(element)
        self.of_element = [1] * len(elements)
        self.total = len(elements)
        self.rounded = False
        self._costs = costs
        # A heap of the sets, as they were when last weighed: cost per weight, index, weight, and the round.
        self._queue: list[tuple[int, int, int, int]] = []
        self._taken: list[tuple[int, int, int, int]] = []
        self._round = self._places = 0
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
        of_element = self.of_element
        self._round += 1
        for element, loss in losses.items():
            drop, rest = divmod(of_element[element] * top * loss, bottom)
            if rest:
                self.rounded = True
            of_element[element] -= drop
            self.total -= drop
        self._refill()

    def cheapest_first(self) -> Iterator[tuple[int, int]]:
        """The sets that have members, with their weights, by rising cost per weight and then by index.

        Weights only fall, so a set can only move back in this order. It is therefore enough to weigh a set
        again when it comes to the front, and most sets are left alone for many rounds.
        """
        queue, taken = self._queue, self._taken
        while taken:
            heappush(queue, taken.pop())
        if not queue:
            # Two unequal quotients differ by at least 1/total², so this many binary places tell them apart.
            self._places = 2 * self.total.bit_length()
            queue += [self._weighed(index) for index, members in enumerate(self.members) if members]
            heapify(queue)
        while queue:
            _, index, weight, weighed = queue[0]
            if weighed == self._round:
                taken.append(heappop(queue))
                yield index, weight
            else:
                heapreplace(queue, self._weighed(index))

    def values(self) -> Scaled:
        """The weights on the scale at which they started at 1."""
        return Scaled(self.of_element, self.scale)

    def _weighed(self, index: int) -> tuple[int, int, int, int]:
        weight = sum(map(self.of_element.__getitem__, self.members[index]))
        return (self._costs[index] << self._places) // weight, index, weight, self._round

    def _refill(self) -> None:
        if self.total < self._least_total:
            self._multiply(1 << ((self._least_total - 1) // self.total).bit_length())

    def _multiply(self, factor: int) -> None:
        self.of_element = [weight * factor for weight in self.of_element]
        self._queue, self._taken = [], []
        self.total *= factor
        self.scale *= factor
