"""Invariants that a proof on paper leaves unsaid, such as `0 <= timer[t] <= limit`.

Simple guesses about the algorithm's state are listed: bounds, comparisons, and that one test implies another.
Those that fail at the start are dropped, and then those that one step can break though all the remaining ones
held before it. z3 does the dropping. What is left is proved by one induction, so nothing rests on z3.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import combinations, islice, product
from typing import NamedTuple

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.kernel.normal import negation, normal
from deltaphi.proofs.kernel.printing import show
from deltaphi.proofs.kernel.terms import (
    COMPARISONS,
    ZERO,
    Term,
    body_at,
    is_variable,
    make,
    substitute,
    subterms,
)
from deltaphi.proofs.language.outline import Citation, Step
from deltaphi.proofs.prover.budget import Budget, OutOfTime
from deltaphi.proofs.prover.core.search import Fact
from deltaphi.proofs.prover.outlines.argument import Advice, Argument
from deltaphi.proofs.prover.outlines.probing import Probe, instances, opened
from deltaphi.proofs.prover.outlines.scope import Scope
from deltaphi.proofs.prover.outlines.states import State, members_of, offset_of, state_of
from deltaphi.proofs.prover.relevance.neighbourhood import has_sum
from deltaphi.proofs.verdicts import list_values

_MOST_LEVELS, _MOST_TESTS = 8, 8
_PROBE_SECONDS, _GUESSING_SECONDS = 0.8, 1.5
_NOTE_WIDTH = 200


def _guesses(state: State, hypotheses: Sequence[Term]) -> Iterator[Term]:
    """Formulas about the state at `state.time`, made of the constants and the tests in the hypotheses."""
    levels, tests = {ZERO: None}, dict[Term, None]()
    for formula in hypotheses:
        is_timed = formula.op == "forall" and formula.value
        for part in subterms(body_at(formula, state.time) if is_timed else formula):
            if part.op in COMPARISONS and not part.loose and not part.symbols.isdisjoint(state.families):
                levels |= dict.fromkeys(map(normal, _constants(part, state.time)))
                tests |= dict.fromkeys(_as_test(part, state))
    members = state.at(state.time)
    for left, right in (*product(members, islice(levels, _MOST_LEVELS)), *combinations(members, 2)):
        yield from (left <= right, left >= right, left < right, left > right)
    for first, second in combinations(islice(tests, _MOST_TESTS), 2):
        for one, other in product((first, negation(first)), (second, negation(second))):
            yield make("or", one, other)


def _constants(term: Term, time: Term) -> Iterator[Term]:
    """The largest terms without a family or the time, outside indices: `2*d` in `x[t + 1] <= 2*d`."""
    if not term.formula and not any(known.arity or known == time.value for known in term.symbols):
        yield from [] if term.loose else [term]
    elif term.op not in ("symbol", "sum"):
        for part in term.args:
            yield from _constants(part, time)


def _as_test(comparison: Term, state: State) -> list[Term]:
    """A comparison about the state at one time, shifted to `state.time`: `x[t + 1] > 0` gives `x[t] > 0`.

    It comes as a list, which is empty for any other comparison.
    """
    offsets = {offset_of(member, state.time) for member in members_of(comparison)}
    if any(known.arity and known not in state.families for known in comparison.symbols) or len(offsets) != 1:
        return []
    offset = offsets.pop()
    return [] if offset is None else [normal(substitute(comparison, {state.time: state.time - offset}))]


def likely_invariant(state: State, hypotheses: Sequence[Fact], budget: Budget) -> Term | None:
    """The guesses that z3 finds to hold at every time, as one formula in which none follows from the rest."""
    time, first = state.time, state.first

    def surviving(guesses: list[Term], premises: list[Term], then: Term, is_step: bool) -> list[Term]:
        later = {guess: substitute(guess, {time: then}) for guess in guesses}
        members = [*state.at(then), *(state.at(time) if is_step else ())]
        facts = instances(hypotheses, premises, make("and", *[member >= 0 for member in members]), budget)
        probe = Probe(facts, [*later.values(), *(guesses if is_step else ())], budget)
        while guesses and not probe.implies(guesses if is_step else (), map(later.__getitem__, guesses)):
            guesses = [guess for guess in guesses if probe.holds(later[guess])]
        return guesses

    kept = list(dict.fromkeys(_guesses(state, [fact.proof.conclusion for fact in hypotheses])))
    kept = surviving(kept, [state.reaches(first)], first, is_step=False)
    kept = surviving(kept, [first <= time, state.reaches(time + 1)], time + 1, is_step=True)
    plain = [fact.formula for fact in hypotheses if not any(known.arity for known in fact.formula.symbols)]
    probe = Probe(plain, kept, budget)
    for guess in reversed(kept.copy()):
        if probe.implies([other for other in kept if other is not guess], [guess]):
            kept.remove(guess)
    return state.always(make("and", *kept)) if kept else None


class _Answer(NamedTuple):
    """Whether z3 finds that a claim follows, or None if it gave up. The note names a state where it fails."""

    follows: bool | None = None
    note: str = ""


class Invariants:
    """The invariants of one theorem, which are sought and proved when a goal first seems to need them."""

    def __init__(self, hypotheses: Scope, new_budget: Callable[[], Budget]) -> None:
        self._scope, self._new_budget = hypotheses, new_budget
        self._hypotheses = [*hypotheses.ambient, *hypotheses.remote]
        self._state = state_of([fact.proof.conclusion for fact in self._hypotheses])
        self._is_used = False

    def bear_on(self, goal: Term) -> bool:
        """Whether the hypotheses have a state, and the goal is about families."""
        return self._state is not None and any(known.arity for known in goal.symbols)

    def advice(self, goal: Term, facts: Sequence[Fact], has_failed: bool = False) -> Advice:
        """What to add to the facts of a goal.

        If z3 cannot tell whether it needs the invariants, it gets them once it `has_failed` without them, or
        if an earlier goal needed them or was a step inequality.
        """
        premises, claim = opened(goal, facts)
        alone = _Answer() if has_sum(normal(claim)) else self._ask(facts, premises, claim)
        if alone.follows:
            # After a step inequality, the bound on the totals needs the range of the potential.
            self._is_used |= self._state is not None and self._state.time_before(claim) is not None
            return Advice(is_enough=True)
        helped = alone
        if alone.follows is not None and self._supposed:
            helped = self._ask([*facts, *self._supposed], premises, claim)
            self._is_used |= helped.follows is not False
        if helped.note:
            return Advice(note=helped.note)
        facts = self._proved if has_failed or self._is_used else []
        return Advice(facts, bool(facts and helped.follows))

    @cached_property
    def _supposed(self) -> list[Fact]:
        """The invariant that z3 suggests, as an unproved hypothesis, in a list of at most one."""
        assert self._state is not None
        with suppress(OutOfTime, Rejected):
            budget = self._new_budget().part(_GUESSING_SECONDS)
            if (invariant := likely_invariant(self._state, self._hypotheses, budget)) is not None:
                return [Fact.of(rules.assume(invariant), 1)]
        return []

    @cached_property
    def _proved(self) -> list[Fact]:
        """That invariant, proved by induction, in a list of at most one."""
        assert self._state is not None
        time, budget = self._state.time, self._new_budget()  # The base and the step share one budget.
        for formula in [fact.proof.conclusion for fact in self._supposed]:
            step = Step("", 0, "", formula, (time,), citations=(Citation("hypothesis"),), induction=time)
            argument = Argument(step, lambda _: None, lambda *_: None, lambda: budget, lambda _: False)
            for theorem in argument.prove(self._scope, formula):
                return [Fact.of(theorem, 1)]
        return []

    def _ask(self, facts: Sequence[Fact], premises: Sequence[Term], claim: Term) -> _Answer:
        assert self._state is not None
        budget, shown = self._new_budget().part(_PROBE_SECONDS), _before_step(self._state, claim)
        with suppress(OutOfTime, Rejected):
            probe = Probe(instances(facts, premises, claim, budget), [claim, *shown], budget)
            if (follows := probe.implies((), [claim])) or probe.is_loose or not shown:
                return _Answer(follows)
            where = list_values({show(term): str(probe.value(term)) for term in shown}, _NOTE_WIDTH)
            return _Answer(False, f"it can fail from {where}: if no run gets there, add a step that says why")
        return _Answer()


def _before_step(state: State, claim: Term) -> list[Term]:
    """For a claim about two successive states: its constants, and the members of the first state."""
    if (time := state.time_before(claim)) is None:
        return []
    constants = [part for part in subterms(claim) if is_variable(part) and part.value not in time.symbols]
    return [*constants, *state.at(time)]
