"""The runner for flow-time scheduling: it simulates one machine under a scheduler's decisions."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from heapq import heappop, heappush
from typing import Any, Self

from deltaphi.reference.errors import InputError
from deltaphi.reference.instances import FlowTimeInstance
from deltaphi.reference.numbers import Enclosure, Rational, abbreviate
from deltaphi.reference.numbers.unreduced import Exact, divide, reduce
from deltaphi.reference.players import Algorithm
from deltaphi.reference.problems.flow_time.events import Arrival, Completion, Shares, Wake
from deltaphi.reference.runners.base import Observer, Progress, Runner
from deltaphi.reference.values import describe

MAX_WAKES_IN_A_ROW = 100_000
_JOBS_PER_REPORT = 64

# Most comparisons in the heap are settled by the finishing clock rounded down to this fraction of a tick.
_KEY_STEPS = 1 << 24

# The rounded and the exact reading of the clock at which a job finishes, the job, and its share.
_Running = tuple[int, Exact, int, Rational]


class FlowTimeRunner(Runner):
    """Plays a scheduler: `release` jobs in order of time, then `finish`.

    One clock measures the work done per unit of share, so an event touches only the jobs whose share
    changes. Inside, times are in ticks, and work is the ticks that it takes with the whole machine.
    """

    def __init__(self, algorithm: Algorithm, observer: Observer | None = None) -> None:
        super().__init__(algorithm, observer)
        self.speed = algorithm.options.get("speed", Fraction(1))
        self._raw_times = observer is None and vars(type(self.player)).get("any_unit", False)
        self._clairvoyant = algorithm.clairvoyant
        self._ticks = 1
        self._now: Exact = 0
        self._clock: Exact = 0
        self._wake: Exact | None = None
        self._wakes_in_a_row = 0
        self._total_share: Rational = 0
        self._releases: list[Rational] = []
        self._works: list[Any] = []
        self._completions: list[Exact | None] = []
        # Over the complete jobs, the sums of their completions and of their releases.
        self._ended: Exact = 0
        self._begun: Rational = 0
        # A job that is active has an entry in one of these two lists, and None in the other. A waiting
        # job has no share, and its entry is its remaining work. An open size counts as 0 until it is fixed.
        self._waiting: list[Exact | None] = []
        self._running: list[_Running | None] = []
        self._heap: list[_Running] = []
        self._active_count = 0
        # The active jobs, and those that have completed since `_active` was last called.
        self._arrived: list[int] = []

    @classmethod
    def ready_for(cls, algorithm: Algorithm, instance: FlowTimeInstance, observer: Observer | None) -> Self:
        return cls(algorithm, observer)

    def release(self, time: Rational, size: Rational | None) -> int:
        """Run until `time`, release a job, and return its index. A size of None waits for `fix_size`."""
        if size is None and self.algorithm.clairvoyant:
            raise InputError(f"{self.algorithm.name} is clairvoyant: it needs each size on arrival")
        if size is not None and size < 0:
            raise InputError(f"the size {abbreviate(size)} is negative")
        self.run_until(time)
        self._releases.append(time * self._ticks)
        self._works.append(None if size is None else divide(size * self._ticks, self.speed))
        for entries in (self._completions, self._waiting, self._running):
            entries.append(None)
        job = len(self._works) - 1
        self._advance([(self._now, job)])
        return job

    def run_until(self, time: Rational) -> None:
        """Let time pass, with the completions and wake-ups up to and including `time`."""
        if time * self._ticks < self._now:
            raise InputError(f"the time {abbreviate(time)} is in the past")
        self._advance([(time * self._ticks, None)])

    def received(self, job: int) -> Fraction:
        """The work that a job has had so far."""
        return self._as_size((self._works[job] or 0) - self._remaining(job))

    def fix_size(self, job: int, size: Rational) -> None:
        """Set the size of a job that was released with None. It must exceed the work that the job has had."""
        if self._works[job] is not None or size <= self.received(job):
            raise InputError(f"job {job} must have an open size, and have received less than its new size")
        share = 0 if (entry := self._running[job]) is None else entry[3]
        self._set_share(job, 0)
        self._works[job] = work = divide(size * self._ticks, self.speed)
        self._waiting[job] = self._remaining(job) + work
        self._set_share(job, share)

    def finish(self) -> None:
        """Run until every job is complete."""
        if any(work is None for work in self._works):
            raise InputError("every size must be fixed before the run can finish")
        self._advance([(None, None)])

    def play(self, instance: FlowTimeInstance, progress: Progress | None = None) -> None:
        """Play a whole instance on a fresh runner. Jobs released together arrive in input order."""
        stretch, shrink = self.speed.as_integer_ratio()
        self._ticks = instance.ticks_per_unit * stretch
        self._releases = releases = _scaled(instance.release_ticks, stretch)
        self._works = _scaled(instance.size_ticks, shrink)
        self._completions = [None] * len(instance)
        self._waiting = [None] * len(instance)
        self._running = [None] * len(instance)
        order = sorted(range(len(instance)), key=releases.__getitem__)
        for done in range(0, len(order), _JOBS_PER_REPORT):
            jobs = order[done : done + _JOBS_PER_REPORT]
            self._advance(zip(map(releases.__getitem__, jobs), jobs, strict=True))
            if progress is not None:
                progress(done + len(jobs), len(instance))
        self._advance([(None, None)])

    @property
    def time(self) -> Fraction:
        """The present time."""
        return reduce(self._now, self._ticks)

    @property
    def cost(self) -> Enclosure:
        """The total flow time of the jobs that are complete."""
        return Enclosure.exactly(reduce(self._ended - self._begun, self._ticks))

    @property
    def decisions(self) -> list[Fraction | None]:
        """Each job's completion time, or None while it has none."""
        return [None if time is None else reduce(time, self._ticks) for time in self._completions]

    def instance(self) -> FlowTimeInstance:
        """The jobs so far. A size that is still open is taken as one more than the job has received."""
        sizes = [
            self.received(job) + 1 if work is None else self._as_size(work)
            for job, work in enumerate(self._works)
        ]
        return FlowTimeInstance([reduce(time, self._ticks) for time in self._releases], sizes)

    def _state(self) -> dict[str, object]:
        active = self._active()
        return {
            "time": self.time,
            "shares": {job: Fraction(entry[3]) for job in active if (entry := self._running[job])},
            "remaining": {
                job: self._as_size(self._remaining(job)) for job in active if self._works[job] is not None
            },
        }

    def _active(self) -> list[int]:
        self._arrived[:] = sorted(job for job in self._arrived if self._completions[job] is None)
        return self._arrived

    def _as_size(self, work: Exact) -> Fraction:
        return reduce(work * self.speed, self._ticks)

    def _remaining(self, job: int) -> Exact:
        if (entry := self._running[job]) is None:
            return self._waiting[job] or 0
        _, finish, _, share = entry
        return (finish - self._clock) * share

    def _advance(self, stops: Iterable[tuple[Exact | None, int | None]]) -> None:
        """For each time and job, deliver the completions and wake-ups up to that time, and release the job.

        The time None stands for the end of the last job, and the job None for no release.
        """
        heap, running = self._heap, self._running
        for until, arriving in stops:
            while until is not None or self._active_count:
                stop, waking, total_share = until, False, self._total_share
                if self._wake is not None and (until is None or self._wake <= until):
                    stop, waking = self._wake, True
                if heap:
                    _, finish, job, share = first = heap[0]
                    if running[job] is not first:
                        # The job's share has changed since this entry was made.
                        heappop(heap)
                        continue
                    span = finish - self._clock
                    due = self._now + span * total_share
                    if stop is None or due <= stop:
                        heappop(heap)
                        running[job] = None
                        self._now = due
                        self._total_share = total_share = total_share - share
                        self._clock = self._clock + span if total_share else 0
                        self._complete(job)
                        continue
                if stop is None:
                    waits = self._active()[0]
                    raise self._illegal(f"job {waits} waits for ever: nothing runs, and no event is due")
                if total_share:
                    elapsed = stop - self._now
                    self._clock += elapsed if total_share == 1 else divide(elapsed, total_share)
                self._now = stop
                if not waking:
                    break
                self._wake_up()
            if arriving is not None:
                self._arrive(arriving)

    def _arrive(self, job: int) -> None:
        work = self._works[job]
        self._waiting[job] = work or 0
        self._arrived.append(job)
        self._active_count += 1
        self._wakes_in_a_row = 0
        time: Any = self._now if self._raw_times else self.time
        size = None
        if self._clairvoyant:
            size = work if self._raw_times else self._as_size(work)
        self._tell(Arrival(time, job, size))
        if work == 0:
            self._waiting[job] = None
            self._complete(job)

    def _complete(self, job: int) -> None:
        now: Any = self._now
        self._completions[job] = now
        self._ended += now
        self._begun += self._releases[job]
        self._active_count -= 1
        self._wakes_in_a_row = 0
        self._tell(Completion(now if self._raw_times else self.time, job))

    def _wake_up(self) -> None:
        self._wakes_in_a_row += 1
        if self._wakes_in_a_row > MAX_WAKES_IN_A_ROW:
            raise self._illegal(f"{MAX_WAKES_IN_A_ROW:,} wake-ups passed with no arrival or completion")
        self._tell(Wake(self.time))

    def _tell(self, event: Arrival | Completion | Wake) -> None:
        self.steps += 1
        try:
            decision = self.player.decide(event)
        except (Exception, SystemExit) as error:
            raise self._failure(error) from error
        changes = decision.changes if type(decision) is Shares else None
        if type(changes) is not dict and not isinstance(changes, Mapping):
            raise self._illegal(f"the decision must be Shares({{job: share}}), not {describe(decision)}")
        for job in changes:
            share = changes[job]
            if type(job) is not int or type(share) is not int or share < 0:
                self._amount(share, f"the share of job {self._index(job, len(self._works), 'job')}")
            self._set_share(job, share)
        self._wake = None if decision.wake is None else self._wake_ticks(decision.wake, event)
        if self._observer is not None:
            self._observe(event, decision)

    def _set_share(self, job: int, share: Rational) -> None:
        if not 0 <= job < len(self._works):
            raise self._inactive(job)
        if (remaining := self._waiting[job]) is None:
            if (entry := self._running[job]) is None:
                if share:
                    raise self._inactive(job)
                return
            remaining = self._remaining(job)
            if not remaining and self._works[job] is not None:
                # The job is done, and its completion is announced at this same instant.
                return
            self._running[job], self._waiting[job] = None, remaining
            self._total_share -= entry[3]
            if not self._total_share:
                self._heap.clear()
                self._clock = 0
        if share and (work := self._works[job]) != 0:
            finish = self._clock + (remaining if share == 1 else divide(remaining, share))
            self._running[job] = entry = (finish * _KEY_STEPS // 1, finish, job, share)
            self._waiting[job] = None
            self._total_share += share
            if work is not None:
                heappush(self._heap, entry)

    def _inactive(self, job: int) -> InputError:
        return self._illegal(f"job {describe(job)} is given a share, but it is not active")

    def _wake_ticks(self, wake: object, event: Arrival | Completion | Wake) -> Exact:
        ticks = self._amount(wake, "the wake-up time") * self._ticks
        if ticks < self._now or (isinstance(event, Wake) and ticks == self._now):
            raise self._illegal(f"the wake-up time {describe(wake)} has passed; it is {describe(self.time)}")
        return ticks


def _scaled(ticks: Sequence[Rational], factor: int) -> list[Rational]:
    return list(ticks) if factor == 1 else [count * factor for count in ticks]
