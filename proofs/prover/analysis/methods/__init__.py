"""The methods of the search, and the order in which they are tried."""

from functools import partial

from deltaphi.proofs.prover import algebra
from deltaphi.proofs.prover.analysis.goals import Goal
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
from deltaphi.proofs.prover.analysis.search import Method

# Each method stands with the allowance that a goal needs before the method is consulted.
_PREPARING: list[tuple[int, Method]] = [
    (0, solvers.linear),
    (0, equations.eliminate),
    (0, solving.clear_equations),
    (0, projection.project),
]
_INEQUALITY: list[tuple[int, Method]] = [
    *_PREPARING,
    (0, intervals.constant),
    (0, solving.isolate),
    (0, cases.piecewise),
    (0, partial(hypotheses.instances, effort=0, algebraic=False)),
    (0, substitution.generalise),
    (0, factors.factorise),
    (0, hypotheses.multiples),
    (0, summands.termwise),
    (0, comparisons.exponentials),
    (0, partial(solvers.polynomial, effort=2)),
    (1, hypotheses.contrapose),
    (1, partial(comparisons.logarithms, nested=False)),
    (1, partial(tangents.tangents, finishing=True)),
    (1, substitution.absorb),
    (1, partial(monotone.monotone, simpler=True)),
    (1, partial(intervals.turning, simpler=True)),
    (1, partial(tangents.tangents, finishing=False)),
    (1, comparisons.squares),
    (1, summands.dropping),
    (1, partial(hypotheses.instances, effort=1, algebraic=True)),
    (2, partial(substitution.limits, alone=True)),
    (2, partial(comparisons.logarithms, nested=True)),
    (2, cases.signs),
    (2, partial(monotone.monotone, simpler=False)),
    (3, partial(intervals.turning, simpler=False)),
    (3, partial(substitution.limits, alone=False)),
    (3, substitution.shifts),
    (3, intervals.boxes),
    (4, partial(solvers.polynomial, effort=algebra.FULL)),
]
_BY_CONNECTIVE: dict[str, list[tuple[int, Method]]] = {
    "and": [(0, connectives.conjunction)],
    "or": [(0, solvers.linear), (0, connectives.disjunction), (1, hypotheses.contrapose)],
    "==": [
        *_PREPARING,
        (0, connectives.identity),
        (0, cases.piecewise),
        (0, partial(hypotheses.instances, effort=0, algebraic=True)),
        (1, connectives.both_ways),
    ],
    "!=": [
        *_PREPARING,
        (0, solving.isolate),
        (0, connectives.nonzero),
        (0, cases.piecewise),
        (1, hypotheses.contrapose),
    ],
}


def methods_for(goal: Goal) -> list[tuple[int, Method]]:
    """The methods that apply to a goal in normal form."""
    return _BY_CONNECTIVE.get(goal.formula.op, _INEQUALITY)
