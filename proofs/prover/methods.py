"""The table of methods: for each kind of goal, the methods in the order in which they are tried.

Those for sums and quantifiers are in `reasoning/methods.py`, which a claim without either never loads.

A method's docstring says which goals it closes and how. It ends with an example, in the form
"Example: `n^2 >= n` given `n >= -5` for integer `n`." A test checks that the method has a part in its proof.
"""

from functools import partial

from deltaphi.proofs.prover import algebra, analysis, core
from deltaphi.proofs.prover.algebra import PolynomialMethod
from deltaphi.proofs.prover.algebra.conics import by_slope
from deltaphi.proofs.prover.algebra.expansion import by_slacks
from deltaphi.proofs.prover.algebra.factoring import by_factors
from deltaphi.proofs.prover.algebra.integers import by_first_values, by_order, by_rounding
from deltaphi.proofs.prover.algebra.products import by_products, by_squares
from deltaphi.proofs.prover.algebra.projection import by_projection
from deltaphi.proofs.prover.algebra.quadratic import by_discriminant
from deltaphi.proofs.prover.algebra.roots import by_squaring
from deltaphi.proofs.prover.algebra.splits import by_cases, by_contraposition, by_empty_domain, by_solving
from deltaphi.proofs.prover.algebra.subdivision import by_subdivision
from deltaphi.proofs.prover.algebra.univariate import by_roots_on_line
from deltaphi.proofs.prover.analysis.goals import Reduction
from deltaphi.proofs.prover.analysis.methods import (
    cases,
    comparisons,
    connectives,
    equations,
    factors,
    hypotheses,
    intervals,
    monotone,
    projection,
    solvers,
    solving,
    substitution,
    summands,
    tangents,
)
from deltaphi.proofs.prover.method import Method, Prove

# The sign of a polynomial, for `algebra`. Effort 0 makes no guesses, 1 tries every variable, 2 cuts the
# domain, 3 and 4 look for sums of squares, and more only lets those nest deeper.
POLYNOMIALS: list[PolynomialMethod] = [
    Method(by_discriminant, 0, 0),
    Method(by_factors),
    Method(by_slacks, 0, 0),
    Method(by_roots_on_line, 0, 0),
    Method(by_products, 1, 1, seconds=0.1),
    Method(by_solving, 2, 2, seconds=0.2),
    Method(by_slope, 2, 2, seconds=1),
    Method(by_squaring, 0, 2, seconds=0.3),
    Method(by_discriminant, 1, 1, seconds=0.1),
    Method(by_subdivision, 2, 2, seconds=0.15),
    Method(by_squares, 3, 3),
    Method(by_solving, 3, 5, seconds=1),
    Method(by_slope, 3, 4, seconds=1),
    Method(by_squaring, 3),
    Method(by_projection, 0, 2, seconds=0.1),
    Method(by_rounding, 1, 2, seconds=0.05),
    Method(by_slacks, 1, 2, seconds=0.05),
    Method(by_first_values, 2, 2, seconds=0.2),
    Method(by_order, 2, 2, seconds=0.05),
    Method(by_products, 2, 2, seconds=0.05),
    Method(by_cases, 2, 2, seconds=0.4),
    Method(by_contraposition, 2, 2, seconds=0.05),
    Method(by_empty_domain, 1, 3, seconds=0.1),
    Method(by_subdivision, 4, 4),
    Method(by_squares, 4, 4),
    Method(by_projection, 3, seconds=0.5),
    Method(by_first_values, 3, 3, seconds=1),
    Method(by_rounding, 3, 3, seconds=0.5),
    Method(by_discriminant, 3, seconds=0.3),
    Method(by_slacks, 3, seconds=0.3),
    Method(by_contraposition, 3, seconds=0.3),
    Method(by_cases, 3),
]
by_algebra = partial(algebra.prove, POLYNOMIALS)

# A formula in normal form over real variables, for `analysis`, by its outermost operator.
_PREPARING: list[Reduction] = [
    Method(solvers.linear),
    Method(equations.eliminate),
    Method(solving.clear_equations),
    Method(projection.project),
]
_INEQUALITIES: list[Reduction] = [
    *_PREPARING,
    Method(intervals.constant),
    Method(solving.isolate),
    Method(cases.piecewise),
    Method(partial(hypotheses.instances, effort=0, algebraic=False)),
    Method(substitution.generalise),
    Method(factors.factorise),
    Method(hypotheses.multiples),
    Method(summands.termwise),
    Method(comparisons.exponentials),
    Method(partial(solvers.polynomial, prove=partial(by_algebra, effort=2), seconds=0.15)),
    Method(hypotheses.contrapose, 1),
    Method(partial(comparisons.logarithms, nested=False), 1),
    Method(partial(tangents.tangents, finishing=True), 1),
    Method(substitution.absorb, 1),
    Method(partial(monotone.monotone, simpler=True), 1),
    Method(partial(intervals.turning, simpler=True), 1),
    Method(partial(tangents.tangents, finishing=False), 1),
    Method(comparisons.squares, 1),
    Method(summands.dropping, 1),
    Method(partial(hypotheses.instances, effort=1, algebraic=True), 1),
    Method(partial(substitution.limits, alone=True), 2),
    Method(partial(comparisons.logarithms, nested=True), 2),
    Method(cases.signs, 2),
    Method(partial(monotone.monotone, simpler=False), 2),
    Method(partial(intervals.turning, simpler=False), 3),
    Method(partial(substitution.limits, alone=False), 3),
    Method(substitution.shifts, 3),
    Method(intervals.boxes, 3),
    Method(partial(solvers.polynomial, prove=by_algebra, seconds=0.6), 4),
]
REDUCTIONS: dict[str, list[Reduction]] = {
    ">": _INEQUALITIES,
    ">=": _INEQUALITIES,
    "==": [
        *_PREPARING,
        Method(connectives.identity),
        Method(cases.piecewise),
        Method(partial(hypotheses.instances, effort=0, algebraic=True)),
        Method(connectives.both_ways, 1),
    ],
    "!=": [
        *_PREPARING,
        Method(solving.isolate),
        Method(connectives.nonzero),
        Method(cases.piecewise),
        Method(hypotheses.contrapose, 1),
    ],
    "and": [Method(connectives.conjunction)],
    "or": [Method(solvers.linear), Method(connectives.disjunction), Method(hypotheses.contrapose, 1)],
}
by_analysis = partial(analysis.prove, REDUCTIONS)

# A formula without quantifiers, for `scalar`: by whether it or its facts hold an exp, a log or a real power.
_LINEAR: Method[Prove] = Method(partial(core.prove, effort=0), seconds=0.3)
_QUICK_ALGEBRA: Method[Prove] = Method(partial(by_algebra, effort=1), seconds=0.05)
_TRANSCENDENTAL: list[Method[Prove]] = [
    Method(by_analysis, share=0.9),
    Method(partial(core.prove, effort=2), seconds=0.3),
    Method(by_algebra, share=0.5),
]
FORMULAS: dict[str, list[Method[Prove]]] = {
    "no function": [
        _LINEAR,
        _QUICK_ALGEBRA,
        Method(partial(core.prove, effort=1), seconds=0.05),
        Method(by_algebra, share=0.75),
        Method(by_analysis),
    ],
    # Where the facts hold every function of the goal, it may follow whatever those functions are.
    "known functions": [_LINEAR, _QUICK_ALGEBRA, *_TRANSCENDENTAL],
    "new functions": [_LINEAR, *_TRANSCENDENTAL],
}
