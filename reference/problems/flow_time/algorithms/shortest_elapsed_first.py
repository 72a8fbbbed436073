"""Shortest elapsed time first.

Problem: total flow time on one machine of some speed; sizes are never revealed.
Rule: divide the machine equally among the active jobs that have received the least work.
Guarantee: none. It is a rival for the adversaries.
"""

from dataclasses import dataclass
from fractions import Fraction

from deltaphi.reference.problems.flow_time.events import Arrival, Completion, Shares, Wake
from deltaphi.reference.problems.flow_time.problem import Scheduler


@dataclass
class _Group:
    received: Fraction
    jobs: set[int]


class ShortestElapsedFirst(Scheduler):
    """Keeps a stack of groups of jobs with equal work received. The top one has had least, and runs."""

    def __init__(self, speed: Fraction = Fraction(1)) -> None:
        self.speed = speed
        self.time = Fraction(0)
        self.groups: list[_Group] = []

    def decide(self, event: Arrival | Completion | Wake) -> Shares:
        groups = self.groups
        if groups:
            groups[-1].received += (event.time - self.time) * self.speed / len(groups[-1].jobs)
        self.time = event.time

        changes: dict[int, int] = {}
        if isinstance(event, Arrival):
            if not groups or groups[-1].received > 0:
                changes = dict.fromkeys(groups[-1].jobs if groups else (), 0)
                groups.append(_Group(Fraction(0), set()))
            groups[-1].jobs.add(event.job)
            changes[event.job] = 1
        elif isinstance(event, Completion):
            groups[-1].jobs.remove(event.job)

        if not groups[-1].jobs:
            groups.pop()
            changes = dict.fromkeys(groups[-1].jobs if groups else (), 1)
        if len(groups) > 1 and groups[-1].received == groups[-2].received:
            changes = dict.fromkeys(groups[-2].jobs, 1)
            caught_up = groups.pop()
            groups[-1].jobs |= caught_up.jobs
        if len(groups) < 2:
            return Shares(changes)
        gap = groups[-2].received - groups[-1].received
        return Shares(changes, wake=self.time + gap * len(groups[-1].jobs) / self.speed)
