"""The laws of a maximum or a product over a range. The language writes both in terms of sums and `if`.

A maximum bounds each of its terms and equals one of them: `x[k] <= max(i in 1..n: x[i])` for k in 1..n.
A product is 1 when empty, and otherwise its last factor times the rest. With no negative factor,
`prod(i in 1..n: 1 - x[i])` is at most `exp(-sum(i in 1..n: x[i]))`.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import normal
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import (
    ONE,
    TRUE,
    Term,
    between,
    body_at,
    equal,
    implies,
    make,
    substitute,
    symbol,
    unequal,
)
from deltaphi.proofs.language.notation import aggregates
from deltaphi.proofs.language.notation.aggregates import Span
from deltaphi.proofs.prover.analysis.lemmas import exp_monotone, exp_zero, log_tangent
from deltaphi.proofs.prover.core import routine
from deltaphi.proofs.prover.logic import (
    at,
    axiom,
    choose,
    congruent,
    either,
    exhibit,
    instance,
    parts,
    restated,
    use,
)
from deltaphi.proofs.prover.sums.laws import f, g, i, j, k, m, n, proved_law, summed, throughout, unfolding

_SPAN = Span(i, m, n, f, g > 0)


def _at(term: Term, index: Term) -> Term:
    return substitute(term, {i: index})


def _leads(index: Term, end: Term) -> Term:
    """The formula that `index` lies in m..end, and is the first there with the greatest term."""
    test = aggregates.is_first_greatest(replace(_SPAN, high=end))
    return make("and", between(m, index, end), _at(test, index))


def _none(end: Term) -> Term:
    """The formula that no index of m..end meets the condition."""
    return replace(_SPAN, high=end).each(g <= 0)


def _each(whole: Term, *facts: Theorem) -> Theorem:
    """Prove a `forall` at a fresh index j, from the facts. Those that are a `forall` are taken at j too."""
    instances = [rules.specialise(fact, j) if fact.conclusion.op == "forall" else fact for fact in facts]
    return restated(rules.generalise(j, routine(body_at(whole, j), *instances)), whole)


def _opened(leading: Theorem) -> list[Theorem]:
    """The three parts of a theorem of `_leads`: the index is in range, is admitted, and beats the others."""
    test = rules.conjunct(leading, 1)
    return [rules.conjunct(leading, 0), rules.conjunct(test, 0), rules.conjunct(test, 1)]


@cache
def _some_leader() -> Theorem:
    """Either no index of m..n meets the condition, or one of those that do is the first greatest."""

    def claim(end: Term) -> Term:
        return make("or", _none(end), replace(_SPAN, high=end).some(_leads(i, end).args[1]))

    def led_by(index: Term, *facts: Theorem) -> Theorem:
        inside, (admitted, beats) = _leads(index, n + 1).args[0], _leads(index, n + 1).args[1].args
        plain = [fact for fact in facts if fact.conclusion.op != "forall"]
        test = rules.conjoin([routine(admitted, *plain), _each(beats, *facts, *same)])
        leads = exhibit(claim(n + 1).args[1], index, rules.conjoin([routine(inside, *plain), test]))
        return routine(claim(n + 1), leads)

    before = rules.assume(make("and", m - 1 <= n, claim(n)))
    size, admitted = rules.conjunct(before, 0), _at(g, n + 1) > 0
    same = [
        rules.discharge(equal(j, other), congruent(rules.assume(equal(j, other)), i, member))
        for other in (n + 1, k)
        for member in (f, g)
    ]
    none, wins = rules.assume(_none(n)), make("and", admitted, _at(f, k) < _at(f, n + 1))
    still_none = routine(claim(n + 1), _each(_none(n + 1), none, rules.assume(make("not", admitted)), *same))
    first = rules.cases(admitted, led_by(n + 1, size, none, rules.assume(admitted)), still_none)
    old = _opened(rules.assume(_leads(k, n)))
    later = rules.cases(
        wins, led_by(n + 1, *old, rules.assume(wins)), led_by(k, *old, rules.assume(make("not", wins)))
    )
    later = choose(rules.assume(claim(n).args[1]), k, later)
    step = rules.discharge(
        before.conclusion, either(rules.conjunct(before, 1), claim(n).args, [first, later])
    )
    start = routine(claim(m - 1), _each(_none(m - 1)))
    onwards = use(rules.induction(n, m - 1, claim(n)), start, rules.generalise(n, step))
    empty = routine(claim(n), _each(_none(n), rules.assume(n < m - 1)))
    return rules.cases(n < m - 1, empty, rules.apply(rules.specialise(onwards, n), rules.assume(m - 1 <= n)))


@cache
def _greatest_law() -> Theorem:
    """For each index that meets the condition: its term is at most the maximum, and some term equals that."""
    whole, leading = aggregates.selected(_SPAN), rules.assume(_leads(k, n))
    inside, admitted, beats = _opened(leading)
    term, test = body_at(whole, j), body_at(whole, j).args[0]
    rival = [
        rules.conjunct(rules.assume(test), 0),
        rules.specialise(rules.conjunct(rules.assume(test), 1), k),
    ]
    alone = routine(
        equal(j, k), inside, admitted, rules.specialise(beats, j), rules.assume(between(m, j, n)), *rival
    )
    zero = rules.apply(rules.conjunct(rules.conditional(term), 1), rules.assume(make("not", test)))
    vanishes = implies(unequal(j, k), equal(term, 0))
    elsewhere = rules.cases(test, routine(vanishes, alone), rules.discharge(unequal(j, k), zero))
    single = rules.apply(
        instance(proved_law("single"), {f: body_at(whole, i)}), throughout(j, m, n, elsewhere)
    )
    picked = rules.apply(rules.conjunct(rules.conditional(body_at(whole, k)), 0), rules.conjunct(leading, 1))
    total = rules.apply(rules.conjunct(single, 0), inside)
    value = rules.arithmetic(equal(whole, _at(f, k)), [(ONE, [total]), (ONE, [picked])])
    attained = _SPAN.some(make("and", g > 0, equal(whole, f)))
    attained_here = exhibit(attained, k, rules.conjoin([inside, rules.conjoin([admitted, value])]))
    member = rules.assume(make("and", between(m, j, n), _at(g, j) > 0))
    below = routine(_at(f, j) <= _at(f, k), member, rules.specialise(beats, j))
    both = rules.conjoin(
        [rules.arithmetic(_at(f, j) <= whole, [(ONE, [below]), (ONE, [value])]), attained_here]
    )
    options = _some_leader().conclusion.args
    never = routine(make("or"), member, rules.specialise(rules.assume(options[0]), j))
    branches = [rules.contradiction(both.conclusion, never), choose(rules.assume(options[1]), k, both)]
    return rules.generalise(j, rules.discharge(member.conclusion, either(_some_leader(), options, branches)))


def _product(end: Term) -> Term:
    return aggregates.product(Span(i, m, end, f))


@cache
def _signed_law() -> Theorem:
    """A product equals its formula in signs and absolute values, even if all its factors are positive."""
    positive, _, signed = _product(n).args
    every = rules.assume(positive)
    sign = rules.apply(rules.specialise(every, j), rules.assume(between(m, j, n)))
    count, sizes = signed.args[2].args[0].args[1], signed.args[2].args[1].args[0]
    logs = _product(n).args[1].args[0]
    nothing = summed(j, m, n, routine(equal(body_at(count, j), 0), sign))
    alike = routine(equal(body_at(sizes, j) - body_at(logs, j), 0), sign)
    spread = instance(proved_law("linear"), {symbol("a"): -1, f: body_at(logs, i), g: body_at(sizes, i)})
    same = rules.arithmetic(equal(sizes, logs), [(ONE, [summed(j, m, n, alike)]), (-ONE, [spread])])
    no_zero = _each(normal(make("not", signed.args[0])), every)
    hole = symbol("x")
    links = [
        rules.apply(rules.conjunct(rules.conditional(signed), 1), no_zero),
        rules.apply(rules.conjunct(rules.conditional(_product(n)), 0), every),
        congruent(nothing, hole, (-ONE) ** hole * make("exp", sizes)),
        congruent(same, hole, make("exp", hole)),
    ]
    goal = equal(_product(n), signed)
    mixed = rules.apply(
        rules.conjunct(rules.conditional(_product(n)), 1), rules.assume(make("not", positive))
    )
    return rules.cases(
        positive,
        rules.arithmetic(goal, [(ONE if place == 1 else -ONE, [link]) for place, link in enumerate(links)]),
        mixed,
    )


@cache
def _last_factor_law() -> Theorem:
    """For m <= n, the product over m..n is that over m..n - 1 times f[n]."""
    size, last, hole = rules.assume(m <= n), _at(f, n), symbol("x")
    longer, shorter = (_product(end).args[2] for end in (n, n - 1))
    (sign, growth), (old_sign, old_growth) = (branch.args[2].args for branch in (longer, shorter))
    count, logs = (
        rules.apply(unfolding("sum-step", total), size) for total in (sign.args[1], growth.args[0])
    )
    logarithm = make("log", make("abs", last))
    grown = routine(
        implies(unequal(last, 0), equal(growth, old_growth * make("abs", last))),
        congruent(logs, hole, make("exp", hole)),
        axiom("exp-sum", x=old_growth.args[0], y=logarithm),
        axiom("log", x=make("abs", last)),
        effort=2,
    )
    turned = routine(
        equal(sign * make("abs", last), old_sign * last),
        *[
            rules.discharge(equation, congruent(rules.assume(equation), hole, (-ONE) ** hole))
            for equation in (equal(sign.args[1], old_sign.args[1] + step) for step in (0, 1))
        ],
        count,
        axiom("power-step", x=-1, n=old_sign.args[1]),
        effort=2,
    )
    nonzero = rules.assume(unequal(last, 0))
    links = [(sign, [rules.apply(grown, nonzero)]), (old_growth, [turned])]
    general = rules.discharge(
        nonzero.conclusion, rules.arithmetic(equal(sign * growth, old_sign * old_growth * last), links)
    )
    zero, old_zero = longer.args[0], shorter.args[0]
    old = rules.assume(body_at(old_zero, k))
    zeros = [
        rules.discharge(
            equal(last, 0), exhibit(zero, n, routine(body_at(zero, n), size, rules.assume(equal(last, 0))))
        ),
        rules.discharge(
            old_zero, choose(rules.assume(old_zero), k, exhibit(zero, k, routine(body_at(zero, k), old)))
        ),
        routine(implies(zero, make("or", old_zero, equal(last, 0)))),
    ]
    signed = routine(equal(longer, shorter * last), general, *zeros, effort=2)
    links = [(ONE, [_signed_law()]), (ONE, [signed]), (-last, [instance(_signed_law(), {n: n - 1})])]
    return rules.discharge(m <= n, rules.arithmetic(equal(_product(n), _product(n - 1) * last), links))


@cache
def _tangent_law() -> Theorem:
    """With no negative factor, a product is between 0 and `exp(sum(f[i] - 1))`."""
    whole, excess = _product(n), _SPAN.total(f - 1)
    (positive, growth, signed), last = whole.args, _at(f, j)
    signs, every = rules.assume(_SPAN.each(f >= 0)), rules.assume(positive)
    goal, logs = between(0, whole, make("exp", excess)), growth.args[0]
    tangent = rules.apply(
        at(log_tangent(), x=last), rules.apply(rules.specialise(every, j), rules.assume(between(m, j, n)))
    )
    below = summed(j, m, n, restated(tangent, last - 1 - make("log", last) >= 0))
    spread = instance(proved_law("linear"), {symbol("a"): -1, f: make("log", f), g: f - 1})
    grown = rules.apply(at(exp_monotone(False), x=logs, y=excess), routine(logs <= excess, below, spread))
    zero = routine(signed.args[0], signs, rules.assume(make("not", positive)))
    return rules.discharge(
        signs.conclusion,
        rules.cases(
            positive, routine(goal, every, grown), routine(goal, zero, rules.assume(make("not", positive)))
        ),
    )


def factors_added(atom: Term) -> Term | None:
    """For a product, the sum of its factors. Otherwise None."""
    span = _multiplied(atom) if atom.op == "if" else None
    return None if span is None else span.total(span.body)


def with_signs(atom: Term, index: Term, sign: Theorem) -> list[Theorem]:
    """What follows for a product if its factor at any index of its range is `>= 0`, or `> 0`."""
    span = _multiplied(atom)
    assert span is not None
    weak = routine(substitute(span.body, {span.index: index}) >= 0, sign)
    found = parts(
        rules.apply(instance(_tangent_law(), _values(span)), throughout(index, span.low, span.high, weak))
    )
    if normal((signs := throughout(index, span.low, span.high, sign)).conclusion) is atom.args[0]:
        found.append(rules.apply(rules.conjunct(rules.conditional(atom), 0), signs))
    return found


def is_aggregate(atom: Term) -> bool:
    """Whether an atom in normal form is a maximum or a product, and so is best left whole."""
    return (atom.op == "sum" and _greatest(atom) is not None) or (
        atom.op == "if" and _multiplied(atom) is not None
    )


def facts_about(atom: Term, earlier: Iterable[Term]) -> Iterator[Theorem]:
    """The laws for an atom in normal form, if it is a maximum or a product. `earlier` are the other atoms."""
    if (span := _greatest(atom)) is not None:
        admitted = ONE if span.condition is TRUE else span.condition.args[0]
        law = instance(_greatest_law(), {**_values(span), symbol("g", span.index): admitted})
        yield from (law, rules.specialise(law, span.low))
    elif (span := _multiplied(atom)) is not None:
        for other in filter(None, map(_multiplied, earlier)):
            for long, short in ((span, other), (other, span)):
                if normal(aggregates.product(replace(long, high=long.high - 1))) is normal(
                    aggregates.product(short)
                ):
                    yield instance(_last_factor_law(), _values(long))
        if normal(span.high) is normal(span.low):
            yield instance(_last_factor_law(), _values(span))
        yield instance(_empty_law(), _values(span))


@cache
def _empty_law() -> Theorem:
    """For n < m, the product over m..n is 1."""
    positive, growth, _ = _product(n).args
    size = rules.assume(n < m)
    value = rules.apply(rules.conjunct(rules.conditional(_product(n)), 0), _each(positive, size))
    logs = congruent(
        rules.apply(unfolding("sum-empty", growth.args[0]), size), symbol("x"), make("exp", symbol("x"))
    )
    return rules.discharge(
        n < m, rules.arithmetic(equal(_product(n), 1), [(ONE, [link]) for link in (value, logs, exp_zero())])
    )


def _values(span: Span) -> dict[Term, Term]:
    return {m: span.low, n: span.high, symbol("f", span.index): span.body}


_greatest, _multiplied = cache(aggregates.as_selected), cache(aggregates.as_product)
