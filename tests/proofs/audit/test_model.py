"""Skipping stretches must give what visiting every index gives."""

from math import inf

import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from deltaphi.adversaries.strategies import instances_for
from deltaphi.proofs.audit.auditing import recorded_run
from deltaphi.proofs.audit.checking import Checker
from deltaphi.proofs.audit.families import Column, History, Sparse
from deltaphi.proofs.audit.problems import recorder_for
from deltaphi.proofs.audit.scenes import Scene
from deltaphi.proofs.evaluation import Truth, enclose, evaluate
from deltaphi.proofs.language import parse_formula, parse_outlines, parse_term
from deltaphi.proofs.library.shelf import library
from deltaphi.reference import load_algorithm

INTEGERS = ["T", "n", "mark"]
(EMPTY,) = parse_outlines("theorem empty\n  show true")
SUMMANDS = [
    "h[t, j]",
    "h[t + 1, j] - h[t, j]",
    "s[t, j]*h[t, j]",
    "h[t, j]*s[t, j]*t",
    "s[j, t]*h[t, 1]",
    "if mark[j] <= t then 1 else 0",
    "if t + 1 < mark[j] or t == mark[j] then h[t, j] else j",
    "if 2*t != mark[j] and j > 3/2 then 1 else 0",
    "if t < mark[j]/2 then 1 else 0",
    "h[T + 1 - t, j]",
    "sum(i in 1..n: min(h[t, j], h[t, i]))",
    "sum(i in 1..j: min(h[t, j], h[t, i]))",
    "sum(i in 1..n: min(h[t, j], s[t, i]))",
    "sum(u in 1..t: s[u, j])",
]


@st.composite
def scenes(draw):
    size = draw(st.integers(1, 7))
    entries = st.dictionaries(st.integers(0, size - 1), st.integers(-2, 2), max_size=2)
    history = History(draw(st.lists(st.integers(-1, 1), min_size=size, max_size=size)))
    for row in range(2, size + 2):
        for index, value in draw(entries).items():
            history.change(row, index + 1, value)
    marks = draw(st.lists(st.integers(0, size + 2), min_size=size, max_size=size))
    point = {"T": size, "n": size, "h": history, "mark": Column(marks)}
    point["s"] = Sparse([draw(entries) for _ in range(size)])
    return Scene(EMPTY, point, {"T": int}, str, horizon=draw(st.sampled_from([None, size + 1])))


@pytest.mark.parametrize("summand", SUMMANDS)
@settings(max_examples=25)
@given(scene=scenes(), limit=st.integers(-1, 3))
def test_sums_and_first_violations_are_those_of_a_dense_evaluation(summand, scene, limit):
    times = range(1, scene.point["T"] + 1)
    total = f"sum(j in 1..n: {summand})"
    for each in (f"{total} <= {limit}", f"forall j in 1..n: ({summand}) <= {limit}"):
        dense = parse_formula(each, [*INTEGERS, "t"])
        wrong = [t for t in times if evaluate(dense, scene.point | {"t": t}) is Truth.FALSE]
        outcome = Checker(scene).check(parse_formula(f"forall t in 1..T: {each}", INTEGERS))
        assert not outcome.undecided
        assert (outcome.violation and outcome.violation.event) == min(wrong, default=None)
    weighted = parse_term(f"sum(t in 1..T: 1000^t*{total})", INTEGERS)
    assert Checker(scene).enclosure(weighted, {}) == enclose(weighted, scene.point)


@pytest.mark.parametrize("name", ["fifo", "shortest-elapsed-first", "round-robin"])
@settings(max_examples=10)
@given(data=st.data())
def test_each_line_of_srpt_fails_on_another_scheduler_just_when_it_does_densely(name, data):
    algorithm, theorem = load_algorithm(name), library().entry("srpt").outline
    jobs = data.draw(instances_for(algorithm, max_events=6))
    recorder = recorder_for(algorithm)(algorithm, jobs, theorem, inf)
    (scene,) = recorder.scenes(recorded_run(algorithm, jobs, recorder))
    checker = Checker(scene)
    for line in (*theorem.given, *theorem.steps[-2:]):
        passed = checker.check(line.formula).violation is None
        assert passed == (evaluate(line.formula, scene.point) is Truth.TRUE)


def test_a_long_sum_of_logarithms_ties_only_while_its_summands_stay():
    history = History(range(2, 42))
    history.change(3, 7, 8 + fmpq(1, 2**500))
    scene = Scene(EMPTY, {"T": 3, "n": 40, "h": history}, {"T": int}, str, horizon=4)
    same = "forall t in 1..T: sum(j in 1..n: log(h[t + 1, j])) == sum(j in 1..n: log(h[t, j]))"
    outcome = Checker(scene).check(parse_formula(same, INTEGERS))
    assert (outcome.checks, outcome.undecided, outcome.violation.event) == (1, 0, 2)
