"""Using equations that cannot be solved for a variable: taking remainders, and squaring roots away."""

from deltaphi.proofs.prover.algebra.context import Context, Goal, Solved
from deltaphi.proofs.prover.algebra.facts import Fact, Ring
from deltaphi.proofs.prover.algebra.polynomials import Poly, coefficients, degree, variables


def root_of(context: Context, variable: int) -> Solved | None:
    """The equation, if there is one, that makes a variable a root of a polynomial in earlier ones."""
    for fact in context.facts:
        if fact.equation and variable == max(fact.variables):
            lead = coefficients(fact.poly, variable)[-1]
            if positive := context.nonzero(lead):
                multiplier = positive.poly / lead
                return Solved(
                    variable, fact if multiplier == 1 else context.ring.total((multiplier, [fact])), positive
                )
    return None


def from_squares(ring: Ring, larger: Fact, smaller: Poly, squares: Fact) -> Fact:
    """From `x >= 0` and the sign of `x^2 - y^2`, that of `x - y`."""
    denial = ring.deny(larger.poly - smaller, squares.strict)
    absurd = ring.derive(ring.zero, [(1, [denial, denial]), (2, [larger, denial]), (1, [squares])])
    return ring.refute(larger.poly - smaller, squares.strict, absurd)


def by_squaring(context: Context, goal: Goal) -> Fact | None:
    """Write the goal as `a + b*root`, and compare the squares of the two parts."""
    ring, (poly, strict, effort) = context.ring, goal
    roots = [root for variable in reversed(variables(poly)) if (root := root_of(context, variable))]
    for root in roots:
        if degree(poly, root.variable) >= degree(root.equation.poly, root.variable):
            return root.prove(context, goal)
    if not roots or degree(roots[0].equation.poly, roots[0].variable) != 2:
        return None
    variable, equation, _ = root = roots[0]
    # The root of the discriminant, scaled so that it is the variable itself if the equation has no linear term.
    _, middle, lead = coefficients(equation.poly, variable)
    shift, inexact = divmod(middle, 2 * lead)
    if not inexact.is_zero():
        return None
    radical, factor = ring.generators[variable] + shift, poly.derivative(variable)
    for part in (radical, factor):
        if not context.sign(part, False, min(effort, 1)):
            return context.split(part, False, goal)
    irrational = radical * factor
    rational = poly - irrational
    larger = context.prove(irrational, False, min(effort, 1))
    if larger and (
        rest := context.prove(rational, strict and not context.prove(irrational, True), min(effort, 1))
    ):
        return ring.derive(poly, [(1, [context.prove(irrational, True) or larger]), (1, [rest])])
    if larger and not context.prove(-rational):
        squares = root.prove(context, Goal(irrational**2 - rational**2, strict, min(effort, 1)))
        if not squares:
            return context.split(-rational, not strict, goal)
    larger = larger or context.prove(rational, False, effort)
    if not larger:
        return None
    smaller = larger.poly - poly
    squares = root.prove(context, Goal(larger.poly**2 - smaller**2, strict, effort))
    return from_squares(ring, larger, smaller, squares) if squares else None
