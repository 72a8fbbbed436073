"""Greedy matching.

Problem: online bipartite matching.
Rule: match the new vertex to its lowest free neighbour, if it has one.
Guarantee: the theorem `greedy-matching`.
Source: Karp, Vazirani and Vazirani, An optimal algorithm for on-line bipartite matching, 1990.
"""

from deltaphi.reference import Player
from deltaphi.reference.problems.matching.problem import Amounts, Matching, whole_unit


class GreedyMatching(Player):
    """Keeps the free offline vertices."""

    problem = Matching

    def __init__(self, setting: Matching) -> None:
        self.offline = setting.offline
        self.free = set(range(setting.offline))

    def decide(self, neighbours: frozenset[int]) -> Amounts:
        partner = min(neighbours & self.free, default=None)
        self.free -= {partner}
        return whole_unit(self.offline, partner)
