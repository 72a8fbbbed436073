"""Proving a proof file's steps in order."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.calculus import defined, expand
from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.kernel.normal import normal
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.statement import Statement, assumption, establish, obligation
from deltaphi.proofs.kernel.terms import FALSE, TRUE, Symbol, Term, make
from deltaphi.proofs.language.outline import Outline, Step
from deltaphi.proofs.prover import core, logic
from deltaphi.proofs.prover.budget import Budget, OutOfTime
from deltaphi.proofs.prover.core.search import Fact
from deltaphi.proofs.prover.goals import Prover
from deltaphi.proofs.prover.outlines.argument import Argument, has_hints
from deltaphi.proofs.prover.outlines.citations import BadCitation
from deltaphi.proofs.prover.outlines.scope import Scope
from deltaphi.proofs.prover.saturation import is_quantified


@dataclass(frozen=True)
class StepProof:
    """How one step went. `context` is the step as a claim under everything that it may assume.

    `theorem` establishes the context, and is None unless the step is proved. Then one of two things holds.
    Either it follows from the failed steps that `rests_on` names, or it failed itself, and `stuck` is the
    part that stayed open, if the search got that far.
    """

    step: Step
    name: str
    theorem: Theorem | None
    context: Statement
    note: str
    seconds: float
    rests_on: tuple[str, ...] = ()
    stuck: Term | None = None

    @property
    def proved(self) -> bool:
        """Whether the step has a theorem."""
        return self.theorem is not None


@dataclass(frozen=True)
class Proof:
    """`theorem` says that the assumptions imply the claim, and is None if any step failed.

    `certifiable` holds the proved top-level steps that stand on the statement alone, and last the theorem.
    `note` says why the steps that are missing from `steps` were not tried.
    """

    theorem: Theorem | None
    certifiable: list[tuple[Statement, Theorem]]
    steps: list[StepProof]
    note: str = "it was not reached"


def prove_outline(
    outline: Outline,
    theorems: Callable[[str], Theorem | None],
    seconds_per_step: float,
    begin: Callable[[int], str | None] = lambda _: None,
    is_false: Callable[[Statement, float], bool] = lambda *_: False,
    known: Sequence[tuple[Statement, Theorem]] = (),
    within: Budget | None = None,
) -> Proof:
    """Try every step of an outline. `theorems` gives the `Proof.theorem` of a cited block, if proved.

    `begin` is called with a step's line before work on it, and with the block's own line for the work between
    steps. It may return a reason to skip that work. `is_false` is called with a step's context and the work
    spent on it, and ends the search for that step by returning True. `known` holds what was already proved
    from the same hypotheses. If `within` is given, every step's work is charged to it.
    """
    if cause := begin(outline.line):
        return Proof(None, [], [], cause)
    new_budget = partial(within.part if within else Budget, seconds_per_step)
    try:
        return _OutlineProver(outline, theorems, new_budget, begin, is_false).prove(known)
    except Rejected as error:
        return Proof(None, [], [], f"the kernel cannot take this theorem: {error}")


def _claim_of(theorem: Theorem, claim: Term) -> Theorem:
    """From `obligation(claim)`, the claim alone."""
    return theorem if defined(claim) is TRUE else rules.conjunct(theorem, 1)


def _is_paired(given: Term) -> bool:
    """Whether a hypothesis H is assumed as the conjunction `H is defined and H`, and not as H alone."""
    return not given.derives and assumption(given) is not given


class _OutlineProver:
    def __init__(
        self,
        outline: Outline,
        theorems: Callable[[str], Theorem | None],
        new_budget: Callable[[], Budget],
        begin: Callable[[int], str | None],
        is_false: Callable[[Statement, float], bool],
    ) -> None:
        self._is_false = is_false
        self._outline, self._theorems, self._new_budget, self._begin = outline, theorems, new_budget, begin
        self._results: list[StepProof] = []
        self._nested_seconds = 0.0
        self._stuck: dict[str, Term | None] = {}
        self._failures: dict[Term, str] = {}  # Each failed step's name, by the hypothesis that stands for it.
        self._invariants = None
        if any(known.arity for given in outline.given for known in given.formula.symbols):
            from deltaphi.proofs.prover.outlines.invariants import Invariants

            self._invariants = Invariants(self._hypotheses(), new_budget)

    def prove(self, known: Sequence[tuple[Statement, Theorem]]) -> Proof:
        outline, scope = self._outline, self._hypotheses()
        for earlier, fact in known:
            scope.named[earlier.name.rpartition("/")[2]] = shown = _claim_of(fact, earlier.claim)
            scope.remote += [Fact.of(part, 1) for part in logic.parts(shown)]
        statement, certifiable = outline.statement, []
        hidden = {given.defines[0].value for given in outline.local_definitions if given.defines}
        found = [self._step(scope, step, step.name) for step in outline.steps]
        self._begin(outline.line)
        self._require_definitions(scope)
        self._results.sort(key=lambda result: result.step.line)
        failed = {result.name for result in self._results if not result.proved}
        for step, theorem in zip(outline.steps[:-1], found, strict=False):
            stands_alone = not scope.hides(step.formula) and hidden.isdisjoint(step.formula.symbols)
            if theorem is not None and step.name not in failed and stands_alone:
                claim = statement._replace(name=f"{outline.name}/{step.name}", claim=step.formula)
                certifiable.append((claim, self._without_local_definitions(scope.release(theorem))))
        if failed or found[-1] is None:
            return Proof(None, certifiable, self._results)
        certifiable.append((statement, self._without_local_definitions(scope.release(found[-1]))))
        together = rules.assume(make("and", *map(assumption, (*statement.given, *statement.trusted))))
        theorem = _claim_of(certifiable[-1][1], statement.claim)
        for position in range(len(together.conclusion.args)):
            theorem = rules.cut(rules.conjunct(together, position), theorem)
        return Proof(rules.discharge(together.conclusion, theorem), certifiable, self._results)

    def _theorem(self, name: str) -> Theorem | None:
        started = time.process_time()
        theorem = self._theorems(name)
        self._nested_seconds += time.process_time() - started
        return theorem

    def _hypotheses(self) -> Scope:
        scope, local = Scope(), self._outline.local_definitions
        for given in self._outline.given:
            theorem = rules.assume(given.formula if given in local else assumption(given.formula))
            facts = [theorem]
            if given not in local and _is_paired(given.formula):
                theorem = rules.conjunct(theorem, 1)
                # That a definition has a value is to be proved, not assumed.
                facts = [theorem] if given.defines else [theorem, rules.conjunct(facts[0], 0)]
            for part in [part for fact in facts for part in logic.parts(fact)]:
                plain = not is_quantified(part.conclusion)
                (scope.ambient if plain else scope.remote).append(Fact.of(part, 1))
            if given.name is not None:
                scope.named[given.name] = theorem
        return scope

    def _without_local_definitions(self, theorem: Theorem) -> Theorem:
        for given in reversed(self._outline.local_definitions):
            if given.defines is not None and normal(given.formula) in theorem.hypotheses:
                theorem = rules.define(*given.defines, theorem)
        return theorem

    def _step(self, scope: Scope, step: Step, name: str) -> Theorem | None:
        """Prove that a step is defined and true, record how it went, and add it to the scope."""
        given = (*[given.formula for given in self._outline.given], *scope.assumptions)
        context = Statement(name, given, (), step.formula)
        started, outer, self._nested_seconds = time.process_time(), self._nested_seconds, 0.0
        theorem = established = None
        rests_on: tuple[str, ...] = ()
        try:
            if not (note := self._begin(step.line) or ""):
                is_hopeless = partial(self._is_false, context)
                theorem, note = self._defined_and_true(scope, step, name, is_hopeless)
                if theorem is not None and (rests_on := self._rests_on(theorem)):
                    note = f"it rests on {', '.join(map(repr, rests_on))}, not yet proved"
                elif theorem is not None:
                    established = self._establish(context, theorem)
        except (BadCitation, Rejected) as error:
            theorem, note = None, str(error)
        except OutOfTime:
            theorem, note = None, "out of time"
        spent = time.process_time() - started
        seconds = spent - self._nested_seconds
        result = StepProof(step, name, established, context, note, seconds, rests_on, self._stuck.get(name))
        self._nested_seconds = outer + spent
        self._results.append(result)
        theorem = theorem or self._suppose(step, name)
        scope.named[step.name] = claim = theorem and _claim_of(theorem, step.formula)
        if claim is not None and step.obtains:
            scope.obtain(step.name, claim, step.variables)
        elif claim is not None:
            scope.remote += [Fact.of(part, 1) for part in logic.parts(claim)]
        return theorem

    def _suppose(self, step: Step, name: str) -> Theorem | None:
        """A failed step, under a false hypothesis of its own, such as `abs(3) < 0`.

        Whatever uses the step inherits that hypothesis, so the kernel can never take it for proved. It has no
        variable, so it does not stand in the way of closing a `forall`.
        """
        size = len(self._failures) + 1
        marker = rules.assume(make("abs", size) < 0)
        self._failures[normal(marker.conclusion)] = name
        absurd = core.routine(FALSE, marker)
        try:
            return rules.contradiction(obligation(step.formula), absurd)
        except Rejected:  # The step is past a limit of the kernel.
            return None

    def _rests_on(self, theorem: Theorem) -> tuple[str, ...]:
        return tuple(name for marker, name in self._failures.items() if marker in theorem.hypotheses)

    def _defined_and_true(
        self, scope: Scope, step: Step, name: str, is_hopeless: Callable[[float], bool]
    ) -> tuple[Theorem | None, str]:
        def inner(inside: Scope, nested: Step) -> Theorem | None:
            theorem = self._step(inside, nested, f"{name}.{nested.name}")
            self._begin(step.line)
            return theorem and _claim_of(theorem, nested.formula)

        plain = replace(step, variables=()) if step.obtains else step
        argument = Argument(plain, self._theorem, inner, self._new_budget, is_hopeless, self._invariants)
        found = argument.prove(scope, expand(step.formula))
        if not found:
            self._stuck[name] = argument.stuck
            return None, "; ".join(argument.notes)
        condition = defined(step.formula)
        shown = self._condition(scope, condition, found, is_hopeless, has_hints(step))
        if isinstance(shown, Term):
            self._stuck[name] = shown
            return None, f"it holds where it is defined, but it was not shown that {shown}"
        both = found[0] if condition is TRUE else rules.conjoin([shown, found[0]])
        return logic.restated(both, obligation(step.formula)), ""

    def _condition(
        self,
        scope: Scope,
        condition: Term,
        found: Sequence[Theorem],
        is_hopeless: Callable[[float], bool],
        is_hinted: bool = False,
    ) -> Theorem | Term:
        """The proof of a condition of definedness, or the part of it that stays open."""
        prover, own = (
            Prover(self._new_budget(), is_hopeless, scope.variables),
            [Fact.of(theorem, 1) for theorem in found],
        )
        theorem = prover.prove(condition, scope.ambient, [*scope.remote, *own], is_hinted=is_hinted)
        return theorem or (condition if prover.stuck is None else prover.stuck)

    def _require_definitions(self, scope: Scope) -> None:
        """Withdraw `show`, and each step about a family whose definition may lack a value.

        This comes last, since any step may help to show that a definition has one.
        """
        doubts: dict[Symbol, str] = {}

        def doubt(formulas: Sequence[Term]) -> str:
            mentioned = frozenset[Symbol]().union(*[formula.symbols for formula in formulas])
            return next((cause for family, cause in doubts.items() if family in mentioned), "")

        for given in self._outline.given:
            if given.defines is not None:
                self._begin(self._outline.line)
                shown = self._condition(scope, defined(given.formula), (), lambda _: False)
                cause = doubt([given.formula])
                if isinstance(shown, Theorem) and self._rests_on(shown):
                    shown = defined(given.formula)
                if isinstance(shown, Term):
                    cause = f"the definition of {given.name} may lack a value: it was not shown that {shown}"
                if cause:
                    doubts[given.defines[0].value] = cause
        for place, result in enumerate(self._results):
            local = result.context.given[len(self._outline.given) :]
            cause = doubt(result.context.given if result.name == "show" else (result.step.formula, *local))
            if cause and result.proved:
                self._results[place] = replace(result, theorem=None, note=cause)

    def _establish(self, context: Statement, theorem: Theorem) -> Theorem:
        """Have the kernel confirm a step, after deriving each hypothesis H from `H is defined and H`."""
        for given in context.given:
            if _is_paired(given) and normal(given) in theorem.hypotheses:
                theorem = rules.cut(rules.conjunct(rules.assume(assumption(given)), 1), theorem)
        establish(context, theorem)
        return theorem
