"""What the search needs to know of a problem, and the scoring of one point."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from fractions import Fraction
from math import inf
from random import Random
from typing import Generic, TypeVar

from deltaphi.adversaries.outcomes import cost_of
from deltaphi.reference.errors import TooSmallError, UnsuitableInstanceError
from deltaphi.reference.instances import Instance
from deltaphi.reference.optima import optimum
from deltaphi.reference.players import Algorithm

Point = TypeVar("Point")

_HIGHEST = Fraction(10**300)


class Space(ABC, Generic[Point]):
    """The instances of one size, as points that an optimiser can move."""

    @abstractmethod
    def instance(self, point: Point) -> Instance:
        """The instance that a point stands for."""

    @abstractmethod
    def climb(self, start: Point | None, score: Callable[[Point], float], random: Random) -> None:
        """Look for high scores, near `start` or afresh. The caller keeps the best that `score` saw."""

    @abstractmethod
    def simplify(self, point: Point, score: Callable[[Point], float]) -> Point:
        """A point that is easier to read and scores about as well."""

    def planted_cost(self, point: Point) -> Fraction | None:
        """The cost of a solution that the point was built around, which spares finding the optimum."""
        return None

    def score(self, algorithm: Algorithm, point: Point) -> float:
        """The point's height. An instance that the algorithm declines is the lowest of all."""
        instance = self.instance(point)
        try:
            cost = cost_of(algorithm, instance).lower
        except (UnsuitableInstanceError, TooSmallError):
            return -inf
        return height(algorithm, cost, self.planted_cost(point) or optimum(instance).value.upper)


def height(algorithm: Algorithm, cost: Fraction, best: Fraction) -> float:
    """What a search maximises: cost over optimum, or for experts the regret."""
    if algorithm.problem.by_regret:
        return float(cost - best)
    return float(min(cost / best, _HIGHEST)) if best else 0.0
