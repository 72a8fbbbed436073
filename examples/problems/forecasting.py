"""A problem that is judged by regret, with vectors as decisions: guess a point before it is shown."""

from dataclasses import dataclass
from fractions import Fraction

from deltaphi import Interval, Player, Problem, Vectors


@dataclass(frozen=True)
class Forecasting(Problem):
    """Points lie in the unit cube, and a guess costs its squared distance from the point."""

    by_regret = True
    decides_first = True

    dimension: int = 2

    def start(self):
        return None

    def requests(self):
        return Vectors(Interval(0, 1), self.dimension)

    def decisions(self, at, point):
        return self.requests()

    def step(self, at, point, guess):
        return None, sum((a - b) ** 2 for a, b in zip(point, guess, strict=True))

    def optimum(self, points):
        """The guesses are too many to try, and the best fixed one is the mean."""
        return [tuple(sum(column) / len(points) for column in zip(*points, strict=True))] * len(points)


class FollowTheLeader(Player):
    """Guesses the mean of the points so far."""

    problem = Forecasting

    def __init__(self, setting):
        self.mean, self.seen = [Fraction(1, 2)] * setting.dimension, 0

    def decide(self):
        return self.mean

    def learn(self, point):
        self.seen += 1
        self.mean = [old + (new - old) / self.seen for old, new in zip(self.mean, point, strict=True)]
