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
