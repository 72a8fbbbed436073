"""A goal of `reasoning` with its facts and limits, and the loop that tries the methods on it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.kernel.normal import negation, normal
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import COMPARISONS, TRUE, Term
from deltaphi.proofs.prover.budget import Budget, OutOfTime
from deltaphi.proofs.prover.failures import Unproved, surviving_crashes
from deltaphi.proofs.prover.logic import evident, restated
from deltaphi.proofs.prover.method import Method
from deltaphi.proofs.prover.relevance.knowledge import Knowledge

Close = Callable[["Task"], Theorem | None]

_CONJECTURES = "the facts that rest on a conjecture"


@dataclass(frozen=True)
class Task:
    """The goal `formula`, to be proved from the facts in `known`.

    Each method has a cost, which is taken from the `allowance` of its subgoals, so the allowance limits how
    deeply methods nest. `seconds` limits each call of a solver. `barred` holds the methods, case splits and
    other moves that this goal and its subgoals may not use. `least_radius` is how many rings of facts
    `nearby` must be willing to gather.

    A goal `is_doubtful` if it may be false though the original goal is true, as one side of an `or` may be.
    It is tested on small models first. A goal `is_guess` if it is one of many candidates, and so gets less
    effort.
    """

    known: Knowledge
    formula: Term
    methods: Sequence[Method[Close]]
    budget: Budget
    allowance: int
    seconds: float
    barred: frozenset[object] = frozenset()
    is_guess: bool = False
    is_doubtful: bool = False
    least_radius: int = 1
    unproved: list[Term] = field(default_factory=list)  # The parts of the first goal that failed.
    depth: int = 0

    @property
    def is_comparison(self) -> bool:
        """Whether the goal is an equation or an inequality."""
        return self.formula.op in COMPARISONS and self.formula.op != "!="

    def then(self, formula: Term, known: Knowledge | None = None, without: Sequence[object] = ()) -> Task:
        """A subgoal with the same limits. `known` replaces the facts, and `without` is added to `barred`."""
        barred = self.barred.union(without)
        return replace(self, formula=formula, known=known or self.known, barred=barred, depth=self.depth + 1)

    def scalar(self) -> Task:
        """The same goal with allowance 0, so that only the methods that cost nothing are tried."""
        radius = max(self.least_radius, 2 if self.allowance else 1)
        return replace(self, allowance=0, least_radius=radius, is_guess=False)

    def guess(self) -> Task:
        """The same goal marked as a guess, with the budget of at most three calls of a solver."""
        return replace(self, is_guess=True, budget=self.budget.part(3 * self.seconds))

    def doubtful(self) -> Task:
        """The same goal, as one that may be false."""
        return replace(self, is_doubtful=True)

    def afresh(self) -> Task:
        """The same goal, no longer marked as a guess."""
        return replace(self, is_guess=False)

    def prove(self) -> Theorem | None:
        """The goal by the first method that closes it, with every conjecture that it used proved too."""
        form, memory = normal(self.formula), self.known.memory
        if form is TRUE:
            return evident(self.formula)
        if found := memory.get(("proved", form)) or self.known.plain.get(form):
            return restated(found, self.formula)
        if self.budget.left <= 0 or (self.is_doubtful and self.known.doubts(form)):
            return None
        limits = self.barred, self.allowance, self.seconds, self.is_guess, self.least_radius
        failure = "failed", form, limits
        for close, cost, *_ in () if failure in memory else self.methods:
            if close not in self.barred and cost <= self.allowance and self.budget.left > 0:
                with suppress(Unproved, Rejected, OutOfTime, RecursionError), surviving_crashes():
                    is_doubtful = self.is_doubtful or cost > 0  # A method with a cost may lose something.
                    found = close(replace(self, allowance=self.allowance - cost, is_doubtful=is_doubtful))
                    if found := found and self._settled(found):
                        memory["proved", form] = found
                        return restated(found, self.formula)
        if self.budget.left > 0:
            memory[failure] = None
        if not self.is_doubtful and not self.barred:
            self.unproved.append(self.formula)
        return None

    def by_cases(self, condition: Term) -> Theorem | None:
        """Prove the goal twice, assuming the condition and then its negation, and join the two proofs."""
        holds, fails = (
            self.then(self.formula, self.known.assuming(case), [condition])
            for case in (condition, negation(condition))
        )
        first = holds.prove()
        second = first and fails.prove()
        return first and second and rules.cases(condition, first, second)

    def may_use(self, fact: Theorem) -> bool:
        """False for a fact that rests on a conjecture, while a conjecture is being proved."""
        return _CONJECTURES not in self.barred or self.known.conjectures.keys().isdisjoint(fact.hypotheses)

    def _settled(self, theorem: Theorem) -> Theorem | None:
        """Prove the conjectures among a theorem's hypotheses and remove them. None if one is not proved."""

        def prove(known: Knowledge, formula: Term) -> Theorem | None:
            barred = frozenset([_CONJECTURES])
            return Task(known, formula, self.methods, self.budget, 1, 2 * self.seconds, barred).prove()

        conjectures = self.known.conjectures
        for formula in sorted(theorem.hypotheses & conjectures.keys(), key=lambda formula: formula.serial):
            if formula not in self.known.plain:
                if (lemma := conjectures[formula](prove)) is None:
                    return None
                theorem = rules.cut(lemma, theorem)
        return theorem
