"""Verdicts as typeset tables, for a notebook."""

from typing import TYPE_CHECKING

from deltaphi.proofs.language.mathml import typeset_point, typeset_text
from deltaphi.proofs.library.reports import TheoremReport, Verification
from deltaphi.reference.display import Html, fields, table

if TYPE_CHECKING:
    from deltaphi.proofs.claims.checking import Checked


def checked_html(checked: "Checked") -> str:
    """The claim as it was read, and the verdict with what supports it."""
    claim = checked.read
    rows = [
        ("claim", Html(typeset_text(claim.claim))),
        *[("given", Html(typeset_text(given))) for given in claim.given],
        ("integers", ", ".join(claim.integers)),
        ("verdict", checked.verdict),
        ("witness", _point(checked.witness)),
        ("fault", checked.fault),
        ("assumptions hold at", "none was found" if checked.may_be_vacuous else _point(checked.point)),
        ("note", checked.note),
        *[("" if place else "explanation", line) for place, line in enumerate(checked.explanation)],
    ]
    return table(row for row in rows if row[1])


def theorem_html(theorem: TheoremReport) -> str:
    """The verdict, what is taken on trust, and each step."""
    head = table([(theorem.name, _verdict(theorem)), *[("on trust", fact) for fact in theorem.assumptions]])
    steps = [
        (step.name, step.line, Html(typeset_text(step.text)), step.verdict, _point(step.witness) or step.note)
        for step in theorem.steps
    ]
    return head + table(steps, ("step", "line", "formula", "verdict", "witness or note"))


def verification_html(found: Verification) -> str:
    """A row for each theorem and erratum. A lone theorem, and any that is not proved, shows its steps."""
    detailed = [t for t in found.theorems if len(found.theorems) == 1 or t.verdict != "proved"]
    brief = [
        (t.name, Html(typeset_text(step.text)), _verdict(t), "; ".join(t.assumptions) or "nothing")
        for t in found.theorems
        for step in t.steps
        if step.name == "show" and t not in detailed
    ]
    errata = [
        (e.name, Html(typeset_text(e.text)), e.verdict, _point(e.witness), e.repair) for e in found.errata
    ]
    parts = [
        fields({"summary": found.summary}),
        *map(theorem_html, detailed),
        table(brief, ("theorem", "claim", "verdict", "on trust")) if brief else "",
        table(errata, ("erratum", "as printed", "verdict", "witness", "repair")) if errata else "",
    ]
    return "".join(parts)


def _verdict(theorem: TheoremReport) -> str:
    return (
        "proved, but no point that meets the hypotheses was found"
        if theorem.may_be_vacuous
        else theorem.verdict
    )


def _point(point: dict[str, str] | None) -> Html:
    return Html(typeset_point(point or {}))
