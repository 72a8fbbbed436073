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
from deltaphi.reference.problems.load_balancing.optimum.refutation import Case, Prices, check_refutation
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
    """Return the times in units, rounded down, with one longer than any schedule for a forbidden machine.

    Neither change can raise the optimum.
    """
    top, bottom = unit.as_integer_ratio()
    # Equal times share one integer, which saves most of the memory of a large instance.
    whole = lru_cache(1 << 17)(lambda numerator, denominator: numerator * bottom // (denominator * top))
    rows = [
        tuple([-1 if time is None else whole(*time.as_integer_ratio()) for time in row])
        for row in instance.times
    ]
    too_long = sum(map(max, rows)) + 1
    for job, row in enumerate(rows):
        if -1 in row:
            rows[job] = tuple([too_long if time < 0 else time for time in row])
    return rows


def _case_to_json(case: Case) -> dict[str, object]:
    written: dict[str, object] = {"placed": f"{case.placed:b}"[::-1], "loads": number_texts(case.loads)}
    if isinstance(case.reason, int):
        written["job"] = case.reason
    elif isinstance(case.reason, Prices):
        written["prices"] = number_texts(case.reason.of_jobs)
    elif case.reason is not None:
        written["weights"] = number_texts(case.reason)
    return written


def _case_from_json(value: Any) -> Case:
    case = Case(int(value["placed"][::-1], 2), tuple(map(index_from, value["loads"])), None)
    if "job" in value:
        return case._replace(reason=index_from(value["job"]))
    if "weights" in value:
        return case._replace(reason=tuple(map(index_from, value["weights"])))
    if "prices" in value:
        return case._replace(reason=Prices(tuple(map(index_from, value["prices"]))))
    return case
