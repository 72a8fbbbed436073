"""Proving a statement that has sums or quantifiers, with no steps and no hints."""

from collections.abc import Iterator
from pathlib import Path

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.statement import Statement
from deltaphi.proofs.kernel.terms import (
    between,
    bind,
    fresh,
    implies,
    is_variable,
    substitute,
    subterms,
)
from deltaphi.proofs.language.outline import Citation, Given, Outline, Step
from deltaphi.proofs.prover.analysis.integers import least_value
from deltaphi.proofs.prover.analysis.relaxation import literals
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.prover.outlines.steps import prove_outline


def prove_statement(statement: Statement, budget: Budget) -> rules.Theorem | None:
    """What `establish` needs for the statement: that its claim is defined and true, or None."""
    given = tuple(Given(None, 0, "", formula) for formula in (*statement.given, *statement.trusted))
    arguments = [(Step("show", 0, "", statement.claim),), *_inductions(statement)]
    for steps in arguments:
        outline = Outline(statement.name, Path(), 0, given, steps)
        seconds = budget.left / (3 if arguments[1:] else 1)
        proof = prove_outline(
            outline, lambda _: None, seconds, lambda _: None if budget.left > 0 else "no time", within=budget
        )
        if proof.theorem is not None:
            return proof.certifiable[-1][1]
    return None


def _inductions(statement: Statement) -> Iterator[tuple[Step, Step]]:
    """For each variable n at the end of a sum: the claim at every size up to n, and then at n."""
    claim, facts = (
        statement.claim,
        literals([rules.assume(given) for given in (*statement.given, *statement.trusted)]),
    )
    ends = [node.args[1] for node in subterms(claim) if node.op == "sum"]
    for size in dict.fromkeys(node for end in ends for node in subterms(end) if is_variable(node)):
        if size.integer and (start := least_value(facts, size)) is not None:
            step = fresh("k", True, claim, *statement.given, *statement.trusted)
            sizes = bind("forall", step, implies(between(start, step, size), substitute(claim, {size: step})))
            yield (
                Step("sizes", 0, "", sizes, (step,), induction=step),
                Step("show", 1, "", claim, citations=(Citation("sizes", (size,)),)),
            )
