"""The general laws of finite sums, each proved by induction from the two axioms."""

from collections.abc import Mapping
from functools import cache

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import (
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
    unequal,
)
from deltaphi.proofs.prover import core
from deltaphi.proofs.prover.logic import axiom, instance, use

m, n, i, j, k, c, d = (symbol(name, integer=True) for name in "mnijkcd")
a, f, g, h = symbol("a"), symbol("f", i), symbol("g", i), symbol("h", i, j)


def sum_of(body: Operand, low: Term = m, high: Term = n) -> Term:
    """The sum of a term over i."""
    return bind("sum", i, low, high, body)


def each(claim: Term) -> Term:
    """The formula `forall i in m..n: claim`."""
    return bind("forall", i, implies(between(m, i, n), claim))


def for_sum(law: Theorem, total: Term) -> Theorem:
    """Instantiate a law about the sum of f over m..n, with this sum's term and ends."""
    index, body = unbind(total)
    return instance(law, {m: total.args[0], n: total.args[1], symbol("f", index): body})


def unfolding(name: str, total: Term) -> Theorem:
    """The axiom `sum-empty` or `sum-step`, instantiated for this sum."""
    return for_sum(axiom(name), total)


def _sums(formula: Term) -> list[Term]:
    return [term for term in subterms(formula) if term.op == "sum" and not term.loose]


def by_length(law: Term, *helps: Theorem) -> Theorem:
    """Prove a law about sums over m..n by induction on n, from the empty range. `helps` are extra facts."""

    def follows(goal: Term, *facts: Theorem) -> Theorem:
        unfolded = [unfolding(name, total) for total in _sums(goal) for name in ("sum-empty", "sum-step")]
        unfolded += [unfolding("sum-empty", total) for total in _sums(law)]
        return core.routine(goal, *facts, *unfolded, *helps, effort=2)

    before = rules.assume(make("and", m - 1 <= n, law))
    step = rules.generalise(
        n, rules.discharge(before.conclusion, follows(substitute(law, {n: n + 1}), before))
    )
    onwards = use(rules.induction(n, m - 1, law), follows(substitute(law, {n: m - 1})), step)
    return follows(law, rules.specialise(onwards, n))


@cache
def proved_law(name: str) -> Theorem:
    """The law of this name about the sum of f over m..n, such as `linear`, `shift` or `telescope`.

    The names `>`, `>=` and `==` give the laws that pass a sign from every term to the sum.
    """
    if name in (">", ">=", "=="):
        whole = make(name, sum_of(f), 0)
        strict = make("and", sum_of(f) >= 0, implies(m <= n, whole))
        return by_length(implies(each(make(name, f, 0)), strict if name == ">" else whole))
    f_m, f_k, f_next, f_end = (symbol("f", index) for index in (m, k, i + 1, n + 1))
    inside = between(m, k, n)
    one_term = make("and", implies(inside, equal(sum_of(f), f_k)), make("or", inside, equal(sum_of(f), 0)))
    window = make("and", implies(between(c, i, d), equal(f, g)), make("or", between(c, i, d), equal(f, 0)))
    if name == "reverse":
        reverse = equal(sum_of(symbol("f", k - i)), sum_of(f, k - n, k - m))
        return by_length(reverse, instance(proved_law("first"), {m: k - n - 1, n: k - m}))
    laws = {
        "linear": equal(sum_of(a * f + g), a * sum_of(f) + sum_of(g)),
        "zero": equal(sum_of(0), 0),
        "count": implies(m <= n + 1, equal(sum_of(1), n - m + 1)),
        "first": implies(m <= n, equal(sum_of(f), f_m + sum_of(f, m + 1))),
        "cut": implies(between(m - 1, k, n), equal(sum_of(f), sum_of(f, m, k) + sum_of(f, k + 1))),
        "shift": equal(sum_of(symbol("f", i + k)), sum_of(f, m + k, n + k)),
        "window": implies(each(window), implies(m <= c, equal(sum_of(f), sum_of(g, c, make("min", n, d))))),
        "telescope": implies(m <= n + 1, equal(sum_of(f_next) - sum_of(f), f_end - f_m)),
        "single": implies(each(implies(unequal(i, k), equal(f, 0))), one_term),
        "term": implies(each(f >= 0), make("and", sum_of(f) >= 0, implies(inside, f_k <= sum_of(f)))),
        "prefix": implies(each(f >= 0), implies(between(m - 1, k, n), sum_of(f, m, k) <= sum_of(f))),
        "suffix": implies(
            each(f >= 0), make("and", sum_of(f) >= 0, implies(m <= k, sum_of(f, k) <= sum_of(f)))
        ),
    }
    return by_length(laws[name])


def throughout(index: Term, low: Term, high: Term, pointwise: Theorem) -> Theorem:
    """From a claim under the hypothesis `low <= index <= high`, that it holds for all of the range."""
    return rules.generalise(index, rules.discharge(between(low, index, high), pointwise))


def summed(index: Term, low: Term, high: Term, pointwise: Theorem) -> Theorem:
    """From `t > 0`, `t >= 0` or `t == 0` under the hypothesis `low <= index <= high`, the same of t's sum."""
    everywhere = throughout(index, low, high, pointwise)
    values = {m: low, n: high, symbol("f", index): pointwise.conclusion.args[0]}
    return rules.apply(instance(proved_law(pointwise.conclusion.op), values), everywhere)


def applied(
    law: Theorem,
    index: Term,
    low: Term,
    high: Term,
    pointwise: Theorem,
    more: Mapping[Term, Term] = {},
    **families: Term,
) -> Theorem:
    """What a law `(forall i in m..n: A) implies B` says of these families, given A for one index."""
    sorts = {known.name: known.integer for known in law.conclusion.symbols}
    values = {symbol(name, index, integer=sorts[name]): term for name, term in families.items()}
    return rules.apply(
        instance(law, {m: low, n: high, **values, **more}), throughout(index, low, high, pointwise)
    )
