"""Guessing exact values by solving the equations that hold at the optimum.

At the optimum, the gap of each binding cut is 0, and so is its derivative in each variable that is free to
move. Also, no helper (an unknown other than the objective) can widen all the gaps at once. sympy solves these
equations one at a time, and the numerical estimate says which root is meant.

For example, if `log(1 + x) >= x - c*x^2` binds at x = -1/2, equality there is an equation for c. The result
is only a guess, which still has to be proved.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import sympy

from deltaphi.proofs.evaluation import Evaluator, Undefined
from deltaphi.proofs.evaluation.arithmetic import fraction
from deltaphi.proofs.finding.cuts import Cut, Numbers
from deltaphi.proofs.finding.regions import BITS
from deltaphi.proofs.finding.task import Task, Values
from deltaphi.proofs.finding.writing import signed
from deltaphi.proofs.kernel.terms import Term, rebuild, substitute, symbol
from deltaphi.proofs.language.sympy.reading import Unreadable, Walker
from deltaphi.proofs.language.sympy.writing import to_sympy
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.refuter.problem import exact, nearby
from deltaphi.reference.errors import InputError

_CLOSE = 1e-4  # How near a root must be to the estimate.
_MOST_OPERATIONS, _MOST_HARD_OPERATIONS, _MOST_CUTS = 250, 50, 8
_SYMPY_FAILURES = (NotImplementedError, TypeError, ValueError, ArithmeticError, sympy.PoleError)
_SMALL = "#small"


class Solution(NamedTuple):
    """Values of the unknowns, and for each cut the exact shares of those axes that needed solving."""

    values: Values
    shares: list[dict[int, Term]]


def solve(
    task: Task, numbers: Numbers, cuts: Sequence[Cut], known: Values, budget: Budget
) -> Solution | None:
    """Exact values near the numbers, at which the cuts bind. Some may be `known` already."""
    if len(cuts) > _MOST_CUTS:
        return None
    try:
        return _System(task, numbers, known, budget).solved(cuts)
    except (*_SYMPY_FAILURES, sympy.BasePolynomialError, Undefined, Unreadable, InputError):
        return None


def neat(term: Term, task: Task, numbers: Numbers) -> Term:
    """A value in its shortest form. That may hold only where the parameters have the signs of the numbers."""
    system = _System(task, numbers, {}, Budget(1))
    return system.term(to_sympy(term, system.symbols.values()))


class _System:
    def __init__(self, task: Task, numbers: Numbers, known: Values, budget: Budget) -> None:
        self.task, self.budget, self.numbers = task, budget, dict(numbers)
        self.symbols: dict[str, Any] = {}
        self.estimates: dict[Any, Any] = {}
        for name, value in numbers.items():
            self._declare(name, value)
        self.small = self.symbols[_SMALL] = sympy.Symbol(_SMALL, positive=True)
        self.solutions = {self._sympy(unknown): self._sympy(value) for unknown, value in known.items()}
        # The objective comes first, since the equations are most often linear in it.
        order = dict.fromkeys([task.aim.objective, *task.aim.unknowns])
        self.open = [self._sympy(unknown) for unknown in order if unknown not in known]

    def _declare(self, name: str, value: Any) -> Any:
        sign = "real" if abs(fraction(value)) < _CLOSE else "positive" if value > 0 else "negative"
        declared = self.symbols[name] = sympy.Symbol(name, **{sign: True})
        self.numbers[name], self.estimates[declared] = value, sympy.Float(sympy.Rational(fraction(value)), 40)
        return declared

    def _sympy(self, term: Term) -> Any:
        return to_sympy(term, self.symbols.values())

    def term(self, expression: Any) -> Term:
        forms = [expression]
        if sympy.count_ops(expression) <= _MOST_HARD_OPERATIONS:
            simple = sympy.simplify(expression)
            forms = [sympy.factor(simple), sympy.expand(sympy.radsimp(simple)), simple]
        shortest = min(forms, key=lambda form: len(str(form)))
        shortest = sympy.expand_log(shortest, factor=True) if shortest.is_number else shortest
        whole = [known.name for known in self.task.constants if known.integer]
        return signed(Walker(list(self.symbols), whole).read(shortest))

    def solved(self, cuts: Sequence[Cut]) -> Solution:
        helpers, equations, gaps, shares = self.open[1:], list[Any](), [], []
        for count, cut in enumerate(cuts):
            own = {axis: f"#{count}.{axis}" for axis in cut.free if _needs_solving(cut, axis)}
            variables = [self._declare(name, cut.place[axis].share) for axis, name in own.items()]
            gaps.append(gap := self._gap(cut, own, equations))
            equations += [gap, *[gap.diff(variable) for variable in variables]]
            self.open += variables
            shares.append(own)
        if helpers and len(gaps) <= len(helpers):
            equations += self._balance(gaps, helpers)
        self._eliminate(equations)
        values = {it: self.term(self.solutions[self._sympy(it)]) for it in self.task.aim.unknowns}
        exact = [{axis: self.solutions[self.symbols[name]] for axis, name in own.items()} for own in shares]
        return Solution(values, [{axis: self.term(value) for axis, value in own.items()} for own in exact])

    def _gap(self, cut: Cut, own: dict[int, str], ties: list[Any]) -> Any:
        """A cut's gap. If the point stands for a limit, the gap's leading coefficient on the way there."""
        shares = {axis: symbol(name) for axis, name in own.items()}
        point = cut.requirement.region.terms(cut.place, shares | cut.approach(symbol(_SMALL)))
        at = Evaluator({**self.numbers, _SMALL: exact(1e-20)}, BITS)
        kinks: list[Term] = []
        gap = self._sympy(_smoothed(substitute(cut.requirement.gap, point), at, kinks))
        if not cut.extreme:
            ties += map(self._sympy, kinks)
            return gap
        self.budget.spend("solver", 10)
        for _ in range(2):
            # The first pass may leave a logarithm, whose highest power then leads.
            gap = gap.leadterm(self.small)[0] if gap.has(self.small) else gap
            gap = sympy.expand_log(gap).subs(sympy.log(self.small), -1 / self.small)
        return gap

    def _balance(self, gaps: Sequence[Any], helpers: Sequence[Any]) -> list[Any]:
        """The Lagrange conditions: some weighted sum of the gaps has derivative 0 in every helper."""
        slopes = [[gap.diff(helper) for gap in gaps] for helper in helpers]
        matrix = np.array([[self._value(slope).real for slope in row] for row in slopes])
        if not gaps or not np.isfinite(matrix).all():
            return []
        fitted = np.linalg.lstsq(matrix[:, 1:], -matrix[:, 0])[0]
        weights = [self._declare(f"#{count}", exact(float(weight))) for count, weight in enumerate(fitted)]
        self.open += weights
        return [
            sum(weight * slope for weight, slope in zip([1, *weights], row, strict=True)) for row in slopes
        ]

    def _value(self, expression: Any) -> complex:
        return complex(expression.xreplace(self.estimates).evalf(20))

    def _eliminate(self, equations: list[Any]) -> None:
        equations = [equation.xreplace(self.solutions) for equation in equations]
        while self.open:
            factors = [factor for equation in equations for factor in self._factors(equation)]
            unknown, value = next(self._roots(sorted(factors, key=sympy.count_ops)), None) or self._free()
            self.open.remove(unknown)
            self.solutions = {name: old.subs(unknown, value) for name, old in self.solutions.items()}
            self.solutions[unknown] = value
            equations = [equation.subs(unknown, value) for equation in equations]

    def _free(self) -> tuple[Any, Any]:
        """When no equation can be solved: the last open unknown, and a simple fraction near its estimate."""
        unknown = self.open[-1]
        return unknown, sympy.Rational(fraction(self.numbers[unknown.name]).limit_denominator(100))

    def _factors(self, equation: Any) -> Iterator[Any]:
        if equation.has(*self.open) and (size := sympy.count_ops(equation)) <= _MOST_OPERATIONS:
            self.budget.spend("solver", 0.2 + size / 30)
            self.budget.check()
            product = sympy.factor(sympy.numer(sympy.together(sympy.expand_power_exp(equation))))
            for factor in sympy.Mul.make_args(product):
                base = factor.base if factor.is_Pow and factor.exp.is_Integer else factor
                yield from [base] if base.has(*self.open) else []

    def _roots(self, factors: Sequence[Any]) -> Iterator[tuple[Any, Any]]:
        """Unknowns with a root near their estimate. Linear equations come first."""
        pairs = [(factor, unknown) for factor in factors for unknown in self.open if factor.has(unknown)]
        for factor, unknown in pairs:
            slope = factor.diff(unknown)
            if not slope.has(unknown) and abs(self._value(slope)) > _CLOSE**2:
                yield from self._near(unknown, [-factor.subs(unknown, 0) / slope])
        for factor, unknown in pairs:
            size = sum(abs(self._value(part)) for part in sympy.Add.make_args(factor))
            if abs(self._value(factor)) < _CLOSE * size and sympy.count_ops(factor) <= _MOST_HARD_OPERATIONS:
                self.budget.spend("solver", 5)
                yield from self._near(unknown, _solutions(factor, unknown))

    def _near(self, unknown: Any, roots: Sequence[Any]) -> Iterator[tuple[Any, Any]]:
        estimate = self._value(unknown)
        for root in roots:
            if abs(self._value(root) - estimate) < _CLOSE * (1 + abs(estimate)):
                yield unknown, root


def _solutions(equation: Any, unknown: Any) -> list[Any]:
    """The roots, if the unknown occurs in one way only: in powers, in exponentials, or in logarithms."""
    holders = [part for part in equation.as_poly().gens if part.has(unknown)]
    powers = all(part.as_base_exp()[0] == unknown and part.as_base_exp()[1].is_Rational for part in holders)
    roots = all(part == unknown or (part.is_Pow and part.exp == sympy.S.Half) for part in holders)
    kinds = {type(part) for part in holders}
    alike = kinds == {sympy.exp} or (kinds == {sympy.log} and equation.free_symbols == {unknown})
    if len(holders) > 1 and not (powers or roots or alike):
        return []
    found = sympy.solve(equation, unknown, check=False, simplify=False, cubics=False, quartics=False)
    return [root for root in found if not root.has(sympy.LambertW, sympy.CRootOf, sympy.I)]


def _needs_solving(cut: Cut, axis: int) -> bool:
    return cut.place[axis].share.q > 60 and axis not in cut.extreme and not cut.is_whole(axis)


def _smoothed(term: Term, at: Evaluator, kinks: list[Term]) -> Term:
    """A term with each `if`, `abs`, `min` and `max` replaced by the branch that it takes at a point.

    Where two branches tie, their difference is added to the kinks.
    """
    if term.op == "if":
        return _smoothed(term.args[1 if at.allows(term.args[0]) else 2], at, kinks)
    parts = tuple(_smoothed(part, at, kinks) for part in term.args)
    if term.op not in ("abs", "min", "max"):
        return rebuild(term, parts)
    first, second = parts if len(parts) == 2 else (parts[0], -parts[0])
    lead = nearby(at.value(first - second)) or 0
    if abs(lead) * 10**7 < 1:
        kinks.append(first - second)
    return first if (lead < 0) == (term.op == "min") else second
