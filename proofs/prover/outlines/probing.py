"""Asking z3 whether a goal follows from the instances of some facts. Its answers only steer the search."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from deltaphi.proofs.kernel.terms import BINDERS, Term, make, subterms, unbind
from deltaphi.proofs.prover.budget import Budget, OutOfTime
from deltaphi.proofs.prover.core.search import Fact, Search, Settings
from deltaphi.proofs.prover.saturation import assumed
from deltaphi.proofs.refuter.smt import FamilyScript, Solver, Untranslatable, is_curved

_REACH, _DIGITS = 2, 12
_MOST_CURVED = 40  # With more products of unknowns than this, z3 may not come back.


def opened(goal: Term, facts: Sequence[Fact]) -> tuple[list[Term], Term]:
    """The premises and the claim of a goal, with its leading `forall` variables fixed.

    For `forall t in 1..T: x[t] > 0` they are `1 <= t <= T` and `x[t] > 0`.
    """
    premises, avoided = list[Term](), [fact.formula for fact in facts]
    while goal.op in ("forall", "implies"):
        if goal.op == "forall":
            goal = unbind(goal, *avoided, *premises)[1]
        else:
            premises.append(goal.args[0])
            goal = goal.args[1]
    return premises, goal


def instances(facts: Sequence[Fact], premises: Sequence[Term], about: Term, budget: Budget) -> list[Term]:
    """What the facts and premises say of the members in the formula `about`, without `forall`."""
    # At this distance, a hypothesis such as `x[1] == 0` does not bring in the rules about time 1.
    near = [*map(assumed, premises), *[Fact.of(fact.proof, _REACH * fact.distance) for fact in facts]]
    found = Search(Settings(0, _REACH, strict=True), budget).consequences(near, about)
    return [fact.formula for fact in found]


class _Script(FamilyScript):
    """A sum, a quantifier or a function that z3 lacks becomes an unknown. That sets `is_loose`."""

    is_loose = False

    def name(self, term: Term) -> str:
        if term.op in BINDERS and term not in self._names:
            self._names[term] = self._unknown_for(term)
        return super().name(term)

    def translate(self, term: Term, *parts: str) -> str:
        try:
            return super().translate(term, *parts)
        except Untranslatable:
            return self._unknown_for(term)

    def _unknown_for(self, term: Term) -> str:
        self.is_loose = True
        return f"(> {self.unknown()} 0.0)" if term.formula else self.unknown()


class Probe:
    """Some facts, and the formulas and terms that will be asked about. Raises `OutOfTime` if z3 gives up."""

    def __init__(self, facts: Sequence[Term], asked: Iterable[Term], budget: Budget) -> None:
        import z3  # type: ignore[import-untyped]

        script, asked = _Script(), list(dict.fromkeys(asked))
        whole = make("and", *facts, *[it if it.formula else it >= 0 for it in asked])
        if (curved := sum(map(is_curved, subterms(whole)))) > _MOST_CURVED:
            raise OutOfTime
        for fact in facts:
            script.require(fact)
        for place, term in enumerate(asked):
            script.lines.append(f"(declare-const q{place} {'Bool' if term.formula else 'Real'})")
            script.require(f"(= q{place} {script.name(term)})")
        budget.spend("instance", len(script.lines))
        self.is_loose = script.is_loose
        self._solver = Solver(script, budget, linear=not curved)
        self._named = {
            term: (z3.Bool if term.formula else z3.Real)(f"q{place}", self._solver.context)
            for place, term in enumerate(asked)
        }
        self._model: Any = None

    def implies(self, supposed: Iterable[Term], claims: Iterable[Term]) -> bool:
        """Whether all the claims follow. If not, `holds` and `value` describe a case where one fails."""
        import z3

        denial = z3.Not(z3.And(*[self._named[claim] for claim in claims], self._solver.context))
        self._model, is_sure = self._solver.solve(*[self._named[it] for it in supposed], denial)
        if self._model is None and not is_sure:
            raise OutOfTime
        return is_sure

    def value(self, term: Term) -> Fraction:
        """A term's value in the last case. An irrational one is rounded."""
        import z3

        value = self._model.eval(self._named[term], model_completion=True)
        return Fraction((value.approx(_DIGITS) if z3.is_algebraic_value(value) else value).as_fraction())

    def holds(self, formula: Term) -> bool:
        """Whether a formula holds in the last case."""
        return bool(self._model.eval(self._named[formula], model_completion=True))
