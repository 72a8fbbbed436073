"""Closes comparisons of sums by chaining facts, or by summation by parts.

The goal is written as `term >= 0`, and each link subtracts the multiple of a fact that cancels one atom. For
example, the fact `B - S >= 0` cancels the sum S in the goal `C - S >= 0`, and leaves `C - B >= 0`.
"""

import heapq
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from typing import NamedTuple

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import normal
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import ONE, ZERO, Term, bind, body_at, equal, make
from deltaphi.proofs.prover.analysis import lemmas
from deltaphi.proofs.prover.analysis.derived import side
from deltaphi.proofs.prover.core.atoms import atoms_of
from deltaphi.proofs.prover.logic import at, restated
from deltaphi.proofs.prover.reasoning.tasks import Task
from deltaphi.proofs.prover.reasoning.termwise import termwise
from deltaphi.proofs.prover.relevance import pairs, regrouping
from deltaphi.proofs.prover.relevance.knowledge import Knowledge
from deltaphi.proofs.prover.relevance.neighbourhood import facts_about, has_sum
from deltaphi.proofs.prover.relevance.signs import is_strict, positive, sign
from deltaphi.proofs.prover.relevance.totals import SIGNS
from deltaphi.proofs.prover.relevance.universals import is_compound, is_member
from deltaphi.proofs.prover.relevance.values import met, spread, spread_fact, value, with_values
from deltaphi.proofs.prover.sums import theory
from deltaphi.proofs.prover.sums.aggregates import is_aggregate
from deltaphi.proofs.prover.sums.rewriting import (
    Rewritten,
    cofactor,
    divided,
    monomials,
    moved,
    outer_atoms,
    relation,
    rewritten,
    varies,
)

_MOST_GOALS = (0, 10, 30, 80, 200)  # By allowance.
_LONGEST_CHAIN = (0, 2, 4, 6, 8)


class Reduced(NamedTuple):
    """A goal `term relation 0`. `back` turns a proof of it into a proof of the goal that it came from."""

    term: Term
    relation: str
    back: Callable[[Theorem], Theorem]


def _by_rewriting(goal: Reduced, change: Rewritten) -> Reduced:
    return Reduced(change.new, goal.relation, change.backwards)


def _cancel(known: Knowledge, goal: Reduced, atom: Term, fact: Theorem) -> Reduced | None:
    """Subtract from the goal the multiple of the fact that cancels `atom`. None if the signs do not allow it.

    Where the atom's coefficient in the fact does not divide that in the goal, the goal is first multiplied by
    a positive term.
    """
    term, kind = side(fact.conclusion), relation(fact.conclusion)
    wanted, present = cofactor(goal.term, atom), cofactor(term, atom)
    if present is ZERO or atom in outer_atoms(present) or (goal.relation == "==" and kind != "=="):
        return None
    scale, multiple = None, divided(wanted, present)
    if multiple is None:
        scale = positive(known, present) or positive(known, -present)
        if scale is None or goal.relation == "==":
            return None
        multiple = wanted if scale.conclusion.args[0] is present else normal(-wanted)
    factor = None if kind == "==" else sign(known, multiple)
    if kind != "==" and (factor is None or atom in outer_atoms(wanted)):
        return None
    scaled = goal.term if scale is None else scale.conclusion.args[0] * goal.term
    is_enough = kind == goal.relation == ">" and factor is not None and is_strict(factor)

    def back(theorem: Theorem) -> Theorem:
        taken = (multiple, [fact]) if factor is None else (ONE, [factor, fact])
        whole = rules.arithmetic(make(goal.relation, scaled, 0), [(ONE, [theorem]), taken])
        return whole if scale is None else _unscaled(whole, scale, make(goal.relation, goal.term, 0))

    return Reduced(normal(scaled - multiple * term), ">=" if is_enough else goal.relation, back)


def _unscaled(scaled: Theorem, scale: Theorem, goal: Term) -> Theorem:
    """From `c*x >= 0` and `c > 0`, `x >= 0`. The same with `>`."""
    wrong = rules.assume(make("<" if goal.op == ">=" else "<=", *goal.args))
    return rules.contradiction(goal, rules.arithmetic(ZERO > 0, [(ONE, [scaled]), (ONE, [scale, wrong])]))


def _tangents(known: Knowledge, atom: Term) -> list[Theorem]:
    """`1 + x <= exp(x)` and `log(x) <= x - 1`."""
    if atom.op == "exp":
        return [at(lemmas.exp_taylor(1), x=atom.args[0])]
    found = positive(known, atom.args[0]) if atom.op == "log" else None
    return [rules.apply(at(lemmas.log_tangent(), x=atom.args[0]), found)] if found else []


def _facts(known: Knowledge, goal: Term, atom: Term) -> Iterator[Theorem]:
    found = facts_about(known, atom)
    if atom.op == "sum":
        found += filter(None, [regrouping.exchanged(known, atom)])
        for other in atoms_of(goal):
            found += pairs.between_atoms(known, atom, other) if other is not atom and other.args else []
    elif has_sum(atom):
        found += _tangents(known, atom)
    for fact in found:
        form = normal(fact.conclusion)
        if form.op in SIGNS and is_compound(form):
            if (key := (spread_fact, fact)) not in known.memory:
                known.memory[key] = spread_fact(known, restated(fact, form))
            yield known.memory[key]


def _shifted(known: Knowledge, term: Term) -> Iterator[Rewritten]:
    """The term with some sums shifted by one index, so that they can cancel. This is summation by parts.

    For example, beside a sum of `w[i + 1]`, a sum of `w[i]` over the same range is made one of `w[i + 1]`
    too.
    """
    totals = [atom for atom in outer_atoms(term) if atom.op == "sum"]
    for low, high in dict.fromkeys(atom.args[:2] for atom in totals):
        index = known.inside(low, high).index
        members = {
            atom: [
                m
                for m in atoms_of(normal(body_at(atom, index)))
                if (is_member(m) or m.op == "sum") and varies(m, index)
            ]
            for atom in totals
            if atom.args[:2] == (low, high)
        }
        present = dict.fromkeys(member for found in members.values() for member in found)
        following = {m: moved(m, index, index + 1) for m in present}
        shifted = [
            atom
            for atom, found in members.items()
            if any(following[m] in present and following[m] not in found for m in found)
        ]
        if shifted and known.shows(low <= high):
            equations = {atom: _without_an_end(known, atom, atom in shifted) for atom in members}
            yield rewritten(term, equations.get)


def by_parts(task: Task) -> Theorem | None:
    """Closes a comparison by summation by parts, and then term by term.

    Example: `sum(t in 1..T: w[t]*(d[t] - d[t + 1])) <= w[1]*d[1]` given `T >= 1`,
    `forall t in 1..T + 1: d[t] >= 0 and w[t] >= 0`, `forall t in 1..T: w[t + 1] <= w[t]` for integer `T`.
    """
    if not task.is_comparison:
        return None
    whole = spread(task.known, side(task.formula))
    for change in _shifted(task.known, whole.new):
        if found := termwise(task.then(make(relation(task.formula), change.new, 0))):
            return whole.backwards(change.backwards(found))
    return None


def _without_an_end(known: Knowledge, total: Term, first: bool) -> Theorem | None:
    """A sum over a..b as its `first` term, or else its last, plus a sum over a..b - 1."""
    if not first:
        return met(known, pairs.last_term(total))
    (low, high, _), index = total.args, known.inside(*total.args[:2]).index
    shift = theory.moved("shift", ONE, bind("sum", index, low, high - 1, ZERO), total)
    peeled = met(known, pairs.first_term(total))
    claim = equal(total, body_at(total, low) + shift.conclusion.args[0])
    return peeled and rules.arithmetic(claim, [(ONE, [peeled]), (-ONE, [shift])])


def _moves(task: Task, goal: Reduced) -> Iterator[tuple[float, Reduced]]:
    """The goals that one link leads to, each with a penalty. A lower penalty is tried sooner."""
    known = task.known
    for change in _shifted(known, goal.term):
        yield -2, _by_rewriting(goal, change)
    for atom in outer_atoms(goal.term):
        for fact in filter(task.may_use, _facts(known, goal.term, atom)):
            known.budget.spend("link", goal.term.size + fact.conclusion.size)
            if found := _cancel(known, goal, atom, fact):
                is_sign = len(monomials(side(fact.conclusion))) == 1
                is_equation = relation(fact.conclusion) == "=="
                is_detour = is_equation and not _ranges(found.term) <= _ranges(goal.term)
                growth = max(0, len(monomials(found.term)) - len(monomials(goal.term)))
                yield (2 if is_sign or is_detour else 0) + growth / 4, found


def _plain_value(known: Knowledge, atom: Term) -> Theorem | None:
    """The value of a decided conditional, of an empty sum, or of one whose terms are all given."""
    found = None if atom.op == "symbol" else value(known, atom)
    if (
        found is None
        and atom.op == "sum"
        and not is_aggregate(atom)
        and (settled := with_values(known, atom))
    ):
        return None if is_compound(settled.conclusion.args[1]) else settled
    return found


def _tidied(known: Knowledge, goal: Reduced) -> Reduced:
    """The goal with its sums multiplied out, and each atom that has a `_plain_value` replaced by it."""
    change = rewritten(goal.term, partial(_plain_value, known))
    return Reduced(change.new, goal.relation, lambda theorem: goal.back(change.backwards(theorem)))


def _ranges(term: Term) -> set[tuple[Term, ...]]:
    return {atom.args[:2] for atom in outer_atoms(term) if atom.op == "sum"}


def _weight(term: Term) -> float:
    """An estimate of how hard a goal is, from its numbers of families, ranges of sums and atoms."""
    atoms = outer_atoms(term)
    families = {known for known in term.symbols if known.arity}
    loose = [atom for atom in atoms if atom.op != "sum" and (is_compound(atom) or not atom.integer)]
    return len(families) + len(_ranges(term)) + len(loose) + len(atoms) / 4


def by_chaining(task: Task) -> Theorem | None:
    """Closes a comparison that is a chain of facts, and last a comparison of terms or an induction.

    Each link cancels one sum, member or parameter of the goal, by a fact or by a fact that is added up with
    weights. A link may also exchange a double sum, or sum by parts. The simplest goals so far go on first.

    Example: `sum(i in 1..n: v[i]*x[i]) <= B + sum(i in 1..n: max(v[i] - w[i], 0))` given
    `forall i in 1..n: 0 <= x[i] <= 1`, `sum(i in 1..n: w[i]*x[i]) <= B` for integer `n`.
    """
    if not task.is_comparison or task.is_guess or not task.allowance:
        return None
    known, order = task.known, count()
    start = _tidied(known, Reduced(side(task.formula), relation(task.formula), lambda theorem: theorem))
    waiting: list[tuple[float, int, tuple[Reduced, ...]]] = [(0, 0, (start,))]
    seen = {normal(make(start.relation, start.term, 0))}
    for _ in range(1 + _MOST_GOALS[task.allowance]):
        if not waiting or task.budget.left <= 0:
            break
        *_, chain = heapq.heappop(waiting)
        goal = chain[-1]
        link = task.then(make(goal.relation, goal.term, 0))
        is_new = len(chain) > 1 or goal.term is not spread(known, side(task.formula)).new
        if is_new and (found := link.guess().prove()):
            for reduced in reversed(chain):
                found = reduced.back(found)
            return found
        if len(chain) > _LONGEST_CHAIN[task.allowance]:
            continue
        for penalty, move in _moves(task, goal):
            move = _tidied(known, move)
            form = normal(make(move.relation, move.term, 0))
            if form not in seen:
                seen.add(form)
                if not known.doubts(form):
                    heapq.heappush(
                        waiting, (_weight(move.term) + len(chain) / 2 + penalty, next(order), (*chain, move))
                    )
    return None
