"""The best expert in hindsight."""

from dataclasses import dataclass
from fractions import Fraction
from operator import ne

from deltaphi.reference.instances import ExpertsInstance, LossesInstance
from deltaphi.reference.numbers import Enclosure, exact_sum
from deltaphi.reference.optima.errors import require


@dataclass(frozen=True)
class ExpertCertificate:
    """The best expert, the first among equals, and every expert's mistakes or total loss."""

    expert: int
    totals: tuple[Fraction, ...]


def check(instance: ExpertsInstance | LossesInstance, certificate: ExpertCertificate) -> Enclosure:
    """Check the totals against the instance, and that none is below the expert's."""
    totals = certificate.totals
    require(totals == _totals(instance), "the totals are not those of the instance")
    require(0 <= certificate.expert < len(totals), "there is no such expert")
    require(totals[certificate.expert] == min(totals), "another expert does better")
    return Enclosure.exactly(totals[certificate.expert])


def solve(instance: ExpertsInstance | LossesInstance) -> ExpertCertificate:
    """Add up every expert's mistakes or losses."""
    totals = _totals(instance)
    return ExpertCertificate(totals.index(min(totals)), totals)


def _totals(instance: ExpertsInstance | LossesInstance) -> tuple[Fraction, ...]:
    if not len(instance):
        return (Fraction(0),) * instance.experts
    if isinstance(instance, LossesInstance):
        return tuple(map(exact_sum, zip(*instance.losses, strict=True)))
    columns = zip(*instance.predictions, strict=True)
    return tuple(Fraction(sum(map(ne, votes, instance.outcomes))) for votes in columns)
