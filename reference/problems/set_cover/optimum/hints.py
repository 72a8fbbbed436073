"""Solutions and bases of the covering LP that HiGHS believes optimal."""

from collections.abc import Sequence
from itertools import chain

import highspy
import numpy as np

from deltaphi.reference.optima.highs import Floats, Indices, add_columns, basic_variables, new_model
from deltaphi.reference.problems.set_cover.optimum.simplex import Basis, CoveringProgram, Vertex

# Scaled numbers are cut off here, well inside the range where HiGHS's tolerances mean something.
_LARGEST = 10**6
_PRIMAL_SIMPLEX = 4
# The first-order method gets this many iterations, and fewer if they would visit more entries than this.
_MOST_ITERATIONS = 2000
_MOST_VISITS = 10**9


def _scaled(numbers: Sequence[int], unit: int) -> Floats:
    ceiling = unit * _LARGEST
    return np.array([number / unit if number < ceiling else _LARGEST for number in numbers], np.float64)


class Hints:
    """A covering program in floating point."""

    def __init__(self, program: CoveringProgram) -> None:
        self.program = program
        self.sets, self.elements = len(program.costs), len(program.elements)
        lengths = [len(row) for row in program.elements]
        columns = np.fromiter(chain.from_iterable(program.elements), np.intp, sum(lengths))
        self.rows = np.split(columns, np.cumsum(lengths[:-1], dtype=np.intp))
        order = np.argsort(columns)
        self.entry_sets = columns[order]
        self.entry_elements = np.repeat(np.arange(self.elements), lengths)[order]
        self.sizes = np.bincount(columns, minlength=self.sets)
        # The optimum lies between this cost and as many times it as there are elements.
        self.unit = max(min(map(program.costs.__getitem__, row)) for row in program.elements) or 1
        self.costs = _scaled(program.costs, self.unit)

    def approximate(self, grid: int) -> tuple[list[int], list[int]]:
        """A nearly feasible cover and prices, in units of 1/grid, by a method that factors no matrix."""
        model = self._without_sets("pdlp")
        iterations = min(_MOST_ITERATIONS, _MOST_VISITS // len(self.entry_sets))
        model.setOptionValue("pdlp_iteration_limit", iterations)
        add_columns(model, self.costs, self.sizes, self.entry_elements)
        model.run()
        solution = model.getSolution()
        x, y = (
            np.rint(np.nan_to_num(np.resize(values, count)).clip(0, 1) * grid).astype(np.int64).tolist()
            for values, count in ((solution.col_value, self.sets), (solution.row_dual, self.elements))
        )
        return x, [price * self.unit for price in y]

    def first_basis(self) -> Basis:
        """Solve the program, on a growing part of the sets if most of them are unlikely to be used."""
        costs, model = self.costs, self._without_sets("ipm")
        entering = np.ones(self.sets, np.bool_)
        if self.sets > self.elements * (20 if costs.min() == costs.max() else 4):
            # The jitter spreads the choice among equal sets.
            jitter = 1 + np.arange(self.sets) * 0.618034 % 1 / 1000
            entering = self._best_of_each_element(costs / np.maximum(self.sizes, 1) * jitter, 10)
        present: Indices = np.zeros(0, np.intp)
        while entering.any():
            add_columns(
                model, costs[entering], self.sizes[entering], self.entry_elements[entering[self.entry_sets]]
            )
            present = np.append(present, np.flatnonzero(entering))
            model.run()
            model.setOptionValue("solver", "simplex")
            model.setOptionValue("simplex_strategy", _PRIMAL_SIMPLEX)
            duals = np.array(model.getSolution().row_dual)
            reduced = costs - np.bincount(self.entry_sets, duals[self.entry_elements], self.sets)
            reduced[present] = 0
            entering = self._best_of_each_element(reduced, 3) & (reduced < -1e-7)
        return frozenset(int(present[v]) if v >= 0 else self.sets - 1 - v for v in basic_variables(model))

    def refined_basis(self, basis: Basis, vertex: Vertex) -> Basis:
        """Solve again with `vertex` as the origin, magnified so that its worst errors have size 1.

        This is the iterative refinement of Gleixner, Steffy and Wolter. A round gains about seven digits.
        """
        costs = _scaled(vertex.reduced_costs, -min(vertex.reduced_costs) or vertex.cost_denominator)
        lower = -_scaled(vertex.values, -min(vertex.values) or vertex.value_denominator)
        model = new_model(np.zeros(self.elements), np.zeros(self.elements))
        add_columns(model, costs[: self.sets], self.sizes, self.entry_elements)
        ones = np.ones(self.elements, np.intp)
        add_columns(model, costs[self.sets :], ones, np.arange(self.elements), np.full(self.elements, -1.0))
        model.changeColsBounds(
            len(lower), np.arange(len(lower), dtype=np.int32), lower, np.full(len(lower), np.inf)
        )
        status = highspy.HighsBasisStatus
        start = highspy.HighsBasis()
        start.col_status = [status.kBasic if v in basis else status.kLower for v in range(len(lower))]
        start.row_status = [status.kLower] * self.elements
        model.setBasis(start)
        if min(vertex.values) >= 0:
            model.setOptionValue("simplex_strategy", _PRIMAL_SIMPLEX)
        model.run()
        return frozenset(v if v >= 0 else self.sets - 1 - v for v in basic_variables(model))

    def _without_sets(self, solver: str) -> highspy.Highs:
        model = new_model(np.ones(self.elements), np.full(self.elements, np.inf))
        model.setOptionValue("presolve", "off")
        model.setOptionValue("solver", solver)
        return model

    def _best_of_each_element(self, scores: Floats, count: int) -> np.typing.NDArray[np.bool_]:
        best = np.zeros(self.sets, np.bool_)
        for row in self.rows:
            best[row if len(row) <= count else row[np.argpartition(scores[row], count)[:count]]] = True
        return best
