"""The certificate of the least makespan: a schedule for the upper bound, and a proof of the lower."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from typing import Any, Self

from deltaphi.reference.display import counted
from deltaphi.reference.instances import LoadBalancingInstance
from deltaphi.reference.numbers import Enclosure, exact_sum, format_rational, parse_rational
from deltaphi.reference.optima.certificates import Certificate
from deltaphi.reference.optima.errors import CertificateError, require
from deltaphi.reference.problems.load_balancing.optimum.refutation import Case, check_refutation
from deltaphi.reference.problems.load_balancing.optimum.schedules import Times
from deltaphi.reference.readers.json_fields import index_from, number_texts


@dataclass(frozen=True)
class MakespanCertificate(Certificate):
    """The machine of each job, and a proof that every schedule needs at least `units` times `unit`.

    The proof counts times in whole multiples of `unit`, rounded down, and its `cases` refute the
    capacity `units` − 1.
    """

    kind = "makespan"

    assignment: tuple[int, ...]
    unit: Fraction
    units: int
    cases: tuple[Case, ...]

    def check(self, instance: LoadBalancingInstance) -> Enclosure:
        """Check the schedule and the refutation."""
        require(len(self.assignment) == len(instance), "there must be one machine per job")
        taken: list[list[Fraction]] = [[] for _ in range(instance.machines)]
        for job, (row, machine) in enumerate(zip(instance.times, self.assignment, strict=True)):
            if not 0 <= machine < instance.machines or (time := row[machine]) is None:
                raise CertificateError(f"job {job} may not go to machine {machine}")
            taken[machine].append(time)
        require(self.unit > 0, "the unit must be positive")
        times = whole_times(instance, self.unit)
        check_refutation(times, instance.machines, self.units - 1, self.cases)
        return Enclosure(self.units * self.unit, max(map(exact_sum, taken)))

    def with_solution(self, decisions: Sequence[Any]) -> Self:
        return replace(self, assignment=tuple(decisions))

    @property
    def summary(self) -> str:
        return f"a schedule, and a lower bound in {counted(len(self.cases), 'case')}"

    def to_json(self) -> dict[str, object]:
        return {
            "assignment": list(self.assignment),
            "unit": format_rational(self.unit),
            "units": format_rational(self.units),
            "cases": [_case_to_json(case) for case in self.cases],
        }

    @classmethod
    def from_json(cls, value: Any) -> Self:
        return cls(
            tuple(map(index_from, value["assignment"])),
            parse_rational(value["unit"]),
            index_from(value["units"]),
            tuple(map(_case_from_json, value["cases"])),
        )


def whole_times(instance: LoadBalancingInstance, unit: Fraction) -> Times:
    """Return the times in units, rounded down, which cannot raise the optimum."""
    top, bottom = unit.as_integer_ratio()
    # Equal times share one integer, which nearly halves the memory of a large instance.
    whole = lru_cache(1 << 17)(lambda numerator, denominator: numerator * bottom // (denominator * top))
    return [
        {machine: whole(*time.as_integer_ratio()) for machine, time in enumerate(row) if time is not None}
        for row in instance.times
    ]


def _case_to_json(case: Case) -> dict[str, object]:
    reason: dict[str, object] = {}
    if case.reason is not None:
        reason = (
            {"job": case.reason} if isinstance(case.reason, int) else {"weights": number_texts(case.reason)}
        )
    return {"placed": f"{case.placed:b}"[::-1], "loads": number_texts(case.loads), **reason}


def _case_from_json(value: Any) -> Case:
    weights = tuple(map(index_from, value["weights"])) if "weights" in value else None
    reason = index_from(value["job"]) if "job" in value else weights
    return Case(int(value["placed"][::-1], 2), tuple(map(index_from, value["loads"])), reason)
