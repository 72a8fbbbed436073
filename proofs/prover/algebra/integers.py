"""Closes polynomial inequalities that hold for integers but not for reals, such as `n^2 >= n`.

The methods round a bound or split cases. The fact of each case is rounded as it is added, so that `n > 0`
becomes `n >= 1`.
"""

from itertools import combinations

from deltaphi.proofs.prover.algebra.context import Context, Inequality
from deltaphi.proofs.prover.algebra.polynomials import primitive, variables
from deltaphi.proofs.prover.algebra.signs import Sign

MOST_CASES_DEEP = 24


def by_rounding(context: Context, goal: Inequality) -> Sign | None:
    """Closes goals whose value is an integer, which is at least 0 if it is above -1.

    Example: `(x - y)^2 >= x - y` for integer `x`, `y`.
    """
    ring, (poly, strict, effort) = context.ring, goal
    if poly.is_constant() or not ring.is_integer(poly):
        return None
    denial = ring.deny(poly, strict)
    tighter = ring.rounded(denial)
    found = context.prove(-tighter.poly, True, effort) if tighter is not denial else None
    return ring.refute(poly, strict, ring.total((1, [tighter]), (1, [found]))) if found else None


def _integers(context: Context, goal: Inequality) -> list[int]:
    present = context.about(goal.poly)[1] if context.depth < MOST_CASES_DEEP else []
    return [variable for variable in present if context.ring.atoms[variable].integer]


def by_first_values(context: Context, goal: Inequality) -> Sign | None:
    """Closes goals that fail only between small integers, by taking the values next to a bound one by one.

    Example: `x*y + y <= x^2/3 + 5*y^2/3` given `x >= 0`, `y >= 0` for integer `x`, `y`.
    """
    options = _integers(context, goal)
    if not options:
        return None
    variable = options[context.depth % len(options)]
    slacks = [bound.fact.poly for side in context.bounds(variable) for bound in side]
    slacks = [slack for slack in slacks if slack.total_degree() == 1 and context.ring.is_integer(slack)]
    if not slacks:
        return context.split(context.ring.generators[variable], False, goal)
    slack = min(slacks, key=lambda slack: len(variables(slack)))
    return context.split(-slack / primitive(slack)[0], False, goal)


def by_order(context: Context, goal: Inequality) -> Sign | None:
    """Closes goals on two integers by cases: they are equal, or at least 1 apart.

    Example: `(x - y)^4 >= x - y` for integer `x`, `y`.
    """
    for first, second in combinations(_integers(context, goal), 2):
        difference = context.ring.generators[first] - context.ring.generators[second]
        if not context.sign(difference, True):
            sign = context.sign(difference)
            return context.split(sign.poly if sign else difference, True, goal)
    return None
