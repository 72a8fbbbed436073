"""The search for a schedule and a lower bound that meet."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import chain
from math import ceil, gcd, lcm
from time import monotonic
from typing import Any

from deltaphi.reference.instances import LoadBalancingInstance
from deltaphi.reference.optima.certificates import Optimum
from deltaphi.reference.optima.clock import Clock
from deltaphi.reference.problems.load_balancing.optimum.branching import (
    MOST_JOBS,
    WEIGHT_SCALE,
    Branching,
    Unfinished,
)
from deltaphi.reference.problems.load_balancing.optimum.makespan import MakespanCertificate, whole_times
from deltaphi.reference.problems.load_balancing.optimum.refutation import (
    Case,
    Prices,
    cheapest,
    outprice,
    overflows,
)
from deltaphi.reference.problems.load_balancing.optimum.schedules import (
    greedy_schedule,
    improvements,
    loads_of,
)

DEFAULT_SECONDS = 10

# Up to this many jobs times machines, branching is tried for a moment before any solver is started.
_TINY = 400
_MOMENT = 0.3
# Past this many jobs an exact answer is unlikely, so a search that may settle stops at a gap of 2%.
_MANY_JOBS = 100
# The whole-number times may take this many bits in all. Past that they are rounded.
_MOST_BITS = 1 << 28
_BISECTIONS = 40
_RELAXATIONS = 8
# The search for prices rounds times to a grid with this many points up to the makespan.
_GRID_POINTS = 4096
_IDLE_ROUNDS = 3


def solve_makespan(instance: LoadBalancingInstance, clock: Clock) -> Optimum:
    """The least makespan, or the bounds so far. Without a timeout, a large search stops at a gap of 2%."""
    deadline, bounds = clock.deadline(DEFAULT_SECONDS), MakespanSearch(instance)
    found = Optimum.shown_by(instance, bounds.quick(deadline))
    if bounds.lower == bounds.upper:
        return found
    return clock.apart(deadline, instance, bounds.search, deadline, clock.timeout is None) or found


def _unit(instance: LoadBalancingInstance) -> Fraction:
    """Return the largest number that divides every time, or a fine grid if that one is too long to use."""
    ratios = {time.as_integer_ratio() for row in instance.times for time in row if time is not None}
    common, count = 1, sum(time is not None for row in instance.times for time in row)
    for denominator in {denominator for _, denominator in ratios}:
        common = lcm(common, denominator)
        if common.bit_length() * count > _MOST_BITS:
            longest = max(min(time for time in row if time is not None) for row in instance.times)
            return Fraction(2) ** (longest.numerator.bit_length() - longest.denominator.bit_length() - 128)
    return Fraction(gcd(*[numerator for numerator, _ in ratios]) or 1, common)


class MakespanSearch:
    """The best schedule and the best refutation so far, with times in whole units."""

    def __init__(self, instance: LoadBalancingInstance) -> None:
        self.instance, self.unit, self.settle = instance, _unit(instance), False
        self.times, self.machines = whole_times(instance, self.unit), instance.machines
        self.assignment = greedy_schedule(self.times, self.machines)
        self.upper = max(loads_of(self.times, self.machines, self.assignment))
        self.weights: Sequence[int] = [WEIGHT_SCALE // self.machines + 1] * self.machines
        # Below its longest job's shortest time, any weights refute a capacity.
        self.lower = max(map(min, self.times), default=0)
        self.cases: tuple[Case, ...] = (Case(0, (0,) * self.machines, (1,) * self.machines),)
        self._raise_lower(self.weights)

    def __getstate__(self) -> dict[str, Any]:
        # In a pickle equal times would no longer share one integer, and would take five times the memory.
        return vars(self) | {"times": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, times=whole_times(state["instance"], state["unit"]))

    def certificate(self) -> MakespanCertificate:
        return MakespanCertificate(tuple(self.assignment), self.unit, self.lower, self.cases)

    def quick(self, deadline: float) -> MakespanCertificate:
        """The certificate from the greedy schedule, improved by a brief search if the instance is tiny."""
        if self.lower < self.upper and len(self.times) * self.machines <= _TINY:
            stop = min(deadline, monotonic() + _MOMENT)
            for _ in self._keep_best(improvements(self.times, self.weights, self.assignment)):
                if monotonic() > stop:
                    break
            for _ in self._branch(Branching(self.times, self.machines), stop):
                pass
        return self.certificate()

    def search(self, deadline: float, settle: bool) -> Iterator[MakespanCertificate]:
        """Yield ever better certificates. With `settle`, a search of many jobs stops at a gap of 2%."""
        self.settle = settle and len(self.times) > _MANY_JOBS
        for _ in chain(self._relax(), self._close_in(deadline)):
            yield self.certificate()
            if self.upper <= self._enough:
                return

    @property
    def _enough(self) -> int:
        """The makespan at which the search stops: the lower bound, or 2% more if it may settle."""
        return self.lower + self.lower // 50 if self.settle else self.lower

    def _relax(self) -> Iterator[None]:
        """Bisect for the least capacity at which the LP over the times that fit is feasible.

        This is the bound of Lenstra, Shmoys and Tardos. Each solution is rounded to a schedule.
        """
        from deltaphi.reference.problems.load_balancing.optimum.hints import relaxation

        low, high = self.lower, self.upper
        capacity = high - 1
        for _ in range(_RELAXATIONS):
            hints, rounded, needed = relaxation(self.times, self.machines, capacity, self.assignment)
            for weights in hints:
                self._raise_lower(weights)
            yield from self._polish(rounded)
            low, high = (
                (max(low, self.lower), needed) if needed <= capacity else (max(capacity, self.lower), high)
            )
            if high - low <= 1 + low // 1000:
                break
            capacity = (low + high) // 2

    def _close_in(self, deadline: float) -> Iterator[None]:
        """Improve on the LP, which is weak where each machine gets few jobs, by the cheaper means first."""
        from deltaphi.reference.problems.load_balancing.optimum.fining import fined_schedules
        from deltaphi.reference.problems.load_balancing.optimum.hints import integer_schedule, relative_times
        from deltaphi.reference.problems.load_balancing.optimum.pricing import job_prices

        def share(part: float) -> float:
            return monotonic() + part * (deadline - monotonic())

        grid = max(Fraction(1), Fraction(self.upper, _GRID_POINTS))
        table = relative_times(self.times, self.upper) * float(self.upper / grid)
        schedules = fined_schedules(table, self.weights, self.assignment)
        self._offer(next(schedules))
        hint = job_prices(table, self.weights, self.lower // grid, self.upper // grid)
        if hint is not None:
            self._price(hint[0], min(ceil(hint[1] * grid), self.upper))
        # A search that may settle is likely to end at the next yield, and a second round often gains much.
        if self.settle and self.upper - self.lower > self.lower // 250 and len(self.times) <= MOST_JOBS:
            self._offer(next(schedules))
        yield
        branching, many = Branching(self.times, self.machines), len(self.times) > _MANY_JOBS
        if not many:
            yield from self._branch(branching, share(0.3))
        idle = 0
        while idle < _IDLE_ROUNDS:
            idle = 0 if self._offer(next(schedules)) else idle + 1
            yield
        seconds = share(0.8 if many else 0.25) - monotonic()
        found = integer_schedule(
            self.times, self.machines, self.assignment, seconds, 0.01 if self.settle else 0, self._enough
        )
        yield from self._polish(found)
        if len(self.times) <= MOST_JOBS:
            yield from self._branch(branching, deadline)

    def _price(self, prices: Sequence[int], hoped: int) -> None:
        """Refute as large a capacity as these prices can. The lower bound is likely to end near `hoped`."""
        high, capacity = hoped, hoped - 1
        while high - self.lower > self.lower // _GRID_POINTS:
            if outprice(self.times, [capacity] * self.machines, prices):
                self.lower = capacity + 1
                self.cases = (Case(0, (0,) * self.machines, Prices(tuple(prices))),)
            else:
                high = capacity
            capacity = (self.lower + high) // 2

    def _polish(self, start: list[int]) -> Iterator[None]:
        """Take a schedule to a local optimum. Not every step is reported, since its check would cost more."""
        self._offer(start)
        due = 0.0
        for _ in chain([None], self._keep_best(improvements(self.times, self.weights, start))):
            if self.upper <= self._enough or monotonic() > due:
                yield
                due = monotonic() + _MOMENT
        yield

    def _keep_best(self, schedules: Iterable[list[int]]) -> Iterator[None]:
        for schedule in schedules:
            if self._offer(schedule):
                yield

    def _offer(self, schedule: list[int]) -> bool:
        """Keep a schedule if it is the best so far, and say whether it is."""
        makespan = max(loads_of(self.times, self.machines, schedule))
        if is_better := makespan < self.upper:
            self.assignment, self.upper = schedule, makespan
        return is_better

    def _branch(self, branching: Branching, deadline: float) -> Iterator[None]:
        with suppress(Unfinished):
            if self.lower < self.upper:
                for _ in self._keep_best(branching.schedules(self.upper - 1, self.weights, deadline)):
                    yield
                    if self.lower == self.upper:
                        return
                self.lower, self.cases = self.upper, branching.cases()
                yield

    def _raise_lower(self, weights: Sequence[int]) -> None:
        """Refute as large a capacity as these weights can."""
        if self.lower == self.upper or not any(weights):
            return
        needed = sum(cheapest(row, [self.upper] * self.machines, weights) or 0 for row in self.times)
        low, high = max(self.lower, -(-needed // sum(weights))), self.upper
        # The bound is higher still if a job's cheapest machine is too slow to take it.
        capacity = low
        for _ in range(_BISECTIONS):
            if low == high:
                break
            if overflows(self.times, [capacity] * self.machines, weights):
                low = capacity + 1
            else:
                high = capacity
            capacity = (low + high) // 2
        if low > self.lower:
            self.lower, self.weights = low, weights
            self.cases = (Case(0, (0,) * self.machines, tuple(weights)),)
