"""One climb, which is the unit of work that a process or a cluster's worker is given."""

from contextlib import suppress
from dataclasses import dataclass
from math import inf
from random import Random
from time import monotonic
from typing import Any

from deltaphi.adversaries.outcomes import target_of
from deltaphi.adversaries.search.events import Elements, Turns, Votes
from deltaphi.adversaries.search.jobs import Jobs
from deltaphi.adversaries.search.placements import Placements
from deltaphi.adversaries.search.space import Space
from deltaphi.reference.catalogue import name_of_problem
from deltaphi.reference.errors import InputError
from deltaphi.reference.players import Algorithm
from deltaphi.reference.watching import RUN_SECONDS, watching

_SLOWER = 10


@dataclass(frozen=True)
class Climb:
    """Where to start, or None for afresh, and the limits on evaluations and on seconds."""

    space: Space[Any]
    start: object
    seed: int
    evaluations: int
    seconds: float


@dataclass
class Summit:
    """The best point of a climb, or None if the algorithm declined them all."""

    point: object = None
    score: float = -inf
    evaluations: int = 0


class _Spent(Exception):
    """Ends a climb from inside its optimiser."""


def space_for(algorithm: Algorithm, size: int, events: int | None = None) -> Space[Any]:
    """Instances of `size` jobs, or of `size` sets, machines or experts and at most `events` events."""
    match name_of_problem(algorithm.problem):
        case "flow-time":
            return Jobs(size)
        case "set-cover" | "covering-lp":
            return Elements(size, events or 4 * size)
        case "load-balancing":
            return Placements(size, events or 2 * size, target_of(algorithm))
        case "experts":
            return Votes(size, events or max(16, 2 * size))
        case "losses":
            return Turns(size, events or max(16, 2 * size))
    raise InputError("the searches do not know this problem")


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
