"""The prover for claims with exponentials, logarithms and real powers."""

from collections.abc import Sequence
from math import floor

from flint import ctx

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import normal
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import COMPARISONS, Term
from deltaphi.proofs.prover.analysis.goals import Goal
from deltaphi.proofs.prover.analysis.methods import methods_for
from deltaphi.proofs.prover.analysis.relaxation import Relaxation, is_plain
from deltaphi.proofs.prover.analysis.samples import PRECISION, rational
from deltaphi.proofs.prover.analysis.search import Search
from deltaphi.proofs.prover.budget import Budget, OutOfTime
from deltaphi.proofs.prover.logic import parts, restated

_ALLOWANCES = (3, 5, 7, 9, 12, 16, 22)
_MOST_INTEGER_SPLITS = 40
_LARGEST_SPLIT = 10**6


def prove(facts: Sequence[Theorem], goal: Term, budget: Budget) -> Theorem | None:
    """The goal from those facts that are comparisons, or None."""
    if not is_plain(normal(goal)):
        return None
    literals = [part for fact in facts for part in parts(restated(fact, normal(fact.conclusion)))]
    comparisons = [fact for fact in literals if fact.conclusion.op in COMPARISONS]
    try:
        with ctx.workprec(PRECISION):
            return _prove(
                Search(methods_for, budget), _connected(comparisons, goal), goal, _MOST_INTEGER_SPLITS
            )
    except OutOfTime:
        return None


def _connected(facts: list[Theorem], goal: Term) -> list[Theorem]:
    """The facts that share a symbol with the goal, or with such a fact. All of them if the goal is `false`."""
    reached, kept = set(goal.symbols), list[Theorem]()
    while new := [fact for fact in facts if fact not in kept and reached & fact.conclusion.symbols]:
        kept += new
        reached.update(*[fact.conclusion.symbols for fact in new])
    return kept if normal(goal).args else facts


def _prove(search: Search, facts: list[Theorem], goal: Term, splits: int) -> Theorem | None:
    """Prove the goal for real values, or else cut the gap between two integers in which it fails."""
    search.budget.check()
    problem = Relaxation(facts, goal)
    region = search.region(problem.facts)
    if region.plausible(problem.goal) or (
        any(fact.op == "==" for fact in region.facts) and not problem.integers
    ):
        theorem = search.prove(Goal(region, problem.goal), _ALLOWANCES)
        return theorem and problem.restore(theorem)
    samples = region.samples(problem.goal)
    failing = samples.where([not holds for holds in samples.truth(normal(problem.goal), lenient=True)])
    gaps = [
        (abs(value), floor(value), integer.serial, integer)
        for variable, integer in problem.integers.items()
        for point in failing.columns.get(variable, [])
        if abs(point) < _LARGEST_SPLIT and not point.contains_integer() and (value := rational(point))
    ]
    if not gaps or not splits:
        return None
    _, below, _, integer = min(gaps, key=lambda gap: gap[:3])
    proved = []
    for case in (integer <= below, integer > below):
        if (theorem := _prove(search, [*facts, rules.assume(case)], goal, splits - 1)) is None:
            return None
        proved.append(theorem)
    return rules.cases(integer <= below, *proved)
