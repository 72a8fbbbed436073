"""Double coverage.

Problem: k-server on a line.
Rule: if the request lies between two servers, both move towards it at the same speed until one is there.
If it lies outside them all, the nearest one moves.
Guarantee: the theorem `double-coverage`.
Source: Chrobak, Karloff, Payne and Vishwanathan, New results on server problems, 1991.
"""

from bisect import bisect_left

from deltaphi.reference import Player, Rational, UnsuitableInstanceError
from deltaphi.reference.problems.k_server.problem import KServer, Positions


class DoubleCoverage(Player):
    """Keeps the servers' positions, from left to right."""

    problem = KServer

    def __init__(self, setting: KServer) -> None:
        if setting.metric is not None:
            raise UnsuitableInstanceError("double coverage needs a line, and the setting has a metric")
        self.positions = list(setting.start())

    def decide(self, point: Rational) -> Positions:
        positions = self.positions
        right = bisect_left(positions, point)
        if right == 0:
            positions[0] = point
        elif right == len(positions):
            positions[-1] = point
        else:
            way = min(point - positions[right - 1], positions[right] - point)
            positions[right - 1] += way
            positions[right] -= way
        return tuple(positions)
