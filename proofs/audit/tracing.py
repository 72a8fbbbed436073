"""The step inequality event by event, as rows and as a file."""

import csv
import io
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import sub
from pathlib import Path
from typing import cast

from deltaphi.proofs.audit.checking import Checker, Indices
from deltaphi.proofs.audit.shapes import peeled
from deltaphi.proofs.evaluation import Truth
from deltaphi.proofs.kernel.terms import ZERO, Term, number, substitute, symbol
from deltaphi.proofs.language.outline import Outline, Step
from deltaphi.reference.errors import InputError
from deltaphi.reference.files import write_whole
from deltaphi.reference.instances.requests import RequestInstance
from deltaphi.reference.numbers import Enclosure, format_decimal, format_rational
from deltaphi.reference.numbers.rounding import SMALL_BITS
from deltaphi.reference.optima.decisions import DecisionsCertificate
from deltaphi.reference.rules import Rules, costs_of
from deltaphi.reference.running import Run, play

COLUMNS = ("delta_alg", "delta_phi", "delta_opt", "slack")
_DIGITS = 40


@dataclass(frozen=True)
class Row:
    """One event. `slack` is by how much the step inequality holds. A value is None if the run has none."""

    event: int
    place: str
    delta_alg: Enclosure | None
    delta_phi: Enclosure | None
    delta_opt: Enclosure | None
    slack: Enclosure | None


def step_inequality(theorem: Outline) -> Step | None:
    """The theorem's top-level step `amortised`."""
    return next((step for step in theorem.steps if step.name == "amortised"), None)


def rows_of(checker: Checker) -> Iterator[Row]:
    """A row for each event at which the theorem has a step inequality."""
    scene = checker.scene
    step = step_inequality(scene.theorem)
    ranges, body = peeled(step.formula) if step is not None else ((), ZERO)
    if not ranges or any(checker.lacks(known.low + known.high) for known in ranges):
        return
    now = [known.variable for known in ranges]
    before, after = (_let(scene.theorem, "Phi", at) for at in (now, [*now[:-1], now[-1] + 1]))
    rise = ZERO if before is None or after is None else after - before
    premise, claim = body.args if body.op == "implies" else (None, body)
    slack = _slack(claim)

    def value(term: Term | None, indices: Indices) -> Enclosure | None:
        return None if term is None or checker.lacks(term) else checker.enclosure(term, indices)

    def booked(name: str, event: int, indices: Indices) -> Enclosure | None:
        if name in scene.ledger:
            return Enclosure.exactly(scene.ledger[name](event))
        term = _let(scene.theorem, name, now)
        if term is None and name in scene.point:
            term = symbol(name, now[-1])
        return value(None if term is None else number(scene.unit) * term, indices)

    for indices in checker.assignments(ranges):
        event = checker.event(ranges, indices) or indices[now[-1].value.name]
        claims = premise is None or (
            not checker.lacks(premise) and checker.truth(premise, indices) == Truth.TRUE
        )
        yield Row(
            event,
            scene.place(event),
            booked("paid", event, indices),
            value(rise, indices),
            booked("charged", event, indices),
            value(slack if claims else None, indices),
        )


def require_trace_format(path: Path) -> None:
    """Refuse a file name that does not say which format to write."""
    if path.suffix.lower() not in (".csv", ".json"):
        raise InputError(f"{path}: the name of a trace must end in .csv or .json")


def write_trace(path: Path, rows: Sequence[Row]) -> None:
    """Write rows as CSV or JSON, by the file's name."""
    require_trace_format(path)
    if path.suffix.lower() == ".json":
        events = [
            {"event": row.event, "place": row.place}
            | {name: (value := getattr(row, name)) and value.to_json() for name in COLUMNS}
            for row in rows
        ]
        write_whole(path, json.dumps({"version": 1, "events": events}) + "\n")
        return
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["event", *COLUMNS, "place"])
    writer.writerows([row.event, *[_cell(getattr(row, name)) for name in COLUMNS], row.place] for row in rows)
    write_whole(path, text.getvalue())


def _let(theorem: Outline, name: str, indices: Sequence[Term]) -> Term | None:
    found = theorem.abbreviations.get(name)
    if found is None or len(found.parameters) != len(indices) or found.value.formula:
        return None
    return substitute(found.value, dict(zip(found.parameters, indices, strict=True)))


def _slack(claim: Term) -> Term | None:
    """By how much a comparison, or a chain of them, holds: `c - a` for `a <= b <= c`. Otherwise None."""
    links = claim.args if claim.op == "and" else (claim,)
    if not links or any(left.args[-1] is not right.args[0] for left, right in pairwise(links)):
        return None
    if all(link.op in ("<", "<=") for link in links):
        return links[-1].args[1] - links[0].args[0]
    return links[0].args[0] - links[-1].args[1] if all(link.op in (">", ">=") for link in links) else None


def _cell(value: Enclosure | None) -> str:
    if value is None:
        return ""
    if value.is_exact and value.lower.denominator.bit_length() <= SMALL_BITS:
        return format_rational(value.lower)
    return format_decimal((value.lower + value.upper) / 2, _DIGITS)


def cost_rows(run: Run) -> list[Row]:
    """What each request costs the algorithm and the optimum, for a run with no step inequality."""
    if not isinstance(instance := run.instance, RequestInstance) or run.optimum is None:
        return []
    rules, requests = Rules(instance.setting), instance.requests
    theirs = costs_of(rules, requests, cast(DecisionsCertificate, run.optimum.certificate).decisions)
    ours = map(Enclosure.exactly, costs_of(rules, requests, run.runner.decisions))
    if run.runner.expected:
        totals = [Enclosure.exactly(0)]
        play(run.algorithm, instance, lambda step: totals.append(step.state()["cost"]))
        ours = map(sub, totals[1:], totals)
    return [
        Row(event, f"request {event}", paid, None, Enclosure.exactly(charged), None)
        for event, (paid, charged) in enumerate(zip(ours, theirs, strict=True), 1)
    ]
