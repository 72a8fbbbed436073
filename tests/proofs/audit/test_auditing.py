from dataclasses import replace
from fractions import Fraction
from math import log

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deltaphi.adversaries.strategies import instances_for
from deltaphi.proofs.audit import audit, guarantee
from deltaphi.reference import (
    Enclosure,
    ExpertsInstance,
    FlowTimeInstance,
    InputError,
    LoadBalancingInstance,
    LossesInstance,
    SetCoverInstance,
    Voter,
    load_algorithm,
)

SETTINGS = [
    ("srpt", {}),
    ("round-robin", {"speed": "5/2"}),
    ("set-cover", {}),
    ("softmax-greedy", {}),
    ("softmax-greedy", {"epsilon": "1/2"}),
    ("softmax-greedy", {"target": 40, "epsilon": "1/3"}),
    ("halving", {}),
    ("weighted-majority", {}),
    ("adaptive-weighted-majority", {}),
    ("randomized-weighted-majority", {"epsilon": "1/2"}),
    ("multiplicative-weights", {}),
    ("covering-lp", {"delta": "1/2"}),
    ("covering-lp-feasibility", {"delta": "1/2"}),
    ("covering-lp-feasibility", {"delta": "1/2", "budget": 2}),
]
VOTES = ExpertsInstance([[1, 0, 0], [1, 1, 0], [0, 1, 1], [1, 0, 1]], [1, 0, 0, 1])
TRIANGLE = SetCoverInstance(3, [[0, 1], [1, 2], [0, 2]])
TIMES = LoadBalancingInstance([[1, 2], [2, 1], [3, None], [9, 8], [1, 1]])


def stateless(algorithm):
    """The algorithm as a port would play it."""

    def factory(*size):
        player = algorithm.factory(*size)
        player.state = dict
        return player

    return replace(algorithm, factory=factory)


def total(rows, column):
    return sum((getattr(row, column) for row in rows), Enclosure.exactly(0))


@pytest.mark.parametrize(("name", "options"), SETTINGS)
@settings(max_examples=30)
@given(data=st.data())
def test_every_algorithm_passes_and_its_trace_adds_up(name, options, data):
    algorithm = load_algorithm(name, **options)
    found = audit(algorithm, data.draw(instances_for(algorithm)), trace=True)
    assert (found.violations, found.undecided) == ([], 0)
    if found.guarantee is not None and found.run.cost is not None:
        assert found.holds and found.checks > 0
        assert found.audited == found.events
        assert found.passed or (found.status == "answer only" and found.run.cost.lower == 0)
        if found.run.cost.lower != 0:
            assert not found.unchecked
            assert total(found.trace, "delta_alg") == found.run.cost
            assert total(found.trace, "delta_opt").upper == found.run.optimum.value.upper
            assert all(row.slack is None or row.slack.lower >= 0 for row in found.trace)


def test_the_potential_column_adds_up_to_the_change_in_the_potential():
    rows = audit(load_algorithm("weighted-majority", epsilon="1/2"), VOTES, trace=True).trace
    # The weights end at 1/2, 1/16 and 1/4, and the first expert is the best.
    assert float(total(rows, "delta_phi").lower) == pytest.approx(4 * log(13 / 8) - 4 * log(3))
    for row in rows:
        spare = 3 * row.delta_opt.lower - row.delta_alg.lower - row.delta_phi.lower
        assert float(row.slack.lower) == pytest.approx(float(spare))


@pytest.mark.parametrize(
    ("name", "options", "instance", "bound"),
    [
        ("srpt", {}, FlowTimeInstance([0, 1], [3, 1]), 5),
        ("round-robin", {"speed": 3}, FlowTimeInstance([0, 1], [3, 1]), 15),
        ("set-cover", {}, TRIANGLE, 3 * log(4)),
        ("set-cover", {}, SetCoverInstance(3, TRIANGLE.elements, [7, 7, 7]), 21 * log(4)),
        ("softmax-greedy", {"target": 10}, TIMES, 20),
        ("softmax-greedy", {}, TIMES, 4 * 2 * 8),
        ("halving", {}, ExpertsInstance([[1, 0, 0, 0]], [1]), 2),
        ("weighted-majority", {}, VOTES, 2.2 + 20 * log(3)),
        ("adaptive-weighted-majority", {}, VOTES, (log(2) + log(24)) / log(8 / 7)),
        ("randomized-weighted-majority", {}, VOTES, 1.1 + 10 * log(3)),
        ("multiplicative-weights", {}, LossesInstance([[-1, 1], [0, 1]]), -1 + 0.1 + 10 * log(2)),
        ("covering-lp", {"delta": "1/2"}, TRIANGLE, 3),
        ("covering-lp-feasibility", {"delta": "1/2"}, TRIANGLE, 3),
        ("covering-lp-feasibility", {"delta": "1/2", "budget": 2}, TRIANGLE, 2),
    ],
)
def test_the_guarantee_is_the_bound_of_the_theorem(name, options, instance, bound):
    found = audit(load_algorithm(name, **options), instance)
    assert found.holds
    assert float(found.guarantee.lower) == pytest.approx(bound)


def test_a_cost_is_judged_only_where_enclosures_decide():
    judge = guarantee(load_algorithm("softmax-greedy")).judge
    optimum = Enclosure(Fraction(8), Fraction(9))
    verdicts = [judge(TIMES, Enclosure.exactly(cost), optimum).holds for cost in (63, 70, 73)]
    assert verdicts == [True, None, False]
    assert judge(TIMES, Enclosure.exactly(64), Enclosure.exactly(8)).holds


@pytest.mark.parametrize(
    ("name", "options", "instance", "reason"),
    [
        ("round-robin", {"speed": 2}, FlowTimeInstance([0], [1]), "round-robin needs s > 2"),
        ("fifo", {}, FlowTimeInstance([0], [1]), "fifo has no theorem"),
        ("softmax-greedy", {"target": 7}, TIMES, "the optimum is above it"),
    ],
)
def test_where_no_theorem_applies_it_says_why(name, options, instance, reason):
    found = audit(load_algorithm(name, **options), instance)
    assert (found.applies, found.guarantee, found.holds, found.checks) == (False, None, None, 0)
    assert reason in found.reason


def test_a_theorem_of_another_problem_is_refused():
    with pytest.raises(InputError, match="srpt is about flow-time, but halving solves experts"):
        audit("halving", VOTES, proof="srpt")


@pytest.mark.parametrize(("name", "options"), [pair for pair in SETTINGS if "lp" not in pair[0]])
@settings(max_examples=8)
@given(data=st.data())
def test_an_online_algorithm_without_state_is_audited_in_full(name, options, data):
    algorithm = load_algorithm(name, **options)
    found = audit(stateless(algorithm), data.draw(instances_for(algorithm)))
    assert (found.violations, found.undecided) == ([], 0)
    assert not found.unchecked or found.run.cost.lower == 0


def test_a_solver_without_state_has_only_its_answer_checked():
    found = audit(stateless(load_algorithm("covering-lp", delta="1/2")), TRIANGLE)
    assert (found.holds, found.status, found.passed) == (True, "answer only", False)
    assert "only its cover and its bound" in found.answer_only
    assert found.unchecked["knapsack"] == ["price", "w", "z"]


@pytest.mark.parametrize("hide", [stateless, lambda algorithm: algorithm])
def test_odds_that_are_rounded_and_weights_that_are_long_are_still_decided(hide):
    losses = LossesInstance([[Fraction(1, 3**80 + t), Fraction(t % 2), 0] for t in range(60)] + [[0, 0, 0]])
    found = audit(hide(load_algorithm("multiplicative-weights")), losses)
    assert not found.run.cost.is_exact
    assert (found.violations, found.undecided, found.audited) == ([], 0, 61)


def own(tmp_path, *lines):
    path = tmp_path / "own.proof"
    path.write_text("\n  ".join(["theorem own", "integer n, T, k, vote, outcome, advice", *lines]))
    return path


def test_a_comparison_that_cannot_be_decided_is_neither_passed_nor_violated(tmp_path):
    found = audit("weighted-majority", VOTES, proof=own(tmp_path, "show forall t in 1..T: vote[t + 1] >= 0"))
    assert (found.checks, found.undecided, found.violations) == (3, 1, [])
    assert [(doubt.step, doubt.event, doubt.left) for doubt in found.doubts] == [("show", 4, None)]


def test_a_term_without_a_value_is_a_violation(tmp_path):
    proof = own(tmp_path, "show forall t in 1..T: log(outcome[t]) <= 0")
    (violation,) = audit("weighted-majority", VOTES, proof=proof).violations
    assert (violation.event, violation.left) == (2, None)


def test_a_symbol_with_another_number_of_indices_is_not_bound(tmp_path):
    proof = own(tmp_path, "show forall t in 1..T: vote[t, 1] + advice[t] >= 0")
    found = audit("weighted-majority", VOTES, proof=proof)
    assert (found.status, found.unchecked) == ("incomplete", {"show": ["advice", "vote"]})


def test_a_theorem_that_mentions_nothing_of_the_run_does_not_pass(tmp_path):
    found = audit("softmax-greedy", TIMES, proof=own(tmp_path, "given OPT >= 0", "show n*OPT >= 0"))
    assert (found.status, found.checks) == ("incomplete", 2)


@pytest.mark.parametrize("lemma", ["show L[1, 1] <= L[1, 1]", "given m >= 9\n  show m >= 1", "show x <= x"])
def test_a_lemma_after_the_theorem_with_the_bound_does_not_pass(tmp_path, lemma):
    proof = own(tmp_path, "let bound = OPT", f"show 0 <= bound\ntheorem lemma\n  {lemma}")
    found = audit("softmax-greedy", TIMES, proof=proof)
    assert found.status == "incomplete"
    assert "move own to the end" in found.gaps[-1]


def test_each_equation_for_a_derived_family_is_checked(tmp_path):
    equations = [f"given {name}: forall t in 1..T: q[t] == {value}" for name, value in ("at", "b1")]
    found = audit("weighted-majority", VOTES, proof=own(tmp_path, *equations, "show q[1] <= 1"))
    assert [(violation.step, violation.event) for violation in found.violations] == [("b", 2)]


HALVES = LoadBalancingInstance([[1, 1], [Fraction(1, 2)] * 2, [1, 1]])


@pytest.mark.parametrize(("name", "member"), [("OPT", "OPT, and it is 3/2"), ("p", "p[2, 1], and it is 1/2")])
def test_a_theorem_about_integers_does_not_apply_to_an_instance_with_fractions(tmp_path, name, member):
    proof = own(tmp_path, f"integer {name}", "show L[1, 1] <= OPT + p[1, 1]")
    found = audit("softmax-greedy", HALVES, proof=proof)
    assert (found.status, found.reason) == ("no theorem", f"own needs an integer {member}")
    assert audit("softmax-greedy", LoadBalancingInstance([[1, 2]]), proof=proof).passed


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("w", ["show w[1, 1] >= 0"]),
        ("q", ["given forall t in 1..T: q[t] == vote[t]/2", "show forall t in 1..T: q[t] >= 0"]),
    ],
)
def test_a_fraction_in_a_family_of_the_run_that_is_declared_an_integer_is_a_violation(tmp_path, name, lines):
    found = audit("weighted-majority", VOTES, proof=own(tmp_path, f"integer {name}", *lines))
    assert [violation.step for violation in found.violations] == [f"integer {name}"]


def test_a_cost_in_the_theorem_that_is_not_the_cost_of_the_run_is_a_violation(tmp_path):
    proof = own(tmp_path, "let ALG = 0*T", "let bound = 0", "show ALG <= bound")
    found = audit("weighted-majority", VOTES, proof=proof)
    assert [violation.step for violation in found.violations] == ["ALG"]
    assert found.holds is False


def test_a_definition_is_computed(tmp_path):
    proof = own(
        tmp_path, "define H[t] = if t <= 0 then 0 else H[t - 1] + 1/t", "show forall t in 1..T: H[t] <= 2"
    )
    (violation,) = audit("weighted-majority", VOTES, proof=proof).violations
    assert (violation.event, violation.left) == (4, Enclosure.exactly(Fraction(25, 12)))


class Counting(Voter):
    def __init__(self, experts):
        self.seen = 0

    def decide(self, event):
        return 1

    def learn(self, event):
        self.seen += 1

    def state(self):
        return {"seen": self.seen, "start": self.seen, "label": "kept out", "half": self.seen / 2}


def test_the_state_gives_constants_and_values_before_each_event(tmp_path):
    proof = own(tmp_path, "show forall t in 1..T + 1: 2*half[t] == seen[t] == start + t - 1")
    found = audit(load_algorithm(Counting), VOTES, proof=proof)
    assert (found.checks, found.violations, found.unchecked) == (5, [], {})


def test_a_state_that_is_no_number_is_refused(tmp_path):
    with pytest.raises(InputError, match="state\\(\\) must give label as finite numbers"):
        audit(load_algorithm(Counting), VOTES, proof=own(tmp_path, "show label[1, 1] >= 0"))
