"""Runs of a scheduler, beside SRPT at speed 1. Time is cut at every event of either schedule."""

from collections.abc import Iterator
from heapq import merge
from itertools import groupby
from operator import itemgetter
from typing import Any

from flint import fmpq

from deltaphi.proofs.audit.budget import Spread, effort
from deltaphi.proofs.audit.families import Column, History, exact
from deltaphi.proofs.audit.recording import Recorder, Setting
from deltaphi.proofs.audit.scenes import Scene
from deltaphi.proofs.evaluation import Number
from deltaphi.proofs.evaluation.arithmetic import fraction
from deltaphi.reference.numbers import abbreviate
from deltaphi.reference.players import Algorithm
from deltaphi.reference.problems.flow_time.events import Arrival, Completion, Shares, Wake
from deltaphi.reference.registry import load_algorithm
from deltaphi.reference.runners import Step
from deltaphi.reference.running import Run, play

_WORK_PER_JOB = 20
_WORK_PER_ACTIVE_JOB = 0.4


class _Schedule:
    """One schedule: it logs a run, and is then replayed from the log. Jobs and intervals count from 1.

    `_level` is the work that a share of 1 would have got so far. A job with a share has its mark, less the
    share times the level, left to do. So an interval whose values are not needed takes no time per job.
    """

    def __init__(self, speed: Number, sizes: Any) -> None:
        self.log: list[tuple[Number, _Schedule, Arrival | Completion | Wake, dict[int, Number]]] = []
        self.remaining = History(sizes)
        self.release: dict[int, int] = {}
        self.done: dict[int, int] = {}
        self.running: dict[int, int] = {}
        self._speed = fmpq(speed)
        self._marks = dict(enumerate(map(exact, sizes), 1))
        self._shares: dict[int, Number] = {}
        self._level: Number = 0
        self._total: Number = 0

    def observe(self, step: Step) -> None:
        event = step.event
        assert isinstance(event, Arrival | Completion | Wake) and isinstance(step.decision, Shares)
        changes = {job + 1: exact(share) for job, share in step.decision.changes.items()}
        self.log.append((exact(event.time), self, event, changes))

    def take(self, interval: int, event: Any, changes: dict[int, Number], is_needed: bool) -> None:
        """Replay an event at the start of an interval."""
        if isinstance(event, Arrival):
            self.release[event.job + 1] = interval
        elif isinstance(event, Completion):
            self.done[event.job + 1] = interval
            changes = {**changes, event.job + 1: 0}
        for job, share in changes.items():
            old = self._shares.get(job, 0)
            self._marks[job] += (share - old) * self._level
            self._total += share - old
            if share:
                self._shares[job] = share
            else:
                self._shares.pop(job, None)
            if not is_needed:
                self.remaining.change(interval, job, None if share else self._marks[job])

    def work(self, interval: int, length: Number, spread: Spread) -> None:
        """Serve an interval. What a running job has left is unknown where the spread does not need it."""
        shares, marks, change = self._shares, self._marks, self.remaining.change
        level = self._level = self._level + self._speed * length / self._total if shares else self._level
        if spread.needs_row(interval):
            self.running[interval] = max(shares, key=shares.__getitem__, default=0)
        if spread.needs_row(interval + 1):
            for job, share in shares.items():
                change(interval + 1, job, marks[job] - (level if share == 1 else level * share))
        elif spread.needs_row(interval):
            for job in shares:
                change(interval + 1, job, None)
        if len(shares) == 1 or not shares:
            # Starting the level afresh keeps its denominator short.
            for job, share in shares.items():
                marks[job] -= level * share
            self._level = 0


class SchedulingRecorder(Recorder):
    """Adds `clock`, `release`, `done`, the work left `a[t, j]` and the running `job[t]`, and the rival's."""

    noun = "job"
    of_rival = ("T", "b", "rival_done")
    claims = ("sum(j in 1..n: clock[done[j]] - clock[release[j]]) <= bound",)

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        speed = exact(self.algorithm.options.get("speed", 1))
        self._ours = _Schedule(speed, self.instance.sizes if self.is_affordable else ())

    @classmethod
    def setting(cls, algorithm: Algorithm, instance: Any, rounded: bool = True) -> Setting:
        return Setting({**algorithm.options, "n": len(instance), "s": algorithm.options.get("speed", 1)})

    @property
    def least_work(self) -> int:
        """Every line goes through all jobs, however few intervals it is checked at."""
        return _WORK_PER_JOB * len(self.instance)

    @property
    def events(self) -> int:
        """The jobs of a whole audit, and the intervals of one that is spread."""
        return len(self.instance) if self.spread.sample is None else self.spread.count

    @property
    def whole_work(self) -> float:
        return max(self.spread.whole, self.least_work)

    def begin(self, player: Any, state: object) -> None:
        """A scheduler's state belongs to its own events, which are not the theorem's intervals."""

    def observe(self, step: Step) -> None:
        self._ours.observe(step)

    def scenes(self, run: Run) -> list[Scene]:
        ours, rival = self._ours, _Schedule(1, self.instance.sizes)
        play(load_algorithm("srpt"), self.instance, rival.observe)
        merged = groupby(merge(ours.log, rival.log, key=itemgetter(0)), itemgetter(0))
        moments = [(time, list(entries)) for time, entries in merged]
        clock = [time for time, _ in moments] or [0]
        self.spread = spread = Spread(max(self.limit - self.least_work, self.limit / 2), len(clock) - 1)
        for work in self._work_of(moments[:-1]):
            spread.add(work)
        spread.work, spread.whole = spread.work + self.least_work, spread.whole + self.least_work
        for interval, (time, entries) in enumerate(moments, 1):
            for schedule in (ours, rival) if interval > 1 else ():
                schedule.work(interval - 1, time - clock[interval - 2], spread)
            for _, schedule, event, changes in entries:
                schedule.take(interval, event, changes, spread.needs_row(interval))
        point = self.setting(self.algorithm, self.instance).point
        point |= {"T": len(clock) - 1, "clock": Column(clock), "release": Column(ours.release)}
        point |= {"a": ours.remaining, "done": Column(ours.done), "job": Column(ours.running)}
        point |= {"b": rival.remaining, "rival_done": Column(rival.done)}
        self.noun = "job" if spread.sample is None else "interval"

        def place(interval: int) -> str:
            ends = [abbreviate(fraction(time)) for time in clock[interval - 1 : interval + 1]]
            return f"interval {interval}, time {' to '.join(ends)}"

        return [
            Scene(self.theorem, point, {"T": int}, place, run.cost, horizon=len(clock), sample=spread.sample)
        ]

    def _work_of(self, moments: list[tuple[Number, list[Any]]]) -> Iterator[float]:
        """The work of the interval after each moment, which grows with the jobs that are active in it."""
        active = bits = 0
        for time, entries in moments:
            for _, schedule, event, _ in entries:
                if schedule is self._ours:
                    active += isinstance(event, Arrival) - isinstance(event, Completion)
                    bits = time.denominator.bit_length()
            yield (1 + active) * _WORK_PER_ACTIVE_JOB * effort(bits)


RECORDER = SchedulingRecorder
