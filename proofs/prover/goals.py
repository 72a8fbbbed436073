"""Proving one goal from a list of facts, in rounds that each get a share of the remaining work.

The rounds alternate between two searches: `reasoning`, which may nest more methods each time, and
`saturation`. A goal with witnesses, or with no sum or quantifier in it or its facts, gets only the latter.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import NamedTuple

from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import BINDERS, Term, subterms
from deltaphi.proofs.prover import scalar
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.prover.core.search import Fact
from deltaphi.proofs.prover.reasoning.methods import SUMS
from deltaphi.proofs.prover.reasoning.tasks import Task
from deltaphi.proofs.prover.relevance.knowledge import Knowledge, Means
from deltaphi.proofs.prover.saturation import GOOD_FAITH, Saturation, are_scalar


class _Round(NamedTuple):
    """One try at the goal: by `reasoning` with this `Task.allowance`, or by saturation if that is 0."""

    share: float
    allowance: int = 0
    seconds: float = 0  # For one call of a solver in a round of reasoning. In one of saturation, for it all.


_REASONING = (
    _Round(0.35, 1, 0.3),
    _Round(0.5, 2, 0.7),
    _Round(0.6, 3, 1),
    _Round(0.7, 4, 2),
    _Round(0.7, 5, 4),
)
_GLANCE, _LOOK, _STUDY = _Round(0.1, seconds=0.02), _Round(0.2, seconds=0.4), _Round(0.7, seconds=60)
_WITHOUT_HINTS = (_GLANCE, _REASONING[0], _LOOK, *_REASONING[1:], _STUDY._replace(share=1))
_WITH_HINTS = (_Round(0.25, seconds=60), _REASONING[0], _STUDY, *_REASONING[1:])


class Prover:
    """Proves goals within a budget. After a failure, `stuck` is the first part that stayed open.

    `is_hopeless` is called with the seconds of work spent so far. If it returns True, the search ends.
    `fixed` are the variables of the `forall` steps around the goal.
    """

    def __init__(
        self,
        budget: Budget,
        is_hopeless: Callable[[float], bool] = lambda _: False,
        fixed: Sequence[Term] = (),
    ) -> None:
        self.budget, self._fixed, self._start = budget, fixed, budget.left
        self._is_hopeless = is_hopeless
        self.stuck: Term | None = None

    def prove(
        self,
        goal: Term,
        chosen: Sequence[Fact],
        others: Sequence[Fact] = (),
        witnesses: Sequence[Term] = (),
        is_hinted: bool = False,
    ) -> Theorem | None:
        """Prove the goal from the `chosen` facts and the `others`, or return None.

        `witnesses` are values for the goal's `exists`. `is_hinted` says that the step cites facts or has
        inner steps, so the chosen facts probably suffice and saturation gets more work early.
        """
        facts = [*chosen, *others]
        if witnesses or are_scalar(goal, facts):
            saturation = Saturation(self.budget, others, self._is_false)
            found = saturation.close(goal, chosen, witnesses)
            self.stuck = None if found else saturation.stuck
            return found
        proofs = [fact.proof for fact in facts]
        cited = [fact.proof for fact in chosen if not fact.distance]
        with keeping_names([goal, *[proof.conclusion for proof in proofs]]):
            known = Knowledge(proofs, [goal, *self._fixed], Means(self.budget, scalar.prove), cited)
            stuck = goal
            for share, allowance, seconds in _WITH_HINTS if is_hinted else _WITHOUT_HINTS:
                if self.budget.left <= 0 or self._is_false(GOOD_FAITH):
                    break
                budget = self.budget.part(share * self.budget.left)
                if allowance:
                    task = Task(known, goal, SUMS, budget, allowance, seconds)
                    found = task.prove()
                    stuck = next(iter(task.unproved), stuck)
                else:
                    found = Saturation(budget.part(seconds), others, self._is_false).close(goal, chosen)
                if found:
                    return found
        self.stuck = stuck
        return None

    def glance(self, goal: Term, chosen: Sequence[Fact], others: Sequence[Fact]) -> Theorem | None:
        """Prove a goal only if that is easy, as the range of a cited fact mostly is."""
        return Saturation(self.budget, others, lambda _: False, quick=True).close(goal, chosen)

    def _is_false(self, after_seconds: float) -> bool:
        """Whether `is_hopeless` finds the goal false. It is not asked before `after_seconds` of work."""
        spent = self._start - self.budget.left
        return spent >= after_seconds and self._is_hopeless(spent)


@contextmanager
def keeping_names(formulas: Sequence[Term]) -> Iterator[None]:
    """Restore the printed names of the formulas' bound variables when the block ends.

    Sums that differ only in their variable's name are one object, so building one can rename another.
    """
    names = {binder: binder.hint for formula in formulas for binder in _binders(formula)}
    try:
        yield
    finally:
        for binder, name in names.items():
            binder.hint = name


@cache
def _binders(formula: Term) -> list[Term]:
    return [part for part in subterms(formula) if part.op in BINDERS]
