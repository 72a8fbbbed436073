"""Finding a witness, simplifying it, and writing it down."""

from dataclasses import dataclass
from typing import Any

from deltaphi.proofs.kernel.printing import show
from deltaphi.proofs.kernel.statement import Statement
from deltaphi.proofs.kernel.terms import FALSE, Term
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.refuter.problem import Problem
from deltaphi.proofs.refuter.search import search
from deltaphi.proofs.refuter.simplifying import simplified
from deltaphi.proofs.verdicts import Verdict


@dataclass(frozen=True)
class Counterexample:
    """A point that meets the assumptions, with values in the claim language, and how the claim fails there."""

    verdict: Verdict
    witness: dict[str, str]
    fault: str | None = None


def refute(statement: Statement, budget: Budget, effort: int = 2, skip: int = 0) -> Counterexample | None:
    """A point at which the claim is false or undefined. Efforts below `skip` are taken as tried."""
    if any(
        known.arity for f in (*statement.given, *statement.trusted, statement.claim) for known in f.symbols
    ):
        return None
    problem = Problem(statement)
    for level in range(skip, effort + 1):
        if (found := search(problem, level, budget)) is not None:
            found = simplified(found, problem, budget.part(0.5))
            point = problem.closed(found)
            return Counterexample(problem.fault(found), {name: _text(point[name]) for name in sorted(point)})
    return None


def find_point(statement: Statement, budget: Budget, effort: int = 2, skip: int = 0) -> dict[str, str] | None:
    """A simple point that meets the assumptions."""
    found = refute(statement._replace(claim=FALSE), budget, effort, skip)
    return None if found is None else found.witness


def _text(value: Any) -> str:
    return show(value).replace("exp(1)", "E") if isinstance(value, Term) else str(value)
