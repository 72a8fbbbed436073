"""Round robin.

Problem: total flow time on one machine of some speed; sizes are never revealed.
Rule: divide the machine equally among the active jobs.
Guarantee: the theorem `round-robin`, at speeds above 2.
Source: Online Potential Functions, section 2.
Departures: none. The speed belongs to the machine, so the rule does not need it.
"""

from deltaphi.reference.problems.flow_time.events import Arrival, Completion, Shares, Wake
from deltaphi.reference.problems.flow_time.problem import Scheduler


class RoundRobin(Scheduler):
    """Gives every active job the same share."""

    any_unit = True

    def decide(self, event: Arrival | Completion | Wake) -> Shares:
        return Shares({event.job: 1} if isinstance(event, Arrival) else {})
