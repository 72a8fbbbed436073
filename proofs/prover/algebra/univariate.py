"""Closes polynomial inequalities in one variable, real or integer, by a complete procedure.

An example is `x^3 - 2*x + 11/10 > 0` for `x >= 0`. A polynomial's Bernstein coefficients on an interval have
one sign once no root lies in the disc with that interval as its diameter. So it is enough to cut the line
between the real roots, and at the real parts of the complex roots that lie near it.
"""

from itertools import combinations, pairwise
from math import prod

from flint import fmpq, fmpq_poly

from deltaphi.proofs.prover.algebra.context import Context, Inequality
from deltaphi.proofs.prover.algebra.points import Root, complex_roots, holds
from deltaphi.proofs.prover.algebra.polynomials import dense, interval, variables
from deltaphi.proofs.prover.algebra.signs import Sign

ROOT_BITS = 128


def simplest_between(low: fmpq, high: fmpq) -> fmpq:
    """The rational of least denominator in a closed interval."""
    if low <= 0 <= high:
        return fmpq(0)
    if low.ceil() <= high:
        return fmpq(low.ceil() if low > 0 else high.floor())
    return low.floor() + 1 / simplest_between(1 / (high - low.floor()), 1 / (low - low.floor()))


def by_roots_on_line(context: Context, goal: Inequality) -> Sign | None:
    """Closes every true goal in one variable, from the facts in that variable, by cutting between the roots.

    Example: `x^3 - 2*x + 11/10 > 0` given `x >= 0`.
    """
    present = variables(goal.poly)
    if len(present) != 1:
        return None
    ring, (variable,) = context.ring, present
    facts = [fact for fact in context.facts if fact.variables == {variable}]
    own, line = dense(goal.poly, variable), [(fact.relation, dense(fact.poly, variable)) for fact in facts]
    whole = prod([poly for _, poly in line], start=own)
    roots = complex_roots(whole, ROOT_BITS)
    # Isolating roots takes about cubic time, which shows only at high degrees.
    ring.budget.spend("root", len(roots) + (whole.degree() // 10) ** 3)
    for value, _, factor in _landmarks(roots, ring.atoms[variable].integer)[1]:
        inside = all(holds(relation, (poly % factor)(value)) for relation, poly in line)
        if inside and not holds(">" if goal.strict else ">=", (own % factor)(value)):
            if all(fact in facts or variable not in fact.variables for fact in context.facts):
                context.abandon(goal)
            return None

    curved = [fact for fact in facts if fact.poly.total_degree() > 1]
    for fact in curved:
        others = context.keeping(other for other in facts if other is not fact)
        denial = others.sign(fact.poly, True) if fact.equation else others.prove(-fact.poly, not fact.strict)
        if denial:
            absurd = ring.total((1, [denial]), (-denial.poly / fact.poly, [fact]))
            return ring.refute(goal.poly, goal.strict, absurd)
    # No cut separates a shared irrational root from itself, so its factor is signed instead.
    for first, second in combinations([goal.poly, *[fact.poly for fact in curved]], 2):
        for shared, _ in first.gcd(second).factor()[1]:
            for side in (shared, -shared) if shared.total_degree() > 1 else ():
                if not (context.plain(side, True) or context.plain(-side, False)):
                    return context.split(side, True, goal)

    ends = [fact for fact in facts if fact not in curved]
    for end in ends:
        if not end.strict and any((fact.poly % end.poly).is_zero() for fact in curved):
            return context.split(end.poly, True, goal)
    low, high = interval([end.poly for end in ends])
    deciding = [own, *[poly for _, poly in line if poly.degree() > 1]]
    roots = [root for root in roots if any((poly % root.factor).is_zero() for poly in deciding)]
    cuts = _landmarks(roots, ring.atoms[variable].integer)[0]
    for part, height, _ in roots:
        if height and (low is None or high is None or height**2 <= (part - low) * (high - part)):
            reach = min([height / 4] + [abs(part - end) / 2 for end in (low, high) if end is not None])
            cuts.append(simplest_between(part - reach, part + reach))
    cuts = sorted(cut for cut in cuts if (low is None or low < cut) and (high is None or cut < high))
    return context.split(ring.generators[variable] - cuts[len(cuts) // 2], False, goal) if cuts else None


def _landmarks(roots: list[Root], integer: bool) -> tuple[list[fmpq], list[Root]]:
    """Cuts that separate the real roots, and points at which every combination of signs occurs."""
    real = sorted([root for root in roots if not root.imaginary], key=lambda root: root.real)
    if integer:
        cuts = [root.real.floor() + fmpq(side, 2) for root in real for side in (-1, 1)]
        points, real = [fmpq(root.real.floor() + step) for root in real for step in (-1, 0, 1)], []
    else:
        stops = [real[0].real - 3, *[root.real for root in real], real[-1].real + 3] if real else []
        points = [simplest_between((2 * a + b) / 3, (a + 2 * b) / 3) for a, b in pairwise(stops)]
        cuts = points + [root.real for root in real if root.factor.degree() == 1]
    return cuts, [Root(point, fmpq(0), fmpq_poly([-point, 1])) for point in points or [fmpq(0)]] + real
