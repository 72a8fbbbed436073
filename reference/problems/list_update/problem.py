"""The definition of the list update problem."""

from bisect import bisect
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import permutations
from math import factorial

from deltaphi.reference import Choices, Domain, InputError, Problem, Solution

Order = tuple[int, ...]


@dataclass(frozen=True)
class Orders(Domain):
    """The rearrangements of a list."""

    order: Order

    def read(self, raw: object) -> Order:
        if isinstance(raw, list | tuple) and (read := tuple(map(Choices(self.order).read, raw))) in self:
            return read
        raise InputError("expected the whole list, with each item once")

    @property
    def count(self) -> int:
        return factorial(len(self.order))

    def members(self) -> Iterable[Order]:
        return permutations(self.order)

    def __contains__(self, value: object) -> bool:
        return isinstance(value, tuple) and len(value) == len(self.order) and set(value) == set(self.order)


@dataclass(frozen=True)
class ListUpdate(Problem):
    """A list holds the items 0 to `items` - 1, at first in that order. A request at place i costs i.

    Then the list may be rearranged by swaps of neighbours. A swap that moves the requested item forward is
    free, and any other costs 1. The configuration is the list, and the decision is the list afterwards.
    """

    items: int

    symmetric = True

    def __post_init__(self) -> None:
        if self.items < 1:
            raise ValueError("items must be at least 1")

    def start(self) -> Order:
        return tuple(range(self.items))

    def requests(self) -> range:
        return range(self.items)

    def decisions(self, order: Order, item: int) -> Orders:
        return Orders(order)

    def step(self, order: Order, item: int, after: Order) -> tuple[Order, int]:
        place, new_place = order.index(item), after.index(item)
        if after == (*order[:new_place], item, *order[new_place:place], *order[place + 1 :]):
            return after, place + 1
        passed = len(set(order[:place]).intersection(after[new_place:]))
        return after, place + 1 + inversions(order, after) - passed

    def symbols(self, order: Order) -> dict[str, object]:
        return {"place": {item: place for place, item in enumerate(order, 1)}}

    def optimum(self, requests: Sequence[int]) -> Solution:
        from deltaphi.reference.problems.list_update.optimum import best_orders

        return Solution(best_orders(self.items, requests))

    def certify(self, requests: Sequence[int], evidence: None) -> int:
        from deltaphi.reference.problems.list_update.optimum import least_cost

        return least_cost(self.items, requests)


def inversions(one: Sequence[int], other: Sequence[int]) -> int:
    """How many pairs of items two lists hold in opposite orders."""
    places = {item: place for place, item in enumerate(one)}
    seen: list[int] = []
    count = 0
    for item in other:
        smaller = bisect(seen, places[item])
        count += len(seen) - smaller
        seen.insert(smaller, places[item])
    return count
