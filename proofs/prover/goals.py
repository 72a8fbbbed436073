"""Proving one goal from a list of facts, by ever dearer means."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from flint import fmpq

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import ATOMS, comparison, normal
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import (
    COMPARISONS,
    TRUE,
    Term,
    between,
    body_at,
    fresh,
    make,
    subterms,
    unbind,
)
from deltaphi.proofs.prover import core, scalar, sums
from deltaphi.proofs.prover.budget import Budget, OutOfTime
from deltaphi.proofs.prover.core.rows import to_term
from deltaphi.proofs.prover.core.search import Fact, Search, Settings
from deltaphi.proofs.prover.logic import evident, exhibit, restated


class _Means(NamedTuple):
    """One way to try a goal: the core solver, or the scalar prover on what the core's matching finds."""

    settings: Settings
    seconds: float
    scalar: bool = False


def _settings(effort: int, reach: int) -> Settings:
    return Settings(effort, reach, strict=reach == 1, theory=sums.theory)


_LINEAR = _Means(_settings(0, 1), 0.2)
_NEAR = _Means(_settings(1, 1), 0.2)
_WIDER = _Means(_settings(1, 2), 0.3)
_WIDEST = _Means(_settings(2, 3), 0.5)
_SCALAR_NEAR = _Means(_settings(0, 1), 0.3, scalar=True)
_SCALAR_WIDER = _Means(_settings(0, 2), 1, scalar=True)
_GLANCE = 0.03  # Seconds for the core solver before a scalar goal goes to the scalar prover.
_GOOD_FAITH = 0.3  # Seconds before a goal with families is suspected of being false.
_PATIENCE = 4  # How many times longer an attempt gets after it has run out of time.


@cache
def _operators(formula: Term) -> frozenset[str]:
    return frozenset(
        term.op for term in subterms(normal(formula)) if term.op != "^" or not _whole_power(term)
    )


def _whole_power(term: Term) -> bool:
    return term.args[1].op == "number" and term.args[1].integer


def is_quantified(formula: Term) -> bool:
    """Whether a formula holds a quantifier."""
    return not _operators(formula).isdisjoint(("forall", "exists"))


def _is_scalar(formula: Term) -> bool:
    return _operators(formula).isdisjoint(("forall", "exists", "sum"))


def _is_transcendental(formula: Term) -> bool:
    return not _operators(formula).isdisjoint(("exp", "log", "log2", "^"))


def assumed(formula: Term) -> Fact:
    """A formula as a hypothesis that is as near as the goal."""
    return Fact.of(rules.assume(formula))


class Prover:
    """Proves goals within a budget. After a failure, `stuck` is the first part that stayed open.

    `is_hopeless` is asked before the dear means, so that a false step does not use up the budget.
    """

    def __init__(self, budget: Budget, is_hopeless: Callable[[], bool] = lambda: False) -> None:
        self.budget, self._is_hopeless = budget, is_hopeless
        self._in_good_faith = budget.part(_GOOD_FAITH)
        self.stuck: Term | None = None

    def prove(
        self,
        goal: Term,
        chosen: Sequence[Fact],
        others: Sequence[Fact] = (),
        witnesses: Sequence[Term] = (),
        quick: bool = False,
    ) -> Theorem | None:
        """The goal from the chosen facts, or failing that with the others too."""

        def within(part: Term, *more: Fact, values: Sequence[Term] = witnesses) -> Theorem | None:
            return self.prove(part, [*more, *chosen], others, values, quick)

        if normal(goal) is TRUE:
            return evident(goal)
        for fact in (*chosen, *others):
            if fact.formula is normal(goal):
                return restated(fact.proof, goal)
        match goal.op:
            case "and":
                return self._each(goal, within)
            case "forall":
                variable, body = unbind(goal, *_mentioned([*chosen, *others]))
                inner = within(body)
                return inner and rules.generalise(variable, inner)
            case "implies":
                inner = within(goal.args[1], assumed(goal.args[0]))
                return inner and rules.discharge(goal.args[0], inner)
            case "exists" if witnesses:
                inner = within(body_at(goal, witnesses[0]), values=witnesses[1:])
                return inner and exhibit(goal, witnesses[0], inner)
        theorem = self._leaf(goal, chosen, others, quick)
        if theorem is None and self.stuck is None and not quick:
            self.stuck = goal
        return theorem

    def _each(self, goal: Term, prove: Callable[..., Theorem | None]) -> Theorem | None:
        proved: list[Theorem] = []
        for part in goal.args:
            theorem = prove(part, *[Fact.of(earlier, 1) for earlier in proved])
            if theorem is None:
                return None
            proved.append(theorem)
        return rules.conjoin(proved)

    def _leaf(
        self, goal: Term, chosen: Sequence[Fact], others: Sequence[Fact], quick: bool
    ) -> Theorem | None:
        everything = [*chosen, *others]
        if not quick and all(
            _is_scalar(formula) for formula in (goal, *[fact.formula for fact in everything])
        ):
            return self._try_scalar(goal, chosen, everything)
        families = {known for fact in chosen if not fact.distance for known in fact.formula.symbols}
        families |= goal.symbols
        related = [fact for fact in others if all(s in families or not s.arity for s in fact.formula.symbols)]
        near = [*chosen, *related]
        plan = [(_LINEAR, chosen)] if "sum" in _operators(goal) else []
        plan += [(_NEAR, chosen), (_NEAR, near)]
        if not quick:
            plan += [(_SCALAR_NEAR, near)] if _is_transcendental(goal) else []
            plan += [(_WIDER, chosen), (_NEAR, everything), (_WIDER, near), (_SCALAR_NEAR, near)]
            plan += [(_WIDER, everything), (_WIDEST, near), (_SCALAR_WIDER, everything)]
        waiting = deque({(means, len(facts)): (means, facts) for means, facts in plan}.values())
        while waiting and self.budget.left > 0:
            if self._in_good_faith.left <= 0 and self._is_hopeless():
                break
            means, facts = waiting.popleft()
            budget, could_have_more = self.budget.part(means.seconds), self.budget.left > means.seconds
            theorem = self._attempt(goal, facts, means, budget)
            if theorem is not None:
                return theorem
            # The scalar prover shares its time among methods, so it can be cut short with some left.
            if could_have_more and budget.left <= (means.seconds / 2 if means.scalar else 0):
                waiting.append((means._replace(seconds=_PATIENCE * means.seconds), facts))
        return None

    def _try_scalar(self, goal: Term, chosen: Sequence[Fact], everything: Sequence[Fact]) -> Theorem | None:
        theorem = core.solve(chosen, goal, _NEAR.settings, self.budget.part(_GLANCE))
        if theorem is None and len(chosen) < len(everything):
            theorem = core.solve(everything, goal, _NEAR.settings, self.budget.part(_GLANCE))
        if theorem is not None or self._is_hopeless():
            return theorem
        if len(chosen) < len(everything):
            theorem = _scalar(chosen, goal, self.budget.part(self.budget.left / 3))
        return theorem or _scalar(everything, goal, self.budget)

    def _attempt(self, goal: Term, facts: Sequence[Fact], means: _Means, budget: Budget) -> Theorem | None:
        if budget.left <= 0:
            return None
        if not means.scalar:
            return core.solve(facts, goal, means.settings, budget) or self._termwise(
                goal, facts, means, budget
            )
        if is_quantified(goal):
            return None
        if (theorem := self._termwise(goal, facts, means, budget.part(budget.left / 2))) is not None:
            return theorem
        try:
            found = Search(means.settings, budget).consequences(facts, goal)
        except OutOfTime:
            return None
        return _scalar([fact for fact in found if not is_quantified(fact.formula)], goal, budget)

    def _termwise(self, goal: Term, facts: Sequence[Fact], means: _Means, budget: Budget) -> Theorem | None:
        """Compare the goal's sums over each range term by term."""
        if goal.op not in COMPARISONS or "sum" not in _operators(goal):
            return None
        difference, relation = comparison(goal)
        bodies: defaultdict[tuple[Term, Term], list[Term]] = defaultdict(list)
        index = fresh("i", True, goal, *_mentioned(facts))
        ranges = [
            {ATOMS[atom].args[:2] for atom in monomial if ATOMS[atom].op == "sum"} for monomial in difference
        ]
        popularity = Counter(ends for found in ranges for ends in found)
        for monomial, coefficient in difference.items():
            # In a product of sums, open the one whose range most of the goal shares.
            totals = [
                (popularity[ATOMS[a].args[:2]], k) for k, a in enumerate(monomial) if ATOMS[a].op == "sum"
            ]
            if totals:
                position = max(totals)[1]
                total = ATOMS[monomial[position]]
                factor = to_term({monomial[:position] + monomial[position + 1 :]: fmpq(1)})
                bodies[total.args[0], total.args[1]].append(coefficient * factor * body_at(total, index))
        compared = []
        for (low, high), summands in bodies.items():
            inside = [assumed(between(low, index, high)), *facts]
            for sign in {">": (">", ">="), "!=": (">",)}.get(relation, (relation,)):
                if (
                    each := self._attempt(make(sign, make("+", *summands), 0), inside, means, budget)
                ) is not None:
                    compared.append(Fact.of(sums.summed(index, low, high, each)))
                    break
        return core.solve([*compared, *facts], goal, means.settings, budget) if compared else None


def _scalar(facts: Sequence[Fact], goal: Term, budget: Budget) -> Theorem | None:
    return scalar.prove([fact.proof for fact in facts], goal, budget)


def _mentioned(facts: Sequence[Fact]) -> list[Term]:
    """The facts and their hypotheses, whose symbols a fresh variable must avoid."""
    hypotheses = frozenset[Term]().union(*[fact.proof.hypotheses for fact in facts])
    return [*[fact.formula for fact in facts], *hypotheses]
