"""Branch and bound for the least makespan. It records a proof that no smaller makespan is possible."""

from collections.abc import Iterator, Sequence
from time import monotonic

from deltaphi.reference.problems.load_balancing.optimum.refutation import (
    Case,
    State,
    machine_kinds,
    outnumber,
    state,
    with_job,
)
from deltaphi.reference.problems.load_balancing.optimum.schedules import Times

# The search recurses once per job.
MOST_JOBS = 400
WEIGHT_SCALE = 1 << 24
_REWEIGHINGS = 8
# This many take about a gigabyte.
_MOST_CASES = 1_000_000


class Unfinished(Exception):
    """The search has run out of time or room."""


class Branching:
    """A search that can be resumed: what it has refuted stays refuted as the capacity falls."""

    def __init__(self, times: Times, machines: int) -> None:
        self.times, self.machines = times, machines
        self.kinds = machine_kinds(times, machines)
        self.assignment = [0] * len(times)
        self.refuted: dict[State, Case] = {}

    def schedules(self, capacity: int, weights: Sequence[int], deadline: float) -> Iterator[list[int]]:
        """Yield ever better schedules within `capacity`, which may not exceed that of an earlier call.

        Once this ends, `cases` refutes `self.capacity`, which is 1 below the best makespan.
        """
        self.capacity, self.deadline = capacity, deadline
        self.choices = [[choice for choice in enumerate(row) if choice[1] <= capacity] for row in self.times]
        return self._complete(0, list(range(len(self.times))), (0,) * self.machines, weights)

    def cases(self) -> tuple[Case, ...]:
        """Return the cases that the present capacity can reach, each after those that it rests on."""
        return tuple(case for case in self.refuted.values() if max(case.loads) <= self.capacity)

    def _complete(
        self, placed: int, left: list[int], loads: tuple[int, ...], weights: Sequence[int]
    ) -> Iterator[list[int]]:
        if max(loads) > self.capacity or (key := state(self.kinds, placed, loads)) in self.refuted:
            return
        if not left:
            self.capacity = max(loads) - 1
            yield self.assignment.copy()
            return
        rooms = [self.capacity - load for load in loads]
        job, weights = self._weigh(left, rooms, weights)
        if job is None:
            self.refuted[key] = Case(placed, loads, tuple(weights))
        elif outnumber([self.times[other] for other in left], rooms):
            self.refuted[key] = Case(placed, loads, None)
        else:
            rest = [other for other in left if other != job]
            row = self.times[job]
            fitting = [machine for machine, time in enumerate(row) if time <= rooms[machine]]
            for machine in sorted(fitting, key=lambda i: (weights[i] * row[i], loads[i])):
                self.assignment[job] = machine
                yield from self._complete(
                    placed | 1 << job, rest, with_job(loads, machine, row[machine]), weights
                )
            self.refuted[key] = Case(placed, loads, job)

    def _weigh(
        self, left: list[int], rooms: list[int], weights: Sequence[int]
    ) -> tuple[int | None, Sequence[int]]:
        """Return no job and weights that refute this case, or else a job to branch on and good weights."""
        if monotonic() > self.deadline or len(self.refuted) > _MOST_CASES:
            raise Unfinished
        choices = []
        for job in left:
            fitting = [choice for choice in self.choices[job] if choice[1] <= rooms[choice[0]]]
            if len(fitting) < 2:
                return job, weights
            choices.append(fitting)
        usable = {machine for fitting in choices for machine, _ in fitting}
        rooms = [room if machine in usable else 0 for machine, room in enumerate(rooms)]
        trial = [weight if machine in usable else 0 for machine, weight in enumerate(weights)]
        best = None
        for _ in range(_REWEIGHINGS):
            excesses = [-room for room in rooms]
            for fitting in choices:
                least = None
                for machine, time in fitting:
                    price = trial[machine] * time
                    if least is None or price < least:
                        least, chosen, taken = price, machine, time
                excesses[chosen] += taken
            excess = sum([weight * more for weight, more in zip(trial, excesses, strict=True)])
            if excess > 0:
                return None, trial
            if best is None or excess > best:
                best, weights = excess, trial
            # A subgradient step that aims as far above zero as the weighted excess is below it.
            length = sum([more * more for more in excesses]) or 1
            trial = [
                max(0, weight - 2 * excess * more // length)
                for weight, more in zip(trial, excesses, strict=True)
            ]
            total = sum(trial) or 1
            trial = [weight * WEIGHT_SCALE // total for weight in trial]
        second_prices = [
            sorted([weights[machine] * time for machine, time in fitting])[1] for fitting in choices
        ]
        return left[second_prices.index(max(second_prices))], weights
