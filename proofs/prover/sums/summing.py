"""Passing between sums and their terms: what to prove of each term, and which `forall` facts to add up."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import permutations
from typing import NamedTuple

from flint import fmpq

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import ATOMS, comparison, normal, term_of
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import (
    ONE,
    Symbol,
    Term,
    between,
    bind,
    body_at,
    fresh,
    implies,
    is_variable,
    make,
    substitute,
    subterms,
    unbind,
)
from deltaphi.proofs.prover.core.elimination import quotient
from deltaphi.proofs.prover.core.rows import Terms, terms_of, to_term
from deltaphi.proofs.prover.core.search import Fact
from deltaphi.proofs.prover.core.triggers import linear
from deltaphi.proofs.prover.logic import parts
from deltaphi.proofs.prover.sums import theory
from deltaphi.proofs.prover.sums.laws import summed


class Range(NamedTuple):
    """The ends of a sum."""

    low: Term
    high: Term


def _range(total: Term) -> Range:
    return Range(*total.args[:2])


class Termwise(NamedTuple):
    """A term whose sign is to be proved at each index. `helps` sum the telescoping part added to it."""

    ends: Range
    term: Term
    helps: tuple[Theorem, ...] = ()


def terms_to_compare(goal: Term, index: Term, thorough: bool) -> Iterator[Termwise]:
    """The terms whose sign at each index may prove a comparison of sums.

    For `sum(i in 1..n: x[i]) <= n*c` they are `-x[i]` and `c - x[i]`. If `thorough`, it also tries exchanging
    a double sum, and writing what stands outside the sums as a telescoping sum.
    """
    difference = terms_of(term_of(comparison(goal)[0]))
    totals = [ATOMS[atom] for monomial in difference for atom in monomial if ATOMS[atom].op == "sum"]
    # A double sum is opened in the order that the other sums have.
    if thorough and (swap := next(_swaps(totals), None)) is not None:
        old, new = swap.conclusion.args
        multiple = to_term(quotient(difference, normal(old).serial, fmpq(1)))
        difference = terms_of(to_term(difference) + multiple * (new - old))
    bodies, rest = _by_range(difference, index)
    for ends, summands in bodies.items():
        term = make("+", *summands)
        yield Termwise(ends, term)
        if share := _share(rest, ends):
            yield Termwise(ends, term + to_term(share))
        if thorough and (so_far := _up_to(index, to_term(rest), ends.high)) is not None:
            before = substitute(so_far, {index: index - 1})
            if terms_of(so_far - before) != share:
                telescope = theory.telescoped(bind("sum", index, *ends, before))
                yield Termwise(ends, term + so_far - before, (telescope,))


def _by_range(difference: Terms, index: Term) -> tuple[dict[Range, list[Term]], Terms]:
    """The terms of the sums over each range, and what stands outside the sums."""
    ranges = [
        {_range(ATOMS[atom]) for atom in monomial if ATOMS[atom].op == "sum"} for monomial in difference
    ]
    popularity = Counter(ends for found in ranges for ends in found)
    bodies: defaultdict[Range, list[Term]] = defaultdict(list)
    rest: Terms = {}
    for monomial, coefficient in difference.items():
        # In a product of sums, open the one whose range most of the goal shares.
        totals = [(popularity[_range(ATOMS[a])], k) for k, a in enumerate(monomial) if ATOMS[a].op == "sum"]
        if totals:
            position = max(totals)[1]
            total = ATOMS[monomial[position]]
            factor = to_term({monomial[:position] + monomial[position + 1 :]: coefficient})
            bodies[_range(total)].append(factor * body_at(total, index))
        else:
            rest[monomial] = coefficient
    return bodies, rest


def _up_to(index: Term, rest: Term, high: Term) -> Term | None:
    """The part of a goal outside its sums, with the index for their upper end: `W[i + 1]` for `W[T + 1]`."""
    for variable in filter(is_variable, subterms(high)):
        if (line := linear(high, variable)) is not None and line[0] is ONE:
            return substitute(rest, {variable: index - line[1]})
    return None


def _share(rest: Terms, ends: Range) -> Terms:
    """Each term's share of what stands outside the sums: c, if that is `n*c` and the range is 1..n."""
    for monomial, coefficient in terms_of(ends.high - ends.low).items():
        if len(monomial) == 1 and (share := quotient(rest, monomial[0], 1 / coefficient)):
            return share
    return {}


def _swaps(totals: Sequence[Term]) -> Iterator[Theorem]:
    """The other order of each double sum, if another of the sums runs over its inner range."""
    for total in totals:
        inner = _inner_ranges(total)
        if any(other is not total and _range(other) in inner for other in totals):
            yield from filter(None, [theory.swapped(total)])


@cache
def _inner_ranges(total: Term) -> frozenset[Range]:
    return frozenset(_range(atom) for atom in theory.factors(unbind(total)[1]) if atom.op == "sum")


class _RangedClaim(NamedTuple):
    """A `forall` in normal form, read as a claim about each index of a range."""

    variable: Term
    ends: Range
    claim: Term


@cache
def _as_ranged(universal: Term) -> _RangedClaim | None:
    index = fresh("_each", universal.value, universal)
    body = normal(body_at(universal, index))
    if not index.integer or body.op != "or" or len(body.args) != 3:
        return None
    ends: dict[str, tuple[Term, Term]] = {}  # Each end, and the part that says that the index is past it.
    for part in body.args:
        if part.op == ">" and (line := linear(part.args[0], index)) is not None:
            slope, offset = line
            ends["high" if slope.value > 0 else "low"] = normal(-offset / slope), part
    if len(ends) != 2 or not all(end.integer for end, _ in ends.values()):
        return None
    (low, below), (high, above) = ends["low"], ends["high"]
    claim = next(part for part in body.args if part is not below and part is not above)
    return _RangedClaim(index, Range(low, high), claim)


def derive(universals: Sequence[Fact], atoms: Sequence[Term], distance: int) -> Iterator[Fact]:
    """What follows for the sums among the atoms, by adding up a `forall` or by writing a sum another way."""
    totals = [atom for atom in atoms if atom.op == "sum" and theory.simplified(atom) is None]
    rewritings = [law(total) for total in totals for law in (theory.with_indicator, theory.narrowed)]
    rewritings += [
        law(*pair) for pair in permutations(totals, 2) for law in (theory.joined, theory.reindexed)
    ]
    for equation in (*_swaps(totals), *filter(None, rewritings)):
        yield Fact.of(equation, distance)
    families = {atom.value for atom in atoms if atom.op == "symbol" and atom.args}
    for fact in universals:
        if (law := _as_ranged(fact.formula)) is None:
            continue
        for part in law.claim.args if law.claim.op == "and" else (law.claim,):
            if part.op in (">=", "==", ">"):
                weights = [weight for total in totals for weight in _weights(law, part, total)]
                weights += [] if families.isdisjoint(_telescoping(law, part)) else [ONE]
                for weight in dict.fromkeys(weights):
                    theorem = _added_up(fact.formula, law, part, weight)
                    yield Fact(normal(theorem.conclusion), distance + 1, partial(_from, fact, theorem))


def _from(fact: Fact, theorem: Theorem) -> Theorem:
    return rules.cut(fact.proof, theorem)


@cache
def _telescoping(law: _RangedClaim, part: Term) -> frozenset[Symbol]:
    """The symbols of the terms that cancel when a comparison is added to that of the next index."""
    here, following = (
        terms_of(substitute(part.args[0], {law.variable: law.variable + step})) for step in (0, 1)
    )
    cancelled = [monomial for monomial, c in here.items() if following.get(monomial) == -c]
    return frozenset(known for monomial in cancelled for atom in monomial for known in ATOMS[atom].symbols)


@cache
def _weights(law: _RangedClaim, part: Term, total: Term) -> list[Term]:
    """The weights by which to multiply a comparison so that adding it up yields the sum `total`.

    For `x[i] <= 1` and `sum(p[i]*x[i])`, one is `p[i]`. The two ranges may differ only by constants.
    """
    if any(normal(ours - theirs).symbols for ours, theirs in zip(law.ends, _range(total), strict=True)):
        return []
    wanted = Counter(next(iter(terms_of(body_at(total, law.variable)))))
    # Inner sums are not in their simplest form, so there a family in common must do.
    weights = [ONE] if any(known.arity for known in part.symbols & total.symbols) else []
    for monomial in terms_of(part.args[0]):
        varying = Counter(atom for atom in monomial if law.variable.value in ATOMS[atom].symbols)
        # A bare sign, such as x[i] >= 0, is of use only as it stands.
        is_sign = part.op != "==" and len(terms_of(part.args[0])) == 1
        if varying and varying <= wanted and (varying == wanted or not is_sign):
            weights.append(to_term({tuple(sorted((wanted - varying).elements())): fmpq(1)}))
    return weights


@cache
def _added_up(universal: Term, law: _RangedClaim, part: Term, weight: Term) -> Theorem:
    """The sum over the range of `weight` times a comparison, with the `forall` as a hypothesis.

    For an inequality and a weight other than 1, the result has the premise that no weight is negative.
    """
    index, inside = law.variable, between(law.ends.low, law.variable, law.ends.high)

    def at_index(formula: Term, claim: Term) -> Theorem:
        there = rules.restate(rules.specialise(rules.assume(formula), index), implies(inside, claim))
        return rules.apply(there, rules.assume(inside))

    each = next(found for found in parts(at_index(universal, law.claim)) if found.conclusion is part)
    if weight is ONE or part.op == "==":
        weighted = rules.arithmetic(make(part.op, weight * part.args[0], 0), [(weight, [each])])
        return summed(index, *law.ends, weighted)
    signs = bind("forall", index, implies(inside, weight >= 0))
    weighted = rules.arithmetic(weight * part.args[0] >= 0, [(ONE, [each, at_index(signs, weight >= 0)])])
    return rules.discharge(signs, summed(index, *law.ends, weighted))
