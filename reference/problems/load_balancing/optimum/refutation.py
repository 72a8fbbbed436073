"""Proofs that no schedule keeps every machine's load within a capacity. Times are whole numbers."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from deltaphi.reference.optima.errors import require
from deltaphi.reference.problems.load_balancing.optimum.knapsack import most_earned
from deltaphi.reference.problems.load_balancing.optimum.schedules import Times


@dataclass(frozen=True)
class Prices:
    """A price for each job that is not placed."""

    of_jobs: tuple[int, ...]


class Case(NamedTuple):
    """A partial schedule that cannot be completed within the capacity, and the reason.

    Bit j of `placed` says that job j is placed. The reason is one of:

    - a job: wherever it fits, the result is an earlier case;
    - a weight per machine, which is a dual solution: even if each job left goes where its weighted time is
      least, they need more weighted room than there is;
    - a price per job left: even if each machine takes the jobs that pay most within its room, the machines
      earn less than all the prices;
    - None: even if each machine takes the shortest of the jobs left, there are too few places for them.
    """

    placed: int
    loads: tuple[int, ...]
    reason: int | tuple[int, ...] | Prices | None


State = tuple[int, tuple[tuple[int, int], ...]]


def machine_kinds(times: Times, machines: int) -> list[int]:
    """Number the machines so that two share a number when every job takes the same time on both."""
    first: dict[tuple[int, ...], int] = {}
    return [first.setdefault(tuple([row[i] for row in times]), i) for i in range(machines)]


def state(kinds: Sequence[int], placed: int, loads: Sequence[int]) -> State:
    """Return what matters of a partial schedule: machines of one kind are interchangeable."""
    return placed, tuple(sorted(zip(kinds, loads, strict=True)))


def with_job(loads: tuple[int, ...], machine: int, time: int) -> tuple[int, ...]:
    """Return the loads after `machine` takes a job."""
    return (*loads[:machine], loads[machine] + time, *loads[machine + 1 :])


def cheapest(row: Sequence[int], rooms: Sequence[int], weights: Sequence[int]) -> int | None:
    """Return a job's least weighted time among the machines where it fits, or None if it fits nowhere."""
    fitting = [weight * time for time, room, weight in zip(row, rooms, weights, strict=True) if time <= room]
    return min(fitting, default=None)


def overflows(jobs: Times, rooms: Sequence[int], weights: Sequence[int]) -> bool:
    """Say whether the weights show that the jobs cannot fit in the machines' rooms."""
    needed = 0
    for row in jobs:
        if (least := cheapest(row, rooms, weights)) is None:
            return True
        needed += least
    return needed > sum([weight * room for weight, room in zip(weights, rooms, strict=True)])


def outnumber(jobs: Times, rooms: Sequence[int]) -> bool:
    """Say whether there are more jobs than the machines' rooms could hold, each taken alone."""
    places = 0
    for machine, room in enumerate(rooms):
        shortest_first = sorted([row[machine] for row in jobs])
        places += bisect_right(list(accumulate(shortest_first)), room)
        if places >= len(jobs):
            return False
    return True


def outprice(jobs: Times, rooms: Sequence[int], prices: Sequence[int]) -> bool:
    """Say whether the jobs' prices add up to more than the machines could earn, each taken alone."""
    priced = list(zip(jobs, prices, strict=True))
    return sum(prices) > sum(
        most_earned([(row[machine], price) for row, price in priced], room)
        for machine, room in enumerate(rooms)
    )


def check_refutation(times: Times, machines: int, capacity: int, cases: Iterable[Case]) -> None:
    """Raise CertificateError unless the cases show that every schedule loads a machine past `capacity`."""
    if capacity < 0:
        return
    kinds = machine_kinds(times, machines)
    refuted: set[State] = set()
    for number, (placed, loads, reason) in enumerate(cases):
        require(len(loads) == machines, f"case {number} needs one load per machine")
        rooms = [capacity - load for load in loads]
        left = [row for job, row in enumerate(times) if not placed >> job & 1]
        if isinstance(reason, int):
            require(0 <= reason < len(times) and not placed >> reason & 1, f"case {number} names no job left")
            sound = all(
                state(kinds, placed | 1 << reason, with_job(loads, machine, time)) in refuted
                for machine, time in enumerate(times[reason])
                if time <= rooms[machine]
            )
        elif reason is None:
            sound = outnumber(left, rooms)
        elif isinstance(reason, Prices):
            sound = len(reason.of_jobs) == len(left) and outprice(left, rooms, reason.of_jobs)
        else:
            sound = len(reason) == machines and min(reason) >= 0 and overflows(left, rooms, reason)
        require(sound, f"the reason of case {number} does not hold")
        refuted.add(state(kinds, placed, loads))
    require(state(kinds, 0, [0] * machines) in refuted, "no case covers the empty schedule")
