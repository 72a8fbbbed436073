import pytest

from deltaphi.proofs.claims.stages import decide
from deltaphi.proofs.language import parse_claim
from deltaphi.proofs.prover.budget import Budget


def decided(claim, *given):
    return decide(parse_claim(claim, ["T >= 1", "0 < eta < 1", *given], ["T"]), Budget(2))


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("w[T] <= 0", "forall t in 1..T: w[t] == w[t]*(1 - eta)"),
        ("w[T] <= 0", "forall t in 1..T: w[t] >= 0 and w[t] <= w[t]/2"),
        ("c[T] <= 0", "forall t in 1..T: L[t] == L[t] + c[t]"),
        ("y[T] <= 0", "forall t in 1..T: w[t] > 0 and (y[t] > 0 implies w[t] == w[t]/2)"),
        ("c <= 0", "Phi == Phi + c"),
        ("w[T] <= 0", "forall t in 1..T: w[t]*(1 - eta) == w[t]"),
    ],
)
def test_an_update_that_lacks_its_shift_is_vacuous(claim, given):
    decision = decided(claim, given)
    assert decision.verdict == "vacuous" and "on both sides" in decision.fault


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("x[T] >= 0", "forall t in 1..T: x[t] == x[t]^2"),
        ("v[1] == 2", "v[1] == 1 + v[1]/2"),
        ("w[T] >= 0", "forall t in 1..T: w[t] <= 2*w[t]"),
        ("w[T] <= 0", "forall t in 1..T: w[t] - w[t]/2 == 0"),
    ],
)
def test_a_fixed_point_or_a_bound_with_room_is_no_such_update(claim, given):
    assert decided(claim, given).verdict == "proved"


COUNTER = (
    "forall t in 1..T: if x[t] {} then ({} == 0 and c[t] == K) else (x[t + 1] == x[t] + 1 and c[t] == 1)"
)


@pytest.mark.parametrize("test", ["== K", ">= K", "> 3"])
def test_a_branch_that_resets_the_member_that_it_tested_is_vacuous(test):
    decision = decided("forall t in 1..T: c[t] <= 1", "K >= 2", "x[1] == 0", COUNTER.format(test, "x[t]"))
    assert decision.verdict == "vacuous" and "x[t] == 0 contradicts the test" in decision.fault


@pytest.mark.parametrize(
    "rule",
    [
        COUNTER.format(">= K", "x[t + 1]"),
        COUNTER.format("<= 0", "x[t]"),
        "forall t in 1..T: c[t] <= 1 and (K < 2 and x[t] > 0 implies x[t] == 0)",
    ],
)
def test_a_branch_that_can_be_taken_or_that_the_setting_excludes_is_let_be(rule):
    assert decided("forall t in 1..T: c[t] <= K", "K >= 2", "x[1] == 0", rule).verdict == "proved"


@pytest.mark.parametrize("rule", ["if x > K then x = K", "x > K implies x == 0"])
def test_one_step_written_as_a_program_is_vacuous(rule):
    assert decided("x <= K*T", "K >= 2", rule).verdict == "vacuous"
