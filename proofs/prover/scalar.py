"""Proving a goal without quantifiers: by the table of methods, then by cases on a fact, then by induction."""

from collections.abc import Sequence
from contextlib import suppress

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.kernel.normal import normal
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import Term, subterms
from deltaphi.proofs.prover import analysis
from deltaphi.proofs.prover.analysis.integers import by_induction, may_alternate, power_steps
from deltaphi.proofs.prover.analysis.relaxation import is_plain, literals
from deltaphi.proofs.prover.analysis.shapes import transcendental
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.prover.failures import Unproved, surviving_crashes
from deltaphi.proofs.prover.logic import either
from deltaphi.proofs.prover.method import first_proof
from deltaphi.proofs.prover.methods import FORMULAS, REDUCTIONS

_MOST_DISJUNCTIONS = 3


def prove(facts: Sequence[Theorem], goal: Term, budget: Budget) -> Theorem | None:
    """The goal from the facts, or None. That is also the answer if a term outgrows the kernel's limits."""
    with surviving_crashes(), suppress(Rejected, Unproved):
        return _prove(facts, goal, budget)
    return None


def _prove(facts: Sequence[Theorem], goal: Term, budget: Budget) -> Theorem | None:
    if goal.op == "and":
        # The conditions for a claim to be defined come first, and are of use in proving it.
        proved: list[Theorem] = []
        for part in goal.args:
            if (theorem := prove([*facts, *proved], part, budget)) is None:
                return None
            proved.append(theorem)
        return rules.conjoin(proved)
    if goal.op == "implies":
        premise, conclusion = goal.args
        theorem = prove([*facts, rules.assume(premise)], conclusion, budget)
        return theorem and rules.discharge(premise, theorem)
    facts = literals([*facts, *power_steps(goal, *[fact.conclusion for fact in facts])])
    if may_alternate(facts, goal, budget):
        # Analysis needs a positive base, and would use up the time before induction had any.
        share = budget.part(budget.left / 3)
        if theorem := by_induction(facts, goal, lambda known, wanted: _directly(known, wanted, share), 2):
            return theorem
    return (
        _directly(facts, goal, budget)
        or _by_cases(facts, goal, budget)
        or by_induction(facts, goal, lambda known, wanted: _directly(known, wanted, budget))
    )


def open_subgoal(facts: Sequence[Theorem], goal: Term, budget: Budget) -> Term | None:
    """For a goal that `prove` fails on: a part of it, simplified, that a user could try to prove apart."""
    if goal.op != "and":
        try:
            return analysis.open_subgoal(REDUCTIONS, facts, goal, budget)
        except Rejected:
            return None
    for part in goal.args[:-1]:
        if prove(facts, part, budget.part(budget.left / 2)) is None:
            return open_subgoal(facts, part, budget)
    return open_subgoal(facts, goal.args[-1], budget) if goal.args else None


def _directly(facts: Sequence[Theorem], goal: Term, budget: Budget) -> Theorem | None:
    """Try the methods of `FORMULAS`, with no case split on a fact and no induction."""
    known = {atom for fact in facts for atom in transcendental(normal(fact.conclusion))}
    if not known.issuperset(transcendental(normal(goal))):
        kind = "new functions"
    else:
        kind = "known functions" if known else "no function"
    return first_proof(FORMULAS[kind], facts, goal, budget)


def _by_cases(facts: list[Theorem], goal: Term, budget: Budget) -> Theorem | None:
    """Split a disjunction among the facts, since analysis reads only comparisons."""
    if not any(transcendental(normal(formula)) for formula in (goal, *[fact.conclusion for fact in facts])):
        return None
    splits = [fact for fact in facts if fact.conclusion.op == "or" and _is_worth_splitting(fact, goal)]
    if not 0 < len(splits) <= _MOST_DISJUNCTIONS:
        return None
    others, branches = [fact for fact in facts if fact is not splits[0]], []
    for option in splits[0].conclusion.args:
        narrowed = literals([*others, rules.assume(option)])
        if (theorem := _directly(narrowed, goal, budget) or _by_cases(narrowed, goal, budget)) is None:
            return None
        branches.append(theorem)
    return either(splits[0], splits[0].conclusion.args, branches)


def _is_worth_splitting(fact: Theorem, goal: Term) -> bool:
    """Whether a disjunction is an assumption about the goal's symbols.

    One with `floor` is left out: it is most often the condition for a real power to be defined.
    """
    formula = fact.conclusion
    related = bool(formula.symbols & goal.symbols) and bool(fact.hypotheses)
    return related and is_plain(formula) and all(part.op != "floor" for part in subterms(formula))
