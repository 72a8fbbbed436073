"""Optimising the unknowns subject to finitely many cuts, by a linear program, bisection or local search.

A cut is the statement's inequality at one point (see `cuts.py`).
"""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from flint import fmpq
from scipy.optimize import linprog, minimize

from deltaphi.proofs.evaluation.arithmetic import fraction
from deltaphi.proofs.finding.cuts import FAR, Cut, Gauge, Numbers
from deltaphi.proofs.finding.task import Task
from deltaphi.proofs.refuter.problem import exact

_TOLERANCE = 1e-11  # By how much values in floats may miss a cut.
_FINEST, _LARGEST = fmpq(1, 10**32), fmpq(10**15)
_START = 0.3  # What it costs to start an optimiser, beside starting z3.
_USUAL = (0, 0.001, 0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4, 6, 10, 30, 100, 1000)
_STARTS = (0.5, 2, 0.1, 1, 5, -0.5)
_TIGHT = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}


class Chooser:
    """Chooses the unknowns that are not `fixed`, each within a box around 0."""

    def __init__(self, task: Task, fixed: Numbers, gauge: Gauge) -> None:
        self.gauge, self.sign, self.objective = gauge, task.sign, task.aim.objective.value.name
        free = [unknown for unknown in task.aim.unknowns if unknown.value.name not in fixed]
        self.reals = list(gauge.moving)
        self.integers = [unknown.value.name for unknown in free if unknown.integer]
        self.box = 1
        self.was_local = False  # The last choice may be only a local optimum.
        self.shrinks = False  # Whether a linear program's ties are broken towards small helpers.

    def cost(self, values: Numbers | None) -> Any:
        """The objective, signed so that less is better."""
        return math.inf if values is None else fraction(self.sign * values[self.objective])

    def choose(self, cuts: Sequence[Cut], values: Numbers) -> Numbers | None:
        """The best values found, starting from those given. None if none seem to pass."""
        if self.integers == [self.objective] and not self.reals:
            return self._along(cuts, values, whole=True)
        tried: dict[tuple[int, ...], Numbers | None] = {}

        def at(point: tuple[int, ...]) -> Any:
            if point not in tried:
                tried[point] = self._reals(cuts, {**values, **dict(zip(self.integers, point, strict=True))})
            return self.cost(tried[point]), sum(map(abs, point))

        best, former = tuple(values[name] for name in self.integers), None
        while best != former:
            former, best = best, min((best, *self._around(best)), key=at)
        at(best)
        return tried[best]

    def _around(self, point: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
        for axis, value in enumerate(point):
            strides = [side * 2**power for power in range(min(self.box.bit_length(), 12)) for side in (1, -1)]
            for other in (*range(4), self.box, -self.box, *[value + stride for stride in strides]):
                if abs(other) <= self.box:
                    yield (*point[:axis], other, *point[axis + 1 :])

    def _reals(self, cuts: Sequence[Cut], values: Numbers) -> Numbers | None:
        self.was_local = False
        if not self.reals:
            return values if all(self.gauge.passes(cut, values) for cut in cuts) else None
        if self.reals == [self.objective]:
            found = self._linear(cuts, values) or self._along(cuts, values)
            if found or self.integers:
                return found
        elif found := self._program(cuts, values):
            return found
        return self._local(cuts, values) or self.afresh(cuts, values)

    def afresh(self, cuts: Sequence[Cut], values: Numbers) -> Numbers | None:
        """Run the local optimiser from each of several fixed starts, and give the best result."""
        starts = [{**values, **dict.fromkeys(self.reals, exact(start))} for start in _STARTS]
        return min((self._local(cuts, start) for start in starts), key=self.cost)

    def _linear(self, cuts: Sequence[Cut], values: Numbers) -> Numbers | None:
        """The exact best value of a lone unknown, if the cut that binds is linear in it."""
        bound, binding, slope = fmpq(-self.box), None, fmpq(0)
        for cut in cuts:
            if (gap := self.gauge.gap(cut, values)) is None:
                continue
            rate = self.sign * self.gauge.slopes(cut, values, gap)[0]
            if rate > 0 and (root := self.sign * values[self.objective] - gap / rate) > bound:
                bound, binding, slope = root, cut, fmpq(rate)
        if bound > self.box:
            return None
        if bound.height_bits() > 200:
            bound = fmpq((bound * 2**150).ceil(), 2**150)
        chosen = {**values, self.objective: self.sign * bound}
        if binding is not None:
            gap = self.gauge.gap(binding, chosen)
            if gap is None or abs(gap) > slope * _FINEST:
                return None
        gaps = (self.gauge.gap(cut, chosen) for cut in cuts if cut is not binding)
        return chosen if all(gap is None or gap >= 0 for gap in gaps) else None

    def _along(self, cuts: Sequence[Cut], values: Numbers, whole: bool = False) -> Numbers | None:
        """The best value of a lone unknown, by bisection. The cuts may jump."""
        order = list(cuts)[::-1]

        def at(cost: fmpq) -> Numbers:
            return {**values, self.objective: self.sign * (int(cost) if whole else cost)}

        def passes(cost: fmpq) -> bool:
            chosen = at(cost)
            failing = next(
                (place for place, cut in enumerate(order) if not self.gauge.passes(cut, chosen)), None
            )
            if failing:
                order.insert(0, order.pop(failing))
            return failing is None

        former = fmpq(self.sign * values[self.objective])
        ladder = {fmpq(side * exact(size)) for size in (*_USUAL, self.box) for side in (1, -1)}
        ladder |= {former, *[former + fmpq(4) ** power for power in (-40, -25, -15, *range(-8, 20))]}
        ladder = {fmpq(cost.ceil()) if whole else cost for cost in ladder if abs(cost) <= self.box}
        bad = None
        for good in sorted(ladder):
            if passes(good):
                break
            bad = good
        else:
            return None
        if bad is None:
            return at(good)
        # Only the cuts that fail at the bad end can bind, unless the others fail in between.
        order = [cut for cut in order if not self.gauge.passes(cut, at(bad))]
        while good - bad > (1 if whole else _FINEST):
            middle = fmpq(((good + bad) / 2).floor()) if whole else (good + bad) / 2
            good, bad = (middle, bad) if passes(middle) else (good, middle)
        simple = fmpq(exact(fraction(good).limit_denominator(10**9)))
        return at(simple if bad < simple <= good and passes(simple) else good)

    def _meets(self, cuts: Sequence[Cut], values: Numbers) -> bool:
        slack = _TOLERANCE * (1 + max(abs(float(values[name])) for name in self.reals))
        return all(self.gauge.nearly_passes(cut, values, slack) for cut in cuts)

    def _moved(self, values: Numbers, point: Sequence[float]) -> Numbers:
        return {**values, **{name: exact(float(it)) for name, it in zip(self.reals, point, strict=True)}}

    def _costs(self) -> Any:
        return np.array([self.sign * float(name == self.objective) for name in self.reals])

    def _program(self, cuts: Sequence[Cut], values: Numbers) -> Numbers | None:
        """Solve the linear program of the linearised cuts. None if the true cuts disagree with it there."""
        start = np.array([float(values[name]) for name in self.reals])
        tangents = {cut: line for cut in cuts if (line := self.gauge.line(cut, values))[0] < FAR}
        lines = tangents.values()
        rooms, rows = np.array([room for room, _ in lines]), np.array([row for _, row in lines])
        rows = rows.reshape(len(lines), len(start))
        self.gauge.budget.spend("solver", _START)
        box = (-self.box, self.box)
        limits = rooms - rows @ start
        best = linprog(self._costs(), -rows, limits, bounds=box, options=_TIGHT)
        if not best.success:
            return None
        chosen = self._moved(values, self._smallest(-rows, limits, best.x) if self.shrinks else best.x)
        if not self._meets(cuts, chosen):
            return None
        # A tangent that binds where its cut does not may have hidden better values.
        for cut, row, price in zip(tangents, rows, best.ineqlin.marginals, strict=True):
            if price and math.dist(self.gauge.line(cut, chosen)[1], row) > 1e-9:
                return None
        return chosen

    def _smallest(self, rows: Any, limits: Any, point: Any) -> Any:
        """A solution of `rows @ x <= limits` with the same objective as `point`, and the smallest helpers.

        A helper whose value does not matter, such as a potential's constant, would stay at the box's edge.
        """
        is_helper = self._costs() == 0
        if not is_helper.any():
            return point
        # Each helper is the difference of two variables from 0 up, and their sum is made least.
        columns, left = rows[:, is_helper], limits - rows[:, ~is_helper] @ point[~is_helper]
        sizes = np.ones(2 * columns.shape[1])
        least = linprog(sizes, np.hstack([columns, -columns]), left, bounds=(0, self.box), options=_TIGHT)
        smaller = point.copy()
        if least.success:
            smaller[is_helper] = np.subtract(*np.split(least.x, 2))
        return smaller

    def _local(self, cuts: Sequence[Cut], values: Numbers) -> Numbers | None:
        """A local optimum near the values. It is sought again, since the cuts are scaled at the start."""
        self.was_local = True
        working: dict[Cut, None] = {}  # Most cuts are far from binding, and would only slow each step.
        for _ in range(5):
            nearest = sorted(cuts, key=partial(self.gauge.room, values=values))
            working |= dict.fromkeys(
                [*nearest[: 3 * len(self.reals)], *[cut for cut in cuts if not cut.place][:20]]
            )
            start, values = values, self._descended(list(working), values)
            moved = max(abs(float(values[name] - start[name])) for name in self.reals)
            feasible = self._meets(cuts, values)
            if moved < 1e-3 and feasible:
                break
        return values if feasible else None

    def _descended(self, cuts: Sequence[Cut], values: Numbers) -> Numbers:
        gauge, costs = self.gauge, self._costs()
        scales = []
        for cut in cuts:
            gap = gauge.gap(cut, values)
            scales.append((0 if gap is None else max(map(abs, gauge.slopes(cut, values, gap)))) or fmpq(1))

        def bounded(number: fmpq) -> float:
            return float(max(-_LARGEST, min(_LARGEST, number)))

        def gaps(point: Any) -> Any:
            found = [gauge.gap(cut, self._moved(values, point)) for cut in cuts]
            return np.array([
                1.0 if gap is None else bounded(gap / scale) - (1e-12 if cut.requirement.strict else 0)
                for cut, gap, scale in zip(cuts, found, scales, strict=True)
            ])  # fmt: skip

        def slopes(point: Any) -> Any:
            moved, rows = self._moved(values, point), np.zeros((len(cuts), len(point)))
            for row, cut, scale in zip(rows, cuts, scales, strict=True):
                if (gap := gauge.gap(cut, moved)) is not None:
                    row[:] = [bounded(rate / scale) for rate in gauge.slopes(cut, moved, gap)]
            return rows

        gauge.budget.spend("solver", _START)
        found = minimize(
            lambda point: costs @ point,
            [float(values[name]) for name in self.reals],
            jac=lambda _: costs,
            method="SLSQP",
            bounds=[(-self.box, self.box)] * len(self.reals),
            constraints=[{"type": "ineq", "fun": gaps, "jac": slopes}] if cuts else [],
            options={"ftol": 1e-14, "maxiter": 40},
        )
        return self._moved(values, found.x) if np.isfinite(found.x).all() else values
