"""Skipping stretches and computing with rows must give what visiting every index gives."""

from math import inf
from random import Random

import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from deltaphi.adversaries.strategies import instances_for
from deltaphi.proofs.audit import audit, checking, model, walking
from deltaphi.proofs.audit.auditing import recorded_run
from deltaphi.proofs.audit.checking import Checker
from deltaphi.proofs.audit.families import Column, History, Sparse, Table
from deltaphi.proofs.audit.labels import ChangingSet, Labels
from deltaphi.proofs.audit.problems import recorder_for
from deltaphi.proofs.audit.scenes import Scene
from deltaphi.proofs.evaluation import Evaluator, Truth, enclose, evaluate
from deltaphi.proofs.language import parse_formula, parse_outlines, parse_term
from deltaphi.proofs.library.shelf import library
from deltaphi.reference import ExpertsInstance, FlowTimeInstance, SetCoverInstance, load_algorithm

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
    "q[t, j]*q[j, t] - max(q[t, j], h[t, j])/3",
    "floor(q[t, j]) + ceil(q[t, j]*j) - abs(q[t, j])^2",
    "if q[t, j] != 0 and not q[t, j] < 1/2 then 1/q[t, j] else q[t, 1]",
    "if q[t, j] > 0 implies s[t, j] > 0 or j == 2 then q[t, j] else 1/7",
    "sum(i in 1..n: q[t, i]*s[i, j]) - sum(i in 1..n: s[j, i]*q[t, i]/2)",
    "sum(u in 1..T: q[u, j]*s[u, j]) + sum(i in 1..n: s[j, i])",
    "q[t, if mark[j] < 1 or mark[j] > n then j else mark[j]]",
    "if exists i in 1..n: q[t, i] > q[i, j] + 1 then 1 else 0",
    "if forall i in 1..n: exists k in 1..n: q[t, k] >= q[i, j] then 1 else 0",
]


@pytest.fixture(params=["stretches", "rows"], scope="module")
def way(request):
    """Rows are only chosen on long runs, so this has them tried at once, in short windows."""
    with pytest.MonkeyPatch.context() as patch:
        if request.param == "rows":
            for name, value in {"_TRIAL_WORK": 1, "_STREAK": 1}.items():
                patch.setattr(walking, name, value)
            for module in (checking, walking, model):
                patch.setattr(module, "WINDOW", 16)
        yield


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
    quarters = st.lists(st.fractions(-2, 2, max_denominator=4), min_size=size, max_size=size)
    point["q"] = Table([draw(quarters) for _ in range(size)])
    return Scene(EMPTY, point, {"T": int}, str, horizon=draw(st.sampled_from([None, size + 1])))


@pytest.mark.parametrize("summand", SUMMANDS)
@settings(max_examples=10)
@given(scene=scenes(), limit=st.integers(-1, 3))
def test_sums_and_first_violations_are_those_of_a_dense_evaluation(way, summand, scene, limit):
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
def test_each_line_of_srpt_fails_on_another_scheduler_just_when_it_does_densely(way, name, data):
    algorithm, theorem = load_algorithm(name), library().entry("srpt").outline
    jobs = data.draw(instances_for(algorithm, max_events=6))
    recorder = recorder_for(algorithm)(algorithm, jobs, theorem, inf)
    (scene,) = recorder.scenes(recorded_run(algorithm, jobs, recorder))
    checker = Checker(scene)
    for line in (*theorem.given, *theorem.steps[-2:]):
        passed = checker.check(line.formula).violation is None
        assert passed == (evaluate(line.formula, scene.point) is Truth.TRUE)


LINES_OVER_STATES = [
    "x, y in 1..n: d[t, x] + v[t + 1, y] - s[t, x]*y <= limit",
    "x in 1..n, y in 1..x: d[t, x] < d[t, y] implies v[t, x] <= limit",
    "x in 1..n: v[t, x]/(d[t, x] - 9) <= limit",
    "x in 1..n: v[t + 2, x] <= limit + 9",
    "x in 1..n: d[t, x] > 2 implies forall y in 1..n: v[t, y] + d[t, x] <= limit + 3",
    "x in 1..n: d[t, x] <= 2 or exists y in 1..n: v[t, y] + d[t, x] <= limit",
    "count(x, y in 1..n: d[t + 1, x] > v[t, y] + 2) - count(x, y in 1..n: d[t, x] > 3) <= limit",
    "sum(x in 1..n: s[t, x]*v[t, 1 + s[t, x]] + d[t, x]/3) <= limit",
    "sum(x in 1..n: if d[t, x] == 0 then 0 else v[t, x]/d[t, x]) <= limit",
    "(forall x in 1..n: d[t, x] < 9) or (exists x in 1..n: v[t, x] > 1 + limit)",
    "(exists x in 1..n: d[t, x] == 9) implies forall y in 1..n: 1/v[t, y] < limit",
]


@pytest.mark.parametrize("line", LINES_OVER_STATES)
@pytest.mark.parametrize("limit", [3, 6, 20])
def test_rows_along_time_find_and_count_what_single_indices_do(way, monkeypatch, line, limit):
    draws, labels, changing, times = Random(limit), Labels(), ChangingSet(), range(1, 42)
    states = {
        "d": {t: {x: draws.randrange(4) for x in (1, 3)} for t in times},
        "v": {t: tuple(draws.randrange(4) for _ in range(3)) for t in times},
        "s": {t: changing.at(t, set(draws.sample([1, 2, 3], 2))) for t in times},
    }
    states["d"][37][3], states["v"][27] = 9, (1, 7, 0)
    point = {name: labels.symbol(rows, 2, timed=True) for name, rows in states.items()}
    scene = Scene(EMPTY, point | {"T": 40, "n": 3, "limit": limit}, {"T": int}, str)
    joint = ", " if line.startswith("x") else ": "
    formula = parse_formula(f"forall t in 1..T{joint}{line}", [*INTEGERS, "s"])
    found = Checker(scene).check(formula)
    monkeypatch.setattr(Evaluator, "across", lambda *_: None)
    assert found == Checker(scene).check(formula)
    assert (found.violation is None and not found.undecided) == (evaluate(formula, scene.point) is Truth.TRUE)


LONG_RUNS = [
    ("round-robin", {"speed": "5/2"}, FlowTimeInstance(range(0, 60, 3), [5 + t % 7 for t in range(20)])),
    ("shortest-elapsed-first", {"speed": 3}, FlowTimeInstance(range(12), [9 - t % 4 for t in range(12)])),
    ("weighted-majority", {}, ExpertsInstance([[t % 2, t % 3 % 2, 1, 0] for t in range(20)], [1, 0] * 10)),
    (
        "covering-lp",
        {"delta": "1/2"},
        SetCoverInstance(7, [[t, (t + 2) % 7] for t in range(7)], range(3, 10)),
    ),
]


@pytest.mark.parametrize(("name", "options", "instance"), LONG_RUNS)
@pytest.mark.parametrize("shows_state", [True, False])
def test_rows_change_nothing_that_an_audit_finds(way, monkeypatch, name, options, instance, shows_state):
    algorithm = load_algorithm(name, **options)
    if not shows_state:
        monkeypatch.setattr(algorithm.factory.func, "state", lambda _: {})
    proof = "round-robin" if "speed" in options else None
    found = audit(algorithm, instance, proof=proof, trace=True)
    monkeypatch.setattr(Evaluator, "across", lambda *_: None)
    singly = audit(algorithm, instance, proof=proof, trace=True)
    assert (found.status, found.violations, found.trace) == (singly.status, singly.violations, singly.trace)
    assert found.failed == (name == "shortest-elapsed-first")


@pytest.mark.parametrize(
    ("claim", "truth"), [("1/(j - 4) != 9", "violation"), ("mark[j + 1] >= 0", "doubt"), ("exp(j) > 0", None)]
)
def test_a_row_does_not_pass_over_an_entry_without_a_value(way, claim, truth):
    scene = Scene(EMPTY, {"n": 6, "mark": Column(range(6))}, {}, str)
    outcome = Checker(scene).check(parse_formula(f"forall j in 1..n: j < 3 or {claim}", INTEGERS))
    assert [name for name in ("violation", "doubt") if getattr(outcome, name)] == [truth] * bool(truth)


def test_a_long_sum_of_logarithms_ties_only_while_its_summands_stay():
    history = History(range(2, 42))
    history.change(3, 7, 8 + fmpq(1, 2**500))
    scene = Scene(EMPTY, {"T": 3, "n": 40, "h": history}, {"T": int}, str, horizon=4)
    same = "forall t in 1..T: sum(j in 1..n: log(h[t + 1, j])) == sum(j in 1..n: log(h[t, j]))"
    outcome = Checker(scene).check(parse_formula(same, INTEGERS))
    assert (outcome.checks, outcome.undecided, outcome.violation.event) == (1, 0, 2)
