import re
import sys
from contextlib import nullcontext
from dataclasses import replace
from fractions import Fraction

import pytest

from deltaphi.reference import (
    AlgorithmError,
    Arrival,
    Balancer,
    Cover,
    CoverSolver,
    ExpertsInstance,
    ExpertsRunner,
    FlowTimeInstance,
    FlowTimeRunner,
    InputError,
    LoadBalancingInstance,
    LossesInstance,
    OnlineCover,
    Picker,
    Refusal,
    Sample,
    Scheduler,
    SetCoverInstance,
    Shares,
    Voter,
    load_algorithm,
    play,
)
from deltaphi.reference.problems.flow_time.algorithms.round_robin import RoundRobin
from deltaphi.reference.problems.losses.runner import LossesRunner

HALF = Fraction(1, 2)
INSTANCES = {
    Scheduler: FlowTimeInstance([1, 2], [3, 3]),
    OnlineCover: SetCoverInstance(2, [[0], [0, 1]]),
    Balancer: LoadBalancingInstance([[1, 1], [1, None]]),
    Voter: ExpertsInstance([[0, 1], [0, 1]], [1, 1]),
    Picker: LossesInstance([[0, 1], [0, 1]]),
    CoverSolver: SetCoverInstance(2, [[0], [1]]),
}


def scripted(base, script, **options):
    """An algorithm that gives these answers in turn, calling those that are functions."""
    answers = iter(script)

    class Scripted(base):
        def __init__(self, *size, budget=None):
            pass

        def decide(self, event):
            answer = next(answers)
            return answer() if callable(answer) else answer

        def learn(self, event):
            pass

    return load_algorithm(Scripted, **options)


@pytest.mark.parametrize(
    ("base", "script", "cause"),
    [
        (Scheduler, [{0: 1}], "must be Shares"),
        (Scheduler, [Shares({1: 1})], "job 1 is given a share, but it is not active"),
        (Scheduler, [Shares({0: 1}), Shares({1: 0.5})], "must be an int or a Fraction, not 0.5"),
        (Scheduler, [Shares({0: -1})], "is negative"),
        (Scheduler, [Shares({"0": 1})], "the job must be an integer"),
        (Scheduler, [Shares({0: 1}), Shares({}), Shares({0: 1})], "not active"),
        (Scheduler, [Shares({}), Shares({})], "job 0 waits for ever"),
        (Scheduler, [Shares({0: 1}, wake=HALF)], "the wake-up time 1/2 has passed"),
        (Scheduler, [Shares({0: 1}, wake=1), Shares({}, wake=1)], "has passed"),
        (Scheduler, [Shares({0: 1}), lambda: 1 / 0], "raised ZeroDivisionError"),
        (OnlineCover, [{0: HALF}], "element 0 is covered to 1/2, below 1"),
        (OnlineCover, [{0: 1}, {0: HALF, 1: HALF}], "x[0] falls from 1 to 1/2"),
        (OnlineCover, [{0: 1.0}], "must be an int or a Fraction"),
        (OnlineCover, [{-1: 1}], "the set must be an integer from 0 to 1"),
        (OnlineCover, [None], "must be a dict"),
        (Balancer, [1, 1], "machine 1 may not take this job"),
        (Balancer, [-1], "from 0 to 1, not -1"),
        (Balancer, [Refusal("no")], "the machine must be an integer"),
        (Voter, [1, 2], "the vote must be an integer from 0 to 1, not 2"),
        (Voter, [sys.exit], "raised SystemExit"),
        (Voter, [Sample(1, (1, 0))], "its weight is 0"),
        (Picker, [0, Sample(0, (1,))], "a list of 2 numbers"),
        (Picker, [Sample(0, (2, -1))], "is negative"),
        (Picker, [Sample(0, (1, 1), -1)], "the error must be"),
        (CoverSolver, [Cover([1, HALF])], "element 1 is covered to 1/2"),
        (CoverSolver, [[1, 1]], "must be a Cover"),
        (CoverSolver, [Refusal("no", [1, 1])], "needs a budget"),
    ],
)
def test_an_illegal_decision_is_named_with_its_step(base, script, cause):
    with pytest.raises(AlgorithmError, match=re.escape(f"step {len(script)}: ") + ".*" + re.escape(cause)):
        play(scripted(base, script), INSTANCES[base])


@pytest.mark.parametrize(
    ("answer", "cause"), [(Cover([2, 1]), "above the budget"), (Refusal("no", [9, 9]), "prices that prove")]
)
def test_a_solver_may_neither_overspend_nor_refuse_a_budget_that_suffices(answer, cause):
    with pytest.raises(AlgorithmError, match=cause):
        play(scripted(CoverSolver, [answer], budget=2), INSTANCES[CoverSolver])


def test_endless_wake_ups_are_stopped(monkeypatch):
    monkeypatch.setattr("deltaphi.reference.problems.flow_time.runner.MAX_WAKES_IN_A_ROW", 50)
    script = [Shares({}, wake=time) for time in range(1, 99)]
    with pytest.raises(AlgorithmError, match="50 wake-ups"):
        play(scripted(Scheduler, script), FlowTimeInstance([0], [1]))


def test_unequal_shares_divide_the_machine_in_proportion():
    script = [Shares({0: HALF}), Shares({1: Fraction(3, 2)}), Shares({}), Shares({})]
    assert play(scripted(Scheduler, script), INSTANCES[Scheduler]).decisions == [7, 6]


def test_the_cost_of_a_sample_is_its_expectation():
    script = [Sample(0, (HALF, 1)), Sample(0, (3, 1))]
    assert play(scripted(Picker, script), INSTANCES[Picker]).cost.lower == Fraction(2, 3) + Fraction(1, 4)


def test_a_subclass_of_a_reference_scheduler_gets_true_times_and_no_sizes():
    seen = []

    class Spy(RoundRobin):
        def decide(self, event):
            seen.append(event)
            return super().decide(event)

    play(load_algorithm(Spy), FlowTimeInstance([HALF], [1]))
    assert seen[0] == Arrival(HALF, 0, None)
    assert seen[1].time == Fraction(3, 2)


@pytest.mark.parametrize("name", ["round-robin", "fifo", "shortest-elapsed-first"])
def test_sizes_fixed_late_replay_to_the_same_run(name):
    algorithm = load_algorithm(name, speed="3/2")
    runner = FlowTimeRunner(algorithm)
    jobs = [runner.release(time, None) for time in (0, 0, 1)]
    runner.run_until(5)
    assert sum(map(runner.received, jobs)) == Fraction(15, 2)
    with pytest.raises(InputError, match="received less"):
        runner.fix_size(0, runner.received(0))
    for job in jobs:
        runner.fix_size(job, runner.received(job) + 1)
    runner.release(5, HALF)
    runner.finish()
    assert play(algorithm, runner.instance()).decisions == runner.decisions


def test_the_instance_so_far_replays_a_failure():
    runner = ExpertsRunner(scripted(Voter, [1, "no"]), 2)
    runner.predict([0, 1])
    runner.reveal(0)
    with pytest.raises(AlgorithmError):
        runner.predict([1, 1])
    with pytest.raises(AlgorithmError, match="step 2"):
        play(scripted(Voter, [1, "no"]), runner.instance())


def test_an_observer_sees_exact_times_shares_and_remaining_work():
    states = []
    play(
        load_algorithm("round-robin", speed=2), INSTANCES[Scheduler], lambda step: states.append(step.state())
    )
    assert states[1] == {"time": 2, "shares": {0: 1, 1: 1}, "remaining": {0: 1, 1: 3}}


def test_an_observers_error_is_not_blamed_on_the_solver():
    with pytest.raises(ZeroDivisionError):
        play(load_algorithm("covering-lp"), INSTANCES[CoverSolver], lambda step: 1 / 0)


@pytest.mark.parametrize(("choice", "legal"), [(0, False), (1, True), (2, False)])
def test_a_picker_must_choose_the_first_expert_whose_running_total_passes_the_draw(choice, legal):
    members = {"randomized": True, "decide": lambda *_: Sample(choice, [1, 1, 1]), "learn": lambda *_: None}
    algorithm = replace(load_algorithm(type("Fixed", (Picker,), members)), draws=(Fraction(1, 3),))
    with nullcontext() if legal else pytest.raises(AlgorithmError, match=r"step 1: .* picks expert 1"):
        assert LossesRunner(algorithm, 3).pick().choice == choice
