"""What `find` found, as plain data."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from deltaphi.proofs.verdicts import Verdict, typeset
from deltaphi.reference.display import table
from deltaphi.reference.numbers import Enclosure


class Outcome(StrEnum):
    """What is known of the best value. Each member is the text that the command prints."""

    BEST = "best"
    """The values work, and no better value of the objective does."""
    WORKS = "works"
    """The values work. A better one is not ruled out, except as far as the bounds say."""
    NOT_ATTAINED = "not attained"
    """The values work, and are all but at a limit. Neither that limit nor anything better works."""
    UNBOUNDED = "unbounded"
    """The values work, and so does every better value of the objective."""
    IMPOSSIBLE = "impossible"
    """No values work."""
    UNKNOWN = "unknown"
    """None of these was shown."""


@dataclass(frozen=True)
class Found:
    """Values for the unknowns, in the claim language, and the `verdict` on the statement with them put in.

    `bounds` enclose the best value of the objective. The `witnesses` are the cases that rule out better
    values, which the `sharpness` certificates show. For a proof file, `text` is the file with the values in.
    """

    verdict: Verdict = Verdict.UNKNOWN
    outcome: Outcome = Outcome.UNKNOWN
    values: dict[str, str] = field(default_factory=dict)
    bounds: Enclosure | None = None
    witnesses: tuple[dict[str, str], ...] = ()
    note: str | None = None
    objective: str = ""
    greatest: bool = False
    claim: str = ""
    given: tuple[str, ...] = ()
    integers: tuple[str, ...] = ()
    assumptions: tuple[str, ...] = ()  # What a theorem takes on trust.
    seconds: float = field(default=0.0, compare=False)
    certificate: str | None = field(default=None, repr=False)
    sharpness: tuple[str, ...] = field(default=(), repr=False)
    text: str | None = field(default=None, repr=False)
    symbols: tuple[Any, ...] = field(default=(), repr=False, compare=False)

    def __bool__(self) -> bool:
        """Whether values were proved to work, so that `assert find(...)` can fail."""
        return self.verdict is Verdict.PROVED

    @property
    def sharp(self) -> bool:
        """Whether it is shown that no better value exists."""
        return self.outcome is Outcome.BEST

    def to_sympy(self, value: Any) -> Any:
        """A part of this result, such as `values`, in the sympy symbols of the claim."""
        from deltaphi.proofs.language.sympy.writing import to_sympy

        return to_sympy(value, self.symbols, self.integers)

    def to_json(self) -> dict[str, Any]:
        """The result as `deltaphi find --json` prints it."""
        return {
            "verdict": self.verdict.value,
            "values": self.values,
            "sharp": self.sharp,
            "bounds": None if self.bounds is None else self.bounds.to_json(),
            "outcome": self.outcome.value,
            "witnesses": list(self.witnesses),
            "note": self.note,
            "greatest" if self.greatest else "least": self.objective,
            "claim": self.claim,
            "given": list(self.given),
            "integers": list(self.integers),
            "assumptions": list(self.assumptions),
            "seconds": round(self.seconds, 3),
        }

    def _repr_html_(self) -> str:
        rows = [
            ("claim", typeset(self.claim)),
            *[("given", typeset(given)) for given in self.given],
            *[("on trust", fact) for fact in self.assumptions],
            ("values", typeset(self.values)),
            ("verdict", self.verdict),
            ("outcome", self.outcome),
            ("bounds", "" if self.bounds is None else str(self.bounds)),
            *[("witness", typeset(witness)) for witness in self.witnesses],
            ("note", self.note),
        ]
        return table(row for row in rows if row[1])
