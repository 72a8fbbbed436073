import signal
import time
from concurrent.futures import ThreadPoolExecutor
from math import inf

import pytest

from deltaphi.adversaries import VictimError, attack, falsify, worst_case
from deltaphi.adversaries.catalogue import tactics_for
from deltaphi.adversaries.search.climbing import Climb, run_climb
from deltaphi.reference import AlgorithmError, FlowTimeInstance, InputError, load_algorithm, play, run


@pytest.mark.parametrize(
    ("victim", "search"),
    [
        ("Hangs", lambda victim: attack("round-robin", victim, 3)),
        ("Hangs", lambda victim: falsify(victim, "cost >= 0", seconds=600)),
        ("Hangs", lambda victim: worst_case(victim, 3, seconds=600, jobs=1)),
        ("HangsInASimulation", lambda victim: attack("non-clairvoyant", victim, 3)),
    ],
)
def test_a_step_that_never_ends_is_a_failure_with_its_instance(load, victim, search):
    with pytest.raises(VictimError, match=rf"{victim}: step \d+: .*no answer in 0.3 s") as failure:
        search(load(victim))
    assert len(failure.value.instance) >= 2
    assert signal.getitimer(signal.ITIMER_REAL) == (0, 0)
    assert signal.getsignal(signal.SIGALRM) is signal.SIG_DFL


JOBS = FlowTimeInstance([0, 0, 1], [2, 1, 1])


@pytest.mark.parametrize("call", [run, play])
@pytest.mark.parametrize("in_thread", [False, True])
def test_a_plain_run_is_stopped_too_in_any_thread(load, call, in_thread):
    with ThreadPoolExecutor(1) as pool, pytest.raises(AlgorithmError, match=r"step \d+: no answer in 0.3 s"):
        pool.submit(call, load("Hangs"), JOBS).result() if in_thread else call(load("Hangs"), JOBS)


def test_the_time_of_an_observer_is_not_held_against_the_class(load):
    hasty = load_algorithm(type("Hasty", (load("Fifo").factory.func,), {"step_seconds": 0.2}))
    assert play(hasty, JOBS, lambda step: time.sleep(0.5 * (step.number == 1))).cost.lower == 8


def test_falsify_gives_up_a_run_that_advances_for_ever(load):
    result = falsify(load("NeverStops"), tries=1)
    assert (result.counterexample, result.undecided, result.reason) == (None, 1, "the run took too long")


def test_a_climb_gives_up_a_run_that_advances_for_ever(load):
    victim = load("NeverStops")
    summit = run_climb(victim, Climb(tactics_for(victim.problem).space(victim, 2, None), None, 0, 1, 0))
    assert (summit.point, summit.evaluations) == (None, 1)


def test_the_timer_of_the_caller_is_left_running(load):
    signal.setitimer(signal.ITIMER_REAL, 10**6)
    try:
        attack("round-robin", load("Fifo"), 3)
        assert signal.getitimer(signal.ITIMER_REAL)[0] > 0
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def test_an_attack_can_run_in_another_thread(load):
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(attack, "two-experts", load("AlwaysYes"), 3).result().cost.lower == 3


def test_only_a_class_of_the_user_has_a_limit_and_it_must_be_positive(load):
    assert (load("fifo").step_seconds, load("Fifo").step_seconds) == (inf, 5)
    for limit in (None, 0):
        with pytest.raises(InputError, match="step_seconds must be above 0"):
            load_algorithm(type("Hasty", (load("Fifo").factory.func,), {"step_seconds": limit}))
