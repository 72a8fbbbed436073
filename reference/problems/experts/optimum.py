"""The best expert in hindsight."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Self

from deltaphi.reference.numbers import Enclosure, parse_rational
from deltaphi.reference.optima.certificates import Certificate, Optimum
from deltaphi.reference.optima.clock import Clock
from deltaphi.reference.optima.errors import require
from deltaphi.reference.problems.experts.instance import HasExperts
from deltaphi.reference.readers.json_fields import index_from, number_texts


@dataclass(frozen=True)
class ExpertCertificate(Certificate):
    """The best expert, the first among equals, and every expert's mistakes or total loss."""

    kind = "best-expert"

    expert: int
    totals: tuple[Fraction, ...]

    def check(self, instance: HasExperts) -> Enclosure:
        """Check the totals against the instance, and that none is below the expert's."""
        totals = self.totals
        require(totals == instance.totals(), "the totals are not those of the instance")
        require(0 <= self.expert < len(totals), "there is no such expert")
        require(totals[self.expert] == min(totals), "another expert does better")
        return Enclosure.exactly(totals[self.expert])

    @property
    def summary(self) -> str:
        return f"every expert's total; expert {self.expert} is the best"

    def to_json(self) -> dict[str, object]:
        return {"expert": self.expert, "totals": number_texts(self.totals)}

    @classmethod
    def from_json(cls, value: Any) -> Self:
        return cls(index_from(value["expert"]), tuple(map(parse_rational, value["totals"])))


def best_expert(instance: HasExperts, clock: Clock) -> Optimum:
    """Add up every expert's mistakes or losses."""
    totals = instance.totals()
    return Optimum.shown_by(instance, ExpertCertificate(totals.index(min(totals)), totals))
