"""Completing a partial solution of the covering LP, so that every element is covered."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from heapq import heapify, heappop, heappush
from operator import mul

from deltaphi.reference.numbers import Rational


def completed(
    elements: Sequence[Sequence[int]], costs: Sequence[int], amounts: Sequence[int], units: Iterable[int]
) -> list[Rational]:
    """The cheapest of the covers that come from scaling `amounts` by each of `units`.

    For each unit, this takes x = min(1, amount / unit), and then greedily raises sets until every element is
    covered.
    """
    members: list[list[int]] = [[] for _ in costs]
    for element, row in enumerate(elements):
        for index in row:
            members[index].append(element)
    covers = {}
    for unit in sorted(units):
        x = [min(amount, unit) for amount in amounts]
        lacking = [max(0, unit - sum(map(x.__getitem__, row))) for row in elements]
        _top_up(x, lacking, members, costs)
        covers[unit] = x
    unit = min(covers, key=lambda unit: Fraction(sum(map(mul, costs, covers[unit])), unit))
    return [amount and Fraction(amount, unit) for amount in covers[unit]]


def _top_up(x: list[int], lacking: list[int], members: list[list[int]], costs: Sequence[int]) -> None:
    """Keep raising the set that costs least for each short element in it, until one of those is covered."""

    def entry(index: int) -> tuple[int, int]:
        short = len(list(filter(None, map(lacking.__getitem__, members[index]))))
        return (costs[index] << 32) // short if short else -1, index

    queue = list(map(entry, range(len(costs)))) if any(lacking) else []
    heapify(queue)
    left = len(lacking) - lacking.count(0)
    while left:
        price, index = known = heappop(queue)
        if price < 0:
            continue
        if entry(index) == known:
            short = [element for element in members[index] if lacking[element]]
            amount = min(map(lacking.__getitem__, short))
            x[index] += amount
            for element in short:
                lacking[element] -= amount
                if not lacking[element]:
                    left -= 1
        heappush(queue, entry(index))
