"""What verifying found, as plain data."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from deltaphi.proofs.verdicts import LONGEST_WITNESS, Verdict, describe_point, plain, typeset
from deltaphi.reference.display import fields, table

FALSIFIED = (Verdict.REFUTED, Verdict.UNDEFINED)


@dataclass(frozen=True)
class StepReport:
    """One step. A nested step's name is dotted, and `seconds` is the processor time spent on proving it.

    A step that fails has its formula as it was `read`. One that follows only from failed steps `rests_on`
    those. If explanations were asked for, `argument` has the lines of its proof, with formulas in backticks.
    """

    name: str
    line: int
    text: str
    verdict: Verdict
    witness: dict[str, str] | None = None
    note: str = ""
    seconds: float = 0.0
    read: str = ""
    rests_on: tuple[str, ...] = ()
    argument: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        """Whether it is proved, so that `assert all(theorem.steps)` can fail."""
        return self.verdict is Verdict.PROVED

    def explanation(self, path: Path) -> list[str]:
        """Lines that say where a step that is not proved stands, and what is known of it."""
        if self.rests_on:
            return [self.note]
        lines = [f"{path}:{self.line}: {self.text}"]
        if self.read and self.read.replace(" ", "") != self.text.replace(" ", ""):
            lines.append(f"read as {self.read}")
        if self.witness is not None:
            fault = "false" if self.verdict is Verdict.REFUTED else "undefined"
            lines.append(f"{fault} {describe_point(self.witness, LONGEST_WITNESS)}")
        return [*lines, self.note] if self.note else lines


@dataclass(frozen=True)
class TheoremReport:
    """A theorem is refuted or undefined only if its `show` is. With another failed step it is unknown.

    `assumptions` are the `trust` lines of the theorem and of all that it rests on, and each of the `cases`
    meets its hypotheses. If it is vacuous, `note` says what collapses, and `culprits` are the hypotheses at
    fault, with their lines. If it lacks only a case, it is unknown, and `note` says so. These have a
    `certificate` too.
    """

    name: str
    path: Path
    line: int
    verdict: Verdict
    assumptions: tuple[str, ...]
    steps: tuple[StepReport, ...]
    cases: tuple[dict[str, str], ...] = ()
    certificate: str | None = field(default=None, repr=False)
    note: str = ""
    culprits: tuple[tuple[int, str], ...] = ()

    def __bool__(self) -> bool:
        """Whether it is proved, so that `assert all(verification.theorems)` can fail."""
        return self.verdict is Verdict.PROVED

    @property
    def point(self) -> dict[str, str] | None:
        """The first case."""
        return self.cases[0] if self.cases else None

    @property
    def explanation(self) -> list[str]:
        """Lines that say what is wrong with the cases, if anything is."""
        lines = [f"at fault, line {line}: {text}" for line, text in self.culprits]
        return [f"{self.path}:{self.line}: {self.note}", *lines] if self.note else []

    def to_json(self, times: bool = False) -> dict[str, Any]:
        """The theorem as `deltaphi verify --json` lists it."""
        step_keys = ["name", "line", "verdict", "witness", "note", "read", "rests_on"]
        if times:
            step_keys.append("seconds")
        return _fields(self, "name", "verdict", "assumptions", "point", "cases", "line", "note") | {
            "culprits": [{"line": line, "text": text} for line, text in self.culprits],
            "file": str(self.path),
            "steps": [
                _fields(step, *step_keys) | ({"explanation": plain(step.argument)} if step.argument else {})
                for step in self.steps
            ],
        }

    def _repr_html_(self) -> str:
        head = [(self.name, self.verdict), *[("on trust", fact) for fact in self.assumptions]]
        steps = [
            (step.name, step.line, typeset(step.text), step.verdict, typeset(step.witness) or step.note)
            for step in self.steps
        ]
        titles = ("step", "line", "formula", "verdict", "witness or note")
        return table([*head, *[("", line) for line in self.explanation]]) + table(steps, titles)


@dataclass(frozen=True)
class ErratumReport:
    """A statement that is meant to fail, and the name of the theorem that mends it."""

    name: str
    text: str
    verdict: Verdict
    witness: dict[str, str] | None
    repair: str

    def __bool__(self) -> bool:
        """Whether it passed, so that `assert all(verification.errata)` can fail."""
        return self.shown

    @property
    def shown(self) -> bool:
        """Whether the statement was shown false or undefined."""
        return self.verdict in FALSIFIED


@dataclass(frozen=True)
class Verification:
    """The theorems, among them the repair of each erratum, and the errata.

    `stale` holds the files in the folder of certificates that are named for a theorem which now has none.
    """

    theorems: tuple[TheoremReport, ...]
    errata: tuple[ErratumReport, ...]
    stale: tuple[Path, ...] = ()

    def __bool__(self) -> bool:
        """Whether it passed, so that `assert verify(...)` can fail."""
        return self.passed

    @property
    def passed(self) -> bool:
        """Whether every theorem is proved, and every erratum is shown false or undefined."""
        proved = all(theorem.verdict is Verdict.PROVED for theorem in self.theorems)
        return proved and all(erratum.shown for erratum in self.errata)

    @property
    def summary(self) -> str:
        """The counts, in one line."""
        proved = sum(theorem.verdict is Verdict.PROVED for theorem in self.theorems)
        shown = sum(erratum.shown for erratum in self.errata)
        errata = f"; errata shown to fail: {shown} of {len(self.errata)}" if self.errata else ""
        kinds = {"steps" if "::" in theorem.name else "theorems" for theorem in self.theorems} or {"theorems"}
        return f"{' and '.join(sorted(kinds, reverse=True))} proved: {proved} of {len(self.theorems)}{errata}"

    def to_json(self, times: bool = False) -> dict[str, Any]:
        """The result as `deltaphi verify --json` prints it. With `times`, each step has its seconds."""
        return {
            "theorems": [theorem.to_json(times) for theorem in self.theorems],
            "errata": [_fields(erratum, "name", "verdict", "witness", "repair") for erratum in self.errata],
        }

    def _repr_html_(self) -> str:
        """A row for each theorem and erratum. A lone theorem, and any that is not proved, shows its steps."""
        detailed = [t for t in self.theorems if len(self.theorems) == 1 or t.verdict is not Verdict.PROVED]
        brief = [
            (t.name, typeset(step.text), t.verdict, "; ".join(t.assumptions) or "nothing")
            for t in self.theorems
            for step in t.steps
            if step.name == "show" and t not in detailed
        ]
        errata = [(e.name, typeset(e.text), e.verdict, typeset(e.witness), e.repair) for e in self.errata]
        parts = [
            fields({"summary": self.summary}),
            *[theorem._repr_html_() for theorem in detailed],
            table(brief, ("theorem", "claim", "verdict", "on trust")) if brief else "",
            table(errata, ("erratum", "as printed", "verdict", "witness", "repair")) if errata else "",
        ]
        return "".join(parts)

    @property
    def faulty(self) -> bool:
        """Whether something was shown to be wrong, as against left open."""
        steps = [step.verdict for theorem in self.theorems for step in theorem.steps]
        holds = [erratum for erratum in self.errata if erratum.verdict in (Verdict.PROVED, Verdict.VACUOUS)]
        return bool(holds) or any(verdict in (*FALSIFIED, Verdict.VACUOUS) for verdict in steps)


def _fields(report: object, *names: str) -> dict[str, Any]:
    values = {name: getattr(report, name) for name in names}
    return {name: list(value) if isinstance(value, tuple) else value for name, value in values.items()}
