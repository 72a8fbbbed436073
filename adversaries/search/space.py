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
from deltaphi.reference.numbers import Enclosure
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

    def opening(self, algorithm: Algorithm, seconds: float) -> Point | None:
        """A good starting point, if one can be found in `seconds` by exploring the algorithm's states."""
        return None

    def planted_cost(self, point: Point) -> Fraction | None:
        """The cost of a solution that the point was built around, which spares finding the optimum."""
        return None

    def score(self, algorithm: Algorithm, point: Point) -> float:
        """Run the algorithm on the point's instance, and return its `height`, or -inf if it is declined."""
        instance = self.instance(point)
        try:
            cost = cost_of(algorithm, instance)
        except (UnsuitableInstanceError, TooSmallError):
            return -inf
        planted = self.planted_cost(point)
        return height(algorithm, cost, Enclosure.exactly(planted) if planted else optimum(instance).value)


def height(algorithm: Algorithm, cost: Enclosure, best: Enclosure) -> float:
    """The score that a search maximises: cost / optimum, or optimum / gain if the problem maximises.

    For a problem that is judged by regret, it is the regret.
    """
    problem = algorithm.problem
    high, low = (best.lower, cost.upper) if problem.maximise else (cost.lower, best.upper)
    if problem.by_regret:
        return float(high - low)
    if low > 0:
        return float(min(high / low, _HIGHEST))
    # A problem with its own parts is searched where its optimum is positive.
    return float(_HIGHEST) if problem.parts is None and low == 0 < high else 0.0
