"""The least cost: exact for a short list, by dynamic programming over its orders, and else two bounds.

The *work function* gives each order the least cost of serving the requests so far and ending in it.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations, permutations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from deltaphi.reference.problems.list_update.problem import Order, inversions

MAX_ITEMS = 8
MAX_ENTRIES = 100_000_000
"""The optimum is exact up to this many items, and this many orders times requests."""

_UNREACHED = 100  # More than all swaps of eight items cost, and small enough for a byte.


def best_orders(items: int, requests: Sequence[int]) -> list[Order]:
    """The list after each request: the best ones, or for a long list those of a simple rule."""
    if not _is_exact(items, requests):
        return _simple_orders(items, requests)
    orders, places, _ = _tables(items)
    pairs = list(combinations(range(items), 2))
    # An order as one bit for each pair of items, which is set if the pair is reversed.
    bits = np.zeros(len(orders), np.int64)
    for bit, (low, high) in enumerate(pairs):
        bits |= (places[low] > places[high]).astype(np.int64) << bit
    works = [work for work, _ in _work_functions(items, requests)]
    at = int(works.pop().argmin())
    decisions = []
    for item, work in zip(reversed(requests), reversed(works), strict=True):
        decisions.append(orders[at])
        behind = orders[at][places[item, at] + 1 :]
        free = sum(1 << pairs.index((min(item, other), max(item, other))) for other in behind)
        at = int((work + places[item] + np.bitwise_count((bits ^ bits[at]) & ~free)).argmin())
    return decisions[::-1]


def least_cost(items: int, requests: Sequence[int]) -> int:
    """A cost that no decisions can beat. For a long list, each pair of items is served alone at its best."""
    if _is_exact(items, requests):
        return sum(rise for _, rise in _work_functions(items, requests))
    asked, numbers = np.unique(requests, return_inverse=True)
    # What the pair's best service costs more if it ends with the row's item in front, than with the other.
    extra = np.sign(np.subtract.outer(asked, asked)).astype(np.int8)
    # An item that is never requested is passed once by each item behind it that is.
    total = len(requests) + int((asked - np.arange(len(asked))).sum())
    for number in numbers:
        total += int((extra[number] > 0).sum())
        extra[number] = np.maximum(extra[number] - 1, -1)
        extra[number, number] = 0
        extra[:, number] = -extra[number]
    return total


def _is_exact(items: int, requests: Sequence[int]) -> bool:
    return items <= MAX_ITEMS and len(_tables(items)[0]) * len(requests) <= MAX_ENTRIES


@cache
def _tables(items: int) -> tuple[list[Order], NDArray[Any], list[NDArray[Any]]]:
    """All orders; each item's place in each, from 0; and for each place, where swapping it leads."""
    orders = list(permutations(range(items)))
    numbers = {order: number for number, order in enumerate(orders)}
    swapped = [
        np.array([numbers[(*order[:at], order[at + 1], order[at], *order[at + 2 :])] for order in orders])
        for at in range(items - 1)
    ]
    return orders, np.argsort(orders, axis=1).T.astype(np.int8).copy(), swapped


def _work_functions(items: int, requests: Sequence[int]) -> Iterator[tuple[NDArray[Any], int]]:
    """The work function less its minimum, at the start and after each request, and the minimum's rise."""
    orders, places, swapped = _tables(items)
    work = np.full(len(orders), _UNREACHED, np.int8)
    work[0] = 0
    yield work, 0
    for item in requests:
        work = work + places[item] + 1
        # Bubble sort's swaps, each made or not, reach every order without a wasted swap.
        for end in range(items - 1, 0, -1):
            for at in range(end):
                work = np.minimum(work, work[swapped[at]] + (places[item] != at))
        rise = int(work.min())
        work = work - rise
        yield work, rise


def _simple_orders(items: int, requests: Sequence[int]) -> list[Order]:
    """The cheaper of moving to the front, and sorting once by frequency."""
    counts, order = Counter(requests), list(range(items))
    fixed = tuple(sorted(order, key=lambda item: -counts[item]))
    fixed_cost = inversions(order, fixed) + sum(place * counts[item] for place, item in enumerate(fixed))
    moved, cost = [], 0
    for item in requests:
        place = order.index(item)
        cost += place
        order.insert(0, order.pop(place))
        moved.append(tuple(order))
    return moved if cost <= fixed_cost else [fixed] * len(requests)
