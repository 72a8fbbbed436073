"""The order in which a statement meets the refuter and the prover: cheap searches of both kinds first."""

from collections.abc import Iterator
from dataclasses import dataclass

from deltaphi.proofs.certificates.writing import certify
from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.kernel.statement import Statement, assumption, obligation
from deltaphi.proofs.kernel.terms import (
    BINDERS,
    FALSE,
    Term,
    make,
    subterms,
)
from deltaphi.proofs.prover import logic, scalar
from deltaphi.proofs.prover.budget import Budget, OutOfTime
from deltaphi.proofs.prover.statements import prove_statement
from deltaphi.proofs.refuter import find_point, refute
from deltaphi.proofs.verdicts import Verdict

_QUICK_SECONDS = 0.25


@dataclass(frozen=True)
class Decision:
    """A verdict with its evidence. Values of variables are written in the claim language.

    `witness` and `fault` go with `refuted` and `undefined`, and `certificate` with `proved` and `vacuous`.
    With `proved`, `point` meets the assumptions, and is None if no such point was found.
    """

    verdict: Verdict
    witness: dict[str, str] | None = None
    fault: str | None = None
    point: dict[str, str] | None = None
    certificate: str | None = None


def decide(statement: Statement, budget: Budget) -> Decision:
    """Settle a statement in this process. A solver may overrun the budget; `check` does not let it."""
    *_, last = Decision(Verdict.UNKNOWN), *decisions(statement, budget)
    return last


def decisions(statement: Statement, budget: Budget) -> Iterator[Decision]:
    """Decisions as they are reached. Each is right, and replaces the one before."""
    absurdity, point = statement._replace(claim=FALSE), None
    for effort, share in enumerate((None, 0.85, 1.0)):
        if found := refute(
            statement, budget.part(budget.left * (0.7 if effort == 2 else 0.3)), effort, effort
        ):
            yield Decision(found.verdict, found.witness, found.fault)
            return
        if point is None:
            point = find_point(statement, budget.part(budget.left / 5), effort, effort)
        seconds = min(_QUICK_SECONDS, budget.left / 4) if share is None else share * budget.left
        if point is None and (certificate := _certificate(absurdity, budget.part(seconds / 2))):
            yield Decision(Verdict.VACUOUS, certificate=certificate)
            return
        if certificate := _certificate(statement, budget.part(seconds / 2 if point is None else seconds)):
            yield Decision(Verdict.PROVED, point=point, certificate=certificate)
            if point is None:
                yield from _settle_domain(absurdity, certificate, budget)
            return


def _settle_domain(absurdity: Statement, certificate: str, budget: Budget) -> Iterator[Decision]:
    """A claim is proved, but perhaps only because nothing meets its assumptions."""
    for effort in (1, 2):
        if (point := find_point(absurdity, budget.part(budget.left / 2), effort, effort)) is not None:
            yield Decision(Verdict.PROVED, point=point, certificate=certificate)
            return
        if effort == 1 and (contradiction := _certificate(absurdity, budget.part(0.75 * budget.left))):
            yield Decision(Verdict.VACUOUS, certificate=contradiction)
            return


def open_goal(statement: Statement, budget: Budget) -> Term:
    """What the prover could not show of a statement. At worst, that is the claim itself."""
    if _has_binders(statement):
        return statement.claim
    goal = scalar.open_subgoal(_facts(statement), obligation(statement.claim), budget)
    return statement.claim if goal is None else goal


def _has_binders(statement: Statement) -> bool:
    whole = make("and", *statement.given, *statement.trusted, statement.claim)
    return any(node.op in BINDERS for node in subterms(whole))


def _facts(statement: Statement) -> list[rules.Theorem]:
    assumed = map(assumption, (*statement.given, *statement.trusted))
    return [part for formula in assumed for part in logic.parts(rules.assume(formula))]


def _certificate(statement: Statement, budget: Budget) -> str | None:
    """A certificate of exactly this statement that the kernel has accepted, if the prover finds one."""
    try:
        budget.check()
        if _has_binders(statement):
            theorem = prove_statement(statement, budget)
        else:
            theorem = scalar.prove(_facts(statement), obligation(statement.claim), budget)
        return None if theorem is None else certify([(statement, theorem)])
    except (Rejected, OutOfTime, RecursionError):  # The search met one of the kernel's limits, or its own.
        return None
