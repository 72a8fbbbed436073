"""What verifying found, as plain data."""

from dataclasses import dataclass, field
from pathlib import Path

from deltaphi.proofs.verdicts import Verdict

FALSIFIED = (Verdict.REFUTED, Verdict.UNDEFINED)


def describe_point(point: dict[str, str]) -> str:
    """A point in words, such as "at x = 1/2, y = 0"."""
    return (
        "at " + ", ".join(f"{name} = {value}" for name, value in point.items()) if point else "as it stands"
    )


@dataclass(frozen=True)
class StepReport:
    """One step. A nested step's name is dotted, and `seconds` is the processor time spent on proving it."""

    name: str
    line: int
    text: str
    verdict: Verdict
    witness: dict[str, str] | None = None
    note: str = ""
    seconds: float = 0.0

    def explanation(self, path: Path) -> list[str]:
        """Lines that say where a step that is not proved stands, and what is known of it."""
        lines = [f"{path}:{self.line}: {self.text}"]
        if self.witness is not None:
            fault = "false" if self.verdict is Verdict.REFUTED else "undefined"
            lines.append(f"{fault} {describe_point(self.witness)}")
        return [*lines, self.note] if self.note else lines


@dataclass(frozen=True)
class TheoremReport:
    """A theorem is refuted or undefined only if its `show` is. With another failed step it is unknown.

    `assumptions` are the `trust` lines of the theorem and of all that it rests on. `point` meets its
    hypotheses, if one was found. `certificate` is there if it is proved or vacuous.
    """

    name: str
    path: Path
    line: int
    verdict: Verdict
    assumptions: tuple[str, ...]
    steps: tuple[StepReport, ...]
    point: dict[str, str] | None = None
    certificate: str | None = field(default=None, repr=False)

    @property
    def may_be_vacuous(self) -> bool:
        """Whether it is proved, but no point that meets its hypotheses was found."""
        return self.verdict is Verdict.PROVED and self.point is None

    def _repr_html_(self) -> str:
        from deltaphi.proofs.display import theorem_html

        return theorem_html(self)


@dataclass(frozen=True)
class ErratumReport:
    """A statement that is meant to fail, and the name of the theorem that mends it."""

    name: str
    text: str
    verdict: Verdict
    witness: dict[str, str] | None
    repair: str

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
        return f"theorems proved: {proved} of {len(self.theorems)}{errata}"

    def _repr_html_(self) -> str:
        from deltaphi.proofs.display import verification_html

        return verification_html(self)

    @property
    def faulty(self) -> bool:
        """Whether something was shown to be wrong, as against left open."""
        steps = [step.verdict for theorem in self.theorems for step in theorem.steps]
        holds = [erratum for erratum in self.errata if erratum.verdict in (Verdict.PROVED, Verdict.VACUOUS)]
        return bool(holds) or any(verdict in (*FALSIFIED, Verdict.VACUOUS) for verdict in steps)
