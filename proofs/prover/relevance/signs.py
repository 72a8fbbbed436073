"""Quick proofs of `term > 0` or `term >= 0`, from the signs of the term's parts and from simple bounds.

For example, `sum(i in 1..n: x[i]^2*exp(y[i])) >= 0` needs no facts at all.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import normal
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import ONE, ZERO, Term, body_at, implies, make
from deltaphi.proofs.prover import core
from deltaphi.proofs.prover.core.atoms import atoms_of
from deltaphi.proofs.prover.logic import axiom, evident, parts, restated
from deltaphi.proofs.prover.relevance.knowledge import Knowledge, instances, remembered
from deltaphi.proofs.prover.sums import laws
from deltaphi.proofs.prover.sums.aggregates import is_aggregate
from deltaphi.proofs.prover.sums.rewriting import cofactor, divided, monomials, outer_atoms

_SECONDS = 0.03


def is_strict(theorem: Theorem) -> bool:
    """Whether a sign is `> 0`."""
    return theorem.conclusion.op == ">"


def sign(known: Knowledge, term: Term) -> Theorem | None:
    """Prove `term > 0`, or else `term >= 0`, from the signs of its parts and simple bounds. Or give None."""
    return _sign(known, normal(term))


def positive(known: Knowledge, term: Term) -> Theorem | None:
    """Prove `term > 0` as `sign` does, or give None."""
    found = sign(known, term)
    return found if found and is_strict(found) else None


@remembered
def _sign(known: Knowledge, term: Term) -> Theorem | None:
    known.budget.check()
    if term.op == "number":
        return None if term.value < 0 else evident(term > 0 if term.value else term >= 0)
    is_atom = outer_atoms(term) == (term,)
    built = _of_atom(known, term) if is_atom else _of_polynomial(known, term)
    if built and is_strict(built):
        return built
    weak = built or known.shows(term >= 0)
    if (
        weak is None
        and term.op == "+"
        and any(len(factors) > 1 or any(a.op == "/" for a in factors) for _, factors in monomials(term))
    ):
        weak = known.scalar(_signs_within(known, term), term >= 0, known.budget.part(_SECONDS / 3))
    return weak and (known.shows(term > 0) or weak)


def _signs_within(known: Knowledge, term: Term) -> list[Theorem]:
    atoms = set(atoms_of(term))
    bounds = [
        fact
        for claim, fact in known.plain.items()
        if claim.op in (">", ">=") and atoms.issuperset(atoms_of(claim))
    ]
    return bounds + [found for atom in outer_atoms(term) if (found := sign(known, atom))]


def _of_polynomial(known: Knowledge, term: Term) -> Theorem | None:
    """The sign of a polynomial in which no monomial is negative, by the signs of its atoms."""
    summands = []
    for coefficient, factors in monomials(term):
        signs, direction = [], 1
        for atom, times in Counter(factors).items():
            if times % 2 == 0 and not positive(known, atom):
                signs += [axiom("square", x=atom)] * (times // 2)
            elif found := sign(known, atom):
                signs += [found] * times
            elif term is not normal(-atom) and (found := sign(known, -atom)):
                signs, direction = signs + [found] * times, -direction
            else:
                return None
        if direction * coefficient.value < 0:
            return None
        summands.append((direction * coefficient, signs))
    strict = any(all(map(is_strict, signs)) for _, signs in summands)
    return rules.arithmetic(term > 0 if strict else term >= 0, summands)


def _of_atom(known: Knowledge, atom: Term) -> Theorem | None:
    if atom.op == "symbol" or (atom.op == "if" and is_aggregate(atom)):
        return None
    if atom.op == "exp":
        return axiom("exp-positive", x=atom.args[0])
    if atom.op == "sum":
        return _of_sum(known, atom)
    if atom.op in ("log", "log2"):
        above = sign(known, atom.args[0] - 1)
        return above and _by_scalar(known, make(above.conclusion.op, atom, 0), [above])
    arguments = {"if": atom.args[1:], "/": atom.args[1:], "^": atom.args[:1]}.get(atom.op, atom.args)
    signs = [found for argument in arguments if (found := sign(known, argument))]
    if atom.op in ("sqrt", "^") and signs and (is_strict(signs[0]) or atom.op == "^"):
        return _by_scalar(known, make(signs[0].conclusion.op, atom, 0), [*signs, *_of_exponent(known, atom)])
    if not signs and atom.op not in ("abs", "max"):
        return None
    budget = known.budget.part(_SECONDS)
    weak = core.prove(signs, atom >= 0, budget, 0)
    return weak and (core.prove(signs, atom > 0, budget, 0) or weak)


def _of_exponent(known: Knowledge, atom: Term) -> list[Theorem]:
    return list(filter(None, [sign(known, atom.args[1])])) if atom.op == "^" else []


def _by_scalar(known: Knowledge, goal: Term, facts: list[Theorem]) -> Theorem | None:
    return known.scalar(facts, goal, known.budget.part(2 * _SECONDS))


def of_terms(known: Knowledge, total: Term) -> Theorem | None:
    """`term > 0` or `term >= 0` for a sum's term, at the index that `known.inside` fixes for its range."""
    inside = known.inside(*total.args[:2])
    return sign(inside, body_at(total, inside.index))


def _of_sum(known: Knowledge, total: Term) -> Theorem | None:
    if (each := of_terms(known, total)) is None:
        return None
    inside = known.inside(*total.args[:2])
    weak, *strict = parts(laws.summed(*inside.ends, each))
    if strict and (nonempty := known.shows(inside.low <= inside.high)):
        return restated(rules.apply(strict[0], nonempty), total > 0)
    return _by_weights(known, total, each) or restated(weak, total >= 0)


class Mass(NamedTuple):
    """A sum and the positive amount that a fact equates it to or bounds it by: `sum(p[i])` and 1, say."""

    total: Term
    amount: Term


@remembered
def masses(known: Knowledge, total: Term) -> list[Mass]:
    """The known totals over the range of a sum, and the known bounds on those that share a family with it."""
    return list(dict.fromkeys(_masses(known, total)))


def _masses(known: Knowledge, total: Term) -> Iterator[Mass]:
    stated = [each.claim for each in instances(known, total) if not each.undecided]
    for claim in (*stated, *[claim for claim in known.plain if claim.op == "=="]):
        if claim.op not in ("==", ">="):
            continue
        term = claim.args[0]
        sums = [atom for atom in atoms_of(term) if atom.op == "sum"]
        if len(sums) == 1 and sums[0].args[:2] == total.args[:2]:
            slope = cofactor(term, sums[0])
            if slope.op == "number" and slope is not ZERO:
                amount = normal(sums[0] - term / slope)
                if sums[0] not in atoms_of(amount) and positive(known, amount):
                    yield Mass(sums[0], amount)


@cache
def _weighted_law() -> Theorem:
    """A sum is positive if no term is negative, and a term is positive wherever that of a positive sum is."""
    f, g = laws.f, laws.g
    follows = make("and", laws.sum_of(f) >= 0, implies(laws.sum_of(g) > 0, laws.sum_of(f) > 0))
    return laws.by_length(implies(laws.each(make("and", f >= 0, implies(g > 0, f > 0))), follows))


def _by_weights(known: Knowledge, total: Term, each: Theorem) -> Theorem | None:
    """Prove `sum(p[i]*x[i]) > 0` from `x[i] > 0` and `sum(p[i]) > 0`, though some `p[i]` may be 0."""
    inside = known.inside(*total.args[:2])
    body = each.conclusion.args[0]
    has_positive_factor = any(positive(inside, atom) for atom in outer_atoms(body))
    for mass in masses(known, total) if has_positive_factor else ():
        weight = normal(body_at(mass.total, inside.index))
        factor = divided(body, weight)
        factor_sign = None if factor is None else positive(inside, factor)
        if factor_sign and (some := known.shows(mass.total > 0)):
            both = rules.arithmetic(body > 0, [(ONE, [rules.assume(weight > 0), factor_sign])])
            weak = rules.arithmetic(body >= 0, [(ONE, [each])])
            pointwise = rules.conjoin([weak, rules.discharge(weight > 0, both)])
            law = laws.applied(_weighted_law(), *inside.ends, pointwise, f=body, g=weight)
            follows = rules.conjunct(law, 1)
            return restated(rules.apply(follows, some), total > 0)
    return None
