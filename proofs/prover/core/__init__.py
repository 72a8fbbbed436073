"""A small solver for case splits, linear and integer arithmetic, products of facts, and `forall`.

It denies the goal and looks for a contradiction. `search` splits cases, and `simplex` decides the linear
facts, which are kept as `rows`. `atoms`, `congruence` and `triggers` add facts as they are needed, and
`products` multiplies rows. For example, it closes `abs(x - y) <= 2` given `0 <= x <= 1` and `-1 <= y <= 2`.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import negation, normal
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import TRUE, Term
from deltaphi.proofs.prover.budget import Budget, OutOfTime
from deltaphi.proofs.prover.core.search import Fact, Search, Settings
from deltaphi.proofs.prover.failures import Unproved, surviving_crashes
from deltaphi.proofs.prover.logic import evident, restated

_ROUTINE_SECONDS = 5


def prove(facts: Sequence[Theorem], goal: Term, budget: Budget, effort: int = 2) -> Theorem | None:
    """Closes goals that follow by cases, linear arithmetic and products of the facts, or gives None.

    Effort 0 is linear, and 1 and 2 try ever more products.
    Example: `abs(x - y) <= 2` given `0 <= x <= 1`, `-1 <= y <= 2`.
    """
    return solve(map(Fact.of, facts), goal, Settings(effort), budget)


def solve(facts: Iterable[Fact], goal: Term, settings: Settings, budget: Budget) -> Theorem | None:
    """The goal from facts at given distances from it, or None."""
    if normal(goal) is TRUE:
        return evident(goal)
    facts = list(facts)
    for fact in facts:
        if fact.formula is normal(goal):
            return restated(fact.proof, goal)
    denial = Fact(negation(goal), 0, lambda: rules.assume(negation(goal)))
    with surviving_crashes(), suppress(OutOfTime):
        absurd = Search(settings, budget).refute([denial, *facts])
        return absurd and rules.contradiction(goal, absurd)
    return None


def routine(goal: Term, *facts: Theorem, effort: int = 0) -> Theorem:
    """A step that this solver is expected to make, such as `x >= 0` from `x > 1`. Raises `Unproved` if not.

    Its work is charged to no search, so a cached lemma may use it.
    """
    theorem = prove(facts, goal, Budget(_ROUTINE_SECONDS), effort)
    if theorem is None:
        raise Unproved
    return theorem
