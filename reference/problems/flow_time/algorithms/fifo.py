"""First in, first out.

Problem: total flow time on one machine of some speed; sizes are never revealed.
Rule: run the active job that arrived first. Jobs released together arrive in input order.
Guarantee: none. It is a rival for the adversaries.
"""

from collections import deque

from deltaphi.reference.problems.flow_time.events import Arrival, Completion, Shares, Wake
from deltaphi.reference.problems.flow_time.problem import Scheduler


class FirstInFirstOut(Scheduler):
    """Gives the whole machine to the oldest job."""

    any_unit = True

    def __init__(self) -> None:
        self.queue: deque[int] = deque()

    def decide(self, event: Arrival | Completion | Wake) -> Shares:
        if isinstance(event, Arrival):
            self.queue.append(event.job)
            return Shares({event.job: 1} if len(self.queue) == 1 else {})
        if isinstance(event, Completion) and event.job != self.queue[0]:
            # A job of size 0 completes as it arrives, without waiting for its turn.
            self.queue.pop()
            return Shares({})
        self.queue.popleft()
        return Shares({self.queue[0]: 1} if self.queue else {})
