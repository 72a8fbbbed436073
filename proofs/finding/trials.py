"""Proving a claim, or a proof file, with values put in for its unknowns."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from deltaphi.proofs.claims.stages import decide
from deltaphi.proofs.finding.task import Task, Values
from deltaphi.proofs.finding.writing import written
from deltaphi.proofs.kernel.normal import normal
from deltaphi.proofs.kernel.printing import show
from deltaphi.proofs.kernel.statement import Statement
from deltaphi.proofs.kernel.terms import Term, make, substitute, symbol
from deltaphi.proofs.language import parse_term
from deltaphi.proofs.language.layout import Block, split_blocks
from deltaphi.proofs.language.spellings import sound
from deltaphi.proofs.library.reports import FALSIFIED
from deltaphi.proofs.library.shelf import load_blocks
from deltaphi.proofs.library.worker import Examiner, Options
from deltaphi.proofs.prover.budget import PRICES, Budget, OutOfTime
from deltaphi.proofs.verdicts import Verdict
from deltaphi.reference.errors import InputError

_CLAIM_SECONDS, _STEP_SECONDS = 7.0, 5.0  # The second is what `verify` allows.


class Trial(NamedTuple):
    """A verdict. Where a step is false or undefined, there is a `witness`."""

    verdict: Verdict
    certificate: str | None = None
    witness: dict[str, str] | None = None
    note: str | None = None
    text: str | None = None
    assumptions: tuple[str, ...] = ()


def _within_limits(task: Task, values: Values, more: Sequence[Term], budget: Budget) -> Trial | None:
    """None if the values are proved to be defined and to meet the limits, for all the parameters."""
    needed = [*[value * 0 <= 0 for value in values.values()], *[substitute(it, values) for it in task.limits]]
    decision = decide(Statement("limits", (*task.assumed, *more), (), make("and", *needed)), budget.part(2))
    if decision.verdict is Verdict.PROVED:
        return None
    return Trial(decision.verdict, note="the values were not shown to meet the hypotheses about them")


def try_claim(task: Task, values: Values, budget: Budget) -> Trial:
    """The verdict on a claim."""
    if (failure := _within_limits(task, values, (), budget)) is not None:
        return failure
    decision = decide(task.with_values(values), budget.part(_CLAIM_SECONDS))
    return Trial(decision.verdict, decision.certificate, decision.witness, decision.fault or decision.note)


def work_throughout(task: Task, values: Values, span: Term, budget: Budget) -> bool:
    """Whether values that depend on the objective work wherever it meets the `span`, and leave a case."""
    if task.steps or _within_limits(task, values, [span], budget) is not None:
        return False
    statement = task.with_values(values)
    decision = decide(statement._replace(given=(span, *statement.given)), budget.part(_CLAIM_SECONDS))
    moving = [given for given in statement.given if task.aim.objective.value in given.symbols]
    if decision.verdict is not Verdict.PROVED or not moving:
        return decision.verdict is Verdict.PROVED
    if not task.domain:
        return False
    # A case at one value of the objective says nothing of the others, so it must be a case at all of them.
    variables = make("and", *statement.given).symbols - {task.aim.objective.value}
    case = {symbol(it.name, integer=it.integer): parse_term(decision.cases[0][it.name]) for it in variables}
    stays = Statement("case", (span,), (), substitute(make("and", *statement.given), case))
    return decide(stays, budget.part(2)).verdict is Verdict.PROVED


class ProofFile(NamedTuple):
    """The text of a proof file, and the name of its theorem that has a `find` line."""

    text: str
    path: Path
    name: str

    def filled(self, values: Values) -> str:
        """The text with a `let` line for each unknown, in place of the `find` line."""
        block = next(block for block in split_blocks(self.text, self.path) if block.name == self.name)
        text = re.sub(r"\r\n?", "\n", self.text.removeprefix("\ufeff"))
        for start, end, new in sorted(_edits(block, values), reverse=True):
            text = text[:start] + new + text[end:]
        return text

    def attempt(self, task: Task, values: Values, budget: Budget) -> Trial:
        """The verdict that `verify` gives on the theorem with the values in."""
        if (failure := _within_limits(task, values, (), budget)) is not None:
            return failure
        if budget.left < _STEP_SECONDS:
            raise OutOfTime
        text = self.filled(values)
        entry = next(it for it in load_blocks(split_blocks(text, self.path)) if it.outline.name == self.name)
        before, after = (
            make("and", *it.given, *it.trusted, it.claim) for it in (task.statement, entry.outline.statement)
        )
        if normal(substitute(before, values)) is not normal(after):
            raise InputError(
                f"{self.path}:{task.aim.line}: the theorem reads differently with the values put in"
            )
        report = Examiner(Options(_STEP_SECONDS), {}, lambda _: None).theorem(entry)
        failed = [step for step in report.steps if step.verdict is not Verdict.PROVED]
        false = next((step for step in failed if step.verdict in FALSIFIED), None)
        if failed and false is None:  # The prover and the refuter have each used up a budget of their own.
            budget.spend("step", 2e6 * _STEP_SECONDS / PRICES["step"])
        worst = next(iter(failed), None) if false is None else false
        note = report.note or (None if worst is None else f"the step {worst.name} is {worst.verdict}")
        witness = None if false is None else false.witness
        return Trial(report.verdict, report.certificate, witness, note, text, report.assumptions)


def _edits(block: Block, values: Values) -> list[tuple[int, int, str]]:
    """Spans of the text, and what replaces each. The `let` lines come first, so that every line sees them."""
    text, names = block.source.text, {sound(unknown.value.name) for unknown in values}
    edits = []
    for line in block.lines:
        listed = [name.strip() for name in text[line.start : line.end].split(",")]
        kept = [name for name in listed if sound(name) not in names]
        if line.keyword == "find" or (line.keyword == "integer" and not kept):
            edits.append((text.rfind("\n", 0, line.position), line.end, ""))
        elif line.keyword == "integer" and kept != listed:
            edits.append((line.start, line.end, f" {', '.join(kept)}"))
    first = block.lines[0]
    lets = "".join(
        f"\n{first.indentation}let {show(name)} = {written(value)}" for name, value in values.items()
    )
    start = text.index("\n", block.head.end)
    if edits[0][0] == start:
        return [(start, edits[0][1], lets + edits[0][2]), *edits[1:]]
    return [(start, start, lets), *edits]
