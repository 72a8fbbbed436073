"""A run that is too much work is checked from its first event to its last, and never called passed."""

from fractions import Fraction
from math import inf

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deltaphi.proofs.audit import audit, auditing
from deltaphi.proofs.audit.budget import Spread
from deltaphi.proofs.audit.checking import Checker
from deltaphi.proofs.audit.problems import recorder_for
from deltaphi.reference import (
    Arrival,
    Balancer,
    ExpertsInstance,
    FlowTimeInstance,
    LoadBalancingInstance,
    Scheduler,
    SetCoverInstance,
    Shares,
    load_algorithm,
)
from deltaphi.reference.problems.experts.algorithms.weighted_majority import WeightedMajority

CYCLE = [[t, (t + 1) % 7] for t in range(7)]
BUSY = FlowTimeInstance(range(70), [9 + t % 4 for t in range(70)])


@given(
    works=st.lists(st.integers(1, 9), min_size=1, max_size=60),
    limit=st.integers(18, 300),
    known=st.booleans(),
)
def test_a_spread_takes_all_that_fits_and_else_even_steps_from_end_to_end(works, limit, known):
    spread = Spread(limit, len(works) if known else None)
    for work in works:
        spread.add(work, ahead=1)
    sample = spread.sample
    assert (sample is None) == (sum(works) <= limit) or len(works) <= 3
    if sample is not None:
        assert sample == sorted({*range(1, len(works), spread.stride), len(works)})
        assert sum(works[event - 1] for event in sample[:-1]) <= limit


@pytest.mark.parametrize(
    ("name", "options", "instance"),
    [
        ("weighted-majority", {}, ExpertsInstance([[1, 0] * 4] * 200, [1] * 200)),
        ("set-cover", {}, SetCoverInstance(30, [[t % 30, t * t % 30] for t in range(200)])),
        ("softmax-greedy", {}, LoadBalancingInstance([[1 + t % 3, 2] for t in range(90)])),
        ("round-robin", {"speed": 3}, BUSY),
        ("srpt", {}, BUSY),
        ("covering-lp", {}, SetCoverInstance(7, CYCLE, [5, 6, 5, 7, 5, 6, 6])),
        ("covering-lp-feasibility", {"delta": "1/4"}, SetCoverInstance(7, CYCLE)),
    ],
)
def test_a_run_past_the_limit_is_incomplete_unless_all_is_asked_for(monkeypatch, name, options, instance):
    algorithm = load_algorithm(name, **options)
    monkeypatch.setattr(auditing, "WORK_LIMIT", work_of(algorithm, instance) * 3 // 4)
    part, whole = audit(algorithm, instance), audit(algorithm, instance, whole=True)
    assert (part.status, part.undecided, whole.status) == ("incomplete", 0, "passed")
    assert 1 < part.audited < part.events and whole.events == whole.audited
    assert 0 < part.checks < whole.checks
    assert part.guarantee == whole.guarantee


def recorded(algorithm, instance, limit):
    theorem = auditing.guarantee(algorithm).theorem
    recorder = recorder_for(algorithm)(algorithm, instance, theorem, limit)
    return recorder, recorder.scenes(auditing.recorded_run(algorithm, instance, recorder))


def work_of(algorithm, instance):
    return recorded(algorithm, instance, inf)[0].whole_work


class LastIsWrong(Balancer):
    proof = "softmax-greedy"

    def __init__(self, machines, target, epsilon=Fraction(0)):
        self.jobs = 0

    def decide(self, event):
        self.jobs += 1
        return 0 if self.jobs == 100 else (self.jobs - 1) % 2


class FavoursLateJobs(Scheduler):
    proof = "round-robin"

    def decide(self, event):
        return Shares({event.job: 1 + (event.job >= 65)} if isinstance(event, Arrival) else {})


@pytest.mark.parametrize(
    ("player", "options", "instance", "step"),
    [
        (LastIsWrong, {"target": 60}, LoadBalancingInstance([[1, 1]] * 100), "greedy"),
        (FavoursLateJobs, {"speed": 3}, BUSY, "runs"),
    ],
)
def test_a_late_bug_fails_an_audit_that_is_spread(monkeypatch, player, options, instance, step):
    algorithm = load_algorithm(player, **options)
    monkeypatch.setattr(auditing, "WORK_LIMIT", work_of(algorithm, instance) * 3 // 4)
    found = audit(algorithm, instance)
    assert found.audited < found.events
    assert (found.status, found.violations[0].step) == ("failed", step)


def test_weights_that_are_derived_are_followed_to_the_last_event(monkeypatch):
    class WrongAtTheEnd(WeightedMajority):
        steps = 0

        def decide(self, event):
            self.steps += 1
            return super().decide(event) ^ (self.steps == 900)

        def state(self):
            return {}

    monkeypatch.setattr(auditing, "WORK_LIMIT", 4000)
    found = audit(load_algorithm(WrongAtTheEnd), ExpertsInstance([[1, 0] * 10] * 900, [1] * 900))
    assert [(bad.step, bad.event) for bad in found.violations][:1] == [("majority", 900)]
    assert (len(found.gaps), found.undecided) == (1, 0)


def test_an_instance_too_wide_for_one_event_is_incomplete(monkeypatch):
    monkeypatch.setattr(auditing, "WORK_LIMIT", 100)
    found = audit("set-cover", SetCoverInstance(1000, [[0, 5]]))
    assert (found.status, found.holds, found.audited, found.events) == ("incomplete", True, 0, 1)


def test_a_line_that_is_far_dearer_than_its_run_is_cut_short(monkeypatch, tmp_path):
    (proof := tmp_path / "own.proof").write_text(
        "theorem own\n  integer T\n  show forall r in 1..T, s in 1..T, t in 1..T: vote[r] <= s + t"
    )
    monkeypatch.setattr(auditing, "WORK_LIMIT", 1500)
    found = audit("weighted-majority", ExpertsInstance([[1]] * 99, [1] * 99), proof=proof)
    assert (found.status, found.audited) == ("incomplete", 99)
    assert "show was cut short" in found.gaps[0]


def test_the_cost_of_a_long_audit_is_told_before_its_checks(monkeypatch):
    told = []
    audit("srpt", BUSY, announce=told.append)
    assert not told
    monkeypatch.setattr(auditing, "UNITS_PER_SECOND", 10)
    audit("srpt", BUSY, announce=told.append, checked=lambda *_: told.append("checked"))
    assert told[0].startswith("the audit of all 70 jobs will take about") and told[1] == "checked"


def test_a_sum_over_rounds_that_a_sample_lacks_is_not_called_undecided(monkeypatch):
    algorithm, instance = load_algorithm("covering-lp"), SetCoverInstance(7, CYCLE, [5, 6, 5, 7, 5, 6, 6])
    work = work_of(algorithm, instance)
    for part in range(2, 9):
        monkeypatch.setattr(auditing, "WORK_LIMIT", work // part)
        found = audit(algorithm, instance)
        assert (found.status, found.undecided) == ("incomplete", 0)


@pytest.mark.parametrize("part", [3, 5, 9])
def test_a_sample_of_a_budget_search_still_checks_the_answer_on_each_budget(part):
    algorithm, instance = load_algorithm("covering-lp-feasibility", delta="1/3"), SetCoverInstance(7, CYCLE)
    limit = work_of(algorithm, instance) // part
    *attempts, _ = recorded(algorithm, instance, limit)[1]
    assert len(attempts) > 1 and all(scene.sample for scene in attempts)
    for scene in attempts:
        outcome = Checker(scene).check(scene.theorem.steps[-1].formula)
        assert (outcome.checks, outcome.undecided, outcome.violation) == (3, 0, None)
