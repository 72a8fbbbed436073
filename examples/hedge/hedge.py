"""Hedge, by Freund and Schapire: follow an expert drawn by weight, then scale each weight by exp(−η·loss)."""

from fractions import Fraction
from itertools import accumulate
from math import exp

from deltaphi.reference import Losses, Picker, Sample, Turn

GRAIN = Fraction(1, 2**30)


class Hedge(Picker):
    """The exponential is irrational, so each factor is rounded up, by less than two grains."""

    randomized = True
    proof = "hedge.proof"

    def __init__(self, experts: int, eta: Fraction) -> None:
        self.eta = eta
        self.weights = [Fraction(1)] * experts

    def decide(self, event: Turn) -> Sample:
        assert event.draw is not None
        mark = event.draw * sum(self.weights)
        choice = next(expert for expert, total in enumerate(accumulate(self.weights)) if total > mark)
        return Sample(choice, self.weights)

    def learn(self, event: Losses) -> None:
        for expert, loss in enumerate(event.losses):
            self.weights[expert] *= (round(exp(-self.eta * loss) / GRAIN) + 1) * GRAIN

    def state(self) -> dict[str, object]:
        return {"w": self.weights}
