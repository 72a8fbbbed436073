"""Deciding a statement by running the refuter, the case search and the prover in turn, at rising effort."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from deltaphi.proofs.cases.collapse import Collapse
from deltaphi.proofs.cases.hints import Hints
from deltaphi.proofs.cases.proving import has_binders, hypotheses
from deltaphi.proofs.cases.survey import Survey
from deltaphi.proofs.certificates.writing import certify
from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.kernel.statement import Statement, obligation
from deltaphi.proofs.kernel.terms import Term
from deltaphi.proofs.language.outline import Example
from deltaphi.proofs.language.printing import show
from deltaphi.proofs.prover import scalar
from deltaphi.proofs.prover.budget import Budget, OutOfTime
from deltaphi.proofs.refuter import refute
from deltaphi.proofs.verdicts import Verdict

_QUICK_SECONDS = 0.25
# For each effort, the share of what is left that the refuter gets, and then the prover. None is a quick try.
_SHARES = ((0.3, None), (0.3, 0.85), (0.7, 1.0))
_SHARES_WITH_SUMS = ((0.1, None), (0.1, 0.7), (1.0, 1.0))


@dataclass(frozen=True)
class Decision:
    """A verdict with its evidence. Values of variables are written in the claim language.

    `witness` and `fault` go with `refuted` and `undefined`. With `proved`, each of the `cases` meets the
    assumptions. With `vacuous`, `fault` says what collapses, and `culprits` are the assumptions at fault.
    `certificate` goes with both, and with `unknown` if only a case is lacking, as the `note` then says.
    """

    verdict: Verdict
    witness: dict[str, str] | None = None
    fault: str | None = None
    cases: tuple[dict[str, str], ...] = ()
    culprits: tuple[str, ...] = ()
    certificate: str | None = None
    note: str | None = None

    @property
    def point(self) -> dict[str, str] | None:
        """The first case."""
        return self.cases[0] if self.cases else None


def decide(statement: Statement, budget: Budget, examples: Sequence[Example] = ()) -> Decision:
    """Settle a statement in this process. A solver may overrun the budget; `check` does not let it."""
    *_, last = Decision(Verdict.UNKNOWN), *decisions(statement, budget, examples)
    return last


def decisions(
    statement: Statement, budget: Budget, examples: Sequence[Example] = (), certificate: str | None = None
) -> Iterator[Decision]:
    """Yield decisions as the search progresses. Each is valid by itself, and supersedes the one before.

    If the statement has a `certificate` already, only its cases are sought.
    """
    survey = Survey(statement, examples)
    shares = _SHARES_WITH_SUMS if _has_binders(statement) else _SHARES
    for effort, (refuting, share) in enumerate(shares):
        found = certificate is None and refute(statement, budget.part(refuting * budget.left), effort, effort)
        if found:
            yield Decision(found.verdict, found.witness, found.fault)
            return
        if survey.missing:
            survey.advance(effort, budget.part(budget.left / (2 if certificate else 5)))
        seconds = min(_QUICK_SECONDS, budget.left / 4) if share is None else share * budget.left
        if survey.missing and (empty := survey.collapse(Hints(), budget.part(seconds / 2))):
            yield _vacuous(statement, empty)
            return
        certificate = certificate or _certificate(
            statement, budget.part(seconds / 2 if survey.missing else seconds)
        )
        if certificate is None:
            continue
        remarks = survey.remarks(budget.part(budget.left / 10))
        if survey.suffices and (effort or not survey.missing):
            if empty := survey.vanishing(Hints(), budget):
                yield _vacuous(statement, empty)
                return
            yield Decision(
                Verdict.PROVED, cases=survey.points, certificate=certificate, note="; ".join(remarks) or None
            )
            return
        request = [] if survey.suffices else [survey.request("--example")]
        yield Decision(Verdict.UNKNOWN, certificate=certificate, note="; ".join([*request, *remarks]) or None)


def _vacuous(statement: Statement, empty: Collapse) -> Decision:
    culprits = tuple(show(given, *statement.given) for given in empty.culprits)
    return Decision(Verdict.VACUOUS, None, empty.cause, (), culprits, empty.certificate)


def open_goal(statement: Statement, budget: Budget) -> Term:
    """What the prover could not show of a statement. At worst, that is the claim itself."""
    if _has_binders(statement):
        return statement.claim
    goal = scalar.open_subgoal(hypotheses(statement), obligation(statement.claim), budget)
    return statement.claim if goal is None else goal


def _has_binders(statement: Statement) -> bool:
    return has_binders(*statement.given, *statement.trusted, statement.claim)


def _certificate(statement: Statement, budget: Budget) -> str | None:
    """A certificate of exactly this statement that the kernel has accepted, if the prover finds one."""
    try:
        budget.check()
        if _has_binders(statement):
            from deltaphi.proofs.prover.statements import prove_statement

            theorem = prove_statement(statement, budget)
        else:
            theorem = scalar.prove(hypotheses(statement), obligation(statement.claim), budget)
        return None if theorem is None else certify([(statement, theorem)])
    except (Rejected, OutOfTime, RecursionError):  # The search met one of the kernel's limits, or its own.
        return None
