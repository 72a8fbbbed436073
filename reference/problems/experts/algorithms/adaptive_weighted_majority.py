"""Adaptive weighted majority.

Problem: in every block of steps, answer nearly as well as the best expert of that block.
Rule: vote as weighted majority does. Then halve the weight of each expert who erred, but only if that
weight was at least 1/4 of the average.
Guarantee: the theorem `adaptive-weighted-majority`.
Source: The weighted majority algorithm, Exercise 3.
Departures: a tie is a yes, and the average is taken before any of the step's updates.
"""

from fractions import Fraction

from deltaphi.reference.numbers.power_weights import PowerWeights
from deltaphi.reference.problems.experts.events import Advice, Outcome
from deltaphi.reference.problems.experts.problem import Voter


class AdaptiveWeightedMajority(Voter):
    """No weight falls far below the average, so an expert can recover."""

    def __init__(self, experts: int) -> None:
        self.weights = PowerWeights(experts, Fraction(1, 2))
        self.predictions: tuple[int, ...] = ()

    def decide(self, event: Advice) -> int:
        self.predictions = event.predictions
        return int(self.weights.at_least_half(event.predictions))

    def learn(self, event: Outcome) -> None:
        weights = self.weights.proportions()
        total = sum(weights)
        self.weights.shrink(
            [
                prediction != event.outcome and 4 * len(weights) * weight >= total
                for prediction, weight in zip(self.predictions, weights, strict=True)
            ]
        )

    def state(self) -> dict[str, object]:
        return {"weights": self.weights.values()}
