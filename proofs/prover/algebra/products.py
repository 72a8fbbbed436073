"""Closes polynomial inequalities by writing them as sums of products of the facts.

The multipliers are numbers, found by linear programming, or sums of squares. For example, `x + y + z >= 3` is
half the sum of `x + y >= 2`, `y + z >= 2` and `x + z >= 2`.
"""

from itertools import combinations, combinations_with_replacement

from deltaphi.proofs.prover.algebra.context import Context, Inequality
from deltaphi.proofs.prover.algebra.signs import Sign
from deltaphi.proofs.prover.core.rows import Row
from deltaphi.proofs.prover.core.simplex import Simplex

MOST_ROWS = 300


def by_products(context: Context, goal: Inequality) -> Sign | None:
    """Closes goals whose denial contradicts a sum of multiples of the facts, found by linear programming.

    Effort 1 takes the facts as they are, and 2 their products up to the goal's degree.
    Example: `x + y + z >= 3` given `x + y >= 2`, `y + z >= 2`, `x + z >= 2`.
    """
    ring = context.ring
    facts, present = context.about(goal.poly)
    known = [*facts, ring.deny(goal.poly, goal.strict)]
    top = max(fact.poly.total_degree() for fact in known)
    rows = list(known)
    if goal.effort > 1:
        generators = [ring.generators[variable] for variable in present]
        known += map(ring.square, generators + [a - b for a, b in combinations(generators, 2)])
        rows = list(known)
        for size in (2, 3):
            for factors in combinations_with_replacement(known, size):
                if len(rows) < MOST_ROWS and sum(f.poly.total_degree() for f in factors) <= max(top, 2):
                    rows.append(ring.total((1, factors)))
    elif len(facts) < 2:
        return None
    simplex, sources = Simplex(context.workspace.budget), {}
    for fact in rows:
        terms = {tuple(map(int, powers)) if any(powers) else (): value for powers, value in fact.poly.terms()}
        row = Row(terms, fact.relation, ())
        sources[row] = fact
        if conflict := simplex.add(row):
            break
    conflict = conflict or simplex.check()
    if not conflict:
        return None
    total = ring.total(*[(scale, [sources[row]]) for scale, row in conflict])
    absurd = total if total.poly.is_zero() else ring.total((1, [total]), (-total.poly, []))
    return ring.refute(goal.poly, goal.strict, absurd)


def by_squares(context: Context, goal: Inequality) -> Sign | None:
    """Closes goals that are a sum of squares times products of the facts, found by semidefinite programming.

    Example: `(a^2 + b^2 + c^2)^2 >= 3*(a^3*b + b^3*c + c^3*a)`.
    """
    from deltaphi.proofs.prover.algebra.squares import as_squares  # It loads numpy.

    return as_squares(context, goal)
