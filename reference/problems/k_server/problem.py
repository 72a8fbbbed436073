"""The definition of the k-server problem."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations_with_replacement, product
from math import comb

from deltaphi.reference import Domain, InputError, Integers, Interval, Problem, Rational, Solution, Vectors
from deltaphi.reference.numbers.rationals import common_denominator
from deltaphi.reference.problems.k_server.assignment import assign
from deltaphi.reference.problems.k_server.optimum import (
    Ways,
    best_servers,
    least_distance,
    ways_in_a_metric,
    ways_on_the_line,
)
from deltaphi.reference.values import simplest

Positions = tuple[Rational, ...]


@dataclass(frozen=True)
class Placements(Domain):
    """The positions for all servers that put one on `point`. Each is listed once, but read in any order."""

    servers: int
    size: int | None
    point: Rational

    def read(self, raw: object) -> Positions:
        space = Interval() if self.size is None else Integers(0, self.size - 1)
        if self.point not in (positions := Vectors(space, self.servers).read(raw)):
            raise InputError("no server is on the request")
        return tuple(sorted(positions))

    @property
    def count(self) -> int | None:
        return None if self.size is None else comb(self.size + self.servers - 2, self.servers - 1)

    def members(self) -> Iterable[Positions]:
        if self.size is None:
            return super().members()
        others = combinations_with_replacement(range(self.size), self.servers - 1)
        return (tuple(sorted((self.point, *rest))) for rest in others)

    def __contains__(self, value: object) -> bool:
        if not (isinstance(value, tuple) and len(value) == self.servers and self.point in value):
            return False
        if not all(isinstance(place, int | Fraction) for place in value):
            return False
        return self.size is None or all(place.denominator == 1 and 0 <= place < self.size for place in value)


@dataclass(frozen=True)
class KServer(Problem):
    """`servers` servers start on the points 0, 1, 2, ... One must come to each request, and distance costs.

    The space is the rational line, or with `points` the integers below that number, or with `metric` the
    rows of a table of distances. The decision is where the servers are afterwards, in any order: they get
    there by the cheapest matching. The configuration is those positions, sorted.
    """

    servers: int
    points: int | None = None
    metric: tuple[tuple[int | Fraction, ...], ...] | None = None

    def __post_init__(self) -> None:
        if self.metric is not None:
            _require_metric(self.metric)
            if self.points not in (None, len(self.metric)):
                raise ValueError(f"points is {self.points}, but the metric has {len(self.metric)} rows")
        if self.servers < 1 or (self.size is not None and self.size < self.servers):
            raise ValueError("there must be at least one server, and a point for each to start on")

    @property
    def size(self) -> int | None:
        """The number of points, or None on the rational line."""
        return self.points if self.metric is None else len(self.metric)

    def distance(self, one: Rational, other: Rational) -> Rational:
        """How far two points are apart."""
        if self.metric is not None:
            return self.metric[int(one)][int(other)]
        return one - other if one > other else other - one

    def matching(self, these: Sequence[Rational], those: Sequence[Rational]) -> Rational:
        """The least distance that takes servers from these positions to those."""
        if self.metric is None:
            return sum(map(self.distance, sorted(these), sorted(those)))
        leaving = list((Counter(these) - Counter(those)).elements())
        entered = (Counter(those) - Counter(these)).elements()
        offers = [dict(enumerate(self.distance(old, new) for old in leaving)) for new in entered]
        return sum(offer[taken] for offer, taken in zip(offers, assign(offers), strict=True))

    def start(self) -> Positions:
        return tuple(range(self.servers))

    def requests(self) -> Interval | range:
        return Interval() if self.size is None else range(self.size)

    def decisions(self, at: Positions, point: Rational) -> Placements:
        return Placements(self.servers, self.size, point)

    def step(self, at: Positions, point: Rational, after: Positions) -> tuple[Positions, Rational]:
        return tuple(sorted(after)), self.matching(at, after)

    def optimum(self, requests: Sequence[Rational], in_time: Callable[[], bool] = lambda: True) -> Solution:
        ways, scale = self._ways(requests)
        movers, prices = best_servers(ways, self.servers, in_time)
        positions, decisions = list(self.start()), []
        for server, point in zip(movers, requests, strict=True):
            positions[server] = point
            decisions.append(tuple(sorted(positions)))
        return Solution(decisions, [Fraction(price, scale) for price in prices])

    def certify(self, requests: Sequence[Rational], evidence: Sequence[Rational]) -> Rational:
        ways, scale = self._ways(requests)
        prices = [simplest(price * scale) for price in evidence]
        return Fraction(least_distance(ways, self.servers, prices), scale)

    def _ways(self, requests: Sequence[Rational]) -> tuple[Ways, int]:
        """The ways between the visits, and a scale that stretches the line to integers, which are faster."""
        points, scale = common_denominator([*self.start(), *requests])
        ways = ways_on_the_line(points) if self.metric is None else ways_in_a_metric(self.metric, points)
        return list(ways), scale


def _require_metric(table: Sequence[Sequence[Rational]]) -> None:
    points = range(len(table))
    if any(len(row) != len(table) for row in table):
        raise ValueError("the metric must have as many entries in each row as it has rows")
    for one, other in product(points, points):
        length = table[one][other]
        if length != table[other][one] or length < 0 or (length == 0) != (one == other):
            raise ValueError(
                f"metric[{one}][{other}] must equal metric[{other}][{one}], and be "
                + ("0" if one == other else "above 0")
            )
    for one, between, other in product(points, points, points):
        if table[one][between] + table[between][other] < table[one][other]:
            raise ValueError(f"in the metric, the way from {one} to {other} is shorter through {between}")
