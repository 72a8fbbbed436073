"""The problem of flow-time scheduling, and `Scheduler`, the base class of its algorithms."""

from abc import abstractmethod
from collections.abc import Mapping
from fractions import Fraction
from typing import ClassVar

from deltaphi.reference.parts import Parts
from deltaphi.reference.players import Player
from deltaphi.reference.problem import Problem
from deltaphi.reference.problems.flow_time.events import Arrival, Completion, Shares, Wake
from deltaphi.reference.problems.flow_time.instance import FlowTimeInstance
from deltaphi.reference.problems.flow_time.optimum import FlowTimeCertificate, solve_flow_time
from deltaphi.reference.problems.flow_time.reading import LAYOUTS
from deltaphi.reference.problems.flow_time.runner import FlowTimeRunner


class FlowTime(Problem):
    """Jobs arrive at one machine, which may preempt them. The cost is their total time in the system."""

    parts = Parts(FlowTimeInstance, FlowTimeRunner, FlowTimeCertificate, solve_flow_time, LAYOUTS, sizes=())


class Scheduler(Player):
    """Schedules jobs on one machine, with preemption, for least total flow time."""

    problem = FlowTime
    runner_options: ClassVar[Mapping[str, Fraction]] = {"speed": Fraction(1)}
    clairvoyant: ClassVar[bool] = False
    """Whether arrivals carry the job's size."""
    any_unit: ClassVar[bool] = False
    """A promise, not inherited, to only add, subtract and compare times, and never to ask for a wake-up.

    The runner may then pass times as integers in a unit of its own, which is several times faster.
    """

    @abstractmethod
    def decide(self, event: Arrival | Completion | Wake) -> Shares:
        """Answer an event. At one instant, completions come first, then the wake-up, then arrivals."""
