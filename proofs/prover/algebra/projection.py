"""Forgetting a variable, while keeping what its facts say about the others."""

from itertools import product

from deltaphi.proofs.prover.algebra.context import Bound, Context, Goal
from deltaphi.proofs.prover.algebra.facts import Fact, Ring
from deltaphi.proofs.prover.algebra.polynomials import coefficients, degree, variables
from deltaphi.proofs.prover.algebra.roots import root_of

MOST_PAIRS = 12


def gap(ring: Ring, low: Bound, high: Bound) -> Fact:
    """That an upper bound is above a lower one."""
    return ring.total((1, [low.fact, high.slope]), (1, [high.fact, low.slope]))


def without(context: Context, variable: int) -> Context:
    """The context with no fact about a variable."""
    if not any(variable in fact.variables for fact in context.facts):
        return context
    if variable not in context.projections:
        pairs = list(product(*context.bounds(variable)))[:MOST_PAIRS]
        implied = [gap(context.ring, *pair) for pair in pairs] + _squared(context, variable)
        rest = context.keeping(fact for fact in context.facts if variable not in fact.variables)
        context.projections[variable] = rest.given(*implied)
    return context.projections[variable]


def _squared(context: Context, variable: int) -> list[Fact]:
    """What follows for the other variables where this one is a square root, or its square has a bound."""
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


def by_projection(context: Context, goal: Goal) -> Fact | None:
    """Forget a variable that the goal does not have, but that shares a fact with one that it has."""
    present = set(variables(goal.poly))
    linked = {v for fact in context.facts if fact.variables & present for v in fact.variables} - present
    if not linked:
        return None

    def cost(variable: int) -> tuple[int, int]:
        lost = sum(variable in fact.variables for fact in context.facts) - sum(
            map(len, context.bounds(variable))
        )
        return lost - bool(root_of(context, variable)), -variable

    return without(context, min(linked, key=cost)).prove(*goal)
