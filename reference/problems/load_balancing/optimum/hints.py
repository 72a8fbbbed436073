"""Machine weights and schedules that HiGHS suggests."""

from collections.abc import Sequence
from fractions import Fraction

import highspy
import numpy as np

from deltaphi.reference.optima.highs import add_columns, new_model
from deltaphi.reference.problems.load_balancing.optimum.branching import WEIGHT_SCALE
from deltaphi.reference.problems.load_balancing.optimum.schedules import Times, loads_of


class _Assignment:
    """Minimise the makespan, with a variable for each job and machine whose time is within a capacity."""

    def __init__(self, times: Times, machines: int, capacity: int) -> None:
        jobs = len(times)
        self.choices = [
            (job, machine) for job, row in enumerate(times) for machine in row if row[machine] <= capacity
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


def relaxation(times: Times, machines: int, capacity: int) -> tuple[list[int], list[int], int]:
    """Solve the LP. Return its dual weights, its rounded schedule, and the capacity that it needs."""
    program = _Assignment(times, machines, capacity)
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
    return (
        [round(-dual * WEIGHT_SCALE) for dual in duals.tolist()],
        program.rounded([min(row, key=row.__getitem__) for row in times]),
        max([int(Fraction(makespan) * program.scale), *used]),
    )


def integer_schedule(
    times: Times, machines: int, start: Sequence[int], seconds: float, gap: float
) -> list[int]:
    """Try to improve on a schedule with the integer program, down to a relative gap."""
    makespan = max(loads_of(times, machines, start))
    program = _Assignment(times, machines, makespan)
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
    model.run()
    return program.rounded(start)
