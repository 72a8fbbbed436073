"""The least distance, as an assignment, with prices that prove it.

A *visit* is a server's start or a request. Some best solution moves one server at a time, and only to a
request that has none. Each request then takes its server from the latest visit to some point, and no visit
gives its server twice.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from heapq import heapify, heappop, heappush

from deltaphi.reference import Rational

Distance = Callable[[Rational, Rational], Rational]
Offer = Mapping[int, Rational]
"""What a buyer would pay for each good that it can use."""


def best_positions(
    distance: Distance, start: Sequence[Rational], requests: Sequence[Rational]
) -> tuple[list[tuple[Rational, ...]], list[Rational]]:
    """The servers' positions after each request, and a price for each visit, for `least_distance`."""
    visits, positions, decisions = [*start, *requests], list(start), []
    offers = list(_offers(distance, start, requests))
    # At steeply falling prices each request buys the visit just before it, so one server does all, with no
    # search. Then a buyer for each server takes the visit at which that server stays, for nothing.
    fall = 1 + max((max(offer.values()) for offer in offers), default=0)
    stays = [dict.fromkeys(range(len(visits)), 0)] * len(start)
    sources, prices = assign([*offers, *stays], {visit: -fall * visit for visit in range(len(visits))})
    for point, source in zip(requests, sources, strict=False):
        positions[positions.index(visits[source])] = point
        decisions.append(tuple(sorted(positions)))
    lowest = min(prices.values())
    return decisions, [prices[visit] - lowest for visit in range(len(visits))]


def least_distance(
    distance: Distance, start: Sequence[Rational], requests: Sequence[Rational], prices: Sequence[Rational]
) -> Rational:
    """A lower bound, for any prices from 0 up: each request buys its cheapest visit, and all is refunded."""
    if len(prices) != len(start) + len(requests) or min(prices) < 0:
        raise ValueError("each server and each request needs a price of at least 0")
    offers = _offers(distance, start, requests)
    return sum(min(way + prices[visit] for visit, way in offer.items()) for offer in offers) - sum(prices)


def assign(offers: Sequence[Offer], opening: Offer | None = None) -> tuple[list[int], dict[int, Rational]]:
    """Give each buyer a good of its own at the least total, by the Hungarian method.

    There must be as many goods as buyers. Return each buyer's good, and prices at which every buyer likes
    its own best. The `opening` prices change only how long that takes.
    """
    goods: list[int] = []
    owners: dict[int, int] = {}
    prices = dict(opening or {})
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
    return goods, prices


def _offers(distance: Distance, start: Sequence[Rational], requests: Sequence[Rational]) -> Iterator[Offer]:
    """For each request, its distance from the latest visit to each point."""
    latest = {point: visit for visit, point in enumerate(start)}
    for visit, request in enumerate(requests, len(start)):
        yield {earlier: distance(point, request) for point, earlier in latest.items()}
        latest[request] = visit
