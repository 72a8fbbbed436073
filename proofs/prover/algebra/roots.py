"""Closes inequalities with roots, by taking remainders by a root's equation and by squaring both sides.

A root is a variable with an equation, such as `r^2 == a^2 + b^2`. For example, `sqrt(a^2 + b^2) <= a + b` for
`a >= 0` and `b >= 0` is reduced to `a^2 + b^2 <= (a + b)^2`.
"""

from math import comb

from deltaphi.proofs.prover.algebra.context import Context, Inequality, Solved
from deltaphi.proofs.prover.algebra.polynomials import Poly, coefficients, degree, variables
from deltaphi.proofs.prover.algebra.signs import OrderedRing, Sign


def root_of(context: Context, variable: int) -> Solved | None:
    """The equation, if there is one, that makes a variable a root of a polynomial in earlier ones."""
    for fact in context.facts:
        if fact.equation and variable == max(fact.variables):
            lead = coefficients(fact.poly, variable)[-1]
            if positive := context.nonzero(lead):
                multiplier = positive.poly / lead
                return Solved(
                    variable,
                    fact if multiplier.is_one() else context.ring.total((multiplier, [fact])),
                    positive,
                )
    return None


def from_powers(ring: OrderedRing, larger: Sign, smaller: Poly, powers: Sign, times: int = 2) -> Sign:
    """From `x >= 0` and the sign of `x^n - y^n`, that of `x - y`."""
    excess = ring.deny(larger.poly - smaller, powers.strict)
    binomial = [(comb(times, k), [excess] * k + [larger] * (times - k)) for k in range(1, times + 1)]
    absurd = ring.derive(ring.zero, [*binomial, (1, [powers])])
    return ring.refute(larger.poly - smaller, powers.strict, absurd)


def reducer(context: Context, poly: Poly) -> Solved | None:
    """An equation that lowers a power in the polynomial, as `r^2 == x` turns `r^3` into `r*x`."""
    roots = (root_of(context, variable) for variable in reversed(variables(poly)))
    return next(
        (r for r in roots if r and degree(poly, r.variable) >= degree(r.equation.poly, r.variable)), None
    )


def by_squaring(context: Context, goal: Inequality) -> Sign | None:
    """Closes goals of the form `a + b*root`, by comparing the powers of the two parts, which have no root.

    Example: `sqrt(a^2 + b^2) <= a + b` given `a >= 0`, `b >= 0`.
    """
    if root := reducer(context, goal.poly):
        return root.prove(context, goal)
    roots = [root for variable in reversed(variables(goal.poly)) if (root := root_of(context, variable))]
    if not roots or degree(goal.poly, roots[0].variable) != 1:
        return None
    variable, equation, _ = root = roots[0]
    _, *between, lead = coefficients(equation.poly, variable)
    # A quadratic's linear term is shifted away. Other equations must have none between the first and last.
    shift, inexact = divmod(between[0], 2 * lead) if len(between) == 1 else (0 * lead, 0 * lead)
    if not inexact.is_zero() or (len(between) != 1 and not all(part.is_zero() for part in between)):
        return None
    radical, factor = context.ring.generators[variable] + shift, goal.poly.derivative(variable)
    for part in (radical, factor):
        if not context.sign(part, False, min(goal.effort, 1)):
            return context.split(part, False, goal)
    return _compare_parts(context, goal, root, radical * factor)


def _compare_parts(context: Context, goal: Inequality, root: Solved, irrational: Poly) -> Sign | None:
    """Prove `irrational + rational >= 0` from the parts' signs, or by comparing their powers."""
    ring, (poly, strict, effort) = context.ring, goal
    rational, quick, times = poly - irrational, min(effort, 1), degree(root.equation.poly, root.variable)

    def by_powers(larger: Sign, level: int) -> Sign | None:
        smaller = larger.poly - poly
        powers = root.prove(context, Inequality(larger.poly**times - smaller**times, strict, level))
        return powers and from_powers(ring, larger, smaller, powers, times)

    larger = context.prove(irrational, True) or context.prove(irrational, False, quick)
    if not larger:
        larger = context.prove(rational, False, effort)
        return larger and by_powers(larger, effort)
    if rest := context.prove(rational, strict and not larger.strict, quick):
        return ring.derive(poly, [(1, [larger]), (1, [rest])])
    if context.prove(-rational):
        return by_powers(larger, effort)
    return by_powers(larger, quick) or context.split(-rational, not strict, goal)
