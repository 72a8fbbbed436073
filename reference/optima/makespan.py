"""The least makespan on unrelated machines, between a refutation and a schedule."""

from dataclasses import dataclass
from fractions import Fraction

from deltaphi.reference.instances import LoadBalancingInstance
from deltaphi.reference.numbers import Enclosure, exact_sum
from deltaphi.reference.optima.errors import CertificateError, require
from deltaphi.reference.optima.refutation import Case, check_refutation
from deltaphi.reference.optima.schedules import Times


@dataclass(frozen=True)
class MakespanCertificate:
    """The machine of each job, and a proof that every schedule needs at least `units` times `unit`.

    The proof counts times in whole multiples of `unit`, rounded down, and its `cases` refute the
    capacity `units` − 1.
    """

    assignment: tuple[int, ...]
    unit: Fraction
    units: int
    cases: tuple[Case, ...]


def whole_times(instance: LoadBalancingInstance, unit: Fraction) -> Times:
    """Return the times in units, rounded down, which cannot raise the optimum."""
    top, bottom = unit.as_integer_ratio()
    return [
        {
            machine: time.numerator * bottom // (time.denominator * top)
            for machine, time in enumerate(row)
            if time is not None
        }
        for row in instance.times
    ]


def check(instance: LoadBalancingInstance, certificate: MakespanCertificate) -> Enclosure:
    """Check the schedule and the refutation."""
    require(len(certificate.assignment) == len(instance), "there must be one machine per job")
    taken: list[list[Fraction]] = [[] for _ in range(instance.machines)]
    for job, (row, machine) in enumerate(zip(instance.times, certificate.assignment, strict=True)):
        if not 0 <= machine < instance.machines or (time := row[machine]) is None:
            raise CertificateError(f"job {job} may not go to machine {machine}")
        taken[machine].append(time)
    require(certificate.unit > 0, "the unit must be positive")
    times = whole_times(instance, certificate.unit)
    check_refutation(times, instance.machines, certificate.units - 1, certificate.cases)
    return Enclosure(certificate.units * certificate.unit, max(map(exact_sum, taken)))
