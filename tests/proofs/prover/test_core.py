import gc
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deltaphi.proofs.certificates.writing import certify
from deltaphi.proofs.evaluation import Truth, evaluate
from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.statement import assumption, obligation
from deltaphi.proofs.language import parse_claim
from deltaphi.proofs.prover import core
from deltaphi.proofs.prover.budget import Budget


def proves(claim, given=(), integers=(), effort=2):
    statement = parse_claim(claim, given, integers)
    facts = [rules.assume(assumption(formula)) for formula in statement.given]
    theorem = core.prove(facts, obligation(statement.claim), Budget(20), effort)
    return theorem is not None and bool(certify([(statement, theorem)]))


@pytest.mark.parametrize(
    ("claim", "given", "integers", "effort"),
    [
        ("x < 3", ["x + y <= 2", "y > -1"], [], 0),
        ("x == y", ["x <= y", "y <= z", "z <= x"], [], 0),
        ("x != 1", ["x < 0 or x > 2"], [], 0),
        ("n >= 2", ["2*n > 2"], ["n"], 0),
        ("2*n != 2*k + 1", [], ["n", "k"], 0),
        ("abs(a + b) <= abs(a) + abs(b)", [], [], 0),
        ("min(a, b) + max(a, b) == a + b", [], [], 0),
        ("floor(x) <= ceil(x)", [], [], 0),
        ("w[i] == w[j]", ["i <= j <= i"], ["i", "j"], 0),
        ("sum(i in 1..n: w[t, i]) == sum(i in 1..k: w[1, i])", ["t == 1", "n == k"], ["t", "n", "k"], 0),
        ("w[3] > 0", ["forall i in 1..5: w[i] > 0"], [], 0),
        ("exists i in 1..n: w[i] > 0", ["n >= 1", "w[n] == 1"], ["n"], 0),
        ("c > 0", ["exists i in 1..n: w[i] < c", "forall i in 1..n: w[i] >= 0"], ["n"], 0),
        ("w*(1 - eta*y) > 0", ["w > 0", "0 < eta <= 1/2", "y <= 1"], [], 1),
        ("a/c <= b/c", ["a <= b", "c > 0"], [], 1),
        ("a/c >= b/c", ["a <= b", "c < 0"], [], 1),
        ("2*a*b <= a^2 + b^2", [], [], 1),
        ("flag^2*x == flag*x", ["0 <= flag <= 1"], ["flag"], 1),
        ("a*x == x", ["a <= 1", "a >= 1"], [], 1),
    ],
)
def test_a_true_goal_is_proved(claim, given, integers, effort):
    assert proves(claim, given, integers, effort)


@pytest.mark.parametrize(
    ("claim", "given", "integers"),
    [
        ("x < 3", ["x + y <= 2", "y >= -1"], []),
        ("x >= 2", ["2*x > 2"], []),
        ("w[i] == w[j]", ["i <= j"], ["i", "j"]),
        ("w[6] > 0", ["forall i in 1..5: w[i] > 0"], []),
        ("a/c <= b/c", ["a <= b", "c != 0"], []),
        ("x/x == 1", [], []),
        ("flag^2 == flag", ["0 <= flag <= 1"], []),
    ],
)
def test_a_false_or_undefined_goal_is_not(claim, given, integers):
    assert not proves(claim, given, integers)


def test_a_spent_budget_gives_none():
    assert core.prove([], parse_claim("abs(x) >= x").claim, Budget(0)) is None


small = st.integers(-2, 2)
relations = st.sampled_from(["<", "<=", "==", "!="])
comparisons = st.builds("({})*a + ({})*b {} {}".format, small, small, relations, small)
formulas = st.recursive(
    comparisons,
    lambda inner: st.builds("({}) {} ({})".format, inner, st.sampled_from(["and", "or", "implies"]), inner),
    max_leaves=4,
)


@settings(max_examples=150)
@given(formulas)
def test_linear_formulas_on_a_small_grid_are_proved_exactly_when_they_hold(text):
    box = ["-1 <= a <= 1", "-1 <= b <= 1"]
    claim = parse_claim(text, box, ["a", "b"]).claim
    holds = all(evaluate(claim, {"a": a, "b": b}) is Truth.TRUE for a, b in product((-1, 0, 1), repeat=2))
    assert proves(text, box, ["a", "b"], effort=0) == holds


def test_a_search_leaves_nothing_for_the_garbage_collector():
    """Workers seldom collect, and collecting is slow, so what a search drops must be freed at once."""
    statement = parse_claim("a*b*c + abs(a) <= 1", ["0 <= a <= 2", "0 <= b <= 1", "c*a == b/2"])
    facts = [rules.assume(assumption(formula)) for formula in statement.given]
    gc.collect()
    gc.disable()
    try:
        assert core.prove(facts, statement.claim, Budget(20)) is None
        assert gc.collect() == 0
    finally:
        gc.enable()
