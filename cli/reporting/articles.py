"""What the page says of each theorem and erratum."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from deltaphi.cli.reporting.charts import Chart
from deltaphi.cli.reporting.exhibits import Table, exhibits
from deltaphi.cli.reporting.sides import sides_chart
from deltaphi.proofs.library.passages import Exposition, expose
from deltaphi.proofs.library.reports import FALSIFIED, ErratumReport, StepReport, TheoremReport
from deltaphi.proofs.library.shelf import Entry, stored_instance
from deltaphi.proofs.verdicts import Verdict


@dataclass(frozen=True)
class Theorem:
    """A theorem, with the theorems on the page that cite it (`users`) and the errata that it mends.

    `status` is the text of its badge, and `tone` the verdict whose colour that has.
    """

    anchor: str
    entry: Entry
    found: TheoremReport
    text: Exposition
    status: str
    tone: Verdict
    users: list[Entry]
    errata: list[Entry]

    @property
    def faults(self) -> list[StepReport]:
        """The steps to name under "These need attention": the first that fails, and the first that is false.

        A step that only contains a failed step, or only rests on one, does not count.
        """
        failed = [s for s in self.found.steps if s.verdict is not Verdict.PROVED and not s.rests_on]
        holders = {step.name.rpartition(".")[0] for step in failed}
        failed = [step for step in failed if step.name not in holders]
        false = [step for step in failed if step.verdict in FALSIFIED]
        return failed[:1] + [step for step in false[:1] if step is not failed[0]]


@dataclass(frozen=True)
class Erratum:
    """An erratum. Its witness is a point, which may have a `chart`, or an instance, laid out in `tables`."""

    anchor: str
    comment: str
    found: ErratumReport
    text: Exposition
    repair: Theorem
    chart: Chart | None
    tables: list[Table]


def articles(
    reports: Mapping[Entry, TheoremReport],
    errata: Mapping[Entry, ErratumReport],
    anchors: Mapping[Entry, str],
) -> tuple[dict[Entry, Theorem], list[Erratum]]:
    """The theorems and errata, linked to each other. `reports` must hold all that they cite."""
    theorems = {
        entry: Theorem(
            anchors[entry],
            entry,
            found,
            expose(entry, {step.line: step for step in found.steps}),
            *_status(found, [reports[lemma] for lemma in entry.foundation()[:-1]]),
            users=[user for user in reports if entry in user.cited.values()],
            errata=[erratum for erratum in errata if erratum.repair is entry],
        )
        for entry, found in reports.items()
    }
    return theorems, [
        _erratum(entry, found, anchors[entry], theorems[entry.repair])
        for entry, found in errata.items()
        if entry.repair
    ]


def _status(found: TheoremReport, lemmas: Sequence[TheoremReport]) -> tuple[str, Verdict]:
    """The verdict, except that a proof with a false step is told apart from one that was left open."""
    if found.verdict is Verdict.UNKNOWN:
        for step in found.steps:
            if step.verdict in FALSIFIED:
                return f"step {step.verdict}", step.verdict
        if any(step.verdict in FALSIFIED for lemma in lemmas for step in lemma.steps):
            return "lemma fails", Verdict.REFUTED
    return str(found.verdict), found.verdict


def _erratum(entry: Entry, found: ErratumReport, anchor: str, repair: Theorem) -> Erratum:
    chart, tables = None, []
    if found.shown and found.witness:
        if stored := stored_instance(entry.outline):
            tables = _tables(stored)
        else:
            chart = sides_chart(entry.outline.statement, found.witness)
    return Erratum(anchor, entry.outline.comment, found, expose(entry, {}), repair, chart, tables)


def _tables(path: Path) -> list[Table]:
    stored = json.loads(path.read_text(encoding="utf-8"))
    tables = next(exhibit.tables for exhibit in exhibits() if stored["algorithm"] in exhibit.plans)
    assert tables is not None, f"the exhibit of {stored['algorithm']} must lay out its instances"
    return tables(stored["instance"])
