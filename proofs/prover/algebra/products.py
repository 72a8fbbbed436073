"""A contradiction among products of the facts and the goal's denial, found by linear programming."""

from itertools import combinations, combinations_with_replacement

from deltaphi.proofs.prover.algebra.context import Context, Goal
from deltaphi.proofs.prover.algebra.facts import Fact
from deltaphi.proofs.prover.core.rows import Row
from deltaphi.proofs.prover.core.simplex import Simplex

MOST_ROWS = 300


def by_products(context: Context, goal: Goal) -> Fact | None:
    """With the least effort, the facts as they are. With more, their products up to the goal's degree."""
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
    simplex, sources = Simplex(context.search.budget), {}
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
