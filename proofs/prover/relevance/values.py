"""Atoms that have a plain value: an empty sum, a count, a decided `if`, a member that a rule defines."""

from collections.abc import Iterator

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import constant, negation, normal, polynomial
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import ONE, ZERO, Term, between, bind, body_at, equal, make
from deltaphi.proofs.prover import core
from deltaphi.proofs.prover.analysis.derived import chained, side
from deltaphi.proofs.prover.core.atoms import atoms_of
from deltaphi.proofs.prover.logic import congruent, restated
from deltaphi.proofs.prover.relevance.knowledge import Inside, Knowledge, instances, remembered
from deltaphi.proofs.prover.relevance.universals import is_member
from deltaphi.proofs.prover.sums import laws, theory
from deltaphi.proofs.prover.sums.aggregates import is_aggregate
from deltaphi.proofs.prover.sums.rewriting import Rewritten, by_linearity, replaced, rewritten, solved, varies

_LONGEST_UNROLLED = 12
_SECONDS = 0.05


def met(known: Knowledge, law: Theorem) -> Theorem | None:
    """From `A implies B`, B if `known.shows` proves A. Otherwise None."""
    premise = known.shows(law.conclusion.args[0])
    return premise and rules.apply(law, premise)


@remembered
def _simplest(known: Knowledge, atom: Term) -> Theorem | None:
    if atom.op != "sum" or is_aggregate(atom):
        return None
    known.budget.spend("law", atom.size)
    low, high, body = atom.args
    length = constant(polynomial(high - low))
    if length is not None and length < _LONGEST_UNROLLED:
        return met(known, laws.unfolding("sum-empty" if length < 0 else "sum-step", atom))
    return met(known, laws.for_sum(laws.proved_law("count"), atom)) if body is ONE else by_linearity(atom)


def spread(known: Knowledge, term: Term) -> Rewritten:
    """Rewrite a term so that each of its sums is the sum of one monomial.

    For `n >= 0`, `sum(i in 1..n: 2*x[i] + 1)` becomes `2*sum(i in 1..n: x[i]) + n`. A short sum of fixed
    length is written out.
    """
    return rewritten(term, lambda atom: _simplest(known, atom))


def spread_fact(known: Knowledge, theorem: Theorem) -> Theorem:
    """The comparison after `spread` has rewritten its sums."""
    return spread(known, side(theorem.conclusion)).forwards(theorem)


@remembered
def value(known: Knowledge, atom: Term) -> Theorem | None:
    """An equation `atom == value` that simplifies an atom, or None.

    It decides an `if`, `abs`, `min` or `max`, evaluates or splits a sum, or gives a member by its rule: in
    earlier members of its family, or in parameters alone.
    """
    if is_aggregate(atom):
        return None
    if is_member(atom):
        return next(_definitions(known, atom), None)
    if atom.op == "sum":
        return met(known, laws.unfolding("sum-empty", atom)) or _simplest(known, atom) or _picked(known, atom)
    if (test := test_of(atom)) is None:
        return None
    yes, no = (atom.args[0], -atom.args[0]) if atom.op == "abs" else atom.args[-2:]
    for case, result in ((test, yes), (negation(test) if atom.op == "if" else side(test) <= 0, no)):
        if shown := known.shows(case):
            return core.prove([shown], equal(atom, normal(result)), known.budget.part(_SECONDS), 0)
    return _as_bit(known, atom) if atom.op == "if" else None


def test_of(atom: Term) -> Term | None:
    """The condition under which an `if`, `abs`, `min` or `max` has its first value."""
    match atom.op, atom.args:
        case "if", (test, _, _) if not is_aggregate(atom):
            return test
        case "abs", (argument,):
            return argument >= 0
        case "min" | "max", (left, right):
            return left <= right if atom.op == "min" else left >= right
    return None


def _definitions(known: Knowledge, member: Term) -> Iterator[Theorem]:
    for each in instances(known, member):
        if not each.undecided and each.claim.op == "==" and (equation := solved(each.theorem, member)):
            others = [atom for atom in atoms_of(equation.conclusion.args[1]) if is_member(atom)]
            earlier = [_lag(member, other) for other in others if other.value == member.value]
            is_recurrence = bool(earlier) and all(lag > 0 for lag in earlier)
            if is_recurrence or not any(symbol.arity for symbol in equation.conclusion.args[1].symbols):
                yield equation


def _lag(member: Term, other: Term) -> int:
    """How many steps before a member another one lies, or 0 if that is not a number."""
    return int(constant(polynomial(make("+", *member.args) - make("+", *other.args))) or 0)


def _as_bit(known: Knowledge, atom: Term) -> Theorem | None:
    """`if b == 1 then x else y` as `y + (x - y)*b`, where b is 0 or 1."""
    test, yes, no = atom.args
    bit, *others = atoms_of(test) or (ZERO,)
    if (
        not is_member(bit)
        or not bit.integer
        or any(other not in atoms_of(normal(make("+", *bit.args))) for other in others)
    ):
        return None
    at_zero, at_one = (
        yes if normal(replaced(test, bit, end)) is normal(ZERO >= 0) else no for end in (ZERO, ONE)
    )
    bounds = known.shows(between(0, bit, 1))
    claim = equal(atom, normal(at_zero + (at_one - at_zero) * bit))
    return bounds and core.prove([bounds], claim, known.budget.part(_SECONDS), 1)


def _picked(known: Knowledge, total: Term) -> Theorem | None:
    """`sum(i in 1..n: if i == k then f[i] else 0)` is `f[k]`, where k is in the range."""
    law = theory.picked(total)
    equation = law and met(known, rules.conjunct(law, 0))
    return equation and solved(spread_fact(known, equation), total)


def summed_equation(inside: Inside, equation: Theorem) -> Theorem:
    """From `a == b` for one term, that the sums of a and of b are equal."""
    known, ends = inside.outside, inside.ends
    left, right = (bind("sum", *ends, term) for term in equation.conclusion.args)
    difference = laws.summed(*ends, restated(equation, equal(side(equation.conclusion), 0)))
    whole, apart = spread_fact(known, difference), spread(known, left - right)
    return restated(apart.backwards(whole), equal(left, right))


@remembered
def with_values(known: Knowledge, total: Term) -> Theorem | None:
    """A sum, with the values put in for the atoms of its term: `w[t + 1, i]` by the rule that updates it."""
    inside = known.inside(*total.args[:2])
    body, hole = normal(body_at(total, inside.index)), inside.fresh("_h", False)
    links, term = [], body
    for atom in atoms_of(body):
        place = inside.fresh("_h") if atom.integer else hole
        context = replaced(term, atom, place) if atom.op != "symbol" or varies(atom, inside.index) else term
        equation = None if context is term else value(inside, atom)
        if equation and (equation.conclusion.args[1].integer or not atom.integer):
            links.append(congruent(equation, place, context))
            term = normal(links[-1].conclusion.args[1])
    if not links:
        return None
    equation = summed_equation(inside, rules.arithmetic(equal(body, term), [(ONE, [link]) for link in links]))
    return chained(equation, spread(known, equation.conclusion.args[1]).equation)
