"""What an audit found, as plain data."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from deltaphi.proofs.audit.odds import Bias
from deltaphi.proofs.audit.tracing import Row
from deltaphi.proofs.language.mathml import typeset_text
from deltaphi.reference import running
from deltaphi.reference.display import Html, fields, table
from deltaphi.reference.numbers import Enclosure, format_rational


class Status(StrEnum):
    """The outcome of an audit. Only `PASSED` speaks of the whole run and the whole theorem."""

    PASSED = "passed"
    ANSWER_ONLY = "answer only"
    NO_THEOREM = "no theorem"
    INCOMPLETE = "incomplete"
    UNDECIDED = "undecided"
    FAILED = "failed"


@dataclass(frozen=True)
class Violation:
    """The first event at which a line of the proof file fails, and the comparison that does.

    `step` is the line's name. `event` and `place` are None for a line that speaks of no one event. `left`
    and `right` are None where they have no value, and `relation` if no single comparison is at fault.
    `missing` is a member that the comparison reads and the run does not have, such as `p[1, 0]`.
    `part` is the comparison's text, if the line has several and this one is short.
    """

    step: str
    path: Path
    line: int
    text: str
    event: int | None
    place: str | None
    indices: dict[str, int]
    left: Enclosure | None
    relation: str | None
    right: Enclosure | None
    missing: str | None = None
    part: str | None = None

    def to_json(self) -> dict[str, object]:
        """The form that `deltaphi run --json` prints."""
        plain = ("step", "line", "text", "event", "place", "indices", "relation", "missing", "part")
        sides = {"left": _quantity(self.left), "right": _quantity(self.right)}
        return {name: getattr(self, name) for name in plain} | {"file": str(self.path)} | sides


@dataclass
class Audit:
    """A run, its theorem's bound, and what evaluating the theorem on its trace found.

    `bound` is the value of the theorem's `let bound`, and `meets_bound` whether the cost is within that. It
    is the `guarantee` unless there is a `reason` against that. `proved` is None if no proof was sought, and
    `assumptions` are the `trust` lines that the theorem rests on.

    The audit covers `audited` of the run's `events`, which are counted in `noun`s. `checks` evaluations came
    out true, and `undecided` ones could not be settled, the first of each line being among the `doubts`.
    `unchecked` gives, for each line left out, the symbols that the run does not show, and `unused` lists
    those that it shows and the theorem does not mention. `gaps` says in words all that was left out, and
    `answer_only` why nothing more could be checked. `derived` families were computed from the theorem's own
    equations. `floats` are the entries of `state()` that held floats. `replayed` steps of a randomised rule
    were tried with other draws, and `bias` is the first whose choices did not follow their odds.
    """

    run: running.Run
    theorem: str | None = None
    bound: Enclosure | None = None
    meets_bound: bool | None = None
    reason: str | None = None
    applies: bool = False
    proved: bool | None = None
    assumptions: list[str] = field(default_factory=list)
    noun: str = "event"
    events: int = 0
    audited: int = 0
    checks: int = 0
    undecided: int = 0
    violations: list[Violation] = field(default_factory=list)
    doubts: list[Violation] = field(default_factory=list)
    unchecked: dict[str, list[str]] = field(default_factory=dict)
    gaps: list[str] = field(default_factory=list)
    answer_only: str | None = None
    unused: list[str] = field(default_factory=list)
    derived: list[str] = field(default_factory=list)
    floats: list[str] = field(default_factory=list)
    replayed: int = 0
    bias: Bias | None = None
    trace: list[Row] = field(default_factory=list)

    def __bool__(self) -> bool:
        """Whether it passed, so that `assert audit(...)` can fail."""
        return self.passed

    @property
    def guarantee(self) -> Enclosure | None:
        """The bound, if a proved `show` gives it."""
        return self.bound if self.reason is None else None

    @property
    def conjecture(self) -> Enclosure | None:
        """The bound, if no proved `show` gives it."""
        return None if self.reason is None else self.bound

    @property
    def holds(self) -> bool | None:
        """True if the cost meets a guarantee, and False if it breaks the bound, proved or not."""
        return None if self.meets_bound and self.guarantee is None else self.meets_bound

    @property
    def status(self) -> Status:
        """The outcome in a word."""
        if self.violations or self.bias is not None or self.meets_bound is False:
            return Status.FAILED
        if self.gaps:
            return Status.INCOMPLETE
        if self.undecided:
            return Status.UNDECIDED
        if not self.applies:
            return Status.NO_THEOREM
        return Status.PASSED if self.answer_only is None else Status.ANSWER_ONLY

    @property
    def passed(self) -> bool:
        """Whether every line of the theorem held at every event."""
        return self.status is Status.PASSED

    @property
    def failed(self) -> bool:
        """Whether a line of the theorem, its bound or the algorithm's odds were shown not to hold."""
        return self.status is Status.FAILED

    def to_json(self, decisions: bool = False) -> dict[str, object]:
        """The result as `deltaphi run --json` prints it."""
        plain = (
            *("status", "theorem", "proved", "assumptions", "applies", "reason", "events", "audited"),
            *("checks", "undecided", "unchecked", "gaps", "answer_only", "derived", "replayed"),
        )
        bias = self.bias and vars(self.bias) | {
            "share": format_rational(self.bias.share),
            "odds": format_rational(self.bias.odds),
        }
        findings = {
            "violations": [found.to_json() for found in self.violations],
            "doubts": [found.to_json() for found in self.doubts],
            "bias": bias,
        }
        conjecture = self.conjecture and {"bound": self.conjecture.to_json(), "holds": self.meets_bound}
        return self.run.to_json(decisions) | {
            "guarantee": _quantity(self.guarantee),
            "holds": self.holds,
            "conjecture": conjecture,
            "audit": {name: getattr(self, name) for name in plain} | findings,
        }

    def _repr_html_(self) -> str:
        """The run, its guarantee, how much was checked, and each violation."""
        verdicts = {
            "theorem": self.theorem,
            "on trust": "; ".join(self.assumptions) or None,
            "guarantee": self.guarantee or f"none: {self.reason}",
            "conjecture": self.conjecture,
            "holds": self.meets_bound,
            "audit": ": ".join(filter(None, (self.status, self.answer_only))),
            f"{self.noun}s audited": f"{self.audited:,} of {self.events:,}",
            "checks that held": self.checks,
            "undecided": self.undecided or None,
            "left out": "; ".join(self.gaps) or None,
            "odds": self.bias and str(self.bias),
            "violations": len(self.violations),
        }
        violations = [
            (bad.step, bad.place, Html(typeset_text(bad.text)), bad.left, bad.relation, bad.right)
            for bad in self.violations
        ]
        header = ("violated", "at", "formula", "left", "", "right")
        return self.run._repr_html_() + fields(verdicts) + (table(violations, header) if violations else "")


def _quantity(value: Enclosure | None) -> dict[str, str] | None:
    return None if value is None else value.to_json()
