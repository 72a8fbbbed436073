"""Closed forms and bounds for geometric, harmonic and power sums, and for linear recurrences."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import cache

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import normal
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import (
    ONE,
    ZERO,
    Term,
    between,
    bind,
    body_at,
    equal,
    implies,
    make,
    number,
    subterms,
    symbol,
)
from deltaphi.proofs.prover import core
from deltaphi.proofs.prover.analysis.derived import side
from deltaphi.proofs.prover.logic import at, axiom, evident, use
from deltaphi.proofs.prover.relevance.countermodels import Point, evaluate
from deltaphi.proofs.prover.relevance.knowledge import Inside, Knowledge, Prove, remembered
from deltaphi.proofs.prover.relevance.signs import sign
from deltaphi.proofs.prover.relevance.totals import added_up, summation
from deltaphi.proofs.prover.relevance.universals import is_member
from deltaphi.proofs.prover.relevance.values import met
from deltaphi.proofs.prover.sums.rewriting import (
    cofactor,
    divided,
    monomials,
    moved,
    outer_atoms,
    product,
    relation,
    replaced,
    square_root,
    varies,
)


@remembered
def closed_forms(known: Knowledge, total: Term) -> list[Theorem]:
    """The value of a power sum or a geometric sum, such as `sum(i^2)` or `sum(i*q^i)`.

    A sum of another power `i^p` gets bounds from its end terms. The term is one monomial, and has no member
    that varies with the index.
    """
    inside = known.inside(*total.args[:2])
    index, body = inside.index, normal(body_at(total, inside.index))
    factors = monomials(body)[0][1]
    degree, others = factors.count(index), [atom for atom in factors if atom is not index]
    if body is ONE or any(is_member(part) and varies(part, index) for part in subterms(body)):
        return []
    if not others:
        return added_up(inside, evident(equal(ZERO, 0)), index ** (degree + 1))
    rates = [_rate(atom, index) for atom in others]
    if all(rates):
        grows, falls = (product([rate[side] for rate in rates if rate]) for side in (0, 1))
        return _geometric(inside, index**degree, product(others), grows, falls)
    return list(_by_ends(inside, body))


def _by_ends(inside: Inside, body: Term) -> Iterator[Theorem]:
    """Bound a sum of n terms `i^p` between n times its first term and n times its last."""
    if (power := _exponent(body, inside.index)) is not None and inside.shows(inside.index >= 1):
        ends = (inside.low, inside.high) if power > 0 else (inside.high, inside.low)
        least, most = (moved(body, inside.index, end) for end in ends)
        for gap in (body - least, most - body):
            yield _for_totals(inside, gap >= 0)


@remembered
def without_divisor(known: Knowledge, total: Term) -> list[Theorem]:
    """`sum(w[i]/x[i]) <= sum(w[i])`, where w is not negative and x is at least 1."""
    inside = known.inside(*total.args[:2])
    body = normal(body_at(total, inside.index))
    return [
        _for_totals(inside, body <= weight)
        for atom in outer_atoms(body)
        if atom.op == "/" and (weight := cofactor(body, atom)) is not ONE and sign(inside, weight)
        if inside.shows((atom.args[1].args[0] if atom.args[1].op == "sqrt" else atom.args[1]) >= 1)
    ]


def _for_totals(inside: Inside, claim: Term, weight: Term = ONE, telescoping: Term = ZERO) -> Theorem:
    """Conjecture that a claim about each term also holds for the totals. It is proved only if it is used.

    An equation is multiplied by the `weight` before it is added up.
    """
    term, kind = normal(weight * side(claim)), relation(claim)

    def proof(prove: Prove) -> Theorem | None:
        each = prove(inside, claim)
        return (
            each
            and added_up(inside, rules.arithmetic(make(kind, term, 0), [(weight, [each])]), telescoping)[0]
        )

    return inside.outside.conjecture(
        make(kind, summation(inside, term, telescoping).conclusion.args[1], 0), proof
    )


def _rate(atom: Term, index: Term) -> tuple[Term, Term] | None:
    """The ratio of a factor at i + 1 to that at i, as a numerator and a denominator: `(q, 1)` for `q^i`.

    None unless the factor is geometric.
    """
    if atom.op == "/":
        parts = [_rate(factor, index) for factor in outer_atoms(atom.args[1])]
        return parts[0][::-1] if len(parts) == 1 and parts[0] and atom.args[1].op != "+" else None
    if atom.op == "sqrt" and (inner := _rate(atom.args[0], index)):
        grows, falls = (ONE if rate is ONE else make("sqrt", rate) for rate in inner)
        return grows, falls
    if atom.op not in ("exp", "^") or (atom.op == "^" and varies(atom.args[0], index)):
        return None
    exponent = atom.args[-1]
    slope = normal(moved(exponent, index, index + 1) - exponent)
    if varies(slope, index):
        return None
    if atom.op == "exp":
        return make("exp", slope), ONE
    is_falling = slope.op == "number" and slope.value < 0
    return (ONE, atom.args[0] ** normal(-slope)) if is_falling else (atom.args[0] ** slope, ONE)


def _geometric(inside: Inside, weight: Term, term: Term, grows: Term, falls: Term) -> list[Theorem]:
    """Add up `term[i + 1] == rate*term[i]`, or the same from the other end, and let it telescope."""
    index = inside.index
    if grows is ONE:
        before = moved(term, index, index - 1)
        return [_for_totals(inside, equal(falls * term, before), weight, normal(weight * before))]
    step = equal(falls * moved(term, index, index + 1), grows * term)
    return [_for_totals(inside, step, weight, normal(falls * moved(weight, index, index - 1) * term))]


def _exponent(term: Term, index: Term) -> Fraction | None:
    """The p for which a term in the index alone is `index^p`, as far as two of its values show."""
    if term.symbols != index.symbols:
        return None
    logarithms = [
        math.log(size, base) for base in (3, 7) if (size := evaluate(moved(term, index, base), Point())) > 0
    ]
    if len(logarithms) < 2 or not math.isclose(*logarithms) or not math.isfinite(logarithms[0]):
        return None
    return Fraction(logarithms[0]).limit_denominator(12)


@remembered
def by_integral(known: Knowledge, total: Term) -> list[Theorem]:
    """The sum of `i^p` lies between two integrals, which differ by about its largest term."""
    inside = known.inside(*total.args[:2])
    (index, low, high), body = inside.ends, normal(body_at(total, inside.index))
    if (power := _exponent(body, index)) is None or not known.shows(make("and", low >= 1, low <= high)):
        return []
    primitive = make("log", index) if power == -1 else index * body / (power + 1)
    end = inside.fresh()
    partial_sum, (first, last) = (
        bind("sum", index, low, end, body),
        (moved(body, index, at) for at in (low, end)),
    )
    integral = moved(primitive, index, end) - moved(primitive, index, low)
    least, most = (last, first) if power < 0 else (first, last)
    bounds = partial_sum <= most + integral, partial_sum >= least + integral
    return list(filter(None, [_at(known, bind("forall", end, implies(low <= end, b)), high) for b in bounds]))


def primitives(inside: Inside, term: Term) -> Iterator[Term]:
    """For `-a[i]*u^p`, where u is a constant plus the running total of a: the integral of `u^p` before i."""
    index, size = inside.index, inside.fresh("_u", False)
    for coefficient, factors in monomials(term):
        for atom in [atom for atom in factors if atom.op == "/" and varies(atom, index)]:
            base = atom.args[1].args[0] if atom.args[1].op in ("sqrt", "^") else atom.args[1]
            base = base if (root := square_root(base)) is None else root
            totals = [part for part in outer_atoms(base) if part.op == "sum" and part.args[1] is index]
            if len(totals) != 1 or cofactor(base, totals[0]).op != "number":
                continue
            gain = cofactor(base, totals[0]) * body_at(totals[0], index)
            scale = divided(coefficient * cofactor(product(factors), atom), normal(gain))
            alone = replaced(atom, totals[0], normal(totals[0] + (size - base) / cofactor(base, totals[0])))
            if scale is not None and not varies(scale, index) and (power := _exponent(normal(alone), size)):
                base = base if cofactor(base, totals[0]).value > 0 else -base
                primitive = make("log", base) if power == -1 else base ** (power + 1) / (power + 1)
                yield moved(-scale * primitive, index, index - 1)


def proportional(known: Knowledge, total: Term, other: Term) -> list[Theorem]:
    """`sum(q^(e[i] + 1)*f[i])` is q times `sum(q^e[i]*f[i])`, and the like for `exp`."""
    inside = known.inside(*total.args[:2])
    ours, theirs = (normal(body_at(each, inside.index)) for each in (total, other))
    if "+" in (ours.op, theirs.op):
        return []
    only = [
        [atom for atom in outer_atoms(one) if atom not in outer_atoms(two)]
        for one, two in ((ours, theirs), (theirs, ours))
    ]
    if [len(found) for found in only] != [1, 1]:
        return []
    (first,), (second,) = only
    if first.op != second.op or first.op not in ("^", "exp") or first.args[:-1] != second.args[:-1]:
        return []
    gap = normal(first.args[-1] - second.args[-1])
    ratio = make(first.op, *first.args[:-1], gap)
    if varies(ratio, inside.index) or cofactor(ours, first) is not cofactor(theirs, second):
        return []
    is_forwards = gap.value > 0 if gap.op == "number" else first.serial > second.serial
    return [_for_totals(inside, equal(first, ratio * second), cofactor(ours, first))] if is_forwards else []


def _at(known: Knowledge, universal: Term, value: Term) -> Theorem | None:
    """The instance at one value of a conjecture `forall k: ...`, which induction proves if it is used."""
    return met(known, rules.specialise(known.conjecture(universal), value))


@remembered
def unrolled(known: Knowledge, member: Term) -> list[Theorem]:
    """From `x[t + 1] <= a*x[t] + b`: `x[t] - b/(1 - a)` is at most `a^t` times what it was at first."""
    found = []
    for rule in known.rules:
        if len(rule.variables) != 1 or not rule.ranges or rule.claim.op not in (">=", "=="):
            continue
        ((time, (low, high)),), term = rule.ranges.items(), rule.claim.args[0]
        moving = [atom for atom in outer_atoms(term) if varies(atom, time)]
        if len(moving) != 2 or not all(is_member(atom) and atom.value == member.value for atom in moving):
            continue
        early, late = moving if moved(moving[0], time, time + 1) is moving[1] else moving[::-1]
        lead, pull = cofactor(term, late), cofactor(term, early)
        if moved(early, time, time + 1) is not late or lead.op != "number" or varies(pull, time):
            continue
        rate, now = normal(-pull / lead), known.fresh()
        if rate is ONE or not sign(known, rate):
            continue
        direction = ONE if sign(known, 1 - rate) else -ONE
        distance = direction * (term - lead * (late - early))
        shrinks = moved(distance, time, now) - rate ** (now - low) * moved(distance, time, low)
        claim = bind("forall", now, implies(between(low, now, high + 1), make(rule.claim.op, shrinks, 0)))
        found += [
            _at(known, claim, place)
            for place in rule.suggested(member)[time]
            if moved(early, time, place) is member
            and not any(varies(place, index) for index in known.indices)
        ]
    return list(filter(None, found))


@cache
def _alternation() -> Theorem:
    """`n >= 0 implies (-1)^n == 1 or (-1)^n == -1`."""
    n = symbol("n", integer=True)
    claim = make("or", *[equal(number(-1) ** n, value) for value in (1, -1)])
    before = rules.assume(make("and", n >= 0, claim))
    step = core.routine(moved(claim, n, n + 1), before, axiom("power-step", x=-1, n=n))
    passes = rules.generalise(n, rules.discharge(before.conclusion, step))
    return rules.specialise(use(rules.induction(n, ZERO, claim), evident(moved(claim, n, 0)), passes), n)


def of_power(power: Term) -> list[Theorem]:
    """That a power of -1 is 1 or -1."""
    base, exponent = power.args
    return [at(_alternation(), n=exponent)] if base is number(-1) and exponent.integer else []
