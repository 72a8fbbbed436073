"""Very long weights are first taken as balls, which must hide no fault and lose no tie."""

from fractions import Fraction
from math import inf
from random import Random

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from deltaphi import audit
from deltaphi.proofs.audit import auditing
from deltaphi.proofs.evaluation import as_ball, rows
from deltaphi.reference.numbers.precision import precision
from deltaphi.reference.players import Sample
from deltaphi.reference.problems.losses.algorithms.multiplicative_weights import MultiplicativeWeights
from deltaphi.reference.readers.json_instances import instance_from_json

LATE = 70  # By this step, losses of 60 decimals have made the weights long.


def losses(steps=80):
    """Three experts. Step 75 costs nothing, so its inequality is a tie, and in step 76 all lose alike."""
    random = Random(1)
    table = [[f"{random.randrange(10**60)}/{10**60}" for _ in range(3)] for _ in range(steps)]
    table[74:76] = [["0"] * 3, ["1/3"] * 3]
    return instance_from_json({"losses": table})


class Counting(MultiplicativeWeights):
    step = 1

    def learn(self, event):
        super().learn(event)
        self.step += 1


class OffInTheLastDigit(Counting):
    def state(self):
        weights = list(super().state()["weights"])
        weights[1] += Fraction(self.step == LATE + 1, 10**5000)
        return {"weights": weights}


class SlightlyBiased(Counting):
    def decide(self, event):
        right = super().decide(event)
        first, *others = right.weights
        return Sample(
            right.choice, [first + (first >> 200 if self.step == LATE else 0), *others], right.error
        )


@pytest.mark.parametrize(
    ("player", "fault"),
    [(Counting, None), (OffInTheLastDigit, ("update", LATE)), (SlightlyBiased, ("expectation", LATE))],
)
def test_balls_give_the_verdict_of_exact_numbers(player, fault, monkeypatch):
    balls = []
    monkeypatch.setattr(rows, "_ball", lambda whole, ball=rows._ball: balls.append(whole) or ball(whole))
    rough = audit(player, losses())
    assert balls and rough.status == ("failed" if fault else "passed")
    assert next(((found.step, found.event) for found in rough.violations), None) == fault
    monkeypatch.setattr(rows, "_LONG_BITS", inf)
    exact = audit(player, losses())
    assert (rough.checks, rough.violations) == (exact.checks, exact.violations)


def test_long_weights_are_priced_without_their_gcds(monkeypatch):
    monkeypatch.setattr(auditing, "WORK_LIMIT", 40_000)
    assert audit("multiplicative-weights", losses(200)).status == "passed"


@settings(max_examples=100, derandomize=True)
@given(st.integers(), st.integers(0, 20_000), st.integers(1))
@example(-1, 9000, 1)
def test_a_rough_entry_contains_the_exact_one(top, shift, bottom):
    row = rows.Row([(top << shift) - 1], (bottom << 9000) + 1)
    with precision(64):
        rough = as_ball(row.entry(0, rough=True))
    with precision(100_000):
        assert rough.contains(as_ball(row.entry(0))) and rough.rel_accuracy_bits() >= 58
