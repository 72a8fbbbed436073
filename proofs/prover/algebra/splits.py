"""Closes polynomial inequalities by cases on a sign, by contraposition, or from contradictory facts.

For example, given `x*y == 1`, the cases on the sign of x let the equation be solved for y, which helps to
prove `x^2 + y^2 >= 2`.
"""

from collections.abc import Iterable, Iterator
from itertools import combinations

from deltaphi.proofs.prover.algebra.context import Context, Inequality
from deltaphi.proofs.prover.algebra.polynomials import (
    Poly,
    coefficients,
    degree,
    pseudo_divide,
    variables,
)
from deltaphi.proofs.prover.algebra.signs import Sign

MOST_CASES_DEEP = 12


def _factors_of_facts(context: Context, goal: Inequality) -> Iterator[Poly]:
    for fact in context.about(goal.poly)[0]:
        factors = fact.poly.factor()[1]
        if sum(power for _, power in factors) > 1:
            yield from (factor for factor, _ in factors)


def _factors_of_goal(context: Context, goal: Inequality) -> Iterator[Poly]:
    factors = [factor for factor, power in goal.poly.factor()[1] if power % 2]
    yield from sorted(factors, key=len)[:-1]


def _remainders(context: Context, goal: Inequality) -> Iterator[Poly]:
    """Linear polynomials whose signs are worth a case split.

    They are the factors of the remainder when the goal is divided by a fact that is not linear.
    """
    for fact in context.about(goal.poly)[0]:
        for variable in sorted(fact.variables) if fact.poly.total_degree() > 1 else ():
            if degree(fact.poly, variable) <= degree(goal.poly, variable):
                factors = pseudo_divide(goal.poly, fact.poly, variable)[2].factor()[1]
                yield from (
                    factor for factor, _ in factors if len(factors) > 1 and factor.total_degree() == 1
                )


def _slopes(facts: list[Sign]) -> Iterator[Poly]:
    """The factors of each a in facts `a*x + b`. Once a has a sign, the fact bounds or determines x."""
    slopes = [f.poly.derivative(v) for f in facts for v in sorted(f.variables) if degree(f.poly, v) == 1]
    for slope in sorted(slopes, key=len):
        yield from (factor for factor, _ in slope.factor()[1])


def _slopes_of_facts(context: Context, goal: Inequality) -> Iterator[Poly]:
    return _slopes(context.about(goal.poly)[0])


def _rival_bounds(context: Context, goal: Inequality) -> Iterator[Poly]:
    """For each two bounds on one side of a variable, a polynomial whose sign says which is tighter."""
    for variable in variables(goal.poly):
        for side in context.bounds(variable):
            for first, second in combinations(side, 2):
                yield first.fact.poly * second.slope.poly - second.fact.poly * first.slope.poly


def _turning_points(context: Context, goal: Inequality) -> Iterator[Poly]:
    """Polynomials whose signs locate the goal's minimum in a variable of degree 1 or 2.

    They are the leading coefficient, and the derivative at each of the variable's bounds.
    """
    for variable in sorted(variables(goal.poly), key=lambda variable: degree(goal.poly, variable)):
        if degree(goal.poly, variable) <= 2:
            yield coefficients(goal.poly, variable)[-1]
            for side in context.bounds(variable):
                yield from (
                    pseudo_divide(goal.poly.derivative(variable), b.fact.poly, variable)[2] for b in side
                )


def _edges(context: Context, goal: Inequality) -> Iterator[Poly]:
    """For a strict goal, each p of a fact `p >= 0`: the edge `p == 0` may need an argument of its own."""
    if goal.strict:
        yield from (fact.poly for fact in context.about(goal.poly)[0] if not fact.equation)


# With each source of polynomials, whether it matters that they may be zero.
SOURCES = (
    (_factors_of_facts, True),
    (_factors_of_goal, False),
    (_remainders, False),
    (_slopes_of_facts, True),
    (_rival_bounds, False),
    (_turning_points, False),
    (_edges, True),
)


def _first_open(context: Context, polys: Iterable[Poly], zero_matters: bool) -> tuple[Poly, bool] | None:
    """A case split on the first polynomial whose sign is unknown, as the polynomial and whether it is strict.

    The split is on `p >= 0`. If that is known already and `zero_matters`, it is on `p > 0`.
    """
    for poly in polys if context.depth < MOST_CASES_DEEP else ():
        sign = context.sign(poly, True) or context.sign(poly)
        if not sign or (zero_matters and sign.relation == ">="):
            return (sign.poly, True) if sign else (poly, False)
    return None


def by_solving(context: Context, goal: Inequality) -> Sign | None:
    """Closes goals under an equation that cannot be solved, by cases on a coefficient that may be zero.

    Example: `x^2 + y^2 >= 2` given `x*y == 1`.
    """
    equations = [fact for fact in context.about(goal.poly)[0] if fact.equation]
    test = _first_open(context, _slopes(equations), True)
    return test and context.split(*test, goal)


def by_cases(context: Context, goal: Inequality) -> Sign | None:
    """Closes goals by cases on a sign that the other methods lack, such as that of a factor of a fact.

    It splits on the first open sign or, with more effort, tries the first from each of the `SOURCES`.
    Example: `x^4 + y^4 >= (x + y)^4` given `x*y == 0`.
    """
    for source, zero_matters in SOURCES:
        if test := _first_open(context, source(context, goal), zero_matters):
            found = context.split(*test, goal._replace(effort=max(goal.effort - 1, 2)))
            if found or goal.effort == 2:
                return found
    return None


def by_empty_domain(context: Context, goal: Inequality) -> Sign | None:
    """Closes any goal, where the facts about other variables contradict each other.

    It is tried only where no sampled point meets the facts.
    Example: `u > v` given `z == u + x`, `x^2 + y^2 <= 1`, `x + y >= 2`.
    """
    if len(context.about(goal.poly)[0]) == len(context.facts) or any(context.points):
        return None
    absurd = context.prove(context.ring.zero, True, goal.effort)
    return absurd and context.ring.refute(goal.poly, goal.strict, absurd)


def by_contraposition(context: Context, goal: Inequality) -> Sign | None:
    """Closes goals that are simpler than a fact: it denies the goal, and refutes the fact.

    Example: `x <= y + z` given `x^3 <= y^3 + z^3`, `y >= 0`, `z >= 0`.
    """
    ring, facts = context.ring, context.about(goal.poly)[0]
    for fact in facts:
        if fact.poly.total_degree() > 1 and not fact.equation:
            others = context.keeping(other for other in facts if other is not fact)
            denied = others.given(ring.deny(goal.poly, goal.strict))
            if found := denied.prove(-fact.poly, not fact.strict, goal.effort - 1):
                return ring.refute(goal.poly, goal.strict, ring.total((1, [fact]), (1, [found])))
    return None
