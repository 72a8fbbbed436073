"""Asking the prover for one formula, outside any proof file."""

from collections.abc import Callable, Sequence
from pathlib import Path

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.statement import Statement, assumption, obligation
from deltaphi.proofs.kernel.terms import BINDERS, FALSE, TRUE, Term, make, subterms
from deltaphi.proofs.language.outline import Citation, Given, Outline, Step
from deltaphi.proofs.prover import logic, scalar
from deltaphi.proofs.prover.budget import Budget, OutOfTime
from deltaphi.proofs.refuter.problem import conjuncts


def has_binders(*formulas: Term) -> bool:
    """Whether any of the formulas has a sum or a quantifier."""
    return any(node.op in BINDERS for formula in formulas for node in subterms(formula))


def hypotheses(statement: Statement) -> list[Theorem]:
    """Each part of what a proof of the statement may assume."""
    assumed = map(assumption, (*statement.given, *statement.trusted))
    return [part for formula in assumed for part in logic.parts(rules.assume(formula))]


def plain_part(*formulas: Term) -> Statement:
    """The claim that the parts of the formulas that have no sum or quantifier contradict each other."""
    parts = conjuncts(make("and", *formulas))
    return Statement("plain", tuple(part for part in parts if not has_binders(part)), (), FALSE)


def theorem_of(
    statement: Statement,
    budget: Budget,
    known: Sequence[tuple[str, Theorem]] = (),
    citations: Sequence[Citation] = (),
    splits: Sequence[Term] = (),
    cited: Callable[[str], Theorem | None] = lambda _: None,
) -> Theorem | None:
    """A theorem that establishes the statement, if the prover finds one.

    `known` are facts that follow from the hypotheses. The citations may name those, and what `cited` gives.
    """
    assumed = (*statement.given, *statement.trusted)
    try:
        budget.check()
        if not has_binders(statement.claim, *assumed, *[fact.conclusion for _, fact in known]):
            facts = [*hypotheses(statement), *[fact for _, fact in known]]
            return scalar.prove(facts, obligation(statement.claim), budget)
        from deltaphi.proofs.prover.outlines.steps import prove_outline

        step = Step("show", 1, "", statement.claim, citations=tuple(citations), splits=tuple(splits))
        outline = Outline(statement.name, Path(), 0, tuple(Given(None, 0, "", it) for it in assumed), (step,))
        facts_by_name = [(Statement(name, (), (), TRUE), fact) for name, fact in known]
        proof = prove_outline(outline, cited, budget.left, known=facts_by_name, within=budget)
    except (Rejected, OutOfTime, RecursionError):  # The search met one of the kernel's limits, or its own.
        return None
    return None if proof.theorem is None else proof.certifiable[-1][1]
