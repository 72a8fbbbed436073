"""Closes inequalities that are quadratic in one variable, by completing the square.

`a*x^2 + b*x + c >= 0` is reduced to `a > 0` and `4*a*c - b^2 >= 0`. For example, `x^2 - x*y + y^2 >= 0` is
reduced to `3*y^2 >= 0`.
"""

from deltaphi.proofs.prover.algebra.context import Context, Inequality
from deltaphi.proofs.prover.algebra.polynomials import Poly, coefficients, degree, variables
from deltaphi.proofs.prover.algebra.projection import without
from deltaphi.proofs.prover.algebra.signs import Sign

MOST_CHOICES = 2


def by_discriminant(context: Context, goal: Inequality) -> Sign | None:
    """Closes goals that are quadratic in a variable, or in a power x of one, by completing the square.

    `4a(ax^2 + bx + c)` is `(2ax + b)^2 + 4ac - b^2`.
    Example: `x^2 - x*y + y^2 + 1 > x`.
    """
    ring, (poly, strict, effort) = context.ring, goal
    if not effort and poly.total_degree() > 2 and len(variables(poly)) > 1:
        return None
    expansions = [(variable, coefficients(poly, variable)) for variable in variables(poly)]
    options = [
        (variable, parts[:: len(parts) // 2])
        for variable, parts in expansions
        if len(parts) % 2 and all(part.is_zero() for k, part in enumerate(parts) if k % (len(parts) // 2))
    ]
    options.sort(key=lambda option: (option[1][2].total_degree(), len(option[1][2])))
    effort, tried = effort - 1 if effort > 1 else effort, 0
    for variable, (free, middle, lead) in options if effort else options[:1]:
        least = 4 * lead * free - middle**2
        if effort and (context.points.refute(lead, False) or context.points.refute(least, False)):
            continue
        rest, tried = without(context, variable), tried + 1
        if tried > MOST_CHOICES:
            break
        positive = rest.prove(lead, True, effort)
        if positive and (found := rest.prove(least, strict, effort)):
            square = ring.square(
                2 * lead * ring.generators[variable] ** (degree(poly, variable) // 2) + middle
            )
            return ring.derive(poly, [(1, [square]), (1, [found])], [ring.total((4, [positive]))])
        weak = None if positive or not effort else rest.prove(lead, False, effort)
        if weak and (found := rest.prove(least, False, effort)):
            # Where a is 0, so is b, since 4ac - b^2 is not negative.
            level = ring.total((1, [found]), (-4 * free, [ring.equality(weak, ring.deny(lead, True))]))
            if found := _unless_flat(context, goal, lead, level):
                return found
    return None


def _unless_flat(context: Context, goal: Inequality, lead: Poly, level: Sign) -> Sign | None:
    """Prove the goal where `lead > 0`, and again where it is not, there with the extra fact `level`."""
    return context.cases(
        lead, True, lambda case: case.prove(*goal), lambda case: case.given(level).prove(*goal)
    )
