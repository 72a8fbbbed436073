import pytest

from deltaphi.proofs import verify
from deltaphi.proofs.claims.stages import decide
from deltaphi.proofs.kernel.certificate import check
from deltaphi.proofs.kernel.terms import FALSE
from deltaphi.proofs.language import parse_claim
from deltaphi.proofs.prover.budget import Budget

TOTAL = "sum(t in 1..T: y[t])"


def decided(claim, *given):
    return decide(parse_claim(claim, given, ["T"], spare_integers=True), Budget(5))


@pytest.mark.parametrize(
    ("claim", "given", "what"),
    [
        (f"{TOTAL} <= 1", ["forall t in 1..T: y[t] >= 0", f"{TOTAL} <= 0"], "every member of y"),
        (f"{TOTAL} <= 1", ["forall t in 1..T: abs(y[t]) <= -r", "r >= 0"], "every member of y"),
        ("forall t in 1..T: w[t] <= 1", ["w[1] == 0", "forall t in 1..T: w[t + 1] == w[t]/2"], "member of w"),
        ("log(1 - T) >= -T", ["0 <= T <= 1/2"], "the integer T"),
        ("A <= 2*B", ["A >= 0", "B >= 0", "A + B <= 0"], "both A and 2*B"),
    ],
)
def test_a_bound_on_values_that_can_only_be_zero_is_vacuous(claim, given, what):
    decision = decided(claim, *given)
    assert decision.verdict == "vacuous" and f"{what} to be 0" in decision.fault
    assert check(decision.certificate)[-1].claim is FALSE and decision.culprits


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (f"{TOTAL} <= 1", ["forall t in 1..T: y[t] == 0"]),
        (f"{TOTAL} <= 1", ["forall t in 1..T: 0 <= y[t] <= r", "r == 0"]),
        (f"{TOTAL} <= 1", ["forall t in 1..T: y[t] <= 0"]),
        ("forall t in 1..T: y[t] <= 0", ["forall t in 1..T: y[t]^2 <= 0"]),
        (f"{TOTAL} <= 1", ["T == 0", "forall t in 1..T: y[t] <= 1"]),
        ("sum(i in 1..T: 2^L[0, i]) <= T", ["T >= 1", "forall i in 1..T: L[0, i] == 0"]),
        ("norm(w[1] - u)^2 <= D^2", ["u, w[t] in R^T", "w[1] == 0", "norm(u) <= D"]),
        ("x + y < 1", ["x^2 + y^2 <= 0"]),
    ],
)
def test_zeros_that_are_meant_or_not_forced_leave_the_claim_proved(claim, given):
    assert decided(claim, *given).verdict == "proved"


def test_a_proof_file_is_judged_alike_unless_it_trusts_its_cases():
    text = f"theorem t\n integer T\n given forall t in 1..T: 0 <= y[t] <= -y[t]^2\n show {TOTAL} <= 1\n"
    assert verify(text, jobs=1).theorems[0].verdict == "vacuous"
    assert verify(f"{text} trust cases\n", jobs=1).theorems[0].verdict == "proved"
