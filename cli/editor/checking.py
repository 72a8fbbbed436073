"""What an editor is told about a proof file: how each formula was read, and what is wrong where."""

import re
from collections.abc import Callable, Iterator
from enum import IntEnum
from functools import partial
from pathlib import Path
from typing import NamedTuple

from deltaphi.cli.editor.navigation import name_of
from deltaphi.cli.editor.text import Span, Text
from deltaphi.proofs.language.layout import Block, split_blocks
from deltaphi.proofs.language.outline import Outline, named_steps
from deltaphi.proofs.language.printing import show
from deltaphi.proofs.library.cache import Cache, default_folder
from deltaphi.proofs.library.reports import FALSIFIED, ErratumReport, StepReport, TheoremReport
from deltaphi.proofs.library.shelf import FOLDER, Entry, Shelf, library
from deltaphi.proofs.library.verifying import Report, verify_entries
from deltaphi.proofs.verdicts import LONGEST_WITNESS, Verdict, describe_point
from deltaphi.reference.errors import InputError

# The limit for each step in a first pass, so that a hard step does not hold up the witness against another.
_GLANCE_SECONDS = 0.5
_LONGEST_READING = 4000


class Severity(IntEnum):
    """How grave a remark is, in the protocol's numbers."""

    ERROR = 1
    WARNING = 2
    INFORMATION = 3
    HINT = 4


class Remark(NamedTuple):
    """A message about a stretch of the text. `code` is a verdict, `input`, `unchecked` or `checking`."""

    span: Span
    severity: Severity
    code: str
    message: str


class Reading(NamedTuple):
    """A formula as it was read, with its free variables by their sorts."""

    formula: str
    integers: list[str]
    reals: list[str]


class Parsed(NamedTuple):
    """The first message: the reading of each line by its number, and the faults in the text.

    `waiting` has the blocks that will be checked, each with the place of its name.
    """

    readings: dict[int, Reading]
    remarks: list[Remark]
    waiting: dict[str, Span]


class Checked(NamedTuple):
    """What is known of a block, with verdicts by line number. Unless it is `final`, more will follow."""

    name: str
    remarks: list[Remark]
    verdicts: dict[int, str]
    final: bool = True


def check(text: Text, path: Path, timeout: float, send: Callable[[Parsed | Checked], None]) -> None:
    """Parse a text and verify it. A block with a fault in its text does not stop the others."""
    # An erratum of the library may need its stored instance, which is found by the library's own path.
    path = next((own for own in FOLDER.glob("*/*.proof") if own.resolve() == path), path)
    try:
        blocks = split_blocks(text.plain, path)
    except InputError as error:
        send(Parsed({}, [_fault(error, text, path)], {}))
        return
    shelf = Shelf(blocks, library())
    entries, remarks = [], []
    readings: dict[int, Reading] = {}
    for block in sorted(blocks, key=lambda block: block.head.keyword == "erratum"):
        try:
            entry = shelf.entry(block.name)
        except InputError as error:
            remarks.append(_refusal(block, _fault(error, text, path), text))
            continue
        readings |= dict(_readings(entry.outline))
        needed = [*entry.foundation(), *(entry.repair.foundation() if entry.repair else ())]
        if unsolved := [used.outline.name for used in needed if used.outline.find]:
            cause = f"not checked: {unsolved[0]} has constants to find; run 'deltaphi find' on this file"
            remarks.append(Remark(name_of(block), Severity.WARNING, "unchecked", cause))
        else:
            entries.append(entry)
    send(Parsed(readings, remarks, {e.outline.name: name_of(shelf.blocks[e.outline.name]) for e in entries}))
    _verify(entries, path, timeout, send)


def _verify(entries: list[Entry], path: Path, timeout: float, send: Callable[[Checked], None]) -> None:
    """Glance at every block, and then give the full time to those in which something stayed open."""
    left = {entry.outline.name: entry for entry in entries}

    def tell(report: Report, last_pass: bool) -> None:
        if report.name not in left or (isinstance(report, TheoremReport) and report.path != path):
            return  # It is the repair of an erratum, and is done or lies in the library.
        block = left[report.name].shelf.blocks[report.name]
        found = (
            _of_theorem(block, report) if isinstance(report, TheoremReport) else _of_erratum(block, report)
        )
        if last_pass or (isinstance(report, TheoremReport) and _is_settled(report)):
            del left[report.name]
            send(found)
        else:
            errors = [remark for remark in found.remarks if remark.severity is Severity.ERROR]
            send(Checked(report.name, errors, {}, final=False))

    if timeout > _GLANCE_SECONDS:
        # An erratum would bring in its repair, however long that takes.
        unseen = [entry for entry in entries if not (entry.repair or _has_kept_proofs(entry, timeout))]
        verify_entries(unseen, timeout=_GLANCE_SECONDS, each=partial(tell, last_pass=False))
    verify_entries(list(left.values()), timeout=timeout, each=partial(tell, last_pass=True))


def _has_kept_proofs(entry: Entry, timeout: float) -> bool:
    """Whether the cache has this theorem, or one of the file's that it cites, at the full time limit.

    The first pass has a shorter limit, so it would miss those entries and search again.
    """
    if (folder := default_folder()) is None:
        return False
    own = [used for used in entry.foundation() if used.shelf is entry.shelf]
    return any(map(Cache(folder, timeout).holds, own))


def _is_settled(report: TheoremReport) -> bool:
    """Whether the verdicts are in. A step that only waits for a false one needs no more time."""
    is_open = any(step.verdict is Verdict.UNKNOWN and not step.rests_on for step in report.steps)
    is_false = any(step.verdict in FALSIFIED for step in report.steps)
    return not is_open and (is_false or report.verdict is not Verdict.UNKNOWN)


def _fault(error: InputError, text: Text, path: Path) -> Remark:
    """An error at the place that it names: `FILE:LINE:COLUMN: cause`, `FILE:LINE: cause` or `FILE: cause`."""
    found = re.match(rf"(?:{re.escape(str(path))}(?::(\d+))?(?::(\d+))?: )?(.*)", str(error))
    assert found is not None
    line, column, cause = found.groups()
    number = int(line or 1) - 1
    row, start = text.rows[number], text.starts[number]
    if column is not None and (word := re.compile(r"\w+|\S").search(row, int(column) - 1)):
        first, last = word.span()
    else:  # The whole row, since a mark past its end would not be seen.
        first, last = len(row) - len(row.lstrip()), len(row)
    return Remark(Span(start + first, start + last), Severity.ERROR, "input", cause)


def _refusal(block: Block, fault: Remark, text: Text) -> Remark:
    """The remark for a block that cannot be loaded: its own fault, or that it cites a block with one."""
    line = text.position(fault.span.start)[0]
    if block.head.number - 1 <= line <= text.position((block.lines or [block.head])[-1].end)[0]:
        return fault
    cause = f"not checked: it needs a theorem that has an error, on line {line + 1}"
    return Remark(name_of(block), Severity.WARNING, "unchecked", cause)


def _readings(outline: Outline) -> Iterator[tuple[int, Reading]]:
    terms = [(given.line, given.formula) for given in outline.given]
    terms += [(step.line, step.formula) for _, step in named_steps(outline.steps)]
    terms += [(let.line, let.value) for let in outline.abbreviations.values()]
    for line, term in terms:
        formula = show(term, glossary=outline.glossary)
        written = set(re.findall(r"\w+", formula))  # Notation for vectors and functions hides some symbols.
        symbols = sorted(known for known in term.symbols if known.name in written)
        integers, reals = ([s.name for s in symbols if s.integer == sort] for sort in (True, False))
        if len(formula) > _LONGEST_READING:
            formula = f"{formula[:_LONGEST_READING]} ... ({len(formula):,} characters in all)"
        yield line, Reading(formula, integers, reals)


def _spans(block: Block) -> dict[int, Span]:
    return {line.number: Span(line.position, line.end) for line in block.lines}


def _evidence(verdict: Verdict, witness: dict[str, str] | None) -> str:
    fault = "false" if verdict is Verdict.REFUTED else "undefined"
    return f"{fault} {describe_point(witness or {}, LONGEST_WITNESS)}"


def _of_step(step: StepReport, span: Span) -> Remark:
    if step.verdict in FALSIFIED:
        message = "\n".join(filter(None, [_evidence(step.verdict, step.witness), step.note]))
        return Remark(span, Severity.ERROR, step.verdict, message)
    if step.rests_on:
        cause = f"it follows once {' and '.join(step.rests_on)} {'are' if step.rests_on[1:] else 'is'} proved"
    else:
        cause = step.note.replace("open: ", "no proof was found of ") or "no proof was found"
    return Remark(span, Severity.WARNING, step.verdict, f"not proved: {cause}")


def _of_theorem(block: Block, report: TheoremReport) -> Checked:
    spans, head, verdict = _spans(block), name_of(block), report.verdict
    failed = [step for step in report.steps if step.verdict not in (Verdict.PROVED, Verdict.VACUOUS)]
    remarks = [_of_step(step, spans[step.line]) for step in failed]
    if verdict is Verdict.VACUOUS:
        remarks.append(Remark(head, Severity.ERROR, verdict, f"vacuous: {report.note}"))
        cause = f"this hypothesis helps to make {report.name} vacuous"
        remarks += [Remark(spans[line], Severity.ERROR, verdict, cause) for line, _ in report.culprits]
    elif verdict is not Verdict.PROVED and not failed:
        cause = f"not proved: {report.note or 'it has no certificate'}"
        remarks.append(Remark(head, Severity.WARNING, verdict, cause))
    elif report.note:
        remarks.append(Remark(head, Severity.INFORMATION, verdict, report.note))
    remarks += [Remark(head, Severity.INFORMATION, verdict, f"on trust: {it}") for it in report.assumptions]
    verdicts = {step.line: str(step.verdict) for step in report.steps} | {report.line: str(verdict)}
    return Checked(report.name, remarks, verdicts)


def _of_erratum(block: Block, report: ErratumReport) -> Checked:
    claim = next(line for line in block.lines if line.keyword == "show")
    span, verdict, remarks = Span(claim.position, claim.end), str(report.verdict), []
    if report.shown:
        verdict = f"{_evidence(report.verdict, report.witness)}, as an erratum should be"
    elif report.verdict is Verdict.UNKNOWN:
        remarks = [Remark(span, Severity.WARNING, verdict, "this erratum was not shown to fail")]
    else:
        remarks = [Remark(span, Severity.ERROR, verdict, f"an erratum must fail, but this is {verdict}")]
    return Checked(report.name, remarks, dict.fromkeys((block.head.number, claim.number), verdict))
