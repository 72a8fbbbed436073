"""The argument for one step: fix its variables, assume its premises, then follow its hints."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.calculus import defined
from deltaphi.proofs.kernel.printing import index_range
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import TRUE, Term, body_at, implies, make, substitute
from deltaphi.proofs.language.outline import Citation, Step
from deltaphi.proofs.prover import core, logic
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.prover.core.search import Fact
from deltaphi.proofs.prover.goals import Prover
from deltaphi.proofs.prover.outlines.citations import BadCitation, Citer
from deltaphi.proofs.prover.outlines.scope import Scope
from deltaphi.proofs.prover.saturation import assumed

if TYPE_CHECKING:
    from deltaphi.proofs.prover.outlines.invariants import Invariants


class Advice(NamedTuple):
    """What `Invariants.advice` says about a goal.

    `facts` are invariants to add. They are `is_enough` if z3 finds that the goal follows with them. `note` is
    for the user, should the goal stay open.
    """

    facts: Sequence[Fact] = ()
    is_enough: bool = False
    note: str = ""


class Argument:
    """Proves a step's formula, leaving its definedness aside. After a failure, `notes` says what was open."""

    def __init__(
        self,
        step: Step,
        theorems: Callable[[str], Theorem | None],
        prove_inner: Callable[[Scope, Step], Theorem | None],
        new_budget: Callable[[], Budget],
        is_hopeless: Callable[[float], bool],
        invariants: Invariants | None = None,
    ) -> None:
        self._is_hopeless, self._invariants = is_hopeless, invariants
        self._step, self._theorems, self._prove_inner = step, theorems, prove_inner
        self._new_budget = new_budget
        self.notes: list[str] = []
        self.stuck: Term | None = None

    def prove(self, scope: Scope, goal: Term) -> list[Theorem]:
        """The goal's theorem, then those of the inner steps that may help to show that it is defined.

        The list is empty if the goal was not proved.
        """
        if not has_hints(self._step):
            # The prover may need an induction, and so must see the quantifiers.
            return list(filter(None, [self._conclude(scope, goal, [], base=False)]))
        return self._enter(scope.inner(), goal, self._step.variables, base=False)

    def _enter(self, scope: Scope, goal: Term, variables: Sequence[Term], base: bool) -> list[Theorem]:
        """Fix the step's variables and assume its premises, then prove its inner steps and what remains.

        `base` marks the base of an induction, where inner steps and most hints are left out.
        """
        if goal.op == "forall" and variables:
            variable = variables[0]
            scope = replace(scope, variables=[*scope.variables, variable])
            if variable is self._step.induction:
                return self._induct(scope, goal, variables)
            inside = self._enter(scope, body_at(goal, variable), variables[1:], base)
            return [rules.generalise(variable, theorem) for theorem in inside]
        if goal.op == "implies":
            inside = self._enter(scope.assuming(goal.args[0]), goal.args[1], variables, base)
            return [rules.discharge(goal.args[0], theorem) for theorem in inside]
        inner = [self._prove_inner(scope, step) for step in (() if base else self._step.steps)]
        proved = [theorem for theorem in inner if theorem is not None]
        theorem = self._conclude(scope, goal, proved, base)
        if theorem is None:
            return []
        useful = [] if defined(self._step.formula) is TRUE else proved
        return [scope.release(found) for found in (theorem, *useful) if not scope.hides(found.conclusion)]

    def _induct(self, scope: Scope, goal: Term, variables: Sequence[Term]) -> list[Theorem]:
        variable = variables[0]
        low, limit, claim = _induction_form(goal, variable)
        bounded = implies(limit, claim)
        first = self._enter(scope.inner(), substitute(bounded, {variable: low}), variables[1:], base=True)
        if not first:
            self.notes.insert(0, f"the induction's base, {variable} = {low}, is open")
        before = rules.assume(make("and", low <= variable, bounded))
        further = substitute(limit, {variable: variable + 1})
        hypothesis = rules.apply(rules.conjunct(before, 1), core.routine(limit, rules.assume(further)))
        inside = scope.assuming(low <= variable, rules.conjunct(before, 0)).assuming(further)
        inside = inside.assuming(claim, hypothesis)
        inside.assumptions.append(before.conclusion)
        inside.named["hypothesis"] = hypothesis
        following = self._enter(
            inside, substitute(claim, {variable: variable + 1}), variables[1:], base=False
        )
        if not first or not following:
            return []
        step = rules.generalise(
            variable, rules.discharge(before.conclusion, rules.discharge(further, following[0]))
        )
        return [rules.restate(logic.use(rules.induction(variable, low, bounded), first[0], step), goal)]

    def _conclude(self, scope: Scope, goal: Term, inner: list[Theorem], base: bool) -> Theorem | None:
        """Prove the goal from the step's citations, case splits and witnesses, and the `inner` theorems."""
        citations = [c for c in self._step.citations if not base or (c.name in scope.named and _is_bare(c))]
        # Other theorems are proved first, so that their time is not charged to this step.
        sources = [
            scope.named[c.name] if c.name in scope.named else self._theorems(c.name) for c in citations
        ]
        prover = Prover(self._new_budget(), self._is_hopeless, scope.variables)
        near = [*[Fact.of(part) for theorem in inner for part in logic.parts(theorem)], *scope.ambient]
        citer, cited = Citer(prover, goal, near, scope.remote), []
        # Local facts come first, since a theorem's hypotheses may need them.
        for citation, source in sorted(
            zip(citations, sources, strict=True), key=lambda c: c[0].name not in scope.named
        ):
            if source is None:
                citer.notes.append(f"'{citation.name}' is not proved, so it was not used")
            else:
                cited += (citer.fact if citation.name in scope.named else citer.theorem)(citation, source)
        splits, witnesses = ((), ()) if base else (self._step.splits, self._step.witnesses)

        def by_cases(facts: list[Fact], splits: Sequence[Term], advice: Advice) -> Theorem | None:
            if not splits:
                is_hinted = bool(cited or inner) or advice.is_enough
                return prover.prove(goal, facts, [*advice.facts, *scope.remote], witnesses, is_hinted)
            holds = by_cases([assumed(splits[0]), *facts], splits[1:], advice)
            fails = holds and by_cases([assumed(make("not", splits[0])), *facts], splits[1:], advice)
            return holds and fails and rules.cases(splits[0], holds, fails)

        facts, advice = [*cited, *near], Advice()
        invariants = self._invariants if self._invariants and self._invariants.bear_on(goal) else None
        if invariants and not has_hints(self._step):
            advice = invariants.advice(goal, [*facts, *scope.remote])
        theorem = by_cases(facts, splits, advice)
        if theorem is None and invariants and not self._is_hopeless(math.inf):
            tried, advice = advice, invariants.advice(goal, [*facts, *scope.remote], has_failed=True)
            if advice.facts and not tried.facts:
                prover = Prover(self._new_budget(), self._is_hopeless, scope.variables)
                theorem = by_cases(facts, splits, advice)
        if theorem is None:
            self.notes += citer.notes
            self.stuck = prover.stuck if self.stuck is None else self.stuck
            if prover.stuck is not None and prover.stuck is not self._step.formula:
                self.notes.append(f"open: {prover.stuck}")
            self.notes += filter(None, [advice.note])
        return theorem


def has_hints(step: Step) -> bool:
    """Whether a step has a `by` line, or steps of its own."""
    return bool(step.steps or step.citations or step.splits or step.witnesses) or step.induction is not None


def _is_bare(citation: Citation) -> bool:
    return not citation.values and not citation.summed


def _induction_form(goal: Term, variable: Term) -> tuple[Term, Term, Term]:
    """Split `forall k in a..b: P` into a, `k <= b` and P. With no upper end, the second is `true`."""
    if (ranged := index_range(goal, variable)) is not None:
        return ranged[0], variable <= ranged[1], ranged[2]
    body = body_at(goal, variable)
    if variable.integer and body.op == "implies" and body.args[0].op in ("<=", ">="):
        premise = body.args[0]
        low, high = premise.args if premise.op == "<=" else reversed(premise.args)
        if high is variable and low.integer and variable.value not in low.symbols:
            return low, TRUE, body.args[1]
    name = variable.value.name
    raise BadCitation(
        f"induction needs 'forall {name} in a..b' or 'forall integer {name}: {name} >= a implies'"
    )
