"""The problem of load balancing, and `Balancer`, the base class of its algorithms."""

from abc import abstractmethod

from deltaphi.reference.parts import Parts
from deltaphi.reference.players import Player, Refusal
from deltaphi.reference.problem import Problem
from deltaphi.reference.problems.load_balancing.events import Job
from deltaphi.reference.problems.load_balancing.instance import LoadBalancingInstance
from deltaphi.reference.problems.load_balancing.optimum.makespan import MakespanCertificate
from deltaphi.reference.problems.load_balancing.optimum.search import solve_makespan
from deltaphi.reference.problems.load_balancing.reading import LAYOUTS
from deltaphi.reference.problems.load_balancing.runner import LoadBalancingRunner


class LoadBalancing(Problem):
    """Jobs arrive, and each is placed on one of the unrelated machines. The cost is the greatest load."""

    parts = Parts(
        LoadBalancingInstance, LoadBalancingRunner, MakespanCertificate, solve_makespan, LAYOUTS, sizes=(1,)
    )


class Balancer(Player):
    """Places jobs on unrelated machines for least makespan. Made as `Class(machines, **options)`."""

    problem = LoadBalancing

    @abstractmethod
    def decide(self, event: Job) -> int | Refusal:
        """Return the job's machine. Only an algorithm that was given a target may refuse."""
