"""Runs of a scheduler, beside SRPT at speed 1. Time is cut at every event of either schedule."""

from collections.abc import Iterable, Iterator
from functools import cache
from heapq import merge
from itertools import chain, groupby, islice
from operator import itemgetter
from typing import Any

from flint import fmpq

from deltaphi.proofs.audit.budget import Spread, effort
from deltaphi.proofs.audit.families import Column, History, Member, exact
from deltaphi.proofs.audit.recording import Recorder, Setting
from deltaphi.proofs.audit.scenes import Scene
from deltaphi.proofs.evaluation import Number
from deltaphi.proofs.evaluation.arithmetic import fraction
from deltaphi.proofs.evaluation.rows import Row, aligned
from deltaphi.reference.numbers import abbreviate
from deltaphi.reference.players import Algorithm
from deltaphi.reference.problems.flow_time.events import Arrival, Completion, Shares, Wake
from deltaphi.reference.registry import load_algorithm
from deltaphi.reference.runners import Step
from deltaphi.reference.running import Run, play

_WORK_PER_JOB = 25
_WORK_PER_INTERVAL, _WORK_PER_ACTIVE_JOB = 12, 0.15
_BATCH = 32  # A spread audit takes this many intervals together, since rows of them are cheaper.


class Remaining(History):
    """The work that each job has left before each interval, stored only where its share changes.

    `levels[t]` is the work that a job with share 1 would have received before interval t, since the machine
    was last idle. A job's history holds pairs of a mark and a share, from which the work that it has left is
    `mark - share*levels[t]`.
    """

    def __init__(self, sizes: Iterable[Any]) -> None:
        super().__init__((exact(size), 0) for size in sizes)
        self.levels: list[Number] = [None, 0]
        self._level_row = cache(lambda rows: Row.of(self.levels[rows.start : rows.stop]))

    def down(self, row: int, index: int) -> tuple[Number, int]:
        found, length = super().down(row, index)
        if found is None:
            return None, 1
        if not found[1]:
            return found[
                0
            ], length + 1  # Before the interval in which it next runs, it still has as much left.
        return (found[0] - found[1] * self.levels[row] if type(row) is int else None), 1

    def row(self, *indices: Any) -> Number | None:
        rows, job = indices
        if type(rows) is not range or type(job) is not int or rows.stop > len(self.levels):
            return None
        parts, lengths, place = [], [], 0
        while place < len(rows):
            found, length = super().down(rows[place], job)
            if found is None:
                return None
            (mark, share), stop = found, min(place + length, len(rows))
            parts.append(mark - self._level_row(rows).part(place, stop) * share if share else mark)
            lengths.append(stop - place)
            place = stop
        if len(parts) == 1:
            return parts[0]
        numerators, denominator = aligned(parts)
        return Row(list(chain.from_iterable(map(islice, numerators, lengths))), denominator)

    def members(self) -> Iterator[Member]:
        for job in self.indices:
            row = 1
            while row < len(self.levels):
                value, length = self.down(row, job)
                yield (row, job), value
                row += length


class _Schedule:
    """One schedule: it logs a run, and is then replayed from the log. Jobs and intervals count from 1."""

    def __init__(self, speed: Number, sizes: Any) -> None:
        self.log: list[tuple[Number, _Schedule, Arrival | Completion | Wake, dict[int, Number]]] = []
        self.remaining = Remaining(sizes)
        self.release: dict[int, int] = {}
        self.done: dict[int, int] = {}
        self._speed = fmpq(speed)
        self._shares: dict[int, Number] = {}
        self._total: Number = 0

    def observe(self, step: Step) -> None:
        event = step.event
        assert isinstance(event, Arrival | Completion | Wake) and isinstance(step.decision, Shares)
        changes = {job + 1: exact(share) for job, share in step.decision.changes.items()}
        self.log.append((exact(event.time), self, event, changes))

    def take(self, interval: int, event: Any, changes: dict[int, Number]) -> None:
        """Replay an event at the start of an interval."""
        if isinstance(event, Arrival):
            self.release[event.job + 1] = interval
        elif isinstance(event, Completion):
            self.done[event.job + 1] = interval
            changes = {**changes, event.job + 1: 0}
        remaining = self.remaining
        for job, share in changes.items():
            if share == self._shares.get(job, 0):
                continue
            left = remaining(interval, job)
            remaining.change(interval, job, (left + share * remaining.levels[-1] if share else left, share))
            self._total += share - self._shares.get(job, 0)
            if share:
                self._shares[job] = share
            else:
                self._shares.pop(job, None)
        if not self._shares:
            remaining.levels[-1] = 0

    @property
    def running(self) -> int:
        """The job with the largest share, or 0."""
        return max(self._shares, key=self._shares.__getitem__, default=0)

    def work(self, length: Number) -> None:
        """Serve an interval."""
        levels = self.remaining.levels
        levels.append(levels[-1] + self._speed * length / self._total if self._shares else 0)


class SchedulingRecorder(Recorder):
    """Adds `clock`, `release`, `done`, the work left `a[t, j]` and the running `job[t]`, and the rival's."""

    noun = "job"
    of_rival = ("T", "b", "rival_done")
    claims = ("sum(j in 1..n: clock[done[j]] - clock[release[j]]) <= bound",)

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        speed = exact(self.algorithm.options.get("speed", 1))
        self._ours = _Schedule(speed, self.instance.sizes if self.is_affordable else ())
        self._sample: list[int] | None = None

    @classmethod
    def setting(cls, algorithm: Algorithm, instance: Any, rounded: bool = True) -> Setting:
        return Setting({**algorithm.options, "n": len(instance), "s": algorithm.options.get("speed", 1)})

    @property
    def least_work(self) -> int:
        """The work of one interval. Every line goes through all jobs, however few intervals are checked."""
        return _WORK_PER_JOB * len(self.instance)

    @property
    def events(self) -> int:
        """The jobs of a whole audit, and the intervals of one that is spread."""
        return len(self.instance) if self._sample is None else self._sample[-1]

    @property
    def audited(self) -> int:
        return len(self._sample or self.instance) if self.is_affordable else 0

    @property
    def whole_work(self) -> float:
        return max(self.spread.whole, self.least_work)

    def begin(self, player: Any, state: object) -> None:
        """Keep nothing: a scheduler's state belongs to its own events, not to the theorem's intervals."""

    def observe(self, step: Step) -> None:
        self._ours.observe(step)

    def scenes(self, run: Run) -> list[Scene]:
        ours, rival = self._ours, _Schedule(1, self.instance.sizes)
        play(load_algorithm("srpt"), self.instance, rival.observe)
        merged = groupby(merge(ours.log, rival.log, key=itemgetter(0)), itemgetter(0))
        moments = [(time, list(entries)) for time, entries in merged]
        clock = [time for time, _ in moments] or [0]
        sample = self._choose(list(self._work_of(moments[:-1])))
        asked, running = set(sample or range(len(clock))) if "job" in self.arities else (), {}
        for interval, (time, entries) in enumerate(moments, 1):
            for schedule in (ours, rival) if interval > 1 else ():
                schedule.work(time - clock[interval - 2])
            for _, schedule, event, changes in entries:
                schedule.take(interval, event, changes)
            if interval in asked:
                running[interval] = ours.running
        point = self.setting(self.algorithm, self.instance).point
        point |= {"T": len(clock) - 1, "clock": Column(clock), "release": Column(ours.release)}
        point |= {"a": ours.remaining, "done": Column(ours.done), "job": Column(running)}
        point |= {"b": rival.remaining, "rival_done": Column(rival.done)}

        def place(interval: int) -> str:
            ends = [abbreviate(fraction(time)) for time in clock[interval - 1 : interval + 1]]
            return f"interval {interval}, time {' to '.join(ends)}"

        return [Scene(self.theorem, point, {"T": int}, place, run.cost, horizon=len(clock), sample=sample)]

    def _choose(self, works: list[float]) -> list[int] | None:
        """The intervals to check, given the work of each, or None for all."""
        starts = range(0, len(works), _BATCH)
        self.spread = spread = Spread(max(self.limit - self.least_work, self.limit / 2), len(starts))
        for start in starts:
            spread.add(sum(works[start : start + _BATCH]))
        spread.work, spread.whole = spread.work + self.least_work, spread.whole + self.least_work
        if spread.sample is not None:
            intervals = range(1, len(works) + 1)
            self._sample = [at for batch in spread.sample for at in intervals[starts[batch - 1] :][:_BATCH]]
            self.noun = "interval"
        return self._sample

    def _work_of(self, moments: list[tuple[Number, list[Any]]]) -> Iterator[float]:
        """The work of the interval after each moment, which grows with the jobs that are active in it."""
        active = bits = 0
        for time, entries in moments:
            for _, schedule, event, _ in entries:
                if schedule is self._ours:
                    if isinstance(event, Arrival):
                        active += 1
                    elif isinstance(event, Completion):
                        active -= 1
                    bits = time.denominator.bit_length()
            yield (_WORK_PER_INTERVAL + active * _WORK_PER_ACTIVE_JOB) * effort(bits)


RECORDER = SchedulingRecorder
