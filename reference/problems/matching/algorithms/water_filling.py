"""Water-filling.

Problem: online fractional bipartite matching.
Rule: pour one unit into the neighbours, always into the lowest, until it is gone or they are all full.
Guarantee: the theorem `water-filling`.
Source: Kalyanasundaram and Pruhs, An optimal deterministic algorithm for online b-matching, 2000.
"""

from fractions import Fraction
from itertools import accumulate

from deltaphi.reference import Player, Rational
from deltaphi.reference.problems.matching.problem import Amounts, Matching


class WaterFilling(Player):
    """Keeps each offline vertex's level."""

    problem = Matching

    def __init__(self, setting: Matching) -> None:
        self.levels: list[Rational] = [0] * setting.offline

    def decide(self, neighbours: frozenset[int]) -> Amounts:
        # One unit would raise the k lowest to their mean plus 1/k. The least such height is the water's.
        totals = accumulate(sorted(self.levels[vertex] for vertex in neighbours))
        height = min([Fraction(1), *(Fraction(total + 1, count) for count, total in enumerate(totals, 1))])
        amounts: list[Rational] = [0] * len(self.levels)
        for vertex in neighbours:
            if self.levels[vertex] < height:
                amounts[vertex], self.levels[vertex] = height - self.levels[vertex], height
        return tuple(amounts)
