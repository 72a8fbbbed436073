"""Machine weights and schedules that HiGHS suggests."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

import highspy
import numpy as np

from deltaphi.reference.optima.highs import Floats, add_columns, new_model
from deltaphi.reference.problems.load_balancing.optimum.branching import WEIGHT_SCALE
from deltaphi.reference.problems.load_balancing.optimum.schedules import Times, loads_of

# HiGHS needs almost a kilobyte for each variable, so past this many a job keeps only its best machines.
_MOST_CHOICES = 100_000
_SHORTLIST = 4
_POWERS = (1, 2, 4, 8, 16, 32, 64, 128, 256)
_SCALINGS = 25
_TINY = 1e-30


class _Assignment:
    """Minimise the makespan, with a variable for each job and machine whose time is within a capacity.

    A large program keeps, of each job's machines, the one in `known` and the cheapest at `estimate`, which
    is a guess at the dual weights.
    """

    def __init__(self, times: Times, machines: int, capacity: int, known: Sequence[int]) -> None:
        jobs = len(times)
        allowed: Sequence[Iterable[int]] = [range(machines)] * jobs
        self.estimate: Floats | None = None
        if machines > _SHORTLIST and sum(time <= capacity for row in times for time in row) > _MOST_CHOICES:
            self.estimate, allowed = _shortlists(relative_times(times, capacity), known)
        self.choices = [
            (job, machine)
            for job, row in enumerate(times)
            for machine in allowed[job]
            if row[machine] <= capacity
        ]
        # Each job's time is then near 1, whatever the unit.
        self.scale = Fraction(max(capacity, 1), 1 + jobs // machines)
        top, bottom = self.scale.as_integer_ratio()
        lengths = [times[job][machine] * bottom / top for job, machine in self.choices]
        self.model = new_model(
            np.append(np.ones(jobs), np.full(machines, -np.inf)), np.append(np.ones(jobs), np.zeros(machines))
        )
        count = len(self.choices)
        rows = (np.array(self.choices) + np.array([0, jobs])).ravel()
        add_columns(
            self.model, np.zeros(count), np.full(count, 2), rows, np.c_[np.ones(count), lengths].ravel()
        )
        add_columns(
            self.model, np.ones(1), np.array([machines]), jobs + np.arange(machines), -np.ones(machines)
        )

    def rounded(self, fallback: Sequence[int]) -> list[int]:
        """Give each job to the machine that has the largest share of it."""
        shares = np.array(self.model.getSolution().col_value[: len(self.choices)])
        assignment = list(fallback)
        for index in np.argsort(shares):
            if shares[index] > 0:
                job, assignment[job] = self.choices[index]
        return assignment


def _shortlists(table: Floats, known: Sequence[int]) -> tuple[Floats, list[list[int]]]:
    """A guess at the dual weights, and each job's cheapest machines at those, beside its one in `known`."""
    weights, random, lists = _balancing_weights(table), np.random.default_rng(0), []
    for row, own in zip(table, known, strict=True):
        # This noise draws a job's machines by their shares, which spreads the choice among equals.
        costs = row * weights * random.exponential(1, len(row)) ** (1 / _POWERS[-1])
        lists.append(sorted({*np.argpartition(costs, _SHORTLIST)[:_SHORTLIST].tolist(), own}))
    return weights, lists


def relative_times(times: Times, capacity: int) -> Floats:
    """The times over the capacity, kept above 0, and infinity where a job does not fit."""
    table, unit = np.empty((len(times), len(times[0]))), max(capacity, 1)
    for job, row in enumerate(times):
        table[job] = [time / unit if time <= capacity else np.inf for time in row]
    np.maximum(table, _TINY, out=table)
    return table


def _balancing_weights(table: Floats) -> Floats:
    """Weights at which the machines fill evenly, if each job goes mostly where its weighted time is least.

    A job's shares are in proportion to a negative power of its weighted times. As in Sinkhorn's scaling,
    each machine's shares are scaled in turn to even out the loads, and then the power is made steeper.
    """
    weights, finite = np.ones(table.shape[1]), np.where(np.isfinite(table), table, 0)
    shares = np.empty_like(table)
    for power in _POWERS:
        np.multiply(table, weights, out=shares)
        np.divide(shares.min(axis=1, keepdims=True), shares, out=shares)
        # Shares far below this would be subnormal floats, which are slow.
        shares[shares < _TINY ** (1 / power)] = 0
        shares **= power
        scales = np.ones(len(weights))
        for _ in range(_SCALINGS):
            loads = scales * np.einsum("ji,ji,j->i", shares, finite, 1 / np.einsum("ji,i->j", shares, scales))
            mean = np.average(loads, weights=weights * scales ** (-1 / power))
            scales /= (loads / mean).clip(0.5, 2)
        weights *= scales ** (-1 / power)
    return weights / float(weights.sum())


def relaxation(
    times: Times, machines: int, capacity: int, known: Sequence[int]
) -> tuple[list[list[int]], list[int], int]:
    """Solve the LP. Return machine weights to try, its rounded schedule, and the capacity that it needs."""
    program = _Assignment(times, machines, capacity, known)
    program.model.setOptionValue("solver", "ipm")
    program.model.run()
    solution = program.model.getSolution()
    duals = np.nan_to_num(solution.row_dual[len(times) :]).clip(-1, 0)
    *shares, makespan = np.nan_to_num(solution.col_value).tolist()
    used = [
        times[job][machine]
        for (job, machine), share in zip(program.choices, shares, strict=True)
        if share > 0
    ]
    hints = [-duals] if program.estimate is None else [-duals, program.estimate]
    return (
        [[round(weight * WEIGHT_SCALE) for weight in hint.tolist()] for hint in hints],
        program.rounded([row.index(min(row)) for row in times]),
        max([int(Fraction(makespan) * program.scale), *used]),
    )


def integer_schedule(
    times: Times, machines: int, start: Sequence[int], seconds: float, gap: float, enough: int = 0
) -> list[int]:
    """Try to improve on a schedule with the integer program, down to a relative gap or to `enough`."""
    makespan = max(loads_of(times, machines, start))
    program = _Assignment(times, machines, makespan, start)
    model, count = program.model, len(program.choices)
    whole = np.full(count, highspy.HighsVarType.kInteger.value, np.uint8)
    model.changeColsIntegrality(count, np.arange(count, dtype=np.int32), whole)
    known = highspy.HighsSolution()
    known.col_value = [
        *(float(start[job] == i) for job, i in program.choices),
        float(makespan / program.scale),
    ]
    model.setSolution(known)
    model.setOptionValue("time_limit", max(seconds, 0.01))
    model.setOptionValue("mip_rel_gap", float(gap))
    model.setOptionValue("objective_target", float(enough / program.scale) * (1 + 1e-9))
    model.run()
    return program.rounded(start)
