"""Lemmas on exp, log, roots and reciprocals, each proved from the axioms when first needed."""

from fractions import Fraction
from functools import cache
from math import factorial

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.calculus import derivative
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import ONE, ZERO, Term, equal, implies, number, symbol, unequal
from deltaphi.proofs.prover.analysis.derived import added, backwards, chained, closed
from deltaphi.proofs.prover.analysis.mean_value import change
from deltaphi.proofs.prover.analysis.shapes import exp, log, power, signed, sqrt, total
from deltaphi.proofs.prover.core import routine
from deltaphi.proofs.prover.logic import at, axiom, congruent, evident, restated, use

x, y, t = symbol("x"), symbol("y"), symbol("t")


def _below(left: Term, right: Term, strict: bool) -> Term:
    return left < right if strict else left <= right


@cache
def reciprocal_sign(sign: int) -> Theorem:
    """`x > 0 implies 1/x > 0` for the sign 1, and the same with `<` for -1."""
    return routine(implies(signed(x, sign) > 0, signed(1 / x, sign) > 0))


@cache
def reciprocal_square() -> Theorem:
    """`x != 0 implies (1/x)^2 > 0`."""
    return routine(implies(unequal(x, 0), (1 / x) ** 2 > 0), at(square_positive(), x=1 / x))


@cache
def square_positive() -> Theorem:
    """`x != 0 implies x^2 > 0`."""
    above, below = (rules.arithmetic(x**2 > 0, [(ONE, [rules.assume(sign)] * 2)]) for sign in (x > 0, x < 0))
    options = [closed(above, x > 0), closed(below, x < 0)]
    return routine(implies(unequal(x, 0), x**2 > 0), *options)


@cache
def square_reflects(strict: bool) -> Theorem:
    """`y >= 0 and x^2 <= y^2 implies x <= y`, or with `<` in both places."""
    sign, order = rules.assume(y >= 0), rules.assume(_below(x**2, y**2, strict))
    wrong = rules.assume(_below(y, x, not strict))
    absurd = rules.arithmetic(ZERO > 0, [(ONE, [order]), (ONE, [wrong, wrong]), (number(2), [wrong, sign])])
    return closed(rules.contradiction(_below(x, y, strict), absurd), y >= 0, order.conclusion)


@cache
def sqrt_unique() -> Theorem:
    """`y >= 0 and y^2 == x implies sqrt(x) == y`."""
    sign, square = rules.assume(y >= 0), rules.assume(equal(y**2, x))
    root = use(axiom("sqrt"), added(x >= 0, axiom("square", x=y), backwards(square)))
    orders = [at(square_reflects(False), x=a, y=b) for a, b in ((sqrt(x), y), (y, sqrt(x)))]
    return closed(routine(equal(sqrt(x), y), sign, square, root, *orders), y >= 0, square.conclusion)


@cache
def exp_zero() -> Theorem:
    """`exp(0) == 1`."""
    sign = axiom("exp-positive", x=0)
    inverse = use(axiom("inverse", x=exp(0)), added(unequal(exp(0), 0), sign))
    summands = [(-1 / exp(0), [axiom("exp-sum", x=0, y=0)]), (1 - exp(0), [inverse])]
    return rules.arithmetic(equal(exp(0), 1), summands)


@cache
def exp_opposite() -> Theorem:
    """`exp(x)*exp(-x) == 1`."""
    return chained(backwards(axiom("exp-sum", y=-x)), exp_zero())


@cache
def exp_multiple(times: int) -> Theorem:
    """`exp(times*x) == exp(x)^times`, for a whole number."""
    goal = equal(exp(times * x), exp(x) ** times)
    if times in (0, 1):
        return evident(goal) if times else restated(exp_zero(), goal)
    if times < 0:
        inverse = use(axiom("inverse", x=exp(x)), added(unequal(exp(x), 0), axiom("exp-positive")))
        if times == -1:
            return rules.arithmetic(goal, [(1 / exp(x), [exp_opposite()]), (-exp(-x), [inverse])])
    first = times // 2
    left, right = exp_multiple(first), exp_multiple(times - first)
    split = axiom("exp-sum", x=first * x, y=(times - first) * x)
    return rules.arithmetic(
        goal, [(ONE, [split]), (exp((times - first) * x), [left]), (exp(x) ** first, [right])]
    )


def taylor_polynomial(argument: Term, degree: int) -> Term:
    """The Taylor polynomial of exp at 0."""
    return total(Fraction(1, factorial(k)) * power(argument, k) for k in range(degree + 1))


@cache
def exp_taylor(degree: int) -> Theorem:
    """`1 + x + ... + x^degree/degree! <= exp(x)`, for an odd degree."""
    gap = 1 - taylor_polynomial(t, degree) * exp(-t)
    rate, goal = derivative(gap, t), taylor_polynomial(x, degree) * exp(-x) <= 1
    factors = [axiom("square", x=power(t, degree // 2)), axiom("exp-positive", x=-t)]
    scale = number(Fraction(1, factorial(degree)))
    sides = []
    for direction, ends, sign in ((1, (ZERO, x), t > 0), (-1, (x, ZERO), t < 0)):
        slope = rules.arithmetic(direction * rate >= 0, [(scale, [rules.assume(sign), *factors])])
        moved = change(gap, t, ends, slope, direction, lambda _, condition: evident(condition))
        sides.append(closed(added(goal, moved, backwards(exp_zero())), ends[0] < ends[1]))
    at_zero = congruent(rules.assume(equal(x, 0)), x, goal.args[0])
    scaled = routine(goal, *sides, closed(chained(at_zero, exp_zero()), equal(x, 0)))
    bound = taylor_polynomial(x, degree)
    return rules.arithmetic(
        bound <= exp(x), [(ONE, [scaled, axiom("exp-positive")]), (bound, [exp_opposite()])]
    )


@cache
def exp_monotone(strict: bool) -> Theorem:
    """`x <= y implies exp(x) <= exp(y)`, or with `<` in both places."""
    order, sign = rules.assume(_below(x, y, strict)), axiom("exp-positive")
    summands = [[axiom("exp-sum", y=y - x)], [at(exp_taylor(1), x=y - x), sign], [order, sign]]
    grown = rules.arithmetic(_below(exp(x), exp(y), strict), [(ONE, facts) for facts in summands])
    return closed(grown, order.conclusion)


@cache
def exp_reflects(strict: bool) -> Theorem:
    """`exp(x) <= exp(y) implies x <= y`, or with `<` in both places."""
    reverse = at(exp_monotone(not strict), x=y, y=x)
    return restated(reverse, implies(_below(exp(x), exp(y), strict), _below(x, y, strict)))


def exp_of_log(sign: Theorem) -> Theorem:
    """From `a > 0`, `exp(log(a)) == a`."""
    return use(axiom("log", x=sign.conclusion.args[0]), sign)


def _log_order(lemma: Theorem, premise: Term, conclusion: Term) -> Theorem:
    inverses = [exp_of_log(rules.assume(variable > 0)) for variable in (x, y)]
    follows = routine(conclusion, at(lemma, x=log(x), y=log(y)), *inverses, rules.assume(premise))
    return closed(follows, x > 0, y > 0, premise)


@cache
def log_monotone(strict: bool) -> Theorem:
    """`x > 0 and y > 0 and x <= y implies log(x) <= log(y)`, or with `<` in both places."""
    return _log_order(exp_reflects(strict), _below(x, y, strict), _below(log(x), log(y), strict))


@cache
def log_reflects(strict: bool) -> Theorem:
    """`x > 0 and y > 0 and log(x) <= log(y) implies x <= y`, or with `<` in both places."""
    return _log_order(exp_monotone(strict), _below(log(x), log(y), strict), _below(x, y, strict))


@cache
def log_unique() -> Theorem:
    """`exp(y) == x implies log(x) == y`."""
    given = rules.assume(equal(exp(y), x))
    inverse = exp_of_log(added(x > 0, axiom("exp-positive", x=y), backwards(given)))
    same = chained(inverse, backwards(given))
    orders = [
        use(at(exp_reflects(False), x=a, y=b), added(exp(a) <= exp(b), equation))
        for a, b, equation in ((log(x), y, backwards(same)), (y, log(x), same))
    ]
    return closed(use(axiom("antisymmetry", x=log(x)), *orders), given.conclusion)


@cache
def log_one() -> Theorem:
    """`log(1) == 0`."""
    return use(at(log_unique(), x=1, y=0), exp_zero())


@cache
def log_tangent() -> Theorem:
    """`x > 0 implies log(x) <= x - 1`."""
    inverse = backwards(exp_of_log(rules.assume(x > 0)))
    return closed(added(log(x) <= x - 1, at(exp_taylor(1), x=log(x)), inverse), x > 0)


@cache
def half_power() -> Theorem:
    """`x > 0 implies exp(log(x)/2) == sqrt(x)`."""
    root = exp(log(x) / 2)
    square = chained(backwards(at(exp_multiple(2), x=log(x) / 2)), exp_of_log(rules.assume(x > 0)))
    sign = added(root >= 0, axiom("exp-positive", x=log(x) / 2))
    return closed(backwards(use(at(sqrt_unique(), y=root), sign, square)), x > 0)


@cache
def sqrt_positive() -> Theorem:
    """`x > 0 implies sqrt(x) > 0`."""
    root = use(axiom("sqrt"), added(x >= 0, rules.assume(x > 0)))
    above = added(sqrt(x) ** 2 > ZERO**2, rules.conjunct(root, 1), rules.assume(x > 0))
    sign = use(at(square_reflects(True), x=0, y=sqrt(x)), rules.conjunct(root, 0), above)
    return closed(restated(sign, sqrt(x) > 0), x > 0)
