"""Proving a goal by giving the core solver all the facts, and matching the `forall` ones ever more widely.

That is the quickest way where a step cites what it needs. It also finds the values for a `forall` over the
reals and for an `exists` in a fact, which `reasoning` leaves alone.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import permutations
from typing import NamedTuple

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import comparison, normal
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
from deltaphi.proofs.prover import core, scalar
from deltaphi.proofs.prover.analysis import lemmas
from deltaphi.proofs.prover.budget import Budget, OutOfTime
from deltaphi.proofs.prover.core.atoms import atoms_of
from deltaphi.proofs.prover.core.search import Fact, Search, Settings
from deltaphi.proofs.prover.logic import at, evident, exhibit, restated
from deltaphi.proofs.prover.sums import summing, theory
from deltaphi.proofs.prover.sums.laws import summed


class _Means(NamedTuple):
    """One way to try a goal: by the core solver or, if `scalar`, by the scalar prover on its instances."""

    settings: Settings
    seconds: float
    scalar: bool = False
    signs: bool = False  # Whether to look first for sums without a negative term, and to order exp and log.


def _settings(effort: int, reach: int, adding: bool = False) -> Settings:
    return Settings(effort, reach, reach == 1 or adding, theory.theory, summing.derive if adding else None)


_LINEAR = _Means(_settings(0, 1), 0.2)
_NEAR = _Means(_settings(1, 1), 0.2)
_WIDER = _Means(_settings(1, 2), 0.3)
_WIDEST = _Means(_settings(2, 3), 0.5)
_ADDING = _Means(_settings(1, 1, adding=True), 0.3)
_ADDING_WIDER = _Means(_settings(1, 3, adding=True), 0.5)
_SIGNS = _Means(_settings(1, 1), 0.3, signs=True)
_SCALAR_NEAR = _Means(_settings(0, 1), 0.3, scalar=True)
_SCALAR_WIDER = _Means(_settings(0, 2), 1, scalar=True)
_SCALAR_SIGNS = _Means(_settings(0, 1), 1, scalar=True, signs=True)
_SCALAR_ADDING = _Means(_settings(0, 1, adding=True), 1, scalar=True)
_GLANCE = 0.03  # Seconds for the core solver before a scalar goal goes to the scalar prover.
GOOD_FAITH = 0.3  # Seconds of work before a goal with sums or quantifiers is suspected of being false.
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


def is_scalar(formula: Term) -> bool:
    """Whether a formula has neither a quantifier nor a sum."""
    return _operators(formula).isdisjoint(("forall", "exists", "sum"))


def are_scalar(goal: Term, facts: Sequence[Fact]) -> bool:
    """Whether neither a goal nor its facts have a quantifier or a sum."""
    return is_scalar(goal) and all(is_scalar(fact.formula) for fact in facts)


def _has_family(formula: Term) -> bool:
    return any(known.arity for known in formula.symbols)


def _is_plain(formula: Term) -> bool:
    """Whether a formula has no quantifier, sum or family."""
    return is_scalar(formula) and not _has_family(formula)


def _is_transcendental(formula: Term) -> bool:
    return not _operators(formula).isdisjoint(("exp", "log", "log2", "^"))


def assumed(formula: Term) -> Fact:
    """A formula as a hypothesis, such as the premise `x > 0` of a goal, which every attempt uses."""
    return Fact.of(rules.assume(formula))


@dataclass
class Saturation:
    """One round of `goals.Prover`. After a failure, `stuck` is the first part of the goal that stayed open.

    `others` are the facts to fall back on. `is_false(seconds)` looks for a counterexample if at least so much
    work was spent on the goal. A `quick` round tries only the cheapest means.
    """

    budget: Budget
    others: Sequence[Fact]
    is_false: Callable[[float], bool]
    quick: bool = False
    stuck: Term | None = None

    def close(self, goal: Term, chosen: Sequence[Fact], witnesses: Sequence[Term] = ()) -> Theorem | None:
        """Take the goal apart, and prove each part from the chosen facts, or else with the others too."""

        def within(part: Term, *more: Fact, values: Sequence[Term] = witnesses) -> Theorem | None:
            return self.close(part, [*more, *chosen], values)

        if normal(goal) is TRUE:
            return evident(goal)
        for fact in (*chosen, *self.others):
            if fact.formula is normal(goal):
                return restated(fact.proof, goal)
        match goal.op:
            case "and":
                return self._each(goal, within)
            case "forall":
                variable, body = unbind(goal, *_mentioned([*chosen, *self.others]))
                inner = within(body)
                return inner and rules.generalise(variable, inner)
            case "implies":
                inner = within(goal.args[1], assumed(goal.args[0]))
                return inner and rules.discharge(goal.args[0], inner)
            case "exists" if witnesses:
                inner = within(body_at(goal, witnesses[0]), values=witnesses[1:])
                return inner and exhibit(goal, witnesses[0], inner)
        theorem = self._leaf(goal, chosen)
        if theorem is None and self.stuck is None:
            self.stuck = goal
        return theorem

    def _each(self, goal: Term, prove: Callable[..., Theorem | None]) -> Theorem | None:
        """Prove the parts of a conjunction in order, each with the earlier ones as facts."""
        proved: list[Theorem] = []
        for part in goal.args:
            theorem = prove(part, *[Fact.of(earlier, 1) for earlier in proved])
            if theorem is None:
                return None
            proved.append(theorem)
        return rules.conjoin(proved)

    def _leaf(self, goal: Term, chosen: Sequence[Fact]) -> Theorem | None:
        """Prove a goal that `close` cannot take apart, by the attempts that `_plan` lists.

        An attempt that runs out of time goes to the back of the queue, with `_PATIENCE` times as much.
        """
        everything = [*chosen, *self.others]
        if not self.quick and are_scalar(goal, everything):
            return self._try_scalar(goal, chosen, everything)
        plan = _plan(goal, chosen, self.others, self.quick)
        waiting = deque({(means, len(facts)): (means, facts) for means, facts in plan}.values())
        while waiting and self.budget.left > 0:
            if self.is_false(GOOD_FAITH):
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
        if theorem is not None or self.is_false(0):
            return theorem
        if len(chosen) < len(everything):
            theorem = _scalar(chosen, goal, self.budget.part(self.budget.left / 3))
        return theorem or _scalar(everything, goal, self.budget)

    def _attempt(self, goal: Term, facts: Sequence[Fact], means: _Means, budget: Budget) -> Theorem | None:
        if budget.left <= 0:
            return None
        if means.scalar and is_quantified(goal):
            return None
        if means.signs:
            found = self._signs(goal, facts, means._replace(signs=False), budget)
            found += map(Fact.of, _orders(goal))
        elif means.scalar:
            found = self._termwise(goal, facts, means, budget.part(budget.left / 2))
        elif (theorem := core.solve(facts, goal, means.settings, budget)) is not None:
            return theorem
        else:
            found = self._termwise(goal, facts, means, budget)
        theorem = core.solve([*found, *facts], goal, means.settings, budget) if found else None
        if theorem is not None or not means.scalar:
            return theorem
        try:
            found = Search(means.settings, budget).consequences([*found, *facts], goal)
        except OutOfTime:
            return None
        return _scalar([fact for fact in found if not is_quantified(fact.formula)], goal, budget)

    def _termwise(self, goal: Term, facts: Sequence[Fact], means: _Means, budget: Budget) -> list[Fact]:
        """Facts about the goal's sums, got by proving a sign for one term and adding up over the range."""
        if goal.op not in COMPARISONS or "sum" not in _operators(goal):
            return []
        index, relation = fresh("i", True, goal, *_mentioned(facts)), comparison(goal)[1]
        compared: list[Fact] = []
        thorough = means.settings.derive is not None
        for (low, high), term, helps in summing.terms_to_compare(goal, index, thorough):
            inside = [assumed(between(low, index, high)), *facts]
            for sign in {">": (">", ">="), "!=": (">",)}.get(relation, (relation,)):
                if (each := self._attempt(make(sign, term, 0), inside, means, budget)) is not None:
                    compared += map(Fact.of, (summed(index, low, high, each), *helps))
                    break
        return compared

    def _signs(self, goal: Term, facts: Sequence[Fact], means: _Means, budget: Budget) -> list[Fact]:
        """For each sum whose terms are `>= 0`: that it is `>= 0` and bounds each term, prefix and suffix."""
        index = fresh("i", True, goal, *_mentioned(facts))
        bounds: list[Fact] = []
        for total in _totals(goal, facts):
            (low, high, _), term = total.args, body_at(total, index)
            inside = [assumed(between(low, index, high)), *facts]
            if (sign := self._attempt(term >= 0, inside, means, budget)) is not None:
                bounds += map(Fact.of, theory.parts_below(index, low, high, sign))
                if (sign := core.solve(inside, term > 0, means.settings, budget)) is not None:
                    bounds.append(Fact.of(summed(index, low, high, sign)))
        return bounds


def _plan(
    goal: Term, chosen: Sequence[Fact], others: Sequence[Fact], quick: bool
) -> list[tuple[_Means, Sequence[Fact]]]:
    """The attempts on a goal in their order: each is a means, and the facts that it gets.

    The `near` facts are the chosen ones, and those others whose families all occur in the goal or are cited.
    """
    symbols = goal.symbols.union(*[fact.formula.symbols for fact in chosen if not fact.distance])
    related = [fact for fact in others if all(s in symbols or not s.arity for s in fact.formula.symbols)]
    near, everything = [*chosen, *related], [*chosen, *others]
    plan = [(_LINEAR, chosen)] if "sum" in _operators(goal) else []
    plan += [(_NEAR, chosen), (_NEAR, near)]
    if quick:
        return plan
    if _is_transcendental(goal):
        plain = [fact for fact in near if _is_plain(fact.formula)] if _is_plain(goal) else near
        plan += [(_SCALAR_NEAR, plain)]
    has_sums = bool(_totals(goal, chosen if _has_family(goal) else ()))
    plan += [(_WIDER, chosen), (_NEAR, everything)]
    plan += [(_ADDING, everything), (_SIGNS, everything)] if has_sums else []
    plan += [(_WIDER, near), (_SCALAR_NEAR, near), (_WIDER, everything)]
    plan += [(_ADDING_WIDER, everything)] if symbols else []  # A bare `false` gives no sum to aim at.
    plan += [(_WIDEST, near), (_SCALAR_WIDER, everything)]
    plan += [(_SCALAR_SIGNS, near), (_SCALAR_ADDING, near)] if has_sums else []
    return plan


def _orders(goal: Term) -> Iterator[Theorem]:
    """`a <= b implies exp(a) <= exp(b)` for each two exponentials in the goal, and the same for `log`."""
    for op, lemma in (("log", lemmas.log_monotone), ("exp", lemmas.exp_monotone)):
        arguments = [atom.args[0] for atom in atoms_of(normal(goal)) if atom.op == op]
        yield from (at(lemma(False), x=first, y=second) for first, second in permutations(arguments, 2))


def _totals(goal: Term, facts: Sequence[Fact]) -> list[Term]:
    """The sums in the goal and in the facts at distance 0, such as cited facts and the goal's premises."""
    formulas = [normal(goal), *[fact.formula for fact in facts if not fact.distance]]
    return list({atom: None for formula in formulas for atom in atoms_of(formula) if atom.op == "sum"})


def _scalar(facts: Sequence[Fact], goal: Term, budget: Budget) -> Theorem | None:
    return scalar.prove([fact.proof for fact in facts], goal, budget)


def _mentioned(facts: Sequence[Fact]) -> list[Term]:
    """The facts and their hypotheses, whose symbols a fresh variable must avoid."""
    hypotheses = frozenset[Term]().union(*[fact.proof.hypotheses for fact in facts])
    return [*[fact.formula for fact in facts], *hypotheses]
