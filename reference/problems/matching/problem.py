"""The definition of online fractional bipartite matching."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from deltaphi.reference import Interval, Problem, Rational, Solution, Subsets, Vectors
from deltaphi.reference.problems.matching.optimum import largest_matching

Amounts = tuple[Rational, ...]


@dataclass(frozen=True)
class Matching(Problem):
    """The offline vertices are 0 to `offline` - 1. A request is a new vertex, as the set of its neighbours.

    The decision is how much it gives to each offline vertex: only to neighbours, and at most 1 in all. The
    gain is that sum. The configuration is each offline vertex's level, which may not pass 1.
    """

    offline: int

    maximise = True

    def __post_init__(self) -> None:
        if self.offline < 1:
            raise ValueError("offline must be at least 1")

    def start(self) -> Amounts:
        return (0,) * self.offline

    def requests(self) -> Subsets:
        return Subsets(range(self.offline))

    def decisions(self, levels: Amounts, neighbours: frozenset[int]) -> Vectors:
        return Vectors(Interval(0, 1), self.offline)

    def is_legal(self, levels: Amounts, neighbours: frozenset[int], amounts: object) -> bool:
        if not (isinstance(amounts, tuple) and len(amounts) == self.offline):
            return False
        if not all(isinstance(amount, int | Fraction) for amount in amounts):
            return False
        given = {vertex: amount for vertex, amount in enumerate(amounts) if amount}
        fits = all(0 < amount <= 1 - levels[vertex] for vertex, amount in given.items())
        return fits and given.keys() <= neighbours and sum(given.values()) <= 1

    def step(self, levels: Amounts, neighbours: frozenset[int], amounts: Amounts) -> tuple[Amounts, Rational]:
        pairs = zip(levels, amounts, strict=True)
        return tuple(level + amount if amount else level for level, amount in pairs), sum(
            filter(None, amounts)
        )

    def optimum(self, requests: Sequence[frozenset[int]]) -> Solution:
        partners, cover = largest_matching(requests)
        return Solution([whole_unit(self.offline, partner) for partner in partners], cover)

    def certify(self, requests: Sequence[frozenset[int]], evidence: Sequence[int]) -> int:
        """The size of a vertex cover: the offline vertices in `evidence`, and each request that they miss.

        A request is missed if it has a neighbour outside `evidence`. No matching is larger than a cover.
        """
        cover = set(evidence)
        return len(cover) + sum(not neighbours <= cover for neighbours in requests)


def whole_unit(offline: int, vertex: int | None) -> Amounts:
    """The decision that gives 1 to this vertex, or with None gives nothing."""
    return tuple(int(other == vertex) for other in range(offline))
