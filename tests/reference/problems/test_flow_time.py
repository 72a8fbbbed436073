from fractions import Fraction
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deltaphi.reference import FlowTimeInstance, FlowTimeRunner, load_algorithm, play

times = st.sampled_from([0, 0, 1, 1, 2, 3, 9, Fraction(1, 2), Fraction(3, 2), Fraction(2, 3)])
jobs = st.lists(st.tuples(times, times), max_size=8)
speeds = st.sampled_from([1, 3, Fraction(5, 2), Fraction(2, 3)])


def naive(name, jobs, speed):
    """Look at every job at every event."""
    done = [Fraction(0)] * len(jobs)
    completions = [release if size == 0 else None for release, size in jobs]
    now = Fraction(0)
    while None in completions:
        active = [j for j, (release, _) in enumerate(jobs) if release <= now and completions[j] is None]
        spans = [release - now for release, _ in jobs if release > now]
        chosen = active
        if active and name == "srpt":
            chosen = [min(active, key=lambda j: (jobs[j][1] - done[j], j))]
        elif active and name == "fifo":
            chosen = [min(active, key=lambda j: (jobs[j][0], j))]
        elif active and name == "shortest-elapsed-first":
            least = min(done[j] for j in active)
            chosen = [j for j in active if done[j] == least]
            spans += [(done[j] - least) * len(chosen) / speed for j in active if done[j] > least]
        span = min(spans + [(jobs[j][1] - done[j]) * len(chosen) / speed for j in chosen])
        now += span
        for j in chosen:
            done[j] += Fraction(span) * speed / len(chosen)
            if done[j] == jobs[j][1]:
                completions[j] = now
    return completions


def assert_matches_naive(name, jobs, speed):
    speed = 1 if name == "srpt" else speed
    algorithm = load_algorithm(name, speed=None if name == "srpt" else speed)
    instance = FlowTimeInstance([release for release, _ in jobs], [size for _, size in jobs])
    expected = naive(name, jobs, speed)
    for runner in (play(algorithm, instance), play(algorithm, instance, lambda step: step.state())):
        assert runner.decisions == expected
        assert all(type(time) is Fraction and type(time.numerator) is int for time in runner.decisions)
        assert runner.cost.lower == runner.cost.upper == sum(expected) - sum(instance.releases)


NAMES = ["srpt", "round-robin", "fifo", "shortest-elapsed-first"]


@pytest.mark.parametrize("name", NAMES)
@given(jobs, speeds)
def test_completion_times_are_those_of_a_naive_simulation(name, jobs, speed):
    assert_matches_naive(name, jobs, speed)


@pytest.mark.parametrize("name", NAMES)
def test_times_with_thousands_of_bits_stay_exact(name):
    random = Random(0)

    def long_number(limit):
        return random.randrange(limit) + Fraction(1, random.getrandbits(400) | 1)

    assert_matches_naive(name, [(long_number(6), long_number(4)) for _ in range(12)], Fraction(3, 2))


@pytest.mark.parametrize("name", NAMES)
@given(jobs)
def test_playing_job_by_job_equals_playing_the_instance(name, jobs):
    algorithm = load_algorithm(name, speed=None if name == "srpt" else "3/2")
    runner = FlowTimeRunner(algorithm)
    for release, size in sorted(jobs):
        runner.release(release, size)
    runner.finish()
    assert (
        runner.instance() == FlowTimeInstance(*zip(*sorted(jobs), strict=True)) if jobs else not runner.steps
    )
    assert play(algorithm, runner.instance()).decisions == runner.decisions


def test_srpt_gives_a_tie_to_the_lower_index_even_against_the_running_job():
    assert play(load_algorithm("srpt"), FlowTimeInstance([1, 0], [1, 2])).decisions == [2, 3]


@pytest.mark.parametrize("name", NAMES)
def test_a_running_job_has_the_share_1(name):
    shares = set()
    instance = FlowTimeInstance([0, 1, 1], [5, 1, 2])
    play(load_algorithm(name), instance, lambda step: shares.update(step.decision.changes.values()))
    assert shares - {0} == {1}


@pytest.mark.parametrize("name", ["srpt", "round-robin", "fifo"])
def test_a_rule_that_only_compares_times_asks_for_whole_numbers(name):
    assert load_algorithm(name).factory().any_unit
