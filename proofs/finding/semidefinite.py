"""The hardest point of a requirement that is quadratic in many variables, by a semidefinite program.

Random points seldom meet many quadratic hypotheses at once, as those of a smooth convex function are. But
they are linear in the products of the variables, which form a positive semidefinite matrix. If the hardest
such matrix has rank one, it gives a point. This is how performance estimation finds a method's worst case.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
import sympy

from deltaphi.proofs.evaluation.arithmetic import fraction
from deltaphi.proofs.finding.cuts import Cut, Numbers
from deltaphi.proofs.finding.requirements import Requirement, gap_of
from deltaphi.proofs.finding.task import Task
from deltaphi.proofs.kernel.terms import Term, symbol
from deltaphi.proofs.language.sympy.writing import to_sympy
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.refuter.problem import conjuncts
from deltaphi.reference.errors import InputError

_FEWEST_AXES, _MOST_AXES, _FEWEST_GIVEN = 5, 30, 6
_CLOSE = 1e-6
_Form = dict[tuple[Any, ...], float]  # The coefficient of each product of at most two variables.


def hardest(task: Task, needs: Sequence[Requirement], parameters: Numbers, budget: Budget) -> Iterator[Cut]:
    """Worst-case cuts for a single unknown, from requirements quadratic in the variables and linear in it."""
    objective = task.aim.objective
    for need in needs if len(task.aim.unknowns) == 1 else ():
        given = [part for whole in need.region.given for part in conjuncts(whole) if part.symbols]
        if _FEWEST_AXES <= len(need.region.axes) <= _MOST_AXES and len(given) >= _FEWEST_GIVEN:
            try:
                point = _Program(need, given, objective, task.sign, parameters).point(budget)
            except (sympy.BasePolynomialError, InputError, TypeError, _NotQuadratic):
                continue
            if point is not None:
                yield Cut(need, need.region.locate(point, {**parameters, objective.value.name: 1}))


class _NotQuadratic(Exception):
    """A formula has a product of three variables, or is no comparison."""


class _Program:
    def __init__(
        self, need: Requirement, given: Sequence[Term], objective: Term, sign: int, parameters: Numbers
    ) -> None:
        numbers = {
            to_sympy(symbol(name)): sympy.Rational(fraction(value)) for name, value in parameters.items()
        }
        if any(part.op not in ("<", "<=", "==", ">=", ">") for part in given):
            raise _NotQuadratic
        equations = [to_sympy(it.args[0] - it.args[1]).subs(numbers) for it in given if it.op == "=="]
        self.variables = [to_sympy(axis.variable) for axis in need.region.axes]
        if any(sympy.Poly(equation, *self.variables).total_degree() > 1 for equation in equations):
            raise _NotQuadratic
        self.solved: dict[Any, Any] = next(iter(sympy.solve(equations, self.variables[::-1], dict=True)), {})
        gap, unknown = to_sympy(need.gap).subs(numbers), to_sympy(objective)
        self.rest, self.weight = self._form(gap.subs(unknown, 0)), self._form(sign * gap.diff(unknown))
        self.given = [self._form(to_sympy(gap_of(it)).subs(numbers)) for it in given if it.op != "=="]
        products = {product for form in (self.rest, self.weight, *self.given) for product in form}
        self.squared = [it for it in self.variables if any(len(p) == 2 and it in p for p in products)]
        self.plain = [it for it in self.variables if (it,) in products and it not in self.squared]
        # The matrix needs a row for the number 1 only if a variable of it also stands alone.
        needs_one = any((it,) in products for it in self.squared)
        self.rows: list[Any] = [None, *self.squared] if needs_one else list(self.squared)

    def _form(self, expression: Any) -> _Form:
        polynomial = sympy.Poly(expression.subs(self.solved), *self.variables)
        if polynomial.total_degree() > 2:
            raise _NotQuadratic
        return {
            tuple(it for it, power in zip(self.variables, powers, strict=True) for _ in range(power)): float(
                factor
            )
            for powers, factor in polynomial.terms()
        }

    def point(self, budget: Budget) -> dict[str, Fraction] | None:
        """The hardest point, rounded. As many variables as may be are 0, so that the others are simple."""
        if (best := self._solve([], budget)) is None:
            return None
        zeros: list[Any] = []
        for variable in (*self.squared, *self.plain):
            other = self._solve([*zeros, variable], budget)
            if other is not None and other[0] < best[0] + _CLOSE:
                zeros, best = [*zeros, variable], (best[0], other[1])
        rounded = {
            it: sympy.Rational(Fraction(value).limit_denominator(500)) for it, value in best[1].items()
        }
        rounded = dict.fromkeys(self.variables, sympy.S.Zero) | rounded
        rounded |= {it: value.subs(rounded) for it, value in self.solved.items()}
        return {it.name: Fraction(value.p, value.q) for it, value in rounded.items() if value.is_Rational}

    def _solve(self, zeros: Sequence[Any], budget: Budget) -> tuple[float, dict[Any, float]] | None:
        """The least that the gap can be without the objective, where the objective has the weight 1."""
        import clarabel
        from scipy.sparse import csc_matrix

        if not (rows := [it for it in self.rows if it not in zeros]):
            return None
        # Clarabel takes a matrix's upper triangle by columns, scaled by √2 off the diagonal.
        pairs = sorted(combinations_with_replacement(range(len(rows)), 2), key=lambda pair: pair[::-1])
        columns = [tuple(rows[at] for at in pair if rows[at] is not None) for pair in pairs]
        columns += [(it,) for it in self.plain if it not in zeros]

        def line(form: _Form) -> list[float]:
            return [form.get(column, 0) if column else 0 for column in columns]

        fixed = [(line(self.weight), 1 - self.weight.get((), 0))] if any(line(self.weight)) else []
        fixed += [([float(not column) for column in columns], 1)] if None in rows else []
        cone = np.eye(len(pairs), len(columns)) * [[-1 if i == j else -(2**0.5)] for i, j in pairs]
        matrix = np.vstack([*[row for row, _ in fixed], *[-np.array(line(it)) for it in self.given], cone])
        ends = np.array(
            [*[end for _, end in fixed], *[it.get((), 0) for it in self.given], *[0] * len(pairs)], float
        )
        cones = [
            clarabel.ZeroConeT(len(fixed)),
            clarabel.NonnegativeConeT(len(self.given)),
            clarabel.PSDTriangleConeT(len(rows)),
        ]
        settings = clarabel.DefaultSettings()
        settings.verbose, settings.tol_gap_abs, settings.tol_gap_rel, settings.tol_feas = (
            False,
            1e-11,
            1e-11,
            1e-11,
        )
        budget.spend("solver")
        none = csc_matrix((len(columns), len(columns)))
        found = clarabel.DefaultSolver(
            none, np.array(line(self.rest), float), csc_matrix(matrix), ends, cones, settings
        ).solve()
        if found.status not in (clarabel.SolverStatus.Solved, clarabel.SolverStatus.AlmostSolved):
            return None
        gram = np.zeros((len(rows), len(rows)))
        for (i, j), value in zip(pairs, found.x, strict=False):
            gram[i, j] = gram[j, i] = value
        lead = 0 if None in rows else int(np.diag(gram).argmax())
        values = dict(zip(rows, gram[lead] / max(gram[lead, lead], _CLOSE) ** 0.5, strict=True))
        values |= {
            it: value for (it,), value in zip(columns[len(pairs) :], found.x[len(pairs) :], strict=True)
        }
        return found.obj_val, {it: float(value) for it, value in values.items() if it is not None}
