"""Shortest remaining processing time.

Problem: total flow time on one machine; a job's size is known on arrival.
Rule: run the active job with the least remaining work.
Guarantee: the theorem `srpt`.
Source: Online Potential Functions, section 1.
Departures: time is continuous, and a tie goes to the lowest job index, even against the running job.
"""

from collections.abc import Mapping
from fractions import Fraction
from heapq import heappop, heappush
from typing import ClassVar

from deltaphi.reference.problems.flow_time.events import Arrival, Completion, Shares, Wake
from deltaphi.reference.problems.flow_time.problem import Scheduler


class ShortestRemainingTime(Scheduler):
    """Gives the whole machine to the job that is nearest to done."""

    clairvoyant = True
    any_unit = True
    runner_options: ClassVar[Mapping[str, Fraction]] = {}

    def __init__(self) -> None:
        self.time = Fraction(0)
        # A heap of (remaining work, job). Its first job is running.
        self.active: list[tuple[Fraction, int]] = []

    def decide(self, event: Arrival | Completion | Wake) -> Shares:
        active = self.active
        elapsed, self.time = event.time - self.time, event.time
        if type(event) is not Arrival:
            heappop(active)
            return Shares({active[0][1]: 1} if active else {})

        assert event.size is not None
        if not active:
            active.append((event.size, event.job))
            return Shares({event.job: 1})
        remaining, running = active[0]
        active[0] = (remaining - elapsed, running)
        heappush(active, (event.size, event.job))
        return Shares({running: 0, event.job: 1} if active[0][1] == event.job else {})
