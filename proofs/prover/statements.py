"""Proving a statement that has sums or quantifiers, with no steps and no hints."""

from pathlib import Path

from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.statement import Statement
from deltaphi.proofs.language.outline import Given, Outline, Step
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.prover.outlines.steps import prove_outline


def prove_statement(statement: Statement, budget: Budget) -> Theorem | None:
    """What `establish` needs for the statement: that its claim is defined and true, or None."""
    given = tuple(Given(None, 0, "", formula) for formula in (*statement.given, *statement.trusted))
    outline = Outline(statement.name, Path(), 0, given, (Step("show", 0, "", statement.claim),))
    proof = prove_outline(outline, lambda _: None, budget.left, within=budget)
    return proof.theorem and proof.certifiable[-1][1]
