"""A balancer of your own: `deltaphi run examples.quickest:Quickest examples/instances/times.csv`."""

from deltaphi.reference import Balancer, Job


class Quickest(Balancer):
    """Puts each job where it takes least time, whatever the loads."""

    def __init__(self, machines: int) -> None:
        self.machines = machines

    def decide(self, event: Job) -> int:
        return min((time, machine) for machine, time in enumerate(event.times) if time is not None)[1]
