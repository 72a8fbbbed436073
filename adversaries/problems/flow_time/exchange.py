"""The exchange argument for SRPT, carried out on a schedule and checked at every step."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import zip_longest
from random import Random

from deltaphi.adversaries.problems.flow_time.schedules import Piece, Schedule, lay_out, schedule_of
from deltaphi.reference.errors import InputError
from deltaphi.reference.instances import FlowTimeInstance
from deltaphi.reference.numbers import abbreviate
from deltaphi.reference.players import Algorithm
from deltaphi.reference.registry import load_algorithm

MAX_JOBS = 500
MAX_PIECES = 5_000


class ExchangeError(Exception):
    """An exchange failed its check. The argument says that this cannot happen."""


@dataclass(frozen=True)
class Exchange:
    """At `time` SRPT runs `job`, but the schedule ran `displaced`, or idled if that is None.

    `schedule` is the result. It agrees with SRPT's until `agrees_until`, or throughout if that is None.
    """

    time: Fraction
    job: int
    displaced: int | None
    agrees_until: Fraction | None
    schedule: Schedule


def exchanges(schedule: Schedule) -> Iterator[Exchange]:
    """Turn a schedule into SRPT's, and yield each exchange once it has passed `check_exchange`."""
    if len(schedule.jobs) > MAX_JOBS or len(schedule.pieces) > MAX_PIECES:
        raise InputError(f"the exchange argument takes up to {MAX_JOBS} jobs and {MAX_PIECES:,} pieces")
    goal = schedule_of(load_algorithm("srpt"), schedule.jobs)
    time = _first_difference(schedule, goal)
    while time is not None:
        job, displaced = _running(goal, time), _running(schedule, time)
        if job is None:
            raise ExchangeError(f"SRPT idles at {abbreviate(time)}, although a job is active")
        after = _exchange(schedule, time, job, displaced)
        check_exchange(schedule, after, goal)
        agrees_until = _first_difference(after, goal)
        yield Exchange(time, job, displaced, agrees_until, after)
        schedule, time = after, agrees_until


def check_exchange(before: Schedule, after: Schedule, goal: Schedule) -> None:
    """Refuse if more jobs are active at any time, or if the prefix shared with `goal` has not grown."""
    # The releases are the same, so no count rises exactly when no k-th completion comes later.
    for old, new in zip(sorted(before.completions), sorted(after.completions), strict=True):
        if new > old:
            raise ExchangeError(f"the number of active jobs rises at time {abbreviate(old)}")
    was, now = _first_difference(before, goal), _first_difference(after, goal)
    if was is None or (now is not None and now <= was):
        raise ExchangeError("the common prefix does not grow")


def random_jobs(victim: Algorithm, jobs: int, seed: int) -> Iterator[FlowTimeInstance]:
    """Jobs on a coarse grid, so that they tie, and about as much work as there is time."""
    random = Random(seed)
    releases = sorted(Fraction(random.randint(0, 2 * jobs), 2) for _ in range(jobs))
    yield FlowTimeInstance(releases, [Fraction(random.randint(1, 6), 2) for _ in range(jobs)])


def random_schedule(jobs: FlowTimeInstance, seed: int = 0) -> Schedule:
    """A poor schedule, which preempts and idles at random."""
    random = Random(seed)
    order = sorted([*range(len(jobs))] * 2, key=lambda job: jobs.releases[job] + random.randint(0, 8))
    pauses = (0, 0, 0, Fraction(1, 2))
    return lay_out(jobs, [(job, random.choice(pauses), Fraction(random.randint(1, 6), 3)) for job in order])


def _exchange(schedule: Schedule, time: Fraction, job: int, displaced: int | None) -> Schedule:
    """Pool the slots of the two from `time` on. `job` takes the earliest, and `displaced` the rest."""
    kept, slots = [], []
    needed = Fraction(0)
    idle_from = time
    for piece in schedule.pieces:
        if piece.end <= time:
            kept.append(piece)
            continue
        if displaced is None and idle_from < piece.start:
            slots.append((idle_from, piece.start))
        idle_from = piece.end
        if piece.job not in (job, displaced):
            kept.append(piece)
            continue
        if piece.start < time:
            kept.append(piece._replace(end=time))
        start = max(piece.start, time)
        slots.append((start, piece.end))
        if piece.job == job:
            needed += piece.end - start
    for start, end in slots:
        middle = min(start + needed, end)
        needed -= middle - start
        if start < middle:
            kept.append(Piece(job, start, middle))
        if middle < end and displaced is not None:
            kept.append(Piece(displaced, middle, end))
    return Schedule(schedule.jobs, kept)


def _running(schedule: Schedule, time: Fraction) -> int | None:
    return next((job for job, start, end in schedule.pieces if start <= time < end), None)


def _first_difference(one: Schedule, other: Schedule) -> Fraction | None:
    for left, right in zip_longest(one.pieces, other.pieces):
        if left != right:
            if left and right and (left.job, left.start) == (right.job, right.start):
                return min(left.end, right.end)
            return min(piece.start for piece in (left, right) if piece)
    return None
