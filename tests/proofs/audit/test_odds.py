"""A voter's choices must follow the odds that it reports, and no correct way to draw is blamed."""

import threading
from dataclasses import replace
from fractions import Fraction
from random import Random

import pytest

from deltaphi.proofs.audit import audit
from deltaphi.reference import AlgorithmError, ExpertsInstance, Sample, Voter, load_algorithm


class Uniform(Voter):
    """Repeats an expert drawn uniformly."""

    randomized = True

    def __init__(self, experts):
        self.steps = 0

    def expert(self, draw, count):
        return int(draw * count)

    def decide(self, event):
        self.steps += 1
        yes, count = sum(event.predictions), len(event.predictions)
        return Sample(event.predictions[self.expert(event.draw, count)], (count - yes, yes))

    def learn(self, event):
        pass


class FromTheEnd(Uniform):
    def expert(self, draw, count):
        return count - 1 - int(draw * count)


class ByLowBits(Uniform):
    def expert(self, draw, count):
        return int(draw * 2**64) % count


class BySeed(Uniform):
    def expert(self, draw, count):
        return Random(int(draw * 2**64)).randrange(count)


class HoldsALock(Uniform):
    def __init__(self, experts):
        self.steps, self.lock = 0, threading.Lock()


class Squares(Uniform):
    def expert(self, draw, count):
        return int(draw**2 * count)


class SlightlyOff(Uniform):
    def expert(self, draw, count):
        return int(draw * Fraction(19, 20) * count)


class LateFirst(Uniform):
    def expert(self, draw, count):
        return 0 if self.steps == 7 else super().expert(draw, count)


class LockedAndWrong(HoldsALock, Squares):
    pass


class OwnGenerator(Uniform):
    randomized = False

    def expert(self, draw, count):
        return 0


@pytest.mark.parametrize("player", [Uniform, FromTheEnd, ByLowBits, BySeed, HoldsALock])
@pytest.mark.parametrize("advice", [[1, 0, 0], [1, 0] * 128, [1] + [0] * 299])
def test_a_correct_rule_is_not_blamed(player, advice):
    found = audit(load_algorithm(player), ExpertsInstance([advice] * 4, [1] * 4))
    assert (found.bias, found.replayed, found.failed) == (None, 4, False)


@pytest.mark.parametrize(
    ("player", "step"),
    [(Squares, 1), (SlightlyOff, 1), (LateFirst, 7), (LockedAndWrong, 1), (OwnGenerator, 1)],
)
def test_a_rule_whose_choices_belie_its_odds_fails_at_that_step(player, step):
    found = audit(load_algorithm(player), ExpertsInstance([[1, 0]] * 40, [1] * 40))
    assert (found.status, found.bias.step, found.bias.odds) == ("failed", step, Fraction(1, 2))
    assert found.to_json()["audit"]["bias"]["odds"] == "1/2"


def test_a_rule_that_hangs_on_another_draw_is_stopped():
    class Hangs(Uniform):
        step_seconds = 0.1

        def expert(self, draw, count):
            while draw < Fraction(1, 10):
                pass
            return 0

    with pytest.raises(AlgorithmError, match=r"when replayed with the draw .* no answer in 0.1 s"):
        audit(replace(load_algorithm(Hangs), draws=(Fraction(1, 2),)), ExpertsInstance([[1, 1]], [1]))


def test_a_rule_without_odds_is_not_replayed():
    assert audit("weighted-majority", ExpertsInstance([[1, 0]], [1])).replayed == 0
