from fractions import Fraction
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deltaphi.reference.instances import FlowTimeInstance
from deltaphi.reference.numbers import Enclosure
from deltaphi.reference.optima import CertificateError, check_optimum, optimum
from deltaphi.reference.problems.flow_time.optimum import FlowTimeCertificate


def brute_force(jobs):
    """Try every job, and idling, in every unit of time."""
    horizon = sum(release + size for release, size in jobs)

    @cache
    def least(now, left):
        if not any(left) or now > horizon:
            return float("inf") if any(left) else 0
        active = [job for job, (release, _) in enumerate(jobs) if release <= now and left[job]]
        after = [tuple(size - (job == chosen) for job, size in enumerate(left)) for chosen in [*active, None]]
        return len(active) + min(least(now + 1, sizes) for sizes in after)

    return least(0, tuple(size for _, size in jobs))


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 3)), max_size=4), st.integers(1, 3))
def test_the_optimum_matches_brute_force(jobs, denominator):
    instance = FlowTimeInstance([job[0] for job in jobs], [job[1] for job in jobs], denominator=denominator)
    assert optimum(instance).value == Enclosure.exactly(Fraction(brute_force(jobs), denominator))


def test_times_without_a_short_common_denominator_stay_exact():
    sizes = [Fraction(1, 3**2000), Fraction(1, 2**2000)]
    assert optimum(FlowTimeInstance([0, 0], sizes)).value == Enclosure.exactly(2 * sizes[0] + sizes[1])


@pytest.mark.parametrize("completions", [(2, 4), (4, 2)])
def test_the_checker_accepts_either_side_of_a_tie(completions):
    certificate = FlowTimeCertificate(tuple(map(Fraction, completions)))
    assert check_optimum(FlowTimeInstance([0, 0], [2, 2]), certificate) == Enclosure.exactly(6)


@pytest.mark.parametrize(
    "completions",
    [(3, 4), (3, 2), (5, 2), (4, "3/2"), (4,)],
    ids=["fifo", "overlap", "idle", "early", "short"],
)
def test_the_checker_refuses_other_schedules(completions):
    with pytest.raises(CertificateError):
        check_optimum(
            FlowTimeInstance([0, 1], [3, 1]), FlowTimeCertificate(tuple(map(Fraction, completions)))
        )
