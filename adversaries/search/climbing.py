"""A *climb* is one run of a local search for a bad instance. It is the unit of work that a worker gets."""

from contextlib import suppress
from dataclasses import dataclass
from math import inf
from random import Random
from time import monotonic
from typing import Any

from deltaphi.adversaries.search.space import Space
from deltaphi.reference.players import Algorithm
from deltaphi.reference.watching import RUN_SECONDS, watching

_SLOWER = 10


@dataclass(frozen=True)
class Climb:
    """A climb to run: its space, its starting point or None for a random one, its seed and its limits."""

    space: Space[Any]
    start: object
    seed: int
    evaluations: int
    seconds: float


@dataclass
class Summit:
    """The result of a climb. `point` is the best one seen, or None if the algorithm declined them all."""

    point: object = None
    score: float = -inf
    evaluations: int = 0


class _Spent(Exception):
    """Ends a climb from inside its optimiser."""


def run_climb(algorithm: Algorithm, climb: Climb) -> Summit:
    """Climb until the optimiser is done or a limit is met."""
    began = monotonic()
    summit = Summit()

    def score(point: object) -> float:
        # At a large size every run is slow, so only one that is far slower than the others is given up.
        usual = (monotonic() - began) / summit.evaluations if summit.evaluations else climb.seconds
        with watching(algorithm, max(RUN_SECONDS, _SLOWER * usual)):
            value = climb.space.score(algorithm, point)
        summit.evaluations += 1
        if value > summit.score:
            summit.point, summit.score = point, value
        if summit.evaluations >= climb.evaluations or monotonic() >= began + climb.seconds:
            raise _Spent
        return value

    with suppress(_Spent):
        climb.space.climb(climb.start, score, Random(climb.seed))
    return summit
