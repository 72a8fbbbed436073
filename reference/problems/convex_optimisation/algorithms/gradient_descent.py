"""Online gradient descent.

Problem: online convex optimisation on a box, with linear losses.
Rule: start in the middle. After gradient t, step against it by D/(G·√t) times it, and project on the box.
D is the box's diameter and G the greatest norm of a gradient, so D/G is (high − low)/slope.
Guarantee: the theorem `gradient-descent`.
Source: Zinkevich, Online convex programming and generalized infinitesimal gradient ascent, 2003.
Departures: √t is rounded up to an integer.
"""

from fractions import Fraction

from deltaphi.reference import Player
from deltaphi.reference.numbers.roots import integer_root_above
from deltaphi.reference.problems.convex_optimisation.problem import ConvexOptimisation, Point


class GradientDescent(Player):
    """Keeps the point, and the number of gradients seen."""

    problem = ConvexOptimisation

    def __init__(self, setting: ConvexOptimisation) -> None:
        self.box, self.point, self.time = setting, setting.centre(), 0

    def decide(self) -> Point:
        return self.point

    def learn(self, gradient: Point) -> None:
        box = self.box
        self.time += 1
        rate = Fraction(box.high - box.low, box.slope * integer_root_above(self.time))
        self.point = tuple(box.clip(x - rate * g) for x, g in zip(self.point, gradient, strict=True))
