"""Proving in the kernel that no better value of the objective works.

If the statement holds for all values of its variables, it holds at any witness, which may be a term in the
unknowns. So it gives a fact about the unknowns alone. If such facts contradict `c < 1/2`, no c below 1/2
works. `sharp` and `bounds` rest on this file and the kernel: the witnesses come from the search, but any
would be sound.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from deltaphi.proofs.cases.proving import theorem_of
from deltaphi.proofs.certificates.writing import certify
from deltaphi.proofs.evaluation import Evaluator, Truth, Undefined, evaluate
from deltaphi.proofs.evaluation.arithmetic import fraction, is_exact
from deltaphi.proofs.finding.task import Demand, Task
from deltaphi.proofs.kernel.calculus import defined, derivative, regular
from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.kernel.normal import normal
from deltaphi.proofs.kernel.statement import Statement, assumption, obligation
from deltaphi.proofs.kernel.terms import (
    FALSE,
    TRUE,
    ZERO,
    Term,
    equal,
    implies,
    make,
    number,
    rebuild,
    substitute,
)
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.refuter.problem import conjuncts

_PREMISE_SECONDS = 0.3
_MOST_ORDER, _MOST_SIZE = 6, 20_000
_OPPOSITES = {"<": ">=", "<=": ">", ">=": "<", ">": "<="}


class Witness(NamedTuple):
    """A term for each variable of a demand, at which `part`, a conjunct of its claim, must hold."""

    demand: Demand
    part: Term
    point: Mapping[Term, Term]

    @property
    def admissible(self) -> Term:
        """The formula that says that the point's terms are defined and meet the demand's hypotheses."""
        met = [substitute(obligation(given), self.point) for given in self.demand.given]
        return make("and", *map(defined, self.point.values()), *met)


class Facts:
    """Formulas that hold of any values that work and that meet the `supposed` formulas.

    With `renaming`, the unknowns are replaced by terms in other variables, as in c = 1/2 - d.
    """

    def __init__(
        self,
        task: Task,
        supposed: Sequence[Term],
        budget: Budget,
        renaming: Mapping[Term, Term] | None = None,
    ) -> None:
        self._task, self._budget, self._renaming = task, budget, renaming or {}
        self.supposed = [self._written(formula) for formula in supposed]
        self.known = [self._written(formula) for formula in (*task.assumed, *task.limits)]
        self.derived: list[Term] = []

    def _written(self, formula: Term) -> Term:
        return folded(substitute(formula, self._renaming))

    def _follows(self, formula: Term, *more: Term) -> bool:
        given = (*self.known, *self.supposed, *more)
        return (
            formula is TRUE or _certificate(given, formula, self._budget.part(_PREMISE_SECONDS)) is not None
        )

    def _add(self, premise: Term, conclusion: Term) -> None:
        premise, conclusion = self._written(premise), self._written(conclusion)
        if premise is not FALSE and conclusion is not TRUE:
            holds = premise is TRUE or (conclusion is not FALSE and self._follows(premise))
            parts = conjuncts(conclusion) if holds else [implies(premise, conclusion)]
            self.derived += [part for part in parts if part not in self.derived]

    def add(self, witness: Witness) -> None:
        """Add the fact that the claim holds at the witness if the hypotheses do."""
        if not witness.demand.is_hint:
            self._add(witness.admissible, substitute(assumption(witness.part), witness.point))

    def add_case(self) -> None:
        """Assume that some case meets the hypotheses. The statement's variables then stand for that case."""
        self.known += map(self._written, self._task.domain)

    def add_limit(self, witness: Witness, small: Term, estimate: Evaluator) -> bool:
        """Add what the claim implies as the witness's variable `small` falls to 0. False if that fails.

        By Taylor's theorem, if f >= 0 just right of 0, its first derivative at 0 that is not 0 is positive.
        The `estimate` has values for the constants, and serves only to guess which derivative that is.
        """
        if witness.part.op not in _OPPOSITES or witness.part.derives or witness.demand.is_hint:
            return False
        if not any(
            self._follows(self._written(witness.admissible), small > 0, small * most < 1)
            for most in (2, 1000)
        ):
            return False
        left, right = (substitute(side, witness.point) for side in witness.part.args)
        slope, premises = right - left if "<" in witness.part.op else left - right, []
        for _ in range(_MOST_ORDER):
            premises += [substitute(it, {small: 0}) for it in (defined(slope), regular(slope, small, True))]
            if folded(make("and", *premises)) is FALSE or slope.size > _MOST_SIZE:
                return False
            value = normal(folded(substitute(slope, {small: 0})))
            if not estimate.allows(equal(value, 0)):
                self._add(make("and", *premises), value >= 0)
                return True
            premises += [] if value is ZERO else [equal(value, 0)]
            slope = derivative(slope, small)
        return False

    def contradiction(self, budget: Budget) -> str | None:
        """A certificate that the facts cannot all hold. It proves the opposite of one from the others."""
        facts = (*self.known, *self.supposed, *self.derived)
        if FALSE in facts:
            return _certificate(facts, FALSE, budget)
        goals = [it for it in (*self.supposed[:1], *self.derived[-1:]) if it.op in _OPPOSITES]
        for tried, denied in enumerate(goals or [TRUE]):
            goal = FALSE if denied is TRUE else make(_OPPOSITES[denied.op], *denied.args)
            others = tuple(fact for fact in facts if fact is not denied)
            if certificate := _certificate(
                others, goal, budget.part(budget.left / max(1, len(goals) - tried))
            ):
                return certificate
        return None


def _certificate(given: Sequence[Term], claim: Term, budget: Budget) -> str | None:
    statement = Statement("no-better", tuple(given), (), claim)
    with suppress(Rejected):
        if (theorem := theorem_of(statement, budget)) is not None:
            return certify([(statement, theorem)])
    return None


def folded(term: Term) -> Term:
    """A term or a formula with each part that has no variable worked out, where that can be done exactly."""
    done: dict[Term, Term] = {}

    def fold(part: Term) -> Term:
        if part not in done:
            value = _worked_out(part)
            done[part] = refold(part) if value is None else value
        return done[part]

    def refold(part: Term) -> Term:
        if part.op in ("and", "or"):
            kept = _deciding(map(fold, part.args), TRUE if part.op == "and" else FALSE)
            return kept[0] if len(kept) == 1 else make(part.op, *kept)
        if part.op in ("if", "implies") and (test := fold(part.args[0])) in (TRUE, FALSE):
            return fold(part.args[1] if test is TRUE else part.args[2] if part.op == "if" else TRUE)
        return rebuild(part, tuple(map(fold, part.args)))

    return fold(term)


def _deciding(parts: Iterator[Term], neutral: Term) -> list[Term]:
    """The parts of an `and` or an `or` without the `neutral` ones, or the one constant that decides it."""
    listed = []
    for part in parts:
        if part in (TRUE, FALSE) and part is not neutral:
            return [part]
        listed += [] if part is neutral else [part]
    return listed


def _worked_out(term: Term) -> Term | None:
    if term.symbols or term.loose:
        return None
    if term.formula:
        return {Truth.TRUE: TRUE, Truth.FALSE: FALSE}.get(evaluate(term, {}))
    with suppress(Undefined):
        if is_exact(value := Evaluator({}, symbolic=True).value(term)):
            return number(fraction(value))
    return None
