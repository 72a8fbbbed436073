"""Closes polynomial inequalities by expanding them in the slacks of one variable's bounds.

The slacks of `a <= x <= b` are `x - a` and `b - x`. If no coefficient of the expansion is negative, the goal
holds. For example, `1 - x^2` on `0 <= x <= 1` is `(1 - x)^2 + 2*x*(1 - x)`.

With one bound the coefficients are Taylor's, and with two Bernstein's. For a goal that is linear in the
variable, they are its values at the ends.
"""

from itertools import product

from deltaphi.proofs.prover.algebra.context import Bound, Context, Inequality
from deltaphi.proofs.prover.algebra.polynomials import coefficients, degree, homogenised, variables
from deltaphi.proofs.prover.algebra.projection import gap, without
from deltaphi.proofs.prover.algebra.signs import Sign, Summand


def by_slacks(context: Context, goal: Inequality) -> Sign | None:
    """Closes goals whose coefficients are not negative when they are written in the slacks of some bounds.

    It tries the likeliest variable and bounds or, with more effort, all of them.
    Example: `(1 - x)*(1 - y) >= 1 - x - y^2 - y/2 - 1/2` given `0 <= x <= 1`, `0 <= y <= 1`.
    """
    present = set(variables(goal.poly))
    options: list[tuple[tuple[int, ...], int, tuple[Bound, ...]]] = []
    for variable in present:
        lows, highs = context.bounds(variable)
        mentions = sum(variable in fact.variables for fact in context.facts)
        for ends in [*product(lows, highs), *[(end,) for end in lows + highs]]:
            used = frozenset[int]().union(*[end.fact.variables for end in ends])
            if len(ends) == 2 or len(used) > 1 or not (lows and highs) or mentions > 2:
                rank = (len(used - present), mentions - len(ends), degree(goal.poly, variable), -len(used))
                options.append((rank, variable, ends))
    options.sort(key=lambda option: option[:2])
    for _, variable, ends in options if goal.effort else options[:1]:
        if found := _expand(context, goal, variable, ends):
            return found
    return None


def _expand(context: Context, goal: Inequality, variable: int, ends: tuple[Bound, ...]) -> Sign | None:
    """Write the goal in powers of the slacks of these bounds, and prove that no coefficient is negative."""
    ring, rest, slack = context.ring, without(context, variable), context.ring.generators[variable]
    offsets = [end.fact.poly.subs({variable: 0}) for end in ends]
    if len(ends) == 2:
        top, bottom = offsets[1] * slack - offsets[0], ends[1].slope.poly * slack + ends[0].slope.poly
    else:
        top, bottom = slack - offsets[0], ends[0].slope.poly
        top *= ends[0].fact.poly.derivative(variable) / bottom
    power = degree(goal.poly, variable)
    parts = coefficients(homogenised(coefficients(goal.poly, variable), top, bottom), variable)
    parts += [ring.zero] * (power + 1 - len(parts))
    if any(part.is_constant() and part.leading_coefficient() < 0 for part in parts) or (
        goal.effort and any(rest.points.refute(part, False) for part in parts)
    ):
        return None
    effort = goal.effort - 1 if goal.effort > 1 else goal.effort
    signs = []
    for part in parts:
        if not (sign := rest.prove(part, False, effort)):
            return None
        signs.append(sign)

    def total(slacks: list[Sign], scale: Sign) -> Sign | None:
        """The sum of the coefficients times the powers of the slacks."""
        summands: list[Summand] = []
        lacks_strict = goal.strict  # A strict goal needs one summand that is positive.
        for times, sign in enumerate(signs):
            powers = [slacks[0]] * times + slacks[1:] * (power - times)
            could_be_strict = lacks_strict and all(fact.strict for fact in powers)
            if could_be_strict and (found := rest.prove(sign.poly, True, effort)):
                sign, lacks_strict = found, False
            if not sign.poly.is_zero():
                summands.append((1, [sign, *powers]))
        return None if lacks_strict else ring.derive(goal.poly, summands, [scale] * power)

    if len(ends) == 1:
        return total([ends[0].fact], ends[0].slope)
    low, high = ends
    spread = gap(ring, low, high)
    width = rest.prove(spread.poly, True)
    if width and (low.fact.strict or high.fact.strict or not goal.strict):
        return total([low.fact, high.fact], width)
    # Otherwise the lower end is a case of its own. Away from it, its slack and the width are positive.
    inside = ring.assume(low.fact.poly, True)
    beyond = total([inside, high.fact], gap(ring, Bound(inside, low.slope), high))
    at_end = beyond and context.given(ring.deny(inside.poly, True)).prove(*goal)
    return ring.cases(inside, beyond, at_end) if beyond and at_end else None
