from pathlib import Path

import pytest

from deltaphi.proofs.language import parse_claim
from deltaphi.proofs.library.shelf import load
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.refuter import refute
from deltaphi.proofs.refuter.families import Families
from deltaphi.proofs.refuter.growing import large

NESTEROV = "forall k in 1..n: a[k] == (1 + sqrt(1 + 4*a[k - 1]^2))/2"


@pytest.mark.parametrize(
    ("claim", "given", "size"),
    [
        ("sum(k in 1..n: 1/k) <= 6", [], "227"),
        ("sum(k in 1..n: abs(x[k])) <= 20*sqrt(sum(k in 1..n: x[k]^2))", [], "401"),
        ("sum(k in 1..n: a[k]) <= (n/2 + 1)^2", ["a[0] == 0", NESTEROV], "13"),
        ("sum(k in 1..n: if k == 9 then 1 else 0) <= abs(n - 9)", [], "9"),
        ("sum(k in 1..n: 1/k^2) <= 2", [], None),
    ],
)
def test_a_failure_that_begins_at_a_large_size_is_found_there(claim, given, size):
    families = Families(parse_claim(claim, ["n >= 1", *given], ["n"]))
    found = next(large(families, Budget(3)), None)
    assert (found and str(found["n"])) == size
    assert found is None or families.admits(found, Budget(3))


def test_a_definition_that_uses_its_predecessor_twice_is_followed_for_hundreds_of_steps():
    text = """theorem t
      integer T
      define x[t] = if t <= 0 then 0 else max(x[t - 1], x[t - 1] + 1/t)
      show x[T] <= 6"""
    assert refute(load(text)[0].outline.statement, Budget(3), effort=1, skip=1).witness == {"T": "227"}


def test_greedy_scheduling_is_not_within_three_halves():
    text = (Path(__file__).parents[3] / "examples" / "graham" / "graham.proof").read_text()
    statement = load(text.replace("(2 - 1/m)*OPT", "3/2*OPT"))[0].outline.statement
    assert refute(statement, Budget(1.1), effort=1, skip=1).witness["m"] == "3"
