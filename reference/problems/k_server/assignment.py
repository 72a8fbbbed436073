"""The cheapest assignment, which matches the servers' old positions to their new ones."""

from collections.abc import Mapping, Sequence
from heapq import heapify, heappop, heappush

from deltaphi.reference import Rational

Offer = Mapping[int, Rational]
"""What a buyer would pay for each good that it can use."""


def assign(offers: Sequence[Offer]) -> list[int]:
    """Give each buyer a good of its own at the least total, by the Hungarian method.

    There must be as many goods as buyers. Return each buyer's good.
    """
    goods: list[int] = []
    owners: dict[int, int] = {}
    prices: dict[int, Rational] = {}
    for newcomer, offer in enumerate(offers):
        # Dijkstra's search for the cheapest chain of displaced buyers that ends at a good without an owner.
        heap = [(cost + prices.get(good, 0), good in owners, good, newcomer) for good, cost in offer.items()]
        heapify(heap)
        shortest = {good: length for length, _, good, _ in heap}
        reached: dict[int, tuple[Rational, int]] = {}
        while True:
            length, owned, good, buyer = heappop(heap)
            if good in reached:
                continue
            reached[good] = length, buyer
            if not owned:
                break
            owner = owners[good]
            base = length - offers[owner][good] - prices[good]
            for other, cost in offers[owner].items():
                through = base + cost + prices.get(other, 0)
                if other not in shortest or through < shortest[other]:
                    shortest[other] = through
                    heappush(heap, (through, other in owners, other, owner))
        for other, (shorter, _) in reached.items():
            prices[other] = prices.get(other, 0) + length - shorter
        goods.append(-1)
        while good >= 0:
            owners[good] = buyer = reached[good][1]
            goods[buyer], good = good, goods[buyer]
    return goods
