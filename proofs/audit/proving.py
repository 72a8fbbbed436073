"""Whether `let bound` is a guarantee: its theorem is proved, and `show` bounds the cost by it.

The cost is the theorem's `ALG`, which the audit compares with the run's, or else one of the problem's own
ways to write it. Where `show` does not say this outright, the prover must get from `show` to it.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from deltaphi.proofs.audit.problems import recorder_for
from deltaphi.proofs.audit.scenes import number_named, symbols_of
from deltaphi.proofs.audit.shapes import clauses
from deltaphi.proofs.kernel.terms import Term, make, substitute, symbol
from deltaphi.proofs.language import parse_formula
from deltaphi.proofs.language.layout import split_blocks
from deltaphi.proofs.language.outline import Outline
from deltaphi.proofs.library.reports import TheoremReport
from deltaphi.proofs.library.shelf import Entry, load_blocks
from deltaphi.proofs.verdicts import Verdict
from deltaphi.reference.errors import InputError
from deltaphi.reference.numbers import Enclosure
from deltaphi.reference.players import Algorithm
from deltaphi.reference.running import Run

_SHOWN = "shown-by-the-theorem"
_SECONDS = 0.5  # For getting from `show` to the bound, which is a short way or none.


class Standing(NamedTuple):
    """Whether a theorem is `proved`, and on which `assumptions`. `lack` says why its bound is
    no guarantee.
    """

    proved: bool
    assumptions: tuple[str, ...]
    lack: str | None


def standing(entry: Entry, run: Run, *, met: bool, broken: bool) -> Standing:
    """Prove a user's theorem that has a bound.

    With `met`, a run has met every hypothesis, and so is a case of the theorem. With `broken`, that run also
    cost more than the bound, so no time is spent on getting from `show` to it.
    """
    assert run.optimum is not None
    theorem = entry.outline
    report = _verified(entry.shelf.blocks[theorem.name].source.text, theorem.path, theorem.name)
    if not _is_proved(report, met):
        lack = f"{theorem.name} is not proved, but {report.verdict}; see deltaphi verify {theorem.path.name}"
        return Standing(False, report.assumptions, lack)
    wanted = dict(cost_claims(theorem, run.algorithm))
    if set(wanted.values()) & set(clauses(theorem.steps[-1].formula)) or (
        not broken and any(_follows(entry, text, claim, run.optimum.value) for text, claim in wanted.items())
    ):
        return Standing(True, report.assumptions, None)
    text = next(iter(wanted), "a bound on the cost, which a line 'let ALG = ...' can name")
    return Standing(True, report.assumptions, f"the show of {theorem.name} does not give {text}")


def cost_claims(theorem: Outline, algorithm: Algorithm) -> Iterator[tuple[str, Term]]:
    """Each way to bound the cost that uses only the theorem's symbols, as text and as a formula."""
    bound, symbols = theorem.abbreviations["bound"].value, set(symbols_of(theorem))
    relation = ">=" if algorithm.problem.maximise else "<="
    if (cost := number_named("ALG", theorem)) is not None:
        yield f"ALG {relation} bound", make(relation, cost.value, bound)
    for text in [claim.replace("<=", relation) for claim in recorder_for(algorithm).claims]:
        # It is read apart from the theorem, whose `let` could give one of its names another meaning.
        names = {known.name for known in symbols if known.integer} & set(re.findall(r"\w+", text))
        with suppress(InputError):
            claim = substitute(parse_formula(text, sorted(names)), {symbol("bound"): bound})
            if claim.symbols <= symbols and not (cost is not None and "ALG" in text):
                yield text, claim


def _follows(entry: Entry, text: str, claim: Term, optimum: Enclosure) -> bool:
    """Whether the claim is proved from the theorem's hypotheses and its `show`, without its other steps."""
    theorem = entry.outline
    block = entry.shelf.blocks[theorem.name]
    # A case of the theorem is one of this statement too, so none is sought.
    lines = [f"theorem {theorem.name}", "trust cases"]
    for line in block.nested():
        head = f"given {_SHOWN}:" if line.keyword == "show" else line.keyword
        written = head + block.source.text[line.start : line.end]
        if line.keyword not in ("step", "obtain", "example") and written.split() != ["trust", "cases"]:
            lines.append(written)
    if optimum.lower >= 0 and (number_named("OPT", theorem) or symbol("OPT").value in claim.symbols):
        lines.append("given OPT >= 0")
    source = "\n  ".join([*lines, f"show {text}", f"  by {_SHOWN}"])
    try:
        read = _entry(source, theorem.path, theorem.name).outline.steps[-1].formula
    except InputError:
        return False
    return read is claim and _is_proved(_verified(source, theorem.path, theorem.name, _SECONDS), met=True)


def _is_proved(report: TheoremReport, met: bool) -> bool:
    lacks_only_a_case = report.verdict is Verdict.UNKNOWN and report.certificate is not None
    return report.verdict is Verdict.PROVED or (met and lacks_only_a_case)


def _entry(text: str, path: Path, name: str) -> Entry:
    return next(entry for entry in load_blocks(split_blocks(text, path)) if entry.outline.name == name)


@lru_cache(maxsize=64)
def _verified(text: str, path: Path, name: str, seconds: float = 5.0) -> TheoremReport:
    from deltaphi.proofs.library.verifying import verify_entries

    return verify_entries([_entry(text, path, name)], timeout=seconds).theorems[0]
