"""The schedule for a goal without quantifiers: the core solver, then algebra or analysis."""

from collections.abc import Sequence

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import normal
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import Term
from deltaphi.proofs.prover import algebra, analysis, core
from deltaphi.proofs.prover.analysis.shapes import transcendental
from deltaphi.proofs.prover.budget import Budget

_LINEAR_SECONDS, _PRODUCT_SECONDS = 0.3, 0.1


def prove(facts: Sequence[Theorem], goal: Term, budget: Budget) -> Theorem | None:
    """The goal from the facts, or None."""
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
    if theorem := core.prove(facts, goal, budget.part(_LINEAR_SECONDS), 0):
        return theorem
    if any(transcendental(normal(formula)) for formula in (goal, *[fact.conclusion for fact in facts])):
        return analysis.prove(facts, goal, budget.part(0.85 * budget.left)) or algebra.prove(
            facts, goal, budget
        )
    return (
        core.prove(facts, goal, budget.part(_PRODUCT_SECONDS), 1)
        or algebra.prove(facts, goal, budget.part(0.75 * budget.left))
        or analysis.prove(facts, goal, budget)
    )
