"""Greedy load balancing on a soft maximum.

Problem: place each job on arrival on one of m unrelated machines, for least makespan.
Rule: with loads and times in units of the target T, and among the machines where the job takes at most 1,
choose the one that raises the sum of c^load least. Here c = 2 − ε. A tie goes to the lowest machine index.
Guarantee: the theorems `softmax-greedy` and `softmax-doubling`.
Source: Online Potential Functions, section 4.
Departures:
- 0 ≤ ε < 1. The notes allow any ε > 0, but the rule needs c > 1, and is at its best at c = 2.
- T is shown too small when the job fits no machine, or when the chosen machine's load L would give
  c^(L − 1) > 1 + (c − 1)(m − 1).
- The notes leave an unknown T open. Here T starts at 0, and first becomes the least time of a job that
  needs more. Whenever it is shown too small it doubles, the loads restart from 0, and the job is tried again.
"""

from fractions import Fraction

from deltaphi.reference.numbers import abbreviate
from deltaphi.reference.numbers.powers import Powers
from deltaphi.reference.parameters import positive, require
from deltaphi.reference.players import Refusal
from deltaphi.reference.problems.load_balancing.events import Job
from deltaphi.reference.problems.load_balancing.problem import Balancer


def load_ceiling(growth: Fraction, machines: int) -> Fraction:
    """The most that c^(L − 1) can be for a load L, if the target can be met."""
    return 1 + (growth - 1) * (machines - 1)


class SoftmaxGreedy(Balancer):
    """`loads` are those of the present phase, in units of its target. `growth` is the notes' c."""

    def __init__(
        self, machines: int, epsilon: Fraction = Fraction(0), target: Fraction | None = None
    ) -> None:
        growth = 2 - require("epsilon", epsilon, 0 <= epsilon < 1, "at least 0 and below 1")
        self.powers = Powers(growth)
        self.ceiling = load_ceiling(growth, machines)
        self.doubling = target is None
        self.target = Fraction(0) if target is None else positive("target", target)
        self.loads = [Fraction(0)] * machines

    def decide(self, event: Job) -> int | Refusal:
        times = {machine: time for machine, time in enumerate(event.times) if time is not None}
        if self.target == 0:
            quickest = min(times, key=times.__getitem__)
            if times[quickest] == 0:
                return quickest
            self.target = times[quickest]
        while isinstance(decision := self._place(times), Refusal) and self.doubling:
            self.target *= 2
            self.loads = [Fraction(0)] * len(self.loads)
        return decision

    def _place(self, times: dict[int, Fraction]) -> int | Refusal:
        sizes = {machine: time / self.target for machine, time in times.items() if time <= self.target}
        if not sizes:
            return Refusal(f"the job takes at least {abbreviate(min(times.values()))} on every machine")
        machine = self.powers.least_increase(self.loads, sizes)
        load = self.loads[machine] + sizes[machine]
        if self.powers.exceeds(load - 1, self.ceiling):
            reached = abbreviate(load * self.target)
            return Refusal(f"machine {machine} would reach {reached}, more than a feasible target allows")
        self.loads[machine] = load
        return machine

    def state(self) -> dict[str, object]:
        return {"target": self.target, "phase_loads": tuple(self.loads)}
