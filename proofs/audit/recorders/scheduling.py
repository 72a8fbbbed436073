"""Runs of a scheduler, beside SRPT at speed 1. Time is cut at every event of either schedule."""

from dataclasses import dataclass
from heapq import merge
from itertools import groupby
from math import inf
from operator import itemgetter
from typing import Any

from flint import fmpq

from deltaphi.proofs.audit.families import History, column, exact
from deltaphi.proofs.audit.recorders.base import Recorder, effort
from deltaphi.proofs.audit.scenes import Scene
from deltaphi.proofs.audit.settings import setting
from deltaphi.proofs.evaluation import Number
from deltaphi.proofs.evaluation.arithmetic import fraction
from deltaphi.reference.instances import FlowTimeInstance
from deltaphi.reference.numbers import abbreviate
from deltaphi.reference.players import Algorithm
from deltaphi.reference.problems.flow_time.events import Arrival, Completion, Shares, Wake
from deltaphi.reference.registry import load_algorithm
from deltaphi.reference.runners import Step
from deltaphi.reference.running import Run, play

_WORK_PER_JOB = 20
_WORK_PER_ACTIVE_JOB = 0.4


class _Log:
    """The events and decisions of one schedule. `fitting` counts the jobs whose audit is within the limit."""

    def __init__(self, limit: float = inf) -> None:
        self.entries: list[tuple[Number, Arrival | Completion | Wake, dict[int, Number]]] = []
        self.fitting = 0
        self._active = 0
        self._room = limit
        self._is_full = False

    def observe(self, step: Step) -> None:
        if self._is_full:
            return
        event = step.event
        assert isinstance(event, Arrival | Completion | Wake) and isinstance(step.decision, Shares)
        changes = {job + 1: exact(share) for job, share in step.decision.changes.items()}
        self.entries.append((exact(event.time), event, changes))
        self._active += isinstance(event, Arrival) - isinstance(event, Completion)
        each = _WORK_PER_ACTIVE_JOB * effort(event.time.denominator.bit_length())
        self._room -= self._active * each + _WORK_PER_JOB / 2
        if isinstance(event, Arrival):
            # Each active job will take part in the events that finish the others, in both schedules.
            self._is_full = self._room < 2 * self._active**2 * each
            self.fitting += not self._is_full


@dataclass
class _Schedule:
    """One schedule, replayed from its log. Jobs and intervals count from 1."""

    speed: Number
    remaining: History

    def __post_init__(self) -> None:
        self.release: dict[int, int] = {}
        self.done: dict[int, int] = {}
        self.running: list[int] = []
        self._shares: dict[int, Number] = {}

    def take(self, interval: int, event: Arrival | Completion | Wake, changes: dict[int, Number]) -> None:
        if isinstance(event, Arrival):
            self.release[event.job + 1] = interval
        elif isinstance(event, Completion):
            self.done[event.job + 1] = interval
            changes = {**changes, event.job + 1: 0}
        for job, share in changes.items():
            if share:
                self._shares[job] = share
            else:
                self._shares.pop(job, None)

    def work(self, interval: int, length: Number) -> None:
        shares, remaining = self._shares, self.remaining
        self.running.append(max(shares, key=shares.__getitem__, default=0))
        per_share = fmpq(self.speed) * length / (sum(shares.values()) or 1)
        for job, share in shares.items():
            remaining.change(
                interval + 1, job, remaining.last(job) - (per_share if share == 1 else per_share * share)
            )


class SchedulingRecorder(Recorder):
    """Adds `clock`, `release`, `done`, the work left `a[t, j]` and the running `job[t]`, and the rival's.

    A schedule cut short is none, so of a long run it audits another one, on the first jobs alone.
    """

    noun = "job"

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._log = _Log(self.limit)

    @property
    def least_work(self) -> int:
        return _WORK_PER_JOB

    @property
    def watches(self) -> bool:
        return self.events * _WORK_PER_JOB <= self.limit

    def begin(self, state: object) -> None:
        """A scheduler's state belongs to its own events, which are not the theorem's intervals."""

    def observe(self, step: Step) -> None:
        self._log.observe(step)

    def scenes(self, run: Run) -> list[Scene]:
        jobs, log = self.instance, self._log
        if not self.watches:
            jobs = _first(jobs, int(self.limit // _WORK_PER_JOB))
            log = _logged(self.algorithm, jobs, self.limit)
        if log.fitting < len(jobs):
            jobs = _first(jobs, log.fitting)
            log = _logged(self.algorithm, jobs)
        self.audited = len(jobs)
        point = setting(self.algorithm, jobs).point
        ours, rival = _Schedule(exact(point["s"]), History(jobs.sizes)), _Schedule(1, History(jobs.sizes))
        logs = (log, ours), (_logged(load_algorithm("srpt"), jobs), rival)
        tagged = [[(*entry, schedule) for entry in kept.entries] for kept, schedule in logs]
        clock: list[Number] = []
        for time, entries in groupby(merge(*tagged, key=itemgetter(0)), itemgetter(0)):
            for schedule in (ours, rival) if clock else ():
                schedule.work(len(clock), time - clock[-1])
            clock.append(time)
            for _, event, changes, schedule in entries:
                schedule.take(len(clock), event, changes)
        clock = clock or [0]
        point |= {"T": len(clock) - 1, "clock": column(clock), "release": ours.release.get}
        point |= {"a": ours.remaining, "done": ours.done.get, "job": column(ours.running)}
        point |= {"b": rival.remaining, "rival_done": rival.done.get}

        def place(interval: int) -> str:
            ends = [abbreviate(fraction(time)) for time in clock[interval - 1 : interval + 1]]
            return f"interval {interval}, time {' to '.join(ends)}"

        cost = run.cost if self.audited == self.events else None
        return [Scene(self.theorem, point, {"T": int}, place, cost, horizon=len(clock))]


def _logged(algorithm: Algorithm, jobs: FlowTimeInstance, limit: float = inf) -> _Log:
    log = _Log(limit)
    play(algorithm, jobs, log.observe)
    return log


def _first(jobs: FlowTimeInstance, count: int) -> FlowTimeInstance:
    kept = sorted(sorted(range(len(jobs)), key=jobs.release_ticks.__getitem__)[:count])
    releases, sizes = ([ticks[job] for job in kept] for ticks in (jobs.release_ticks, jobs.size_ticks))
    return FlowTimeInstance(releases, sizes, denominator=jobs.ticks_per_unit)
