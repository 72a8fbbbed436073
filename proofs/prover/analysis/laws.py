"""The laws of exp, log, roots and powers, which rewrite an atom in simpler ones.

What is left is `log` and `sqrt` of primes and of irreducible positive polynomials, and `exp` of monomials.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from math import floor
from typing import TYPE_CHECKING

from flint import fmpz

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import ATOMS, Polynomial, add, negation, normal, polynomial, term_of
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import ONE, ZERO, Term, equal, fresh, make, number
from deltaphi.proofs.prover.analysis import lemmas
from deltaphi.proofs.prover.analysis.derived import chained, inside, multiplied
from deltaphi.proofs.prover.analysis.forms import Form, factored
from deltaphi.proofs.prover.analysis.ring import HIGHEST_POWER, Law, Simplifier
from deltaphi.proofs.prover.analysis.shapes import (
    atoms,
    exp,
    log,
    power,
    product,
    signed,
    sqrt,
    total,
)
from deltaphi.proofs.prover.core import routine
from deltaphi.proofs.prover.logic import at, axiom, congruent, evident, use

if TYPE_CHECKING:
    from deltaphi.proofs.prover.analysis.region import Region

_SMALL_PRIME_BITS = 12


def law_of(region: Region, atom: Term) -> Law | None:
    """How to rewrite an atom in the region, unless it is already simple."""
    law = _LAWS[atom.op](region, atom) if atom.op in _LAWS else None
    if law is not None and law.degree == 1 and atom in atoms(law.value):
        law = None
    if law is None and atom.op == "sqrt" and (sign := region.show(atom.args[0] >= 0)):
        return Law(
            atom.args[0], cache(lambda: rules.conjunct(use(axiom("sqrt", x=atom.args[0]), sign), 1)), 2
        )
    return law and Law(law.value, cache(law.prove))


def _exp(region: Region, atom: Term) -> Law:
    (argument,) = atom.args
    summands = sorted(_spread(region, argument).items())
    pieces = [_exp_of_monomial(region, Fraction(rate), term_of({monomial: 1})) for monomial, rate in summands]

    def prove() -> Theorem:
        parts = [term_of({monomial: rate}) for monomial, rate in summands]
        split = pieces[0].prove() if pieces else lemmas.exp_zero()
        for count, piece in enumerate(pieces[1:], 1):
            step = axiom("exp-sum", x=total(parts[:count]), y=parts[count])
            split = chained(step, multiplied(split, piece.prove()))
        return chained(inside("exp", region.identity(argument, total(parts))), split)

    return Law(product(piece.value for piece in pieces), prove)


def _spread(region: Region, term: Term) -> Polynomial:
    """Write an exponent as a sum of monomials and proper fractions, so that its `exp` splits into factors.

    The result for `a + b` is that for a plus that for b.
    """
    ring = Simplifier(region, term)
    top, bottom = ring.quotient(term)
    if bottom.is_constant():
        return polynomial(merged(ring.term(top / bottom)))
    parts = []
    for monomial, coefficient in polynomial(term).items():
        top, bottom = ring.quotient(term_of({monomial: coefficient}))
        whole, rest = divmod(top, bottom)
        parts.append(ring.term(whole))
        for degrees, scale in rest.terms():
            piece = ring.context.from_dict({degrees: scale})
            common = piece.gcd(bottom)
            parts.append(factored(ring, piece / common, bottom / common).term)
    return add(map(polynomial, parts))


def _exp_of_monomial(region: Region, rate: Fraction, monomial: Term) -> Law:
    """The law for `exp(rate*monomial)`: a power for a logarithm, and `1/exp(...)` for a negative rate."""
    if monomial.op == "log" and abs(rate) <= HIGHEST_POWER and (sign := region.show(monomial.args[0] > 0)):
        return _rational_power(monomial.args[0], rate, sign)
    if rate > 0:
        return Law(exp(rate * monomial), lambda: evident(equal(exp(rate * monomial), exp(rate * monomial))))
    return Law(1 / exp(-rate * monomial), lambda: at(lemmas.exp_multiple(-1), x=-rate * monomial))


def _rational_power(base: Term, rate: Fraction, sign: Theorem) -> Law:
    """The law `exp(rate*log(base)) == base^whole * root`, from the `sign` `base > 0`."""
    whole, rest = floor(rate), rate - floor(rate)
    root = ONE if not rest else sqrt(base) if rest.denominator == 2 else exp(rest * log(base))

    def prove() -> Theorem:
        hole = fresh("hole", False)
        raised = congruent(lemmas.exp_of_log(sign), hole, hole**whole)
        first = chained(at(lemmas.exp_multiple(whole), x=log(base)), raised)
        if not rest:
            return first
        second = (
            use(at(lemmas.half_power(), x=base), sign) if root.op == "sqrt" else evident(equal(root, root))
        )
        return chained(axiom("exp-sum", x=whole * log(base), y=rest * log(base)), multiplied(first, second))

    return Law(base**whole * root, prove)


def merged(term: Term) -> Term:
    """A polynomial in simplified atoms, with each power of an exponential written as one exponential."""

    def factor(atom: Term, times: int) -> Term:
        return exp(times * atom.args[0]) if atom.op == "exp" else power(atom, times)

    return normal(
        total(
            product(
                [
                    number(scale),
                    *[factor(ATOMS[serial], times) for serial, times in Counter(monomial).items()],
                ]
            )
            for monomial, scale in polynomial(term).items()
        )
    )


def _positive_parts(region: Region, form: Form, strict: bool) -> list[tuple[Term, int]]:
    """A positive form as powers of positive terms. The factors whose sign is not known stay together."""
    parts, unknown, scale = [], [], form.scale
    for factor, times in form.factors:
        sign = region.sign(factor, strict or times < 0)
        if sign:
            parts.append((normal(signed(merged(factor), sign)), times))
            scale *= sign ** (times % 2)
        else:
            unknown.append(power(merged(factor), times))
    if unknown or scale < 0:
        parts.append((normal(signed(product(unknown), 1 if scale > 0 else -1)), 1))
    for whole, direction in ((abs(scale.numerator), 1), (scale.denominator, -1)):
        primes = fmpz(whole).factor_smooth(_SMALL_PRIME_BITS)
        parts += [(number(int(prime)), direction * int(times)) for prime, times in primes]
    return parts


def _log(region: Region, atom: Term) -> Law | None:
    (argument,) = atom.args
    form = region.form(argument)
    if not form.scale:
        return None

    def logarithm(part: Term) -> Term:
        return part.args[0] if part.op == "exp" else log(part.args[0]) / 2 if part.op == "sqrt" else log(part)

    value = total(times * logarithm(part) for part, times in _positive_parts(region, form, True))
    return Law(
        value,
        lambda: use(at(lemmas.log_unique(), x=argument, y=value), region.identity(exp(value), argument)),
    )


def _sqrt(region: Region, atom: Term) -> Law:
    (argument,) = atom.args
    form = region.form(argument)
    parts = _positive_parts(region, form, False) if form.scale else [(ZERO, 2)]

    def root(part: Term, times: int) -> Term:
        if part.op == "exp":
            return exp(times * part.args[0] / 2)
        return power(part, times // 2) * power(sqrt(part), times % 2)

    value = product(root(*part) for part in parts)
    if len(form.factors) == 1 and form.factors[0][1] == 2 and not region.sign(form.factors[0][0], False):
        value = sqrt(abs(form.scale)) * make("abs", form.factors[0][0])

    def prove() -> Theorem:
        square = region.need(equal(value**2, argument))
        return use(at(lemmas.sqrt_unique(), x=argument, y=value), region.need(value >= 0), square)

    return Law(value, prove)


def _log2(region: Region, atom: Term) -> Law:
    (argument,) = atom.args
    return Law(log(argument) / log(2), lambda: use(axiom("log2", x=argument), region.need(argument > 0)))


def _power(region: Region, atom: Term) -> Law | None:
    base, exponent = atom.args
    hole = fresh("hole", False, atom)
    simple = normal(region.form(exponent).term)
    if simple.op == "number" and simple.integer and simple is not exponent:
        return Law(base**simple, lambda: congruent(region.identity(exponent, simple), hole, base**hole))
    if sign := region.show(base > 0):
        return Law(exp(exponent * log(base)), lambda: use(axiom("power", x=base, y=exponent), sign))
    if nought := region.show(equal(exponent, 0)):
        return Law(ONE, lambda: congruent(nought, hole, base**hole))
    if (nothing := region.show(equal(base, 0))) and (above := region.show(exponent > 0)):

        def prove() -> Theorem:
            zero = congruent(nothing, hole, hole**exponent)
            return chained(zero, use(axiom("power-of-zero", y=exponent), above))

        return Law(ZERO, prove)
    return None


def branches(atom: Term) -> list[tuple[Term, Term]]:
    """For `abs`, `min`, `max` and `if`: two conditions that cover all cases, each with the atom's value."""
    match atom.op, atom.args:
        case "abs", (argument,):
            return [(argument >= 0, argument), (argument <= 0, -argument)]
        case "min", (left, right):
            return [(left <= right, left), (right <= left, right)]
        case "max", (left, right):
            return [(left >= right, left), (right >= left, right)]
        case "if", (test, yes, no):
            return [(test, yes), (negation(test), no)]
    return []


def _piecewise(region: Region, atom: Term) -> Law | None:
    for condition, value in branches(atom):
        if holds := region.show(condition):
            return Law(value, lambda: routine(equal(atom, value), holds))  # noqa: B023
    return None


_LAWS: dict[str, Callable[[Region, Term], Law | None]] = {
    "exp": _exp,
    "log": _log,
    "log2": _log2,
    "sqrt": _sqrt,
    "^": _power,
    **dict.fromkeys(("abs", "min", "max", "if"), _piecewise),
}
