"""The definition of online convex optimisation on a box, with linear losses."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from operator import mul

from deltaphi.reference import Interval, Problem, Rational, Solution, Vectors

Point = tuple[Fraction, ...]


@dataclass(frozen=True)
class ConvexOptimisation(Problem):
    """Choose a point whose `dimension` coordinates lie from `low` to `high`. Then a gradient is shown.

    Its entries lie between -`slope` and `slope`, and the loss is its inner product with the point. The
    measure is the regret against the best fixed point.
    """

    dimension: int
    low: Fraction = Fraction(-1)
    high: Fraction = Fraction(1)
    slope: Fraction = Fraction(1)

    by_regret = True
    decides_first = True

    def __post_init__(self) -> None:
        if self.dimension < 1 or self.low >= self.high or self.slope <= 0:
            raise ValueError("dimension must be at least 1, low below high, and slope above 0")

    def centre(self) -> Point:
        """The middle of the box."""
        return (Fraction(self.low + self.high, 2),) * self.dimension

    def clip(self, coordinate: Fraction) -> Fraction:
        """The nearest number from `low` to `high`. Clipping each coordinate projects a point on the box."""
        return min(max(coordinate, self.low), self.high)

    def start(self) -> None:
        return None

    def requests(self) -> Vectors:
        return Vectors(Interval(-self.slope, self.slope), self.dimension)

    def decisions(self, at: None, gradient: None) -> Vectors:
        return Vectors(Interval(self.low, self.high), self.dimension)

    def step(self, at: None, gradient: Point, point: Point) -> tuple[None, Rational]:
        return None, sum(map(mul, gradient, point))

    def optimum(self, gradients: Sequence[Point]) -> Solution:
        corner = tuple(
            self.low if sum(entries) > 0 else self.high for entries in zip(*gradients, strict=True)
        )
        return Solution([corner] * len(gradients))

    def certify(self, gradients: Sequence[Point], evidence: None) -> Rational:
        """The total loss is linear in each coordinate, so it is least at one of the two ends."""
        totals = map(sum, zip(*gradients, strict=True))
        return sum(min(total * self.low, total * self.high) for total in totals)
