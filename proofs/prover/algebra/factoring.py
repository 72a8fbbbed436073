"""Closes polynomial inequalities by factoring them and proving the sign of each factor.

For example, `a^3 + b^3 >= a^2*b + a*b^2` is `(a + b)*(a - b)^2 >= 0`, which holds if `a + b >= 0`.
"""

from deltaphi.proofs.prover.algebra.context import Context, Inequality
from deltaphi.proofs.prover.algebra.polynomials import Poly
from deltaphi.proofs.prover.algebra.signs import Sign


def by_factors(context: Context, goal: Inequality) -> Sign | None:
    """Closes goals that factor, from the sign of each factor.

    The largest factors whose signs stay open are left together, as a smaller goal.
    Example: `a^3 + b^3 >= a^2*b + a*b^2` given `a >= 0`, `b >= 0`.
    """
    ring, (poly, strict, effort) = context.ring, goal
    factors = sorted(poly.factor()[1], key=lambda pair: len(pair[0])) if poly.total_degree() > 1 else []
    if sum(power for _, power in factors) < 2:
        return None
    signs: list[Sign] = []
    rest = poly
    for position, (factor, power) in enumerate(factors, 1):
        if power > 1:
            square = _positive_square(context, factor, effort) if strict else ring.square(factor)
            if not square:
                return None
            signs += [square] * (power // 2)
            rest /= square.poly ** (power // 2)
        if power % 2 and position < len(factors) and (sign := context.sign(factor, strict, min(effort, 1))):
            signs.append(sign)
            rest /= sign.poly
    found = context.prove(rest, strict, effort) if signs else None
    if found:
        return ring.derive(poly, [(1, [*signs, found])])
    # Where a factor vanishes, the rest may have any sign.
    for sign in signs if effort > 1 else []:
        factor = sign.poly.factor()[1][0][0]
        if not context.nonzero(factor):
            return context.split(-factor if context.prove(-factor) else factor, True, goal)
    return None


def _positive_square(context: Context, factor: Poly, effort: int) -> Sign | None:
    ring = context.ring
    sign = context.sign(factor, True, effort)
    if sign:
        return ring.total((1, [sign, sign]))
    square = factor**2
    if known := context.plain(square, True):
        return known
    if not effort or context.points.refute(square, True):
        return None
    absurd = context.given(ring.deny(square, True)).prove(ring.zero, True, effort)
    return ring.refute(square, True, absurd) if absurd else None
