import random
from dataclasses import replace
from fractions import Fraction
from itertools import compress, product
from time import monotonic

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deltaphi.reference.instances import LoadBalancingInstance
from deltaphi.reference.numbers import Enclosure
from deltaphi.reference.optima import (
    CertificateError,
    certificate_from_json,
    certificate_to_json,
    check_optimum,
    optimum,
)
from deltaphi.reference.optima.clock import Clock
from deltaphi.reference.problems.load_balancing.optimum import hints, search
from deltaphi.reference.problems.load_balancing.optimum.hints import integer_schedule
from deltaphi.reference.problems.load_balancing.optimum.knapsack import most_earned
from deltaphi.reference.problems.load_balancing.optimum.refutation import Case, Prices
from deltaphi.reference.problems.load_balancing.optimum.search import MakespanSearch
from deltaphi.reference.running import run

TIMES = st.sampled_from([None, 0, 1, 2, 3, 5, 7, Fraction(5, 3), 10**30, 10**30 + 1, Fraction(1, 10**30)])
# The average load is 3, and no weights show that 4 is needed.
THREE_JOBS = LoadBalancingInstance([[2, 2], [2, 2], [2, 3]])


@st.composite
def instances(draw):
    machines = draw(st.integers(1, 3))
    unrelated = st.lists(TIMES, min_size=machines, max_size=machines)
    identical = TIMES.map(lambda time: [time] * machines)
    row = draw(st.sampled_from([unrelated, identical])).filter(lambda row: set(row) != {None})
    return LoadBalancingInstance(draw(st.lists(row, max_size=6)), machines)


def makespan(instance, assignment):
    loads = [0] * instance.machines
    for row, machine in zip(instance.times, assignment, strict=True):
        loads[machine] += row[machine]
    return max(loads)


def brute_force(instance):
    allowed = [[machine for machine, time in enumerate(row) if time is not None] for row in instance.times]
    return min(makespan(instance, assignment) for assignment in product(*allowed))


@given(instances())
def test_small_instances_match_brute_force(instance):
    best = optimum(instance, timeout=600)
    assert best.value == Enclosure.exactly(brute_force(instance))
    assert makespan(instance, best.certificate.assignment) == best.value.upper


@given(instances())
def test_every_stage_of_the_long_search_encloses_the_optimum(instance):
    search, truth = MakespanSearch(instance), brute_force(instance)
    if search.lower < search.upper:
        for certificate in search.search(monotonic() + 600, settle=False):
            assert truth in check_optimum(instance, certificate)
    assert check_optimum(instance, search.certificate()).is_exact


@given(instances(), st.data())
def test_no_choice_of_cases_proves_more_than_is_true(instance, data):
    certificate = optimum(instance, timeout=600).certificate
    cases = data.draw(st.lists(st.sampled_from(certificate.cases)) | st.just(certificate.cases))
    with pytest.raises(CertificateError):
        check_optimum(instance, replace(certificate, units=certificate.units + 1, cases=tuple(cases)))


@pytest.mark.parametrize("consistent", [False, True])
def test_a_benchmark_matrix_is_enclosed_within_two_percent(consistent):
    draws = random.Random(3)
    bases = [draws.randint(1, 3000) for _ in range(512)]
    rows = [[Fraction(base * draws.randint(10, 10_000), 10) for _ in range(16)] for base in bases]
    instance = LoadBalancingInstance(map(sorted, rows) if consistent else rows)
    *_, last = MakespanSearch(instance).search(monotonic() + 600, settle=True)
    value = check_optimum(instance, last)
    assert value.upper <= value.lower * Fraction(102, 100)


@given(st.lists(st.tuples(st.integers(0, 12), st.integers(-2, 12)), max_size=8), st.integers(-1, 40))
def test_a_machine_earns_what_its_best_set_of_jobs_pays(jobs, room):
    sets = [list(compress(jobs, chosen)) for chosen in product([0, 1], repeat=len(jobs))]
    paid = [sum(price for _, price in chosen) for chosen in sets if sum(time for time, _ in chosen) <= room]
    assert most_earned(jobs, room) == max(paid, default=0)


def test_prices_prove_what_no_weights_can_and_survive_json():
    certificate = replace(optimum(THREE_JOBS).certificate, cases=(Case(0, (0, 0), Prices((1, 1, 1))),))
    assert certificate_from_json(certificate_to_json(certificate)) == certificate
    assert check_optimum(THREE_JOBS, certificate) == Enclosure.exactly(4)


def test_a_dozen_jobs_for_each_machine_are_enclosed_without_the_integer_program(monkeypatch):
    monkeypatch.setattr(hints, "integer_schedule", None)
    draws = random.Random(1)
    instance = LoadBalancingInstance([draws.choices(range(1, 1001), k=16) for _ in range(200)])
    *_, last = MakespanSearch(instance).search(monotonic() + 600, settle=True)
    value = check_optimum(instance, last)
    # The assignment LP shows 682, and a schedule of 703 is known.
    assert 698 <= value.lower <= 703 and value.upper <= value.lower * Fraction(102, 100)


def test_counting_jobs_settles_nearly_equal_times_in_one_case():
    best = optimum(LoadBalancingInstance([[1000 + job] * 4 for job in range(9)]), timeout=600)
    assert best.value == Enclosure.exactly(3003)
    assert best.certificate.cases == (Case(0, (0,) * 4, None),)


def test_a_hidden_perfect_matching_is_found():
    draws, machines = random.Random(4), 48
    allowed = [{job, *draws.sample(range(machines), 2)} for job in range(machines)]
    instance = LoadBalancingInstance([[1 if i in row else None for i in range(machines)] for row in allowed])
    assert optimum(instance, timeout=600).value == Enclosure.exactly(1)


def test_the_integer_program_improves_a_schedule():
    assert integer_schedule([(1, 5), (5, 1)], 2, [1, 0], 600, 0) == [0, 1]


def test_times_with_too_long_a_denominator_are_rounded_safely(monkeypatch):
    monkeypatch.setattr(search, "_MOST_BITS", 1)
    instance = LoadBalancingInstance([[Fraction(1, n), Fraction(1, n + 2)] for n in (3, 5, 7, 11)])
    value = optimum(instance, timeout=600).value
    assert brute_force(instance) in value
    assert 0 < value.upper - value.lower < Fraction(1, 10**30)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"assignment": (0, 1)}, "one machine per job"),
        ({"assignment": (0, 1, -1)}, "job 2 may not go"),
        ({"unit": Fraction(-1)}, "unit must be positive"),
        ({"cases": (Case(0, (0, 0), None),), "units": 5}, "does not hold"),
        ({"unit": Fraction(2)}, "does not hold"),
        ({"cases": ()}, "empty schedule"),
        ({"cases": (Case(0, (3, 3), 0),)}, "empty schedule"),
        ({"cases": (Case(0, (0, 0), 0),)}, "does not hold"),
        ({"cases": (Case(0, (0, 0), (1, 1)),)}, "does not hold"),
        ({"cases": (Case(0, (0, 0), (-1, -1)),), "units": 100}, "does not hold"),
        ({"cases": (Case(0, (0,), (1,)),)}, "one load per machine"),
        ({"cases": (Case(0, (0, 0), Prices((1, 1, 0))),)}, "does not hold"),
        ({"cases": (Case(0, (0, 0), Prices((1, 1, 1))),), "units": 5}, "does not hold"),
        ({"cases": (Case(0, (0, 0), Prices((1, 1, 1, 9))),)}, "does not hold"),
        ({"cases": (Case(0, (0, 0), Prices((-1, -1, -1))),)}, "does not hold"),
        ({"cases": (Case(1, (0, 0), 0),)}, "no job left"),
    ],
)
def test_the_checker_refuses_a_wrong_certificate(change, message):
    with pytest.raises(CertificateError, match=message):
        check_optimum(THREE_JOBS, replace(optimum(THREE_JOBS).certificate, **change))


def test_the_checker_refuses_a_forbidden_machine():
    instance = LoadBalancingInstance([[1, None]])
    with pytest.raises(CertificateError, match="job 0 may not go to machine 1"):
        check_optimum(instance, replace(optimum(instance).certificate, assignment=(1,)))


def test_a_shortlist_of_machines_still_gives_close_bounds(monkeypatch):
    monkeypatch.setattr(hints, "_MOST_CHOICES", 0)
    draws = random.Random(1)
    # Every job is quickest on the same machines, so its best times alone would be a poor shortlist.
    rows = [[draws.randint(10, 30) * (machine + 1) for machine in range(12)] for _ in range(400)]
    instance = LoadBalancingInstance([None if draws.random() < 0.1 else t for t in row] for row in rows)
    *_, certificate = MakespanSearch(instance).search(monotonic() + 600, settle=True)
    bounds = certificate.check(instance)
    assert bounds.upper <= bounds.lower * Fraction(102, 100)


def test_a_run_that_beats_the_search_bounds_the_optimum(monkeypatch):
    monkeypatch.setattr(search, "greedy_schedule", lambda times, machines: [0] * len(times))
    monkeypatch.setattr(Clock, "apart", lambda *_: None)
    instance = LoadBalancingInstance([[2, 3]] * 300)
    assert optimum(instance).value.upper == 600
    result = run("softmax-greedy", instance)
    assert result.optimum.value.upper == result.cost.upper < 600
    assert check_optimum(instance, result.optimum.certificate) == result.optimum.value
    assert result.ratio.lower == 1
