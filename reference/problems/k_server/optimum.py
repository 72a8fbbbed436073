"""The least distance, as a flow of servers from visit to visit, with prices that prove it.

A *visit* is a server's start or a request, and visits are numbered in order. Some best solution moves
servers only to requests. A move that passes the point of a visit in between may as well stop there, so a
server need only come from a visit *in sight*, with no later one on the way. Servers may then share a visit.
"""

from collections.abc import Callable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import pairwise
from math import inf

from deltaphi.reference import Rational

Ways = Sequence[dict[int, Rational]]
"""For each visit, its distance from each earlier visit in sight."""

_END = -1  # Where every server goes after its last visit, for nothing.


def ways_in_a_metric(
    table: Sequence[Sequence[Rational]], points: Sequence[int]
) -> Iterator[dict[int, Rational]]:
    """The `Ways` of visits to these points. The latest visit to each point counts as in sight."""
    latest: dict[int, int] = {}
    for visit, point in enumerate(points):
        yield {earlier: table[point][other] for other, earlier in latest.items()}
        latest[point] = visit


def ways_on_the_line(points: Sequence[int]) -> Iterator[dict[int, Rational]]:
    """The `Ways` of visits to these points. For random points, about 2 ln n visits are in sight of each.

    The visits form a search tree by their points, with later ones above earlier ones. Those in sight of a
    point lie on the path that a search for it takes. Its visit becomes the root, and splits that path in two.
    """
    left: dict[int | None, int | None] = {}
    right: dict[int | None, int | None] = {}
    for visit, point in enumerate(points):
        below, above, node = [], [], visit - 1 if visit else None
        while node is not None and points[node] != point:
            if points[node] < point:
                below.append(node)
                node = right[node]
            else:
                above.append(node)
                node = left[node]
        ways: dict[int, Rational] = {earlier: abs(points[earlier] - point) for earlier in below + above}
        yield ways if node is None else ways | {node: 0}
        lower, upper = [*below, left.pop(node, None)], [*above, right.pop(node, None)]
        left[visit], right[visit] = lower[0], upper[0]
        right.update(pairwise(lower))
        left.update(pairwise(upper))


def least_distance(ways: Ways, servers: int, prices: Sequence[Rational]) -> Rational:
    """A lower bound, for any prices from 0 up, one for each visit.

    In a solution each request takes its server from an earlier visit, and no two take it from the same. So
    each request pays the way and the price of the earlier visit that is cheapest, and each price is refunded.
    """
    if len(prices) != len(ways) or min(prices) < 0:
        raise ValueError("each server and each request needs a price of at least 0")
    total, offered = -sum(prices), list(prices)
    for visit, sources in enumerate(ways):
        if sources:
            cheapest = min([way + offered[earlier] for earlier, way in sources.items()])
            # A visit passes on the offers of those that it hides.
            offered[visit] = min(offered[visit], cheapest)
            total += cheapest if visit >= servers else 0
    return total


def best_servers(ways: Ways, servers: int, in_time: Callable[[], bool]) -> tuple[list[int], list[Rational]]:
    """The server that moves to each request, and prices for `least_distance`.

    At first the last server does everything, and then the others join one by one. Once `in_time` says no,
    the rest stay where they are, and the prices are all 0.
    """
    flow = _Flow(ways, servers)
    for start in range(servers - 1):
        if not in_time():
            return flow.movers(), [0] * len(ways)
        flow.add_server(start)
    return flow.movers(), [
        flow.potentials[2 * visit + 1] - flow.potentials[_END] for visit in range(len(ways))
    ]


class _Flow:
    """A cheapest flow, by successive shortest paths. Visit v has the entrance 2v and the exit 2v + 1.

    One server must go through each request, so its exit has a supply of 1 and its entrance a demand of 1.
    `arcs[a][b]` is the cost of sending one more server from a to b, which is negative if that undoes a move.
    No arc costs less than the rise in `potentials` along it.
    """

    def __init__(self, ways: Ways, servers: int) -> None:
        self.ways, self.servers = ways, servers
        self.arcs: list[dict[int, Rational]] = [{} for _ in range(2 * len(ways) + 1)]
        self.carried: dict[tuple[int, int], int] = {}
        for visit, sources in enumerate(ways):
            self.arcs[2 * visit][2 * visit + 1] = self.arcs[2 * visit + 1][_END] = 0
            for earlier, way in sources.items():
                self.arcs[2 * earlier + 1][2 * visit] = way
        # If potentials fall this steeply, each request is best served from the visit just before it.
        fall = max(max(sources.values(), default=0) for sources in ways)
        self.potentials: list[Rational] = []
        for visit, sources in enumerate(ways):
            self.potentials += [sources.get(visit - 1, 0) - fall * (visit - 1), -fall * visit]
            if visit >= servers:
                self._send(2 * visit - 1, 2 * visit)
        self.potentials.append(self.potentials[-1])

    def add_server(self, start: int) -> None:
        """Send a server from its start to the end along a shortest path, which Dijkstra's search finds."""
        potentials, arcs, source = self.potentials, self.arcs, 2 * start + 1
        lengths: list[Rational | float] = [inf] * len(arcs)
        before, reached = [source] * len(arcs), []
        heap: list[tuple[Rational, int]] = [(0, source)]
        lengths[source] = 0
        while True:
            length, node = heappop(heap)
            if node == _END:
                break
            if length == lengths[node]:
                reached.append((node, length))
                base = length + potentials[node]
                for other, cost in arcs[node].items():
                    if (through := base + cost - potentials[other]) < lengths[other]:
                        lengths[other], before[other] = through, node
                        heappush(heap, (through, other))
        for other, shorter in reached:
            potentials[other] += shorter - length
        node = before[_END]
        while node != source:
            self._send(before[node], node)
            node = before[node]

    def _send(self, tail: int, head: int) -> None:
        """Send one server along an arc. Arcs that lead to a lower node undo a move."""
        if tail < head:
            self.carried[tail, head] = self.carried.get((tail, head), 0) + 1
            self.arcs[head][tail] = -self.arcs[tail][head]
        else:
            self.carried[head, tail] -= 1
            if not self.carried[head, tail]:
                del self.arcs[tail][head]

    def movers(self) -> list[int]:
        """For each request, one of the servers that the flow brings to it. The others need not stop there."""
        present: list[list[int]] = []
        movers = []
        for visit, sources in enumerate(self.ways):
            present.append([visit] if visit < self.servers else [])
            for earlier in sources:
                for _ in range(self.carried.get((2 * earlier + 1, 2 * visit), 0)):
                    present[visit].append(present[earlier].pop())
            movers.append(present[visit][0])
        return movers[self.servers :]
