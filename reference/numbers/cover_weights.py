"""The weights of an LP's elements, as integers of bounded size.

The arrays hold machine integers where nothing can overflow, and Python's own otherwise.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import chain
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from deltaphi.reference.numbers.rounding import must_round
from deltaphi.reference.numbers.scaled import Scaled

Array = NDArray[Any]

_WORD = 2**63
_FLOAT = 2**52
# A shortlist of fewer sets than this saves no time.
_FEWEST = 32
# Without a shortlist, one is tried after this many sets have been weighed.
_PATIENCE = 10_000


class Cheapest(NamedTuple):
    """What `CoverWeights.cheapest` returns: sets in order of rising cost per weight.

    `before` holds all of them but the last, with their total weight in `weight_before`. `last` is the set
    with which the wanted weight is reached.
    """

    before: Array
    weight_before: int
    covered: Array
    """For each element, how many of the sets `before` hold it."""
    last: int
    last_weight: int


class _Sets:
    """Some sets, by rising index, with their `members` end to end. None is empty."""

    def __init__(self, indices: Array, costs: Array, sizes: Array, members: Array) -> None:
        self.indices, self.costs, self.sizes, self.members = indices, costs, sizes, members
        self.starts = sizes.cumsum() - sizes

    def members_of(self, chosen: Array) -> Array:
        return self.members.compress(chosen.repeat(self.sizes))

    def only(self, chosen: Array) -> "_Sets":
        return _Sets(self.indices[chosen], self.costs[chosen], self.sizes[chosen], self.members_of(chosen))


class CoverWeights:
    """A weight for each element; a set weighs the sum over its members. Only proportions matter.

    The weights start at 1, and all double for as long as their total is below 2n / allowance. A product is
    rounded up to an integer, which adds less than n, and so less than `allowance` of the new total.
    """

    def __init__(
        self, elements: Sequence[Sequence[int]], costs: Sequence[int], allowance: Fraction, exact: bool
    ) -> None:
        self.total = len(elements)
        self.scale = 1
        self.rounded = False
        self._exact = exact
        self._least_total = ceil(2 * len(elements) / allowance)
        most = 2 * self._least_total + self.total
        self._short = not exact and max(most, 1) * max([*costs, 1]) < _FLOAT and most * len(costs) < _WORD
        self.of_element: Array = np.ones(len(elements), np.int64 if self._short else object)
        self.costs: Array = np.array(costs, self.of_element.dtype)

        holders = np.fromiter(chain.from_iterable(elements), np.intp)
        members = np.arange(len(elements)).repeat(np.fromiter(map(len, elements), np.intp))
        self._members = members[holders.argsort(kind="stable")]
        sizes = np.bincount(holders, minlength=len(costs))
        self._starts: list[int] = [0, *sizes.cumsum().tolist()]
        used = np.flatnonzero(sizes)
        self._all = self._shortlist = _Sets(used, self.costs[used], sizes[used], self._members)
        # No set off the shortlist costs less per weight than `_limit`.
        self._limit: Any = None
        self._wanted, self._uses, self._places = _FEWEST, 0, 0
        self._multiply(1)
        self._refill()

    def members(self, index: int) -> Array:
        """The elements of a set."""
        return self._members[self._starts[index] : self._starts[index + 1]]

    def zeros(self) -> Array:
        """A 0 for each element, of a type that holds anything up to the total weight."""
        return np.zeros(len(self.of_element), self.costs.dtype)

    def shrink(self, losses: Array, rate: Fraction) -> None:
        """Multiply the weight of each element by 1 − rate · its loss, which must be at least 1/2."""
        top, bottom = rate.as_integer_ratio()
        if self._exact:
            self._multiply(bottom)
            must_round([self.total], exact=True)
        weights = self.of_element
        if self.total * bottom >= _WORD and max(bottom, self.total * top * int(losses.max())) >= _WORD:
            weights, losses = weights.astype(object), losses.astype(object)
        products = weights * (losses if top == 1 else losses * top)
        drops = products // bottom
        self.rounded = self.rounded or bool((drops * bottom != products).any())
        self.of_element = (weights - drops).astype(self.costs.dtype, copy=False)
        self.total -= int(np.add.reduce(drops))
        self._refill()

    def cheapest(self, weight: int) -> Cheapest:
        """The fewest sets that reach this weight, taken by rising cost per weight and then by index.

        Weights only fall, so a set can only move back in this order. A shortlist of the cheapest therefore
        gives the right answer for as long as its last set is cheaper than the others were when it was made.
        """
        sets = self._shortlist
        while True:
            weights, prices = self._weighed(sets)
            order = prices.argsort(kind="stable")
            sums = weights.take(order).cumsum()
            count = int(sums.searchsorted(weight))
            if sets is self._all or (count < len(order) and prices[order[count]] < self._limit):
                break
            sets = self._make_shortlist()
        if sets is self._all and not self._exact and self._uses * len(order) > _PATIENCE:
            self._make_shortlist()
        self._uses += 1
        before, last = order[:count], order[count]
        if not count:
            return Cheapest(before, 0, self.zeros(), int(sets.indices[last]), int(weights[last]))
        chosen = np.zeros(len(order), np.bool_)
        chosen[before] = True
        covered = np.bincount(sets.members_of(chosen), minlength=len(self.of_element))
        return Cheapest(
            sets.indices.take(before),
            int(sums[count - 1]),
            covered.astype(self.costs.dtype, copy=False),
            int(sets.indices[last]),
            int(weights[last]),
        )

    def values(self) -> Scaled:
        """The weights on the scale at which they started at 1."""
        return Scaled(self.of_element.tolist(), self.scale)

    def _weighed(self, sets: _Sets) -> tuple[Array, Array]:
        """The sets' weights, and numbers that compare exactly as their costs per weight do."""
        weights = np.add.reduceat(self.of_element.take(sets.members), sets.starts)
        # Unequal quotients c/w and d/v differ by at least 1/(c·v) of the first, which a float then shows.
        return weights, sets.costs / weights if self._short else (sets.costs << self._places) // weights

    def _make_shortlist(self) -> _Sets:
        """Make a new shortlist of the sets with the least cost per weight, and return it.

        Its length is adjusted so that about as much work goes into using shortlists as into making them.
        """
        used, making = self._uses * len(self._shortlist.members), len(self._all.members)
        if used < making:
            self._wanted += self._wanted // (4 if self._uses else 1)
        elif used > 2 * making:
            self._wanted = max(_FEWEST, self._wanted * 4 // 5)
        self._shortlist, self._uses = self._all, 0
        if self._wanted < len(self._all.indices):
            _, prices = self._weighed(self._all)
            dearer = prices > np.partition(prices, self._wanted)[self._wanted]
            if dearer.any():
                self._shortlist, self._limit = self._all.only(~dearer), prices[dearer].min()
        return self._shortlist

    def _refill(self) -> None:
        if self.total < self._least_total:
            self._multiply(1 << ((self._least_total - 1) // self.total).bit_length())

    def _multiply(self, factor: int) -> None:
        self.of_element = self.of_element * factor
        self.total *= factor
        self.scale *= factor
        # Two unequal quotients differ by at least 1/total², so this many binary places tell them apart.
        self._places = 2 * self.total.bit_length()
        self._shortlist = self._all
