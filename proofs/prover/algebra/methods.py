"""The methods in the order in which they are tried, and the efforts at which each is."""

from deltaphi.proofs.prover.algebra.conics import by_slope
from deltaphi.proofs.prover.algebra.context import Attempt, Context, Goal, Method
from deltaphi.proofs.prover.algebra.expansion import by_slacks
from deltaphi.proofs.prover.algebra.factoring import by_factors
from deltaphi.proofs.prover.algebra.facts import Fact
from deltaphi.proofs.prover.algebra.integers import by_first_values, by_order, by_rounding
from deltaphi.proofs.prover.algebra.products import by_products
from deltaphi.proofs.prover.algebra.projection import by_projection, narrowed
from deltaphi.proofs.prover.algebra.quadratic import by_discriminant
from deltaphi.proofs.prover.algebra.roots import by_squaring, reducer
from deltaphi.proofs.prover.algebra.splits import by_cases, by_contraposition, by_empty_domain, by_solving
from deltaphi.proofs.prover.algebra.subdivision import by_subdivision
from deltaphi.proofs.prover.algebra.univariate import by_roots_on_line

# Effort 0 makes no guesses, 1 tries every variable, 2 cuts the domain, 3 and 4 look for sums of squares,
# and more only lets those nest deeper.
FULL = 6


def simplify(context: Context, goal: Goal) -> Attempt | None:
    """Forget an idle variable or, once the goal has had its chance to factor, lower the powers of roots."""
    if (narrower := narrowed(context, goal.poly)) is not context:
        return lambda _: narrower.prove(*goal)
    if goal.effort > 1 and (root := reducer(context, goal.poly)):
        return lambda same: root.prove(same, goal)
    return None


def _by_squares(context: Context, goal: Goal) -> Fact | None:
    from deltaphi.proofs.prover.algebra.squares import by_squares  # It loads numpy.

    return by_squares(context, goal)


METHODS = (
    Method(by_discriminant, (0,)),
    Method(by_factors, (0, 1, 2, 3, 4, 5, 6)),
    Method(by_slacks, (0,)),
    Method(by_roots_on_line, (0,)),
    Method(by_products, (1,), 0.1),
    Method(by_solving, (2,), 0.2),
    Method(by_slope, (2,), 0.3),
    Method(by_squaring, (0, 1, 2), 0.3),
    Method(by_discriminant, (1,), 0.1),
    Method(by_subdivision, (2,), 0.15),
    Method(_by_squares, (3,)),
    Method(by_solving, (3, 4, 5), 1),
    Method(by_slope, (3, 4), 1),
    Method(by_squaring, (3, 4, 5, 6)),
    Method(by_projection, (0, 1, 2), 0.1),
    Method(by_rounding, (1, 2), 0.05),
    Method(by_slacks, (1, 2), 0.05),
    Method(by_first_values, (2,), 0.2),
    Method(by_order, (2,), 0.05),
    Method(by_products, (2,), 0.05),
    Method(by_cases, (2,), 0.1),
    Method(by_contraposition, (2,), 0.05),
    Method(by_empty_domain, (1, 2, 3), 0.1),
    Method(by_subdivision, (4,)),
    Method(_by_squares, (4,)),
    Method(by_projection, (3, 4, 5, 6), 0.5),
    Method(by_first_values, (3,), 1),
    Method(by_rounding, (3,), 0.5),
    Method(by_discriminant, (3, 4, 5, 6), 0.3),
    Method(by_slacks, (3, 4, 5, 6), 0.3),
    Method(by_contraposition, (3, 4, 5, 6), 0.3),
    Method(by_cases, (3, 4, 5, 6)),
)
