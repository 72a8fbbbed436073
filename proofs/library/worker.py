"""Examining blocks inside a worker process: prove, certify, and look for witnesses where that failed."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from deltaphi.proofs.cases.collapse import Collapse
from deltaphi.proofs.cases.hints import hints_of
from deltaphi.proofs.cases.survey import Survey
from deltaphi.proofs.certificates.writing import certify, derivation
from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.kernel.rules import Theorem, conjoin
from deltaphi.proofs.kernel.statement import Statement
from deltaphi.proofs.kernel.terms import TRUE
from deltaphi.proofs.language.outline import Outline, Step, named_steps
from deltaphi.proofs.language.printing import show
from deltaphi.proofs.library.cache import Cache
from deltaphi.proofs.library.naming import in_own_names
from deltaphi.proofs.library.reports import FALSIFIED, ErratumReport, StepReport, TheoremReport
from deltaphi.proofs.library.shelf import Entry, is_from_library, stored_instance
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.prover.goals import keeping_names
from deltaphi.proofs.prover.outlines.steps import Proof, StepProof, prove_outline
from deltaphi.proofs.refuter import Counterexample, refute
from deltaphi.proofs.verdicts import Verdict

# For each effort, the share of a step's time limit for finding cases, and for proving that there are none.
_CASE_SHARES, _COLLAPSE_SHARES = (0.2, 0.4, 0.6), (0.0, 0.3, 0.6)
# The seconds for a witness against a step that resists: at first, and once the prover has lost its patience.
_GLANCE_SECONDS, _SUSPICION_SECONDS, _PATIENCE_SECONDS = 0.1, 1.1, 0.8
_LONGEST_READING = 600  # Past this many characters, a failed step is shown in its `let` names.


class Options(NamedTuple):
    """The seconds for each attempt on a step, whether to explain proved steps, and any cache."""

    seconds: float
    explain: bool = False
    cache: Cache | None = None


class Task(NamedTuple):
    """A piece of work that may have to be stopped from outside."""

    action: str
    path: str
    line: int


def assumptions(entry: Entry) -> tuple[str, ...]:
    """What a theorem takes on trust, itself or through the theorems that it cites."""
    listed = []
    for used in reversed(entry.foundation()):
        prefix = "" if used is entry else f"{used.outline.name}/"
        listed += [f"{prefix}{given.name}: {given.text}" for given in used.outline.given if given.trusted]
        listed += [f"{prefix}cases"] if used.outline.trusts_cases else []
    return tuple(listed)


class Examiner:
    """Proves, certifies and refutes theorems and errata in one process.

    It calls `announce` before each task, so that the parent knows which one a stopped worker was in. It skips
    the `abandoned` tasks, in which an earlier worker was stopped.
    """

    def __init__(
        self, options: Options, abandoned: Mapping[Task, str], announce: Callable[[Task], None]
    ) -> None:
        self._seconds, self._explain, self._cache = options
        self._abandoned, self._announce = abandoned, announce
        self._proofs: dict[Entry, Proof] = {}
        self._recalled: dict[Entry, str] = {}  # Certificates from the cache, which the kernel accepted.
        self._witnesses: dict[tuple[Statement, int], Counterexample | None] = {}

    def _begin(self, action: str, entry: Entry, line: int) -> bool:
        """Announce a task. False if it must be skipped, because an earlier worker was stopped in it."""
        task = Task(action, str(entry.outline.path), line)
        self._announce(task)
        return task not in self._abandoned

    def _stopped(self, action: str, entry: Entry, line: int) -> str | None:
        """Why an earlier worker was stopped in this task, or None if none was."""
        return self._abandoned.get(Task(action, str(entry.outline.path), line))

    def _proof(self, entry: Entry) -> Proof:
        """The proof of a theorem, found once, after those of the user's theorems that it rests on.

        A cached proof includes all that it cites, so the library's theorems are proved only when needed.
        """
        for needed in entry.foundation():
            if needed not in self._proofs and (needed is entry or not is_from_library(needed.outline)):
                self._proofs[needed] = self._prove(needed)
        return self._proofs[entry]

    def _prove(self, entry: Entry) -> Proof:
        """Recall a theorem's proof from the cache, or else try its steps.

        The user's theorems that it cites must have been tried already.
        """

        def begin(line: int) -> str | None:
            self._begin("prove", entry, line)
            return self._stopped("prove", entry, line)

        own = [cited for cited in entry.cited.values() if not is_from_library(cited.outline)]
        cache = self._cache if all(self._proofs[cited].theorem for cited in own) else None
        if cache and self._begin("recall", entry, entry.outline.line) and (found := cache.recall(entry)):
            self._recalled[entry] = found.certificate
            return found.proof
        # A step of the library that resists is true, so an early look for a witness would be wasted.
        is_false = (lambda *_: False) if is_from_library(entry.outline) else self._is_false
        outline = entry.outline
        steps = [step.formula for _, step in named_steps(outline.steps)]
        with keeping_names([*[given.formula for given in outline.given], *steps]):
            proof = prove_outline(outline, self._cited(entry).get, self._seconds, begin, is_false)
        if cache and proof.theorem is not None and self._begin("keep", entry, entry.outline.line):
            cache.keep(entry, proof)
        return proof

    def _cited(self, entry: Entry) -> dict[str, Theorem | None]:
        return {name: self._proof(cited).theorem for name, cited in entry.cited.items()}

    def _is_false(self, context: Statement, spent: float = 0.0) -> bool:
        """Whether a short search refutes a step. The search is longer once the prover has `spent` a while."""
        effort = int(spent >= _PATIENCE_SECONDS)
        if (context, effort) not in self._witnesses:
            seconds = min(self._seconds, _SUSPICION_SECONDS if effort else _GLANCE_SECONDS)
            self._witnesses[context, effort] = refute(context, Budget(seconds), effort, skip=effort)
        return any(self._witnesses.get((context, tried)) for tried in (0, 1))

    def theorem(self, entry: Entry) -> TheoremReport:
        """The verdict on a theorem and on each of its steps."""
        outline, proof = entry.outline, self._proof(entry)
        certificate, refusal = self._certify(entry, proof, outline.statement)
        tried = {result.step.line: result for result in proof.steps}
        steps = [
            self._step(entry, name, step, tried.get(step.line), refusal)
            for name, step in sorted(named_steps(outline.steps), key=lambda pair: pair[1].line)
        ]
        if self._explain:
            found = dict(self._arguments(entry))
            steps = [replace(step, argument=found.get(step.line, ())) for step in steps]
        shown = next(step.verdict for step in steps if step.name == "show")
        if certificate is not None:
            verdict = Verdict.PROVED
        else:
            verdict = shown if shown in FALSIFIED else Verdict.UNKNOWN
        head = (outline.name, outline.path, outline.line, verdict, assumptions(entry))
        report = TheoremReport(*head, tuple(steps), certificate=certificate)
        report = report if entry.only is None else _of_one_step(report, entry.only)
        if any(step.verdict in FALSIFIED for step in report.steps):
            return report
        return self._with_cases(entry, report)

    def _arguments(self, entry: Entry) -> Iterator[tuple[int, tuple[str, ...]]]:
        """For the line of each proved step, what its proof adds to the steps and theorems that it uses."""
        from deltaphi.proofs.certificates.explaining import argument

        results = {result.step.line: result for result in self._proofs[entry].steps}
        known = set(derivation(*filter(None, self._cited(entry).values())))
        for _, step in named_steps(entry.outline.steps):
            if (result := results.get(step.line)) and result.theorem:
                if self._begin("explain", entry, step.line):
                    yield step.line, tuple(argument(result.context, result.theorem, known))
                known.update(derivation(result.theorem))

    def _with_cases(self, entry: Entry, report: TheoremReport) -> TheoremReport:
        """The report with its cases. Without them, a theorem whose steps are proved is vacuous or unknown."""
        outline = entry.outline
        total = frozenset(given.defines[0].value for given in outline.given if given.defines)
        survey = Survey(outline.statement, outline.examples, total, waived=outline.trusts_cases)
        # Only a theorem that is otherwise proved is worth the long search.
        for effort in range(3 if report.verdict is Verdict.PROVED and not outline.trusts_cases else 2):
            if survey.missing and self._begin(f"find cases {effort}", entry, outline.line):
                survey.advance(effort, Budget(_CASE_SHARES[effort] * self._seconds))
            if survey.missing and effort and self._begin(f"find a collapse {effort}", entry, outline.line):
                budget = Budget(_COLLAPSE_SHARES[effort] * self._seconds)
                hints = hints_of(outline, self._proofs[entry], self._cited(entry))
                if empty := survey.collapse(hints, budget):
                    return _vacuous(report, outline, empty)
            if survey.suffices and (effort or not survey.missing):
                break
        if report.verdict is Verdict.PROVED and self._begin("find forced zeros", entry, outline.line):
            hints = hints_of(outline, self._proofs[entry], self._cited(entry))
            if empty := survey.vanishing(hints, Budget(self._seconds / 5)):
                return _vacuous(report, outline, empty)
        remarks = survey.remarks(Budget(self._seconds / 5))
        if report.verdict is Verdict.PROVED and not survey.suffices:
            request = survey.request("an 'example' line")
            return replace(report, verdict=Verdict.UNKNOWN, note="; ".join([request, *remarks]))
        return replace(report, cases=survey.points, note="; ".join(remarks))

    def erratum(self, entry: Entry) -> ErratumReport:
        """The verdict on the statement of an erratum."""
        outline, last = entry.outline, entry.outline.steps[-1]
        searching = self._begin("refute", entry, last.line)
        if searching and (stored := stored_instance(outline)) is not None:
            from deltaphi.proofs.audit.replaying import replay

            return replay(outline, stored)
        if found := searching and refute(outline.statement, Budget(self._seconds)):
            return ErratumReport(outline.name, last.text, found.verdict, found.witness, outline.repair or "")
        report = self.theorem(entry)
        witness = next(step.witness for step in report.steps if step.name == "show")
        return ErratumReport(outline.name, last.text, report.verdict, witness, outline.repair or "")

    def _certify(self, entry: Entry, proof: Proof, statement: Statement) -> tuple[str | None, str | None]:
        """Have the kernel replay each proved step. Gives a certificate of the statement, or the refusal."""
        if entry in self._recalled:
            return self._recalled[entry], None
        if not self._begin("certify", entry, entry.outline.line):
            return None, self._stopped("certify", entry, entry.outline.line)
        claims = proof.certifiable or [(statement._replace(claim=TRUE), conjoin([]))]
        try:
            certificate = certify(
                claims, [(step.context, step.theorem) for step in proof.steps if step.theorem]
            )
        except Rejected as error:
            return None, f"the kernel refused the certificate: {error}"
        complete = proof.theorem is not None and claims[-1][0] == statement
        return (certificate if complete else None), None

    def _step(
        self, entry: Entry, name: str, step: Step, result: StepProof | None, refusal: str | None
    ) -> StepReport:
        """The report on one step. If it is not proved, a witness against it is looked for.

        `refusal` says why the kernel did not accept the theorem's steps, if it did not.
        """
        report = StepReport(name, step.line, step.text, Verdict.UNKNOWN)
        if result is None:
            return replace(report, note=self._proofs[entry].note)
        report = replace(report, seconds=result.seconds)
        if result.proved:
            return replace(report, note=refusal) if refusal else replace(report, verdict=Verdict.PROVED)
        # What follows from a false step is often false too. That is worth a long search only for the theorem.
        seconds, effort = (_GLANCE_SECONDS, 0) if result.rests_on and name != "show" else (self._seconds, 2)
        found = self._witnesses.get((result.context, 1))
        if found is None and self._begin("refute", entry, step.line):
            found = refute(result.context, Budget(seconds), effort)
        if not found and result.rests_on:
            return replace(report, note=result.note, rests_on=result.rests_on)
        lets, shown = entry.outline.abbreviations, partial(show, glossary=entry.outline.glossary)
        read = shown(step.formula, *result.context.given)
        report = replace(
            report, read=read if len(read) <= _LONGEST_READING else shown(in_own_names(step.formula, lets))
        )
        if found:
            return replace(report, verdict=found.verdict, witness=found.witness, note=found.fault or "")
        if result.stuck is None:
            return replace(report, note=result.note)
        stuck = shown(in_own_names(result.stuck, lets))
        return replace(report, note=result.note.replace(repr(result.stuck), stuck) or f"open: {stuck}")


def _of_one_step(report: TheoremReport, name: str) -> TheoremReport:
    """The report on a step, with those under it and those that it waits for. It has that step's verdict."""
    asked = next(step for step in report.steps if step.name == name)
    steps = [
        step for step in report.steps if f"{step.name}.".startswith(f"{name}.") or step.name in asked.rests_on
    ]
    whole = asked.verdict is not Verdict.PROVED or all(step.verdict is Verdict.PROVED for step in steps)
    verdict = asked.verdict if whole else Verdict.UNKNOWN
    return replace(
        report, name=f"{report.name}::{name}", verdict=verdict, steps=tuple(steps), certificate=None
    )


def _vacuous(report: TheoremReport, outline: Outline, empty: Collapse) -> TheoremReport:
    culprits = tuple((given.line, given.text) for given in outline.given if given.formula in empty.culprits)
    steps = tuple(replace(step, verdict=Verdict.VACUOUS, note="") for step in report.steps)
    return replace(
        report,
        verdict=Verdict.VACUOUS,
        steps=steps,
        certificate=empty.certificate,
        note=empty.cause,
        culprits=culprits,
    )
