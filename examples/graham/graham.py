"""Graham's list scheduling: put each job on the machine with the least load."""

from fractions import Fraction

from deltaphi.reference import Balancer, Job


class ListScheduling(Balancer):
    """For identical machines, on which a job takes the same time everywhere."""

    proof = "graham.proof"

    def __init__(self, machines: int) -> None:
        self.loads = [Fraction(0)] * machines

    def decide(self, event: Job) -> int:
        times = {machine: time for machine, time in enumerate(event.times) if time is not None}
        machine = min(times, key=self.loads.__getitem__)
        self.loads[machine] += times[machine]
        return machine
