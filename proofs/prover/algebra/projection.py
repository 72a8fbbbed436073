"""Closes polynomial inequalities by eliminating from the facts a variable that the goal does not mention.

For example, eliminating y from `x^2 + y^2 <= 1` leaves `x^2 <= 1`, which gives the goal `x <= 1`.
"""

from itertools import product

from deltaphi.proofs.prover.algebra.context import Bound, Context, Inequality
from deltaphi.proofs.prover.algebra.polynomials import Poly, coefficients, degree, variables
from deltaphi.proofs.prover.algebra.roots import root_of
from deltaphi.proofs.prover.algebra.signs import OrderedRing, Sign

MOST_PAIRS = 12


def gap(ring: OrderedRing, low: Bound, high: Bound) -> Sign:
    """From a lower and an upper bound on a variable, the fact without it: `a <= b` from `a <= x <= b`."""
    return ring.total((1, [low.fact, high.slope]), (1, [high.fact, low.slope]))


def without(context: Context, variable: int) -> Context:
    """The context with a variable eliminated: its facts give way to what they imply about the others."""
    if not any(variable in fact.variables for fact in context.facts):
        return context
    if variable not in context.projections:
        rest = context.keeping(fact for fact in context.facts if variable not in fact.variables)
        context.projections[variable] = rest  # What the next lines prove may need it already.
        pairs = list(product(*context.bounds(variable)))[:MOST_PAIRS]
        implied = [gap(context.ring, *pair) for pair in pairs] + _squared(context, variable)
        context.projections[variable] = rest.given(*implied)
    return context.projections[variable]


def _squared(context: Context, variable: int) -> list[Sign]:
    """Facts without the variable that follow from those in which it is squared.

    For example, `1 - x^2 - y >= 0` gives `1 - y >= 0` without x, and so does `x^2 == 1 - y`.
    """
    ring, root = context.ring, root_of(context, variable)
    generator, implied = ring.generators[variable], []
    for fact in context.facts:
        if degree(fact.poly, variable) == 2 and not fact.equation:
            lead = coefficients(fact.poly, variable)[2]
            if size := context.prove(-lead, True):
                implied.append(
                    ring.total((4, [fact, size]), (1, [ring.square(fact.poly.derivative(variable))]))
                )
    if root is None:
        return implied
    implied.append(root.rewrite(ring, ring.square(root.equation.poly.derivative(variable))))
    for fact in context.facts:
        if fact is not root.equation and variable in fact.variables:
            reduced = root.rewrite(ring, fact)
            if variable in reduced.variables:
                free = coefficients(reduced.poly, variable)[0]
                conjugate = free - generator * reduced.poly.derivative(variable)
                if fact.equation:
                    reduced = ring.total((conjugate, [reduced]))
                elif sign := context.sign(conjugate, True) or context.sign(conjugate):
                    reduced = ring.total((1, [reduced, sign]))
            implied.append(root.rewrite(ring, reduced))
    return [fact for fact in implied if variable not in fact.variables]


def _linked(context: Context, poly: Poly) -> list[int]:
    """The variables that the polynomial lacks but that facts link to it, the latest first."""
    if poly.is_constant():
        return []
    return sorted(set(context.about(poly)[1]) - set(variables(poly)), reverse=True)


def _facts_lost(context: Context, variable: int) -> int:
    """How many facts about a variable may be weakened by eliminating it. With 0, nothing is lost."""
    facts = [fact for fact in context.facts if variable in fact.variables]
    if root := root_of(context, variable):
        pure = root.equation.poly.derivative(variable).subs({variable: 0}).is_zero()
        if pure and degree(root.equation.poly, variable) == 2:
            return sum(fact.poly != context.ring.generators[variable] for fact in facts) - 1
    lows, highs = context.bounds(variable)
    lost = len(facts) - len(lows) - len(highs)
    # Where the pairs of bounds outnumber the facts, `without` may drop some of them.
    return lost + 1 if len(lows) * len(highs) > len(facts) else lost


def narrowed(context: Context, poly: Poly) -> Context:
    """The context without a variable that a polynomial lacks, if one can be forgotten at no loss."""
    for variable in _linked(context, poly):
        if not context.ring.atoms[variable].integer and not _facts_lost(context, variable):
            return without(context, variable)
    return context


def by_projection(context: Context, goal: Inequality) -> Sign | None:
    """Closes goals that lack a variable of the facts, by keeping only what those say of the other variables.

    Example: `x <= 1` given `x^2 + y^2 <= 1`.
    """
    variable = min(_linked(context, goal.poly), key=lambda v: _facts_lost(context, v), default=None)
    return None if variable is None else without(context, variable).prove(*goal)
