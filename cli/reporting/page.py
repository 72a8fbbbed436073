"""Verifying, and arranging what was found into the page."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import cast

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from deltaphi.cli.reporting.articles import Theorem, articles
from deltaphi.cli.reporting.exhibits import exhibits
from deltaphi.cli.reporting.showcases import Showcase, library_showcase, showcase
from deltaphi.proofs.audit.theorems import theorem_for
from deltaphi.proofs.language.mathml import typeset_point, typeset_text
from deltaphi.proofs.library.passages import typeset_prose
from deltaphi.proofs.library.reports import Verification
from deltaphi.proofs.library.shelf import Entry, library, load
from deltaphi.proofs.library.verifying import verify_entries
from deltaphi.reference.catalogue import ALGORITHMS
from deltaphi.reference.destinations import PAGE, require_kind
from deltaphi.reference.errors import InputError
from deltaphi.reference.files import write_whole
from deltaphi.reference.players import Algorithm, Player
from deltaphi.reference.registry import settled


@dataclass(frozen=True)
class Report:
    """A page, and the verdicts that it shows."""

    html: str = field(repr=False)
    verification: Verification

    def save(self, path: str | Path) -> None:
        """Write the page. A failure leaves an existing file as it was."""
        require_kind(Path(path), PAGE)
        # The name of a proof file need not be valid text.
        write_whole(Path(path), self.html.encode(errors="replace"))


def report(
    *targets: str | Path | Algorithm | type[Player],
    proof: str | Path | None = None,
    timeout: float = 5.0,
    jobs: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Report:
    """Verify these theorems, errata and files, or else the library, and make the page. See `verify`.

    An algorithm among the targets stands for its theorem, or for `proof`, with charts of its runs.
    """
    entries: list[Entry] = []
    charted: dict[Entry, Showcase] = {}
    bare: list[Showcase] = []
    for target in targets or library().blocks:
        if isinstance(target, str | Path) and not names_an_algorithm(target):
            entries += load(target)
            continue
        algorithm = settled(cast(Algorithm, target))
        shown, theorem = showcase(algorithm, proof=proof), theorem_for(algorithm, proof)
        if theorem is None or theorem in charted:
            bare.append(shown)
        else:
            charted[theorem] = shown
            entries.append(theorem)
    if proof is not None and not charted:
        raise InputError("--proof names the theorem of an algorithm, so name the algorithm too")
    if any(entry.only for entry in entries):
        # The verdict on one step would stand above the claim of its whole theorem.
        raise InputError("a report shows whole theorems; name the theorem without its ::STEP")
    asked = list(dict.fromkeys(entries))
    own = list(dict.fromkeys([*asked, *[entry.repair for entry in asked if entry.repair]]))
    shown_too = [lemma for entry in own if not entry.repair for lemma in entry.foundation()]
    entries = list(dict.fromkeys([*own, *shown_too, *_errata_of(asked)]))
    found = verify_entries(entries, timeout=timeout, jobs=jobs, progress=progress)
    html = _render(asked, entries, found, charted, bare, whole_library=not targets)
    # The verdicts handed back are those that `verify` gives for the same targets.
    errata = sum(entry.repair is not None for entry in own)
    return Report(html, Verification(found.theorems[: len(own) - errata], found.errata[:errata]))


def _errata_of(theorems: Sequence[Entry]) -> list[Entry]:
    """The library's errata that these theorems mend. The others are not parsed."""
    names = {entry.outline.name for entry in theorems if entry.shelf is library()}
    return [
        library().entry(name)
        for name, block in library().blocks.items()
        if block.head.keyword == "erratum"
        for line in block.nested()
        if line.keyword == "repair" and block.source.text[line.start : line.end].strip() in names
    ]


def names_an_algorithm(target: str | Path) -> bool:
    """Whether a target is `module:Class`, or a reference algorithm that has no theorem of its name."""
    if isinstance(target, Path) or target in library().blocks or os.path.exists(target):
        return False
    return target in ALGORITHMS or re.fullmatch(r"[\w.]+:\w+", target) is not None


def _render(
    asked: Sequence[Entry],
    entries: Sequence[Entry],
    found: Verification,
    charted: Mapping[Entry, Showcase],
    bare: Sequence[Showcase],
    whole_library: bool,
) -> str:
    anchors = _anchors(entries)
    theorems, errata = articles(
        dict(zip([entry for entry in entries if not entry.repair], found.theorems, strict=True)),
        dict(zip([entry for entry in entries if entry.repair], found.errata, strict=True)),
        anchors,
    )
    chapters, lemmas = _arranged(theorems, asked, whole_library)
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["point"] = lambda point: Markup(typeset_point(point))
    environment.filters["slug"] = lambda heading: re.sub(r"\s", "-", heading)
    environment.filters["prose"] = typeset_prose
    environment.filters["sentence"] = lambda note: f"{note[0].upper()}{note[1:].rstrip('; .')}."
    environment.filters["maths"] = lambda text: Markup(typeset_text(text))
    environment.globals |= {
        "anchors": anchors,
        "showcase": lambda entry: charted.get(entry) or library_showcase(entry),
    }
    return environment.get_template("page.html").render(
        title="Guarantees of online algorithms" if whole_library else _title(asked, bare),
        found=found,
        theorems=list(theorems.values()),
        chapters=chapters,
        lemmas=lemmas,
        errata=errata,
        bare=bare,
    )


def _anchors(entries: Sequence[Entry]) -> dict[Entry, str]:
    """A distinct id for each block, although two files may use one name. No name holds `~` or `:`."""
    counts: dict[str, int] = {}
    anchors = {}
    for entry in entries:
        name = entry.outline.name
        counts[name] = counts.get(name, 0) + 1
        anchors[entry] = name if counts[name] == 1 else f"{name}~{counts[name]}"
    return anchors


def _arranged(
    theorems: dict[Entry, Theorem], asked: Sequence[Entry], whole_library: bool
) -> tuple[dict[str, list[Theorem]], dict[str, list[Theorem]]]:
    """The theorems to lead with, by topic or file, and those that only serve others, by file."""
    topics = {name: exhibit.topic for exhibit in exhibits() for name in exhibit.theorems}
    order = {name: place for place, name in enumerate(topics)}
    cited = {used for entry in theorems for used in entry.cited.values()}
    wanted = set(asked)
    chapters: dict[str, list[Theorem]] = {}
    lemmas: dict[str, list[Theorem]] = {}

    def is_main(entry: Entry) -> bool:
        return entry.shelf is library() and entry.outline.name in topics

    for entry in sorted(theorems, key=lambda entry: order[entry.outline.name] if is_main(entry) else -1):
        if entry in wanted and is_main(entry):
            chapters.setdefault(topics[entry.outline.name], []).append(theorems[entry])
        else:
            leads = entry in wanted and entry not in cited and not whole_library
            (chapters if leads else lemmas).setdefault(entry.outline.path.name, []).append(theorems[entry])
    return chapters, lemmas


def _title(asked: Sequence[Entry], bare: Sequence[Showcase]) -> str:
    names = dict.fromkeys(e.outline.name if e.shelf is library() else e.outline.path.name for e in asked)
    names |= dict.fromkeys(shown.audit.run.algorithm.name for shown in bare)
    return ", ".join(names) if 0 < len(names) <= 3 else "Proof report"
