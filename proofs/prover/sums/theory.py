"""The laws of sums, instantiated for one given sum or for two. A proof need not cite these."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from flint import fmpq

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import ATOMS, Monomial, constant, negation, normal, polynomial
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import (
    ONE,
    ZERO,
    Term,
    bind,
    body_at,
    equal,
    make,
    symbol,
    unbind,
    unequal,
)
from deltaphi.proofs.prover.core import routine
from deltaphi.proofs.prover.core.elimination import quotient
from deltaphi.proofs.prover.core.rows import Terms, terms_of, to_term
from deltaphi.proofs.prover.core.triggers import linear
from deltaphi.proofs.prover.logic import instance, restated
from deltaphi.proofs.prover.sums import aggregates
from deltaphi.proofs.prover.sums.laws import (
    a,
    by_length,
    c,
    d,
    for_sum,
    g,
    h,
    j,
    k,
    m,
    n,
    proved_law,
    sum_of,
    summed,
    throughout,
    unfolding,
)

_LONGEST_UNROLLED = 12
_FURTHEST_PEELED = 3
_ANY = symbol("%any", integer=True)  # An index that no proof file can name.


def _split(total: Term, index: Term, factor: Term, first: Term, rest: Term) -> Theorem:
    values = {
        m: total.args[0],
        n: total.args[1],
        a: factor,
        symbol("f", index): first,
        symbol("g", index): rest,
    }
    return instance(proved_law("linear"), values)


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
        links = [instance(proved_law("zero"), {m: low, n: high})]
        rest = ZERO
        for factor, first in pieces:
            links.append(_split(total, index, factor, first, rest))
            rest = normal(factor * first + rest)
        result = make("+", *[factor * bind("sum", index, low, high, first) for factor, first in pieces])
        return rules.arithmetic(equal(total, result), [(ONE, [link]) for link in links])
    for serial in next(iter(groups)):
        if (
            ATOMS[serial].op == "sum"
            and not aggregates.is_aggregate(ATOMS[serial])
            and (inner := simplified(ATOMS[serial])) is not None
        ):
            return _rewritten(total, index, inner)
    return None


def _rewritten(total: Term, index: Term, equation: Theorem) -> Theorem:
    """A sum, with a factor of its term replaced by what an equation says that it is."""
    low, high, _ = total.args
    body, (old, new) = body_at(total, index), equation.conclusion.args
    multiplier = _cofactor(body, old)
    change = multiplier * (old - new)
    unchanged = summed(index, low, high, rules.arithmetic(equal(change, 0), [(multiplier, [equation])]))
    links = [unchanged, _split(total, index, ONE, change, body - change)]
    result = bind("sum", index, low, high, body - change)
    return rules.arithmetic(equal(total, result), [(ONE, [link]) for link in links])


def factors(body: Term) -> list[Term]:
    """The atoms that a term multiplies."""
    return [ATOMS[serial] for monomial in terms_of(body) for serial in monomial]


def _cofactor(body: Term, factor: Term) -> Term:
    return to_term(quotient(terms_of(body), factor.serial, fmpq(1)))


def _branch(conditional: Term, case: Term) -> Theorem:
    """The value of a conditional, under the hypothesis that its test holds, or that it fails."""
    fails = normal(case) is not conditional.args[0]
    return rules.apply(rules.conjunct(rules.conditional(conditional), 1 if fails else 0), rules.assume(case))


@cache
def with_indicator(total: Term) -> Theorem | None:
    """Rewrite `if A then x else y` in a sum's term as `y + (x - y)*(if A then 1 else 0)`.

    Conditionals on the same test can then be combined.
    """
    index, body = unbind(total)
    for atom in [factor for factor in factors(body) if factor.op == "if"]:
        test, yes, no = atom.args
        if negation(test).serial < test.serial:
            test, yes, no = negation(test), no, yes
        indicator = make("if", test, 1, 0)
        if atom is not indicator:
            claim, branches = equal(atom, no + (yes - no) * indicator), []
            for case in (test, negation(test)):
                links = [(ONE, [_branch(atom, case)]), (no - yes, [_branch(indicator, case)])]
                branches.append(rules.arithmetic(claim, links))
            return _rewritten(total, index, rules.cases(test, *branches))
    return None


@cache
def _plain_facts(total: Term) -> list[Theorem]:
    low, high, body = total.args
    if body is ONE:
        return [instance(proved_law("count"), {m: low, n: high}), unfolding("sum-empty", total)]
    length = constant(polynomial(high - low))
    if length is not None and 0 <= length < _LONGEST_UNROLLED:
        return [_peeled(total)]
    return [unfolding("sum-empty", total)]


@cache
def _peeled(total: Term) -> Theorem:
    step = unfolding("sum-step", total)
    return restated(step, normal(step.conclusion))


def parts_below(index: Term, low: Term, high: Term, sign: Theorem) -> list[Theorem]:
    """From `t >= 0` on a range: t's sum is `>= 0`, and is at least each term, prefix and suffix."""
    everywhere = throughout(index, low, high, sign)
    values = {m: low, n: high, k: index, symbol("f", index): sign.conclusion.args[0]}
    term, prefix, suffix = (
        rules.apply(instance(proved_law(name), values), everywhere) for name in ("term", "prefix", "suffix")
    )
    bounds = rules.conjunct(term, 1), prefix, rules.conjunct(suffix, 1)
    return [rules.conjunct(term, 0), *[rules.generalise(index, bound) for bound in bounds]]


@cache
def _swap_law() -> Theorem:
    """`sum(i: g[i]*sum(j: h[i, j])) == sum(j: sum(i: g[i]*h[i, j]))`, over a rectangle."""

    def across(law: Theorem) -> Theorem:
        """From `A implies x == y`, the same of the sums over j."""
        premise, equation = law.conclusion.args
        each = restated(
            rules.apply(law, rules.assume(premise)), equal(equation.args[0] - equation.args[1], 0)
        )
        whole = summed(j, c, d, each)
        spread = simplified(normal(whole.conclusion.args[0]))
        return rules.discharge(premise, rules.conjoin([whole, spread] if spread else [whole]))

    column, longer = sum_of(g * h), sum_of(g * h, m, n + 1)
    helps = [unfolding("sum-empty", column), unfolding("sum-empty", sum_of(g * h, m, m - 1))]
    helps.append(unfolding("sum-step", longer))
    law = equal(sum_of(g * bind("sum", j, c, d, h)), bind("sum", j, c, d, column))
    return by_length(law, *map(across, helps))


@cache
def swapped(total: Term) -> Theorem | None:
    """For a sum whose term is a multiple of another sum, the equation that exchanges the two."""
    outer, body = unbind(total)
    for inner in factors(body) if len(terms_of(body)) == 1 else ():
        if inner.op == "sum" and all(outer.value not in end.symbols for end in inner.args[:2]):
            index, term = unbind(inner, outer)
            values = dict(zip((m, n, c, d), (*total.args[:2], *inner.args[:2]), strict=True))
            values[symbol("g", outer)] = _cofactor(body, inner)
            values[symbol("h", outer, index)] = term
            return instance(_swap_law(), values)
    return None


def telescoped(total: Term) -> Theorem:
    """For the sum of f over m..n: if `m <= n + 1`, then `sum(f[i + 1]) - sum(f[i]) == f[n + 1] - f[m]`."""
    return for_sum(proved_law("telescope"), total)


@cache
def joined(first: Term, second: Term) -> Theorem | None:
    """For sums of one term over a..k and k + 1..b, the law that they add up to the sum over a..b."""
    if first.args[2] is not second.args[2] or normal(first.args[1] + 1) is not second.args[0]:
        return None
    index, body = unbind(first)
    values = {m: first.args[0], k: first.args[1], n: second.args[1], symbol("f", index): body}
    return instance(proved_law("cut"), values)


@cache
def picked(total: Term) -> Theorem | None:
    """For a sum with a factor such as `if i == k then a else b`, the law that isolates the term at k.

    For example, `sum(i in 1..n: if i == k then f[i] else 0)` is `f[k]` if k is in 1..n, and 0 otherwise.
    """
    low, high, _ = total.args
    index, body = unbind(total)
    for atom in factors(body):
        if atom.op != "if" or (test := atom.args[0]).op not in ("==", "!="):
            continue
        if (line := linear(test.args[0], index)) is None or not (place := normal(-line[1] / line[0])).integer:
            continue
        elsewhere = unequal(index, place)
        usual = _branch(atom, elsewhere)
        factor = _cofactor(body, atom)
        excess = factor * (atom - usual.conclusion.args[1])
        vanishes = rules.discharge(elsewhere, rules.arithmetic(equal(excess, 0), [(factor, [usual])]))
        everywhere = throughout(index, low, high, vanishes)
        values = {m: low, n: high, k: place, symbol("f", index): excess}
        return rules.apply(instance(proved_law("single"), values), everywhere)
    return None


def _window(test: Term, index: Term, low: Term, high: Term) -> tuple[Term, Term] | None:
    """The first and last index of a range that pass a test, if it only bounds the index."""
    for part in test.args if test.op == "and" else (test,):
        line = linear(part.args[0], index) if part.op in (">", ">=") else None
        if line is None or not (edge := normal(-line[1] / line[0])).integer:
            return None
        step = 1 if part.op == ">" else 0
        if line[0].value > 0:
            low = make("max", low, edge + step)
        else:
            high = make("min", high, edge - step)
    return low, high


@cache
def narrowed(total: Term) -> Theorem | None:
    """The law that turns a test on the index into a shorter range, or None if the sum has no such test.

    For example, `sum(i in 1..n: if i <= k then f[i] else 0)` is the sum of `f[i]` over `1..min(n, k)`.
    """
    low, high, _ = total.args
    index, body = unbind(total)
    for atom in factors(body):
        if atom.op == "if" and atom.args[2] is ZERO and (ends := _window(atom.args[0], index, low, high)):
            test, factor = atom.args[0], _cofactor(body, atom)
            kept = factor * atom.args[1]
            cases = [
                rules.discharge(case, rules.arithmetic(equal(body, value), [(factor, [_branch(atom, case)])]))
                for case, value in ((test, kept), (negation(test), ZERO))
            ]
            values = {m: low, n: high, c: ends[0], d: ends[1], symbol("f", index): body}
            law = instance(proved_law("window"), values | {symbol("g", index): kept})
            each = routine(body_at(law.conclusion.args[0], index), *cases, effort=2)
            return rules.apply(law, rules.generalise(index, each))
    return None


@cache
def _term_at(total: Term, offset: int) -> Terms:
    return terms_of(body_at(total, _ANY + offset))


@cache
def _link(first: Term, second: Term) -> Theorem | None:
    """How a sum follows from one with nearly the same range: by a term more, or by a shift of the index."""
    later, longer = (constant(polynomial(first.args[end] - second.args[end])) for end in (0, 1))
    if later is None or longer is None or max(abs(later), abs(longer)) > _FURTHEST_PEELED:
        return None
    if first.args[2] is second.args[2]:
        if later < 0:
            return for_sum(proved_law("first"), first)
        return _peeled(first) if not later and longer > 0 else None
    if not _term_at(first, 0).keys() <= _term_at(second, 1).keys():
        return None
    if not later and not longer:
        return telescoped(second)
    return moved("shift", ONE, first, second)


def moved(name: str, offset: Term, first: Term, second: Term) -> Theorem:
    """The law `shift` or `reverse`, for the term of the second sum over the range of the first."""
    index, body = unbind(second)
    return instance(
        proved_law(name), {m: first.args[0], n: first.args[1], k: offset, symbol("f", index): body}
    )


@cache
def reindexed(first: Term, second: Term) -> Theorem | None:
    """That two sums are equal, if they have the same terms in the same order or in the opposite one."""
    (low, high, _), (start, end, _) = first.args, second.args
    if normal(high - low) is not normal(end - start):
        return None
    for name, offset, index in (("shift", start - low, _ANY), ("reverse", end + low, -_ANY)):
        if _term_at(first, 0) == terms_of(body_at(second, offset + index)):
            return moved(name, offset, first, second)
    return None


def theory(atom: Term, earlier: Iterable[Term]) -> Iterator[Theorem]:
    """The facts that the core solver gets about a sum, a maximum or a product when it first meets it.

    For a sum these are its expansion by linearity or else its value when empty, and the equations that link
    it to `earlier` sums with nearly the same term and range.
    """
    if aggregates.is_aggregate(atom):
        yield from aggregates.facts_about(atom, earlier)
    if atom.op != "sum" or aggregates.is_aggregate(atom):
        return
    if (equation := simplified(atom)) is not None:
        yield equation
        return
    yield from _plain_facts(atom)
    if atom.args[2] is ONE:
        return
    if (single := picked(atom)) is not None:
        yield single
    for other in [other for other in earlier if other.op == "sum"]:
        if other.args[2].symbols == atom.args[2].symbols and simplified(other) is None:
            yield from filter(None, (_link(atom, other), _link(other, atom)))
