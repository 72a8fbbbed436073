"""The least total flow time, which is that of any shortest-remaining-time schedule (Theorem 1.1)."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from heapq import heappop, heappush, heapreplace
from typing import Any, Self

from deltaphi.reference.instances import FlowTimeInstance
from deltaphi.reference.numbers import Enclosure, Rational, exact_sum, parse_rational
from deltaphi.reference.optima.certificates import Certificate, Optimum
from deltaphi.reference.optima.clock import Clock
from deltaphi.reference.optima.errors import CertificateError, require
from deltaphi.reference.players import Algorithm
from deltaphi.reference.problems.flow_time.runner import FlowTimeRunner
from deltaphi.reference.readers.json_fields import number_texts
from deltaphi.reference.registry import load_algorithm


@dataclass(frozen=True)
class FlowTimeCertificate(Certificate):
    """Each job's completion time, in input order."""

    kind = "flow-time"

    completions: tuple[Fraction, ...]

    def check(self, instance: FlowTimeInstance) -> Enclosure:
        """Check that the times are those of a machine that never idles or passes over a shorter job."""
        releases, sizes = instance.release_ticks, instance.size_ticks
        require(len(self.completions) == len(sizes), "there must be one completion time per job")
        ends = [_in_ticks(time, instance.ticks_per_unit) for time in self.completions]
        # The remaining work, the stated completion, which settles ties, and the job.
        active: list[tuple[Rational, Rational, int]] = []
        now: Rational = 0
        for arriving in [*sorted(range(len(sizes)), key=releases.__getitem__), None]:
            while active and (arriving is None or now + active[0][0] <= releases[arriving]):
                remaining, end, job = heappop(active)
                now += remaining
                if end != now:
                    raise CertificateError(
                        f"a shortest-first schedule does not complete job {job} when stated"
                    )
            if arriving is not None:
                if active:
                    remaining, end, job = active[0]
                    heapreplace(active, (remaining - (releases[arriving] - now), end, job))
                now = releases[arriving]
                heappush(active, (sizes[arriving], ends[arriving], arriving))
        return Enclosure.exactly((exact_sum(ends) - exact_sum(releases)) / instance.ticks_per_unit)

    @property
    def summary(self) -> str:
        return "a shortest-first schedule"

    def to_json(self) -> dict[str, object]:
        return {"completions": number_texts(self.completions)}

    @classmethod
    def from_json(cls, value: Any) -> Self:
        return cls(tuple(map(parse_rational, value["completions"])))


def solve_flow_time(instance: FlowTimeInstance, clock: Clock) -> Optimum:
    """Run SRPT."""
    runner = FlowTimeRunner(_srpt())
    runner.play(instance)
    completions = tuple(time for time in runner.decisions if time is not None)
    return Optimum.shown_by(instance, FlowTimeCertificate(completions))


@cache
def _srpt() -> Algorithm:
    return load_algorithm("srpt")


def _in_ticks(time: Fraction, ticks_per_unit: int) -> Rational:
    ticks, rest = divmod(time.numerator * ticks_per_unit, time.denominator)
    return time * ticks_per_unit if rest else ticks
