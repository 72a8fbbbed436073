"""AdaGrad, with a step for each coordinate.

Problem: online convex optimisation on a box, with linear losses.
Rule: start in the middle. Each coordinate steps against its entry of the gradient, by 3/4·(high − low) times
that entry over the root of the sum of its squared entries so far, and is clipped to the box.
Guarantee: the theorem `adagrad`.
Source: Duchi, Hazan and Singer, Adaptive subgradient methods for online learning and stochastic
optimization, 2011.
Departures: the root is rounded up to four binary digits, and 3/4 stands for 1/√2.
"""

from fractions import Fraction

from deltaphi.reference import Player
from deltaphi.reference.numbers.roots import short_root_above
from deltaphi.reference.problems.convex_optimisation.problem import ConvexOptimisation, Point


class AdaGrad(Player):
    """Keeps, for each coordinate, its value, the `total` of its squared entries, and the rounded `root`."""

    problem = ConvexOptimisation

    def __init__(self, setting: ConvexOptimisation) -> None:
        self.box, self.point = setting, list(setting.centre())
        self.total = [Fraction(0)] * setting.dimension
        self.root = [Fraction(0)] * setting.dimension

    def decide(self) -> Point:
        return tuple(self.point)

    def learn(self, gradient: Point) -> None:
        reach = Fraction(3, 4) * (self.box.high - self.box.low)
        for i, entry in enumerate(gradient):
            if entry:
                self.total[i] += entry**2
                self.root[i] = short_root_above(self.total[i])
                self.point[i] = self.box.clip(self.point[i] - reach * entry / self.root[i])
