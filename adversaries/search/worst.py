"""`worst_case`: run many local searches (climbs) in parallel, and score the best instance exactly."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from random import Random
from time import monotonic
from typing import Any

from deltaphi.adversaries.catalogue import tactics_for
from deltaphi.adversaries.outcomes import Finding, measure, require_limits, require_repeatable
from deltaphi.adversaries.search.climbing import Climb, Summit
from deltaphi.adversaries.search.space import Space
from deltaphi.adversaries.search.workers import ClusterError, Workers, cluster_workers, local_workers
from deltaphi.reference.errors import InputError
from deltaphi.reference.players import Algorithm, Player
from deltaphi.reference.registry import settled

MAX_SIZE = 1_000
MAX_EVENTS = 10_000

_KEPT = 6
_OPENING_SHARE = 0.4
# The climbs get this share of the time, and the rest is for collecting, rounding and exact scoring.
_CLIMBING_SHARE = 0.95
# Even a very short search waits this long for its first result, since processes take time to start.
_LEAST_PATIENCE = 10.0

Report = Callable[[int, float], None]
"""A callback that gets the number of instances tried, and the best score so far."""


@dataclass(frozen=True)
class WorstCase(Finding):
    """The worst instance found, how many were tried, and why the search stopped early, if it did."""

    tried: int
    stopped: str | None

    def to_json(self) -> dict[str, object]:
        return {**super().to_json(), "tried": self.tried, "stopped": self.stopped}


class Expedition:
    """The best points found so far, and the planning of climbs: half start at random, half from those."""

    def __init__(self, space: Space[Any], seed: int) -> None:
        self.space = space
        self.tried = 0
        self.summits: list[Summit] = []
        self._random = Random(seed)

    def plan(self, workers: int, seconds: float) -> Climb:
        """The next climb. Climbs start short and grow, so that an interruption loses little."""
        random = self._random
        start = None
        if self.summits and random.random() < 0.5:
            start = random.choice([self.summits[0], random.choice(self.summits)]).point
        evaluations = 4 + self.tried // (2 * workers)
        return Climb(self.space, start, random.getrandbits(64), evaluations, seconds)

    def record(self, summit: Summit) -> None:
        """Take in the result of a climb."""
        self.tried += summit.evaluations
        if summit.score > -inf and all(summit.score != kept.score for kept in self.summits):
            self.summits = sorted([*self.summits, summit], key=lambda kept: -kept.score)[:_KEPT]


def worst_case(
    algorithm: Algorithm | str | type[Player],
    size: int,
    *,
    events: int | None = None,
    seconds: float = 20.0,
    tries: int | None = None,
    seed: int = 0,
    jobs: int | None = None,
    cluster: str | None = None,
    progress: Report | None = None,
) -> WorstCase:
    """Search for the instance with the worst ratio, or the highest regret if the problem is judged by that.

    `size` counts requests. Where a size is known in advance, such as the number of machines, it counts that,
    and `events` limits the requests. The search ends after `seconds`, or soon after `tries` instances, or on
    `KeyboardInterrupt`. It runs in `jobs` processes, or on the Dask scheduler at the address `cluster`.
    With `jobs=1`, a search that ends by `tries` is the same on every run.
    """
    began = monotonic()
    algorithm = settled(algorithm)
    require_limits(seconds, tries)
    _check_sizes(size, events)
    if cluster is not None and jobs is not None:
        raise InputError("give a number of local processes or a cluster, not both")
    expedition = Expedition(tactics_for(algorithm.problem).space(algorithm, size, events), seed)
    stopped = None
    if (point := expedition.space.opening(algorithm, seconds * _OPENING_SHARE)) is not None:
        expedition.record(Summit(point, expedition.space.score(algorithm, point)))
    try:
        with (
            local_workers(algorithm, jobs) if cluster is None else cluster_workers(algorithm, cluster)
        ) as workers:
            _search(expedition, workers, began, seconds, tries or inf, progress)
    except (KeyboardInterrupt, ClusterError) as error:
        if not expedition.summits:
            raise
        stopped = str(error) or "interrupted"
    if not expedition.summits:
        raise InputError(
            f"{algorithm.name} declined all {expedition.tried:,} instances, by its target, budget or kind"
            if expedition.tried
            else f"no run of {algorithm.name} ended in time: it hangs, ends its process, or has no worker"
        )
    found = _finish(algorithm, expedition, max(1.0, seconds * (1 - _CLIMBING_SHARE)))
    require_repeatable(algorithm, found)
    return WorstCase(algorithm, found.instance, found.cost, found.optimum, expedition.tried, stopped)


def _check_sizes(size: int, events: int | None) -> None:
    if not 1 <= size <= MAX_SIZE:
        raise InputError(f"the size must be from 1 to {MAX_SIZE:,}, not {size}")
    if events is not None and not 1 <= events <= MAX_EVENTS:
        raise InputError(f"the number of events must be from 1 to {MAX_EVENTS:,}, not {events}")


def _search(
    expedition: Expedition,
    workers: Workers,
    began: float,
    seconds: float,
    tries: float,
    progress: Report | None,
) -> None:
    last_start = began + seconds * _CLIMBING_SHARE
    running = 0
    while True:
        count = workers.count()
        left = last_start - monotonic()
        while running < count and expedition.tried < tries:
            if left <= 0 and (running or expedition.tried):  # The very first climb starts even if it is late.
                break
            workers.start(expedition.plan(count, left))
            running += 1
        deadline = began + seconds + (0 if expedition.tried else _LEAST_PATIENCE)
        if not running or monotonic() >= deadline:
            return
        for summit in workers.finished(0.1):
            running -= 1
            expedition.record(summit)
        if progress is not None and expedition.summits:
            progress(expedition.tried, expedition.summits[0].score)


def _finish(algorithm: Algorithm, expedition: Expedition, seconds: float) -> Finding:
    space, best = expedition.space, expedition.summits[0]
    deadline = monotonic() + seconds

    def score(point: object) -> float:
        if point is best.point:
            return best.score
        return space.score(algorithm, point) if monotonic() < deadline else -inf

    return measure(algorithm, space.instance(space.simplify(best.point, score)), seconds)
