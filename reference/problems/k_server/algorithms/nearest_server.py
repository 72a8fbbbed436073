"""The greedy rule.

Problem: k-server.
Rule: move the nearest server. Of several, move the one on the lowest point.
Guarantee: none; two servers on a line of five points have no finite ratio.
Source: folklore.
"""

from deltaphi.reference import Player, Rational
from deltaphi.reference.problems.k_server.problem import KServer, Positions


class NearestServer(Player):
    """Keeps the servers' positions, sorted."""

    problem = KServer

    def __init__(self, setting: KServer) -> None:
        self.space = setting
        self.positions = list(setting.start())

    def decide(self, point: Rational) -> Positions:
        nearest = min(self.positions, key=lambda position: self.space.distance(position, point))
        self.positions[self.positions.index(nearest)] = point
        self.positions.sort()
        return tuple(self.positions)
