"""How a sum relates to another atom in play: to one of its terms, a part of it, or the sum shifted."""

from collections.abc import Iterator

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import constant, normal, polynomial
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import ONE, Term, between, bind, body_at, equal, make, subterms
from deltaphi.proofs.prover.core.congruence import equal_if_alike, likeness
from deltaphi.proofs.prover.core.triggers import linear
from deltaphi.proofs.prover.relevance import series
from deltaphi.proofs.prover.relevance.knowledge import Knowledge
from deltaphi.proofs.prover.relevance.signs import of_terms
from deltaphi.proofs.prover.relevance.totals import added_up
from deltaphi.proofs.prover.relevance.universals import is_member, topics
from deltaphi.proofs.prover.relevance.values import met
from deltaphi.proofs.prover.sums import laws, theory
from deltaphi.proofs.prover.sums.rewriting import moved

_FURTHEST_PEELED, _LONGEST_GROUP = 3, 4


def between_atoms(known: Knowledge, total: Term, other: Term) -> list[Theorem]:
    """The facts that link a sum to another atom, such as `x[k] <= sum(x[i])` if no term is negative."""
    if not any(symbol.arity for symbol in total.symbols & other.symbols) and topics(total) != topics(other):
        return []
    if (key := (between_atoms, total, other)) not in known.memory:
        known.budget.check()
        found = _with_sum if other.op == "sum" else _with_member
        known.memory[key] = [_settled(known, fact) for fact in found(known, total, other)]
    facts: list[Theorem] = known.memory[key]
    return facts


def _settled(known: Knowledge, fact: Theorem) -> Theorem:
    return (met(known, fact) if fact.conclusion.op == "implies" else None) or fact


def last_term(total: Term) -> Theorem:
    """That a sum which is not empty is its last term plus the rest."""
    return laws.unfolding("sum-step", total)


def first_term(total: Term) -> Theorem:
    """That a sum which is not empty is its first term plus the rest."""
    return laws.for_sum(laws.proved_law("first"), total)


def _places(known: Knowledge, total: Term, member: Term) -> Iterator[Term]:
    """The indices at which the term of a sum holds a member: k - 1 for `x[k]` and a sum of `x[i + 1]`."""
    index = known.inside(*total.args[:2]).index
    for part in subterms(body_at(total, index)):
        if is_member(part) and part.value == member.value and not part.loose:
            for ours, theirs in zip(part.args, member.args, strict=True):
                if line := linear(ours, index):
                    place = normal((theirs - line[1]) / line[0])
                    if place.integer and moved(part, index, place) is member:
                        yield place


def _below(known: Knowledge, name: str, total: Term, place: Term) -> Theorem | None:
    """That a part of a sum is at most the whole, if no term is negative.

    `name` is "term", "prefix" or "suffix", for the term at `place`, the terms up to it, or the terms from it.
    """
    if (sign := of_terms(known, total)) is None:
        return None
    term = sign.conclusion.args[0]
    weak = rules.arithmetic(term >= 0, [(ONE, [sign])])
    inside = known.inside(*total.args[:2])
    law = laws.applied(laws.proved_law(name), *inside.ends, weak, {laws.k: place}, f=term)
    return law if name == "prefix" else rules.conjunct(law, 1)


def _with_member(known: Knowledge, total: Term, member: Term) -> Iterator[Theorem]:
    if not is_member(member) or member.value not in total.args[2].symbols:
        return
    low, high, _ = total.args
    for place in dict.fromkeys(_places(known, total, member)):
        if place is high and known.shows(low <= high):
            yield last_term(total)
        if place is low and known.shows(low <= high):
            yield first_term(total)
        if place is normal(high + 1):
            index = known.inside(low, high).index
            yield last_term(bind("sum", index, low, place, body_at(total, index)))
        if known.shows(between(low, place, high)) and (law := _below(known, "term", total, place)):
            yield law


def _offset(first: Term, second: Term) -> int | None:
    gap = constant(polynomial(first - second))
    return None if gap is None or abs(gap) > _FURTHEST_PEELED else int(gap)


def _with_sum(known: Knowledge, total: Term, other: Term) -> Iterator[Theorem]:
    (low, high, body), (start, end, term) = total.args, other.args
    families = {symbol for symbol in body.symbols if symbol.arity}
    if families != {symbol for symbol in term.symbols if symbol.arity}:
        return
    if alike := likeness(total, other):
        apart = [left - right for _, left, right in alike.holes]
        if total.serial < other.serial and all(normal(gap).symbols for gap in apart):
            yield from filter(None, [met(known, equal_if_alike(alike))])
    later, longer = _offset(low, start), _offset(high, end)
    if later is not None and longer is not None:
        if later == 0 and longer > 0 and (body is term or not high.symbols.isdisjoint(body.symbols)):
            yield last_term(total)
        if later < 0 and body is term and (not longer or known.shows(low <= high)):
            yield first_term(total)
    if low is start and high is end:
        yield from series.proportional(known, total, other)
    if body is term:
        yield from filter(None, [theory.joined(total, other)])
        if low is start and longer is None and known.shows(between(low - 1, end, high)):
            yield from filter(None, [_below(known, "prefix", total, end)])
        if high is end and later is None and known.shows(low <= start):
            yield from filter(None, [_below(known, "suffix", total, start)])
    elif topics(total) == topics(other) or not families:
        known.budget.spend("law", total.size)
        yield from filter(None, [theory.reindexed(total, other)])
        if later is not None and longer is not None:
            yield from _shifted(known, total, other)
        else:
            yield from _grouped(known, total, other)


def _shifted(known: Knowledge, total: Term, other: Term) -> Iterator[Theorem]:
    """If `total` sums `f[i + 1]` and `other` sums `f[i]`, the law `telescope` or `shift` for the two."""
    index = known.inside(*total.args[:2]).index
    if normal(body_at(total, index)) is normal(body_at(other, index + 1)):
        if total.args[:2] == other.args[:2]:
            yield theory.telescoped(other)
        else:
            yield theory.moved("shift", ONE, total, other)


def _grouped(known: Knowledge, total: Term, other: Term) -> Iterator[Theorem]:
    """Relate a sum of `f[2*j]` to a sum of `f[i]`: the pairs `f[2*j - 1] + f[2*j]` add up to a prefix of it.

    Groups of up to `_LONGEST_GROUP` terms are tried.
    """
    inside = known.inside(*total.args[:2])
    index, start = inside.index, other.args[0]
    body = normal(body_at(total, index))
    for size in range(2, _LONGEST_GROUP + 1):
        last = start - 1 + size * (index - inside.low + 1)
        if any(body is normal(body_at(other, last - back)) for back in range(size)):
            starts = [
                bind("sum", inside.fresh(), start, last - back, body_at(other, inside.fresh()))
                for back in range(size)
            ]
            steps = [met(inside, last_term(part)) for part in starts]
            yield from added_up(inside, rules.arithmetic(_sum_of(steps), [(ONE, [s]) for s in steps if s]))


def _sum_of(equations: list[Theorem | None]) -> Term:
    sides = [each.conclusion.args for each in equations if each]
    return equal(make("+", *[left - right for left, right in sides]), 0)
