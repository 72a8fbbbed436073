"""The prover for claims with exponentials, logarithms and real powers.

`relaxation` restates a claim in real variables, and `search` tries the moves that `methods/` offer for it. A
move reduces a goal to subgoals. A `region` holds the assumptions of a goal, simplifies terms by the `laws`
that they allow, and has sample points, at which a false subgoal can be seen to fail.
"""

from collections.abc import Sequence
from contextlib import suppress

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.kernel.normal import negation, normal
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import COMPARISONS, Term, subterms
from deltaphi.proofs.prover.analysis.goals import Goal, Reductions
from deltaphi.proofs.prover.analysis.integers import failures, gap
from deltaphi.proofs.prover.analysis.phrasing import readable_implication
from deltaphi.proofs.prover.analysis.relaxation import Relaxation, is_plain, literals
from deltaphi.proofs.prover.analysis.samples import PRECISION
from deltaphi.proofs.prover.analysis.search import GoalTree
from deltaphi.proofs.prover.budget import Budget, OutOfTime
from deltaphi.proofs.prover.failures import surviving_crashes
from deltaphi.reference.numbers.precision import precision

_ALLOWANCES = (3, 5, 7, 9, 12, 16, 22)
_MOST_GAPS = 40


def prove(methods: Reductions, facts: Sequence[Theorem], goal: Term, budget: Budget) -> Theorem | None:
    """Closes goals with exp, log and real powers from those facts that are comparisons, or gives None.

    Example: `x*log(x) >= x - 1` given `x > 0`.
    """
    if is_plain(normal(goal)):
        with suppress(OutOfTime, Rejected), precision(PRECISION):
            return _prove(GoalTree(methods, budget), _relevant(facts, goal), goal, _MOST_GAPS)
    return None


def open_subgoal(methods: Reductions, facts: Sequence[Theorem], goal: Term, budget: Budget) -> Term:
    """What the search reduces an unproved goal to, with the cases that it has split off as premises."""
    if not is_plain(normal(goal)):
        return goal
    search, problem = GoalTree(methods, budget), Relaxation(_relevant(facts, goal), goal)
    root = Goal(search.region(problem.facts), normal(problem.goal))
    with surviving_crashes(), suppress(OutOfTime, Rejected), precision(PRECISION):
        if root.region.plausible(root.formula):
            search.prove(root, _ALLOWANCES[:1])
    region, formula = search.remainder(root)
    cases = [problem.original(fact) for fact in region.facts if fact not in root.region.facts]
    return readable_implication(cases, problem.original(formula))


def _relevant(facts: Sequence[Theorem], goal: Term) -> list[Theorem]:
    """The comparisons that share a symbol with the goal, or with such a one. For `false`, all of them."""
    comparisons = [fact for fact in literals(facts) if fact.conclusion.op in COMPARISONS]
    reached, kept = set(goal.symbols), list[Theorem]()
    while new := [fact for fact in comparisons if fact not in kept and reached & fact.conclusion.symbols]:
        kept += new
        reached.update(*[fact.conclusion.symbols for fact in new])
    # A sum with literal ends may have no symbol, and is an unknown all the same.
    closed = [fact for fact in comparisons if not fact.conclusion.symbols]
    kept += [fact for fact in closed if any(part.op == "sum" for part in subterms(fact.conclusion))]
    return kept if normal(goal).args else comparisons


def _prove(search: GoalTree, facts: list[Theorem], goal: Term, gaps: int) -> Theorem | None:
    """Prove the goal for real values of its variables, or split cases if samples show that this fails.

    A goal about an integer n may fail only between two integers k and k + 1. The cases `n <= k` and
    `n >= k + 1` leave those values out. `gaps` limits how deeply such splits nest.
    """
    search.budget.check()
    problem = Relaxation(facts, goal)
    region = search.region(problem.facts)
    failing = failures(region, normal(problem.goal), problem.integers)
    if not failing:
        theorem = search.prove(Goal(region, problem.goal), _ALLOWANCES)
        return theorem and problem.restore(theorem)
    condition = gap(failing, problem.integers) if gaps else None
    if condition is None:
        return None
    below = _prove(search, [*facts, rules.assume(condition)], goal, gaps - 1)
    above = below and _prove(search, [*facts, rules.assume(negation(condition))], goal, gaps - 1)
    return below and above and rules.cases(condition, below, above)
