"""Schedules of one machine of speed 1."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar, NamedTuple

from deltaphi.adversaries.outcomes import keeping
from deltaphi.reference.errors import InputError, InstanceError
from deltaphi.reference.instances import FlowTimeInstance
from deltaphi.reference.numbers import Rational, abbreviate, exact_sum
from deltaphi.reference.players import Algorithm
from deltaphi.reference.problem import Problem
from deltaphi.reference.problems.flow_time.problem import FlowTime
from deltaphi.reference.runners import Step
from deltaphi.reference.running import play


class Piece(NamedTuple):
    """The machine runs `job` from `start` to `end`."""

    job: int
    start: Fraction
    end: Fraction


@dataclass(frozen=True, init=False)
class Schedule:
    """A feasible schedule: no overlap, no job before its release, and each job run for exactly its size.

    `pieces` are in order of time, with touching pieces of one job joined. The machine idles between them.
    A job of size 0 has no piece, and completes at its release.
    """

    problem: ClassVar[type[Problem]] = FlowTime

    jobs: FlowTimeInstance
    pieces: tuple[Piece, ...]
    completions: tuple[Fraction, ...]

    def __init__(self, jobs: FlowTimeInstance, pieces: Iterable[tuple[int, Rational, Rational]]) -> None:
        given = [_piece(jobs, index, *piece) for index, piece in enumerate(pieces)]
        joined: list[Piece] = []
        work = [Fraction(0)] * len(jobs)
        completions = list(jobs.releases)
        for index, (job, start, end) in sorted(enumerate(given), key=lambda entry: entry[1].start):
            work[job] += end - start
            completions[job] = end
            if joined and start < joined[-1].end:
                cause = f"it starts at {abbreviate(start)}, while job {joined[-1].job} is running"
                raise InstanceError(cause, "schedule", index)
            if joined and (job, start) == (joined[-1].job, joined[-1].end):
                start = joined.pop().start
            joined.append(Piece(job, start, end))
        for job, (done, size) in enumerate(zip(work, jobs.sizes, strict=True)):
            if done != size:
                cause = f"its size is {abbreviate(size)}, but the schedule runs it for {abbreviate(done)}"
                raise InstanceError(cause, "jobs", job)
        vars(self).update(jobs=jobs, pieces=tuple(joined), completions=tuple(completions))

    @property
    def flow_time(self) -> Fraction:
        """The total time that jobs spend between release and completion."""
        return exact_sum(self.completions) - exact_sum(self.jobs.releases)


def _piece(jobs: FlowTimeInstance, index: int, job: int, start: Rational, end: Rational) -> Piece:
    if not (isinstance(start, int | Fraction) and isinstance(end, int | Fraction)):
        cause = "a time must be an int or a Fraction"
    elif not 0 <= job < len(jobs):
        cause = f"there is no job {abbreviate(job)}; the {len(jobs)} jobs are numbered from 0"
    elif start >= end:
        cause = f"the end {abbreviate(end)} is not after the start {abbreviate(start)}"
    elif start < jobs.releases[job]:
        cause = (
            f"job {job} runs at {abbreviate(start)}, before its release at {abbreviate(jobs.releases[job])}"
        )
    else:
        return Piece(job, Fraction(start), Fraction(end))
    raise InstanceError(cause, "schedule", index)


def lay_out(jobs: FlowTimeInstance, turns: Iterable[tuple[int, Rational, Rational]]) -> Schedule:
    """Make a feasible schedule from turns of (job, pause, length).

    A turn waits for the pause and the job's release, and runs the job for at most `length`.
    After the last turn, the jobs that are left run in order of index.
    """
    remaining = list(jobs.sizes)
    now = Fraction(0)
    pieces = []
    for job, pause, length in [*turns, *((job, 0, size) for job, size in enumerate(jobs.sizes))]:
        if work := min(length, remaining[job]):
            start = max(now + pause, jobs.releases[job])
            now = start + work
            remaining[job] -= work
            pieces.append((job, start, now))
    return Schedule(jobs, pieces)


def schedule_of(scheduler: Algorithm, jobs: FlowTimeInstance) -> Schedule:
    """What a scheduler does. Jobs that share the machine between two events take turns there instead."""
    if scheduler.options.get("speed", 1) != 1:
        raise InputError("a schedule is for a machine of speed 1")
    pieces = []
    since = Fraction(0)
    shares: dict[int, Fraction] = {}

    def record(step: Step) -> None:
        nonlocal since, shares
        state = step.state()
        if shares and state["time"] > since:
            turn = (state["time"] - since) / sum(shares.values())
            for job, share in shares.items():
                pieces.append((job, since, since + share * turn))
                since += share * turn
        since, shares = state["time"], state["shares"]

    with keeping(lambda: jobs):
        play(scheduler, jobs, record)
    return Schedule(jobs, pieces)
