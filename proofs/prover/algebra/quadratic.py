"""Completing the square in one variable."""

from deltaphi.proofs.prover.algebra.context import Context, Goal
from deltaphi.proofs.prover.algebra.facts import Fact
from deltaphi.proofs.prover.algebra.polynomials import coefficients, degree, variables
from deltaphi.proofs.prover.algebra.projection import without

MOST_CHOICES = 2


def by_discriminant(context: Context, goal: Goal) -> Fact | None:
    """`4a(ax^2 + bx + c)` is `(2ax + b)^2 + 4ac - b^2`."""
    ring, (poly, strict, effort) = context.ring, goal
    options = [(v, coefficients(poly, v)) for v in variables(poly) if degree(poly, v) == 2]
    options.sort(key=lambda option: (option[1][2].total_degree(), len(option[1][2])))
    effort, tried = effort - (effort > 1), 0
    for variable, (free, middle, lead) in options:
        least = 4 * lead * free - middle**2
        if context.samples.refute(lead, False) or context.samples.refute(least, False):
            continue
        rest, tried = without(context, variable), tried + 1
        if tried > MOST_CHOICES:
            break
        positive = rest.prove(lead, True, effort)
        if positive and (found := rest.prove(least, strict, effort)):
            square = ring.square(poly.derivative(variable))
            return ring.derive(poly, [(1, [square]), (1, [found])], [ring.total((4, [positive]))])
        if not positive and (weak := rest.prove(lead, False, effort)) and rest.prove(least, False, effort):
            # Where a is 0, so is b, since the discriminant is not positive.
            flat = ring.equality(weak, ring.deny(lead, True))
            found = rest.prove(least, False, effort)
            assert found
            level = ring.total((1, [found]), (-4 * free, [flat]))
            if found := context.cases(
                lead, True, lambda case: case.prove(*goal), lambda case: case.given(level).prove(*goal)
            ):
                return found
    return None
