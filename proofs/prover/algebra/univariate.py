"""A complete procedure for one variable, real or integer.

Bernstein's coefficients have one sign once no root lies in the disc over the interval. So it is enough to
cut the line between the real roots, and under the complex ones that lie near it.
"""

from itertools import combinations, pairwise
from math import prod

from flint import fmpq

from deltaphi.proofs.prover.algebra.context import Context, Goal
from deltaphi.proofs.prover.algebra.facts import Fact
from deltaphi.proofs.prover.algebra.polynomials import constant_term, dense, variables
from deltaphi.proofs.prover.algebra.sampling import complex_roots, holds

ROOT_BITS = 128


def simplest_between(low: fmpq, high: fmpq) -> fmpq:
    """The rational of least denominator in a closed interval."""
    if low <= 0 <= high:
        return fmpq(0)
    if low.ceil() <= high:
        return fmpq(low.ceil() if low > 0 else high.floor())
    return low.floor() + 1 / simplest_between(1 / (high - low.floor()), 1 / (low - low.floor()))


def by_roots_on_line(context: Context, goal: Goal) -> Fact | None:
    """Decide a goal in one variable from the facts in that variable alone."""
    present = variables(goal.poly)
    if len(present) != 1:
        return None
    ring, (variable,) = context.ring, present
    facts = [fact for fact in context.facts if fact.variables == {variable}]
    own, line = dense(goal.poly, variable), [(fact.relation, dense(fact.poly, variable)) for fact in facts]
    roots = complex_roots(prod([poly for _, poly in line], start=own), ROOT_BITS)
    real = sorted(part for part, imaginary in roots if not imaginary)
    if ring.atoms[variable].integer:
        cuts = [root.floor() + fmpq(side, 2) for root in real for side in (-1, 1)]
        trials = [fmpq(root.floor() + step) for root in real for step in (-1, 0, 1)]
    else:
        stops = [real[0] - 3, *real, real[-1] + 3] if real else []
        cuts = [simplest_between((2 * a + b) / 3, (a + 2 * b) / 3) for a, b in pairwise(stops)]
        trials = cuts = cuts + [
            root for root in real if not all(poly(root) for _, poly in [("", own), *line])
        ]
    for value in trials or [fmpq(0)]:
        if not holds(">" if goal.strict else ">=", own(value)) and all(holds(r, f(value)) for r, f in line):
            if all(fact in facts or variable not in fact.variables for fact in context.facts):
                context.abandon(goal)
            return None

    curved = [fact for fact in facts if fact.poly.total_degree() > 1]
    for fact in curved:
        others = context.keeping(other for other in facts if other is not fact)
        denial = others.sign(fact.poly, True) if fact.equation else others.prove(-fact.poly, not fact.strict)
        if denial:
            return context.keeping([]).given(denial, fact).prove(*goal)
    # No cut separates a shared irrational root from itself, so its factor is signed instead.
    for first, second in combinations([goal.poly, *[fact.poly for fact in curved]], 2):
        for factor, _ in first.gcd(second).factor()[1]:
            for side in (factor, -factor):
                if factor.total_degree() > 1 and not (
                    context.plain(side, True) or context.plain(-side, False)
                ):
                    return context.split(side, True, goal)

    ends = [[-constant_term(b.fact.poly) / b.fact.poly.leading_coefficient() for b in side if b.fact in facts]
            for side in context.bounds(variable)]  # fmt: skip
    low, high = max(ends[0], default=None), min(ends[1], default=None)
    for part, height in roots:
        if height and (low is None or high is None or height**2 <= (part - low) * (high - part)):
            reach = min([height / 4] + [abs(part - end) / 2 for end in (low, high) if end is not None])
            cuts.append(simplest_between(part - reach, part + reach))
    cuts = sorted(cut for cut in cuts if (low is None or low < cut) and (high is None or cut < high))
    return context.split(ring.generators[variable] - cuts[len(cuts) // 2], False, goal) if cuts else None
