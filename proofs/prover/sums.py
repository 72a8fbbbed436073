"""The laws of finite sums that every proof may use unasked, each proved by induction from the two axioms."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from flint import fmpq

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import ATOMS, Monomial, constant, normal, polynomial
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import (
    ONE,
    ZERO,
    Operand,
    Term,
    between,
    bind,
    equal,
    implies,
    make,
    substitute,
    subterms,
    symbol,
    unbind,
)
from deltaphi.proofs.prover import core
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.prover.core.elimination import quotient
from deltaphi.proofs.prover.core.rows import Terms, terms_of, to_term
from deltaphi.proofs.prover.logic import axiom, instance, restated, use

_LONGEST_UNROLLED = 12
_FURTHEST_PEELED = 3

m, n, i = (symbol(name, integer=True) for name in "mni")
a, f, g = symbol("a"), symbol("f", i), symbol("g", i)


def _total(body: Operand) -> Term:
    return bind("sum", i, m, n, body)


def _unfolded(name: str, total: Term) -> Theorem:
    """An axiom of sums, for this sum."""
    index, body = unbind(total)
    return instance(axiom(name), {m: total.args[0], n: total.args[1], symbol("f", index): body})


def _by_length(law: Term) -> Theorem:
    """A law about sums over m..n: first for an empty range, then by adding the last term."""

    def follows(goal: Term, *facts: Theorem) -> Theorem:
        totals = [term for term in subterms(goal) if term.op == "sum"]
        unfolded = [_unfolded(name, total) for total in totals for name in ("sum-empty", "sum-step")]
        theorem = core.prove([*facts, *unfolded], goal, Budget(60))
        if theorem is None:
            raise RuntimeError(f"a law of sums was not proved: {goal}")
        return theorem

    before = rules.assume(make("and", m - 1 <= n, law))
    step = rules.generalise(
        n, rules.discharge(before.conclusion, follows(substitute(law, {n: n + 1}), before))
    )
    onwards = use(rules.induction(n, m - 1, law), follows(substitute(law, {n: m - 1})), step)
    return follows(law, rules.specialise(onwards, n))


@cache
def _law(name: str) -> Theorem:
    if name in (">", ">=", "=="):
        each = bind("forall", i, implies(between(m, i, n), make(name, f, 0)))
        whole = make(name, _total(f), 0)
        strict = make("and", _total(f) >= 0, implies(m <= n, whole))
        return _by_length(implies(each, strict if name == ">" else whole))
    laws = {
        "linear": equal(_total(a * f + g), a * _total(f) + _total(g)),
        "zero": equal(_total(0), 0),
        "count": implies(m <= n + 1, equal(_total(1), n - m + 1)),
    }
    return _by_length(laws[name])


def summed(index: Term, low: Term, high: Term, each: Theorem) -> Theorem:
    """From `t > 0`, `t >= 0` or `t == 0` under the hypothesis `low <= index <= high`, the same of t's sum."""
    everywhere = rules.generalise(index, rules.discharge(between(low, index, high), each))
    values = {m: low, n: high, symbol("f", index): each.conclusion.args[0]}
    return rules.apply(instance(_law(each.conclusion.op), values), everywhere)


def _split(total: Term, index: Term, factor: Term, first: Term, rest: Term) -> Theorem:
    values = {
        m: total.args[0],
        n: total.args[1],
        a: factor,
        symbol("f", index): first,
        symbol("g", index): rest,
    }
    return instance(_law("linear"), values)


@cache
def simplified(total: Term) -> Theorem | None:
    """An equation that moves additions or constant factors out of a sum, unless none is left to move."""
    low, high, _ = total.args
    index, body = unbind(total)
    terms = terms_of(body)
    groups: defaultdict[Monomial, Terms] = defaultdict(dict)
    for monomial, coefficient in terms.items():
        varying = tuple(atom for atom in monomial if index.value in ATOMS[atom].symbols)
        groups[varying][tuple(atom for atom in monomial if atom not in varying)] = coefficient
    pieces = [(to_term(factor), to_term({varying: fmpq(1)})) for varying, factor in groups.items()]
    if len(pieces) != 1 or pieces[0][0] is not ONE:
        links = [instance(_law("zero"), {m: low, n: high})]
        rest = ZERO
        for factor, first in pieces:
            links.append(_split(total, index, factor, first, rest))
            rest = normal(factor * first + rest)
        result = make("+", *[factor * bind("sum", index, low, high, first) for factor, first in pieces])
        return rules.arithmetic(equal(total, result), [(ONE, [link]) for link in links])
    for serial in next(iter(groups)):
        if ATOMS[serial].op == "sum" and (inner := simplified(ATOMS[serial])) is not None:
            multiplier = to_term(quotient(terms, serial, fmpq(1)))
            change = multiplier * (inner.conclusion.args[0] - inner.conclusion.args[1])
            unchanged = summed(index, low, high, rules.arithmetic(equal(change, 0), [(multiplier, [inner])]))
            links = [unchanged, _split(total, index, ONE, change, body - change)]
            result = bind("sum", index, low, high, body - change)
            return rules.arithmetic(equal(total, result), [(ONE, [link]) for link in links])
    return None


@cache
def _plain_facts(total: Term) -> list[Theorem]:
    low, high, body = total.args
    if body is ONE:
        return [instance(_law("count"), {m: low, n: high}), _unfolded("sum-empty", total)]
    length = constant(polynomial(high - low))
    if length is not None and 0 <= length < _LONGEST_UNROLLED:
        return [_peeled(total)]
    return [_unfolded("sum-empty", total)]


@cache
def _peeled(total: Term) -> Theorem:
    step = _unfolded("sum-step", total)
    return restated(step, normal(step.conclusion))


def theory(atom: Term, earlier: Iterable[Term]) -> Iterator[Theorem]:
    """What to know of a sum: its simpler form, its value when empty, and how it extends a shorter one."""
    if atom.op != "sum":
        return
    if (equation := simplified(atom)) is not None:
        yield equation
        return
    yield from _plain_facts(atom)
    for other in list(earlier):
        if other.op == "sum" and other.args[0] is atom.args[0] and other.args[2] is atom.args[2]:
            longer_by = constant(polynomial(atom.args[1] - other.args[1]))
            if longer_by and abs(longer_by) <= _FURTHEST_PEELED and atom.args[2] is not ONE:
                yield _peeled(atom if longer_by > 0 else other)
