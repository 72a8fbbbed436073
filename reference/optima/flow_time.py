"""The least total flow time, which is that of any shortest-remaining-time schedule (Theorem 1.1)."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from heapq import heappop, heappush, heapreplace

from deltaphi.reference.instances import FlowTimeInstance
from deltaphi.reference.numbers import Enclosure, Rational, exact_sum
from deltaphi.reference.optima.errors import CertificateError, require
from deltaphi.reference.protocols import Algorithm


@dataclass(frozen=True)
class FlowTimeCertificate:
    """Each job's completion time, in input order."""

    completions: tuple[Fraction, ...]


def check(instance: FlowTimeInstance, certificate: FlowTimeCertificate) -> Enclosure:
    """Check that the times are those of a machine that never idles or passes over a shorter job."""
    releases, sizes = instance.release_ticks, instance.size_ticks
    require(len(certificate.completions) == len(sizes), "there must be one completion time per job")
    ends = [_in_ticks(time, instance.ticks_per_unit) for time in certificate.completions]
    # The remaining work, the stated completion, which settles ties, and the job.
    active: list[tuple[Rational, Rational, int]] = []
    now: Rational = 0
    for arriving in [*sorted(range(len(sizes)), key=releases.__getitem__), None]:
        while active and (arriving is None or now + active[0][0] <= releases[arriving]):
            remaining, end, job = heappop(active)
            now += remaining
            if end != now:
                raise CertificateError(f"a shortest-first schedule does not complete job {job} when stated")
        if arriving is not None:
            if active:
                remaining, end, job = active[0]
                heapreplace(active, (remaining - (releases[arriving] - now), end, job))
            now = releases[arriving]
            heappush(active, (sizes[arriving], ends[arriving], arriving))
    return Enclosure.exactly((exact_sum(ends) - exact_sum(releases)) / instance.ticks_per_unit)


def solve(instance: FlowTimeInstance) -> FlowTimeCertificate:
    """Run SRPT."""
    from deltaphi.reference.runners import FlowTimeRunner

    runner = FlowTimeRunner(_srpt())
    runner.play(instance)
    return FlowTimeCertificate(tuple(time for time in runner.decisions if time is not None))


@cache
def _srpt() -> Algorithm:
    from deltaphi.reference.registry import load_algorithm

    return load_algorithm("srpt")


def _in_ticks(time: Fraction, ticks_per_unit: int) -> Rational:
    ticks, rest = divmod(time.numerator * ticks_per_unit, time.denominator)
    return time * ticks_per_unit if rest else ticks
