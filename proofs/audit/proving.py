"""Whether `let bound` is a guarantee: its theorem is proved, and `show` bounds the cost by it.

The cost is the theorem's `ALG`, which the audit compares with the run's, or else one of the problem's own
ways to write it. Where `show` does not say this outright, the prover must get from `show` to it.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from deltaphi.proofs.audit.scenes import number_named, symbols_of
from deltaphi.proofs.audit.shapes import clauses
from deltaphi.proofs.kernel.terms import Term, substitute, symbol
from deltaphi.proofs.language import parse_formula
from deltaphi.proofs.language.layout import split_blocks
from deltaphi.proofs.language.outline import Outline
from deltaphi.proofs.library.reports import TheoremReport
from deltaphi.proofs.library.shelf import Entry, load_blocks
from deltaphi.proofs.verdicts import Verdict
from deltaphi.reference.errors import InputError

_SHOWN = "shown-by-the-theorem"


class Standing(NamedTuple):
    """Whether a theorem is `proved`, on which `assumptions`, and any `lack` that bars a guarantee."""

    proved: bool
    assumptions: tuple[str, ...]
    lack: str | None


def standing(entry: Entry, claims: Sequence[str], *, met: bool, broken: bool) -> Standing:
    """Prove a user's theorem that has a bound. `claims` are its problem's ways to bound the cost.

    With `met`, a run has met every hypothesis, and so is a case of the theorem. With `broken`, that run also
    cost more than the bound, so no time is spent on getting from `show` to it.
    """
    theorem = entry.outline
    report = _verified(entry.shelf.blocks[theorem.name].source.text, theorem.path, theorem.name)
    if not _is_proved(report, met):
        lack = f"{theorem.name} is not proved, but {report.verdict}; see deltaphi verify {theorem.path.name}"
        return Standing(False, report.assumptions, lack)
    wanted = dict(cost_claims(theorem, claims))
    if set(wanted.values()) & set(clauses(theorem.steps[-1].formula)) or (
        not broken and any(_follows(entry, text, claim) for text, claim in wanted.items())
    ):
        return Standing(True, report.assumptions, None)
    text = next(iter(wanted), "ALG <= bound, with a line 'let ALG = ...' for the cost")
    return Standing(True, report.assumptions, f"the show of {theorem.name} does not give {text}")


def cost_claims(theorem: Outline, claims: Sequence[str]) -> Iterator[tuple[str, Term]]:
    """Each way to bound the cost that uses only the theorem's symbols, as text and as a formula."""
    bound, symbols = theorem.abbreviations["bound"].value, set(symbols_of(theorem))
    if (cost := number_named("ALG", theorem)) is not None:
        yield "ALG <= bound", cost.value <= bound
    for text in claims:
        # It is read apart from the theorem, whose `let` could give one of its names another meaning.
        names = {known.name for known in symbols if known.integer} & set(re.findall(r"\w+", text))
        with suppress(InputError):
            claim = substitute(parse_formula(text, sorted(names)), {symbol("bound"): bound})
            if claim.symbols <= symbols:
                yield text, claim


def _follows(entry: Entry, text: str, claim: Term) -> bool:
    """Whether the claim is proved from the theorem's hypotheses and its `show`, without its other steps."""
    theorem = entry.outline
    block = entry.shelf.blocks[theorem.name]
    lines = [f"theorem {theorem.name}"]
    for line in block.nested():
        if line.keyword not in ("step", "obtain"):
            head = f"given {_SHOWN}:" if line.keyword == "show" else line.keyword
            lines.append(head + block.source.text[line.start : line.end])
    source = "\n  ".join([*lines, f"show {text}"])
    try:
        read = _entry(source, theorem.path, theorem.name).outline.steps[-1].formula
    except InputError:
        return False
    # A case of the theorem is one of this statement too.
    return read is claim and _is_proved(_verified(source, theorem.path, theorem.name), met=True)


def _is_proved(report: TheoremReport, met: bool) -> bool:
    lacks_only_a_case = report.verdict is Verdict.UNKNOWN and report.certificate is not None
    return report.verdict is Verdict.PROVED or (met and lacks_only_a_case)


def _entry(text: str, path: Path, name: str) -> Entry:
    return next(entry for entry in load_blocks(split_blocks(text, path)) if entry.outline.name == name)


@lru_cache(maxsize=64)
def _verified(text: str, path: Path, name: str) -> TheoremReport:
    from deltaphi.proofs.library.verifying import verify_entries

    return verify_entries([_entry(text, path, name)]).theorems[0]
