import json
import os
import subprocess
import sys

import pytest

from deltaphi.proofs.claims.stages import decide
from deltaphi.proofs.language import parse_claim
from deltaphi.proofs.prover.budget import PRICES, Budget, OutOfTime

CLAIMS = [
    ("c^x <= 1 + (c - 1)*x", ["c > 1", "0 <= x <= 1"], []),
    ("x/(y + c) + y/(x + c) + c/(x + y) >= 3/2", ["x > 0", "y > 0", "c > 0"], []),
    ("log(c)*x <= c*x - 1", ["c > 1", "x > 1/100"], []),
    ("sum(i in 1..n: x[i]*x[i]) >= 0", ["n >= 1"], ["n"]),
]


def outcome(claim):
    budget = Budget(5)
    return [decide(parse_claim(*claim), budget).verdict, budget.left]


def test_a_part_is_charged_to_its_whole_and_ends_no_later():
    whole = Budget(1)
    part = whole.part(5).part(0.25)
    part.spend("step", 0.5e6 / PRICES["step"])
    assert (whole.left, part.left, whole.part(5).left, Budget(1).left) == (0.5, -0.25, 0.5, 1)
    whole.check()
    with pytest.raises(OutOfTime):
        part.check()


def test_checking_alone_uses_up_a_budget():
    budget = Budget(0.001)
    with pytest.raises(OutOfTime):
        for _ in range(1000):
            budget.check()


def test_the_work_on_a_claim_is_the_same_whatever_the_caches_the_hashes_and_the_claims_before_it():
    for claim in CLAIMS:
        outcome(claim)
    warm = [outcome(claim) for claim in CLAIMS]
    assert [verdict for verdict, _ in warm] == ["proved", "proved", "refuted", "proved"]
    assert all(left < 5 for _, left in warm)
    seeded = os.environ | {"PYTHONHASHSEED": "12345"}
    cold = subprocess.run([sys.executable, __file__], env=seeded, capture_output=True, check=True)
    assert json.loads(cold.stdout)[::-1] == warm


if __name__ == "__main__":
    print(json.dumps([outcome(claim) for claim in reversed(CLAIMS)]))
