"""Weighted majority.

Problem: answer yes-or-no questions nearly as well as the best expert.
Rule: vote yes if the experts who say yes weigh at least as much as the rest. Then multiply the weight
of each expert who erred by 1 − ε.
Guarantee: the theorem `weighted-majority`.
Source: Online Potential Functions, section 5.
Departures: ε may also be 1/2.
"""

from fractions import Fraction

from deltaphi.reference.numbers.power_weights import PowerWeights
from deltaphi.reference.parameters import DEFAULT_RATE, learning_rate
from deltaphi.reference.problems.experts.events import Advice, Outcome
from deltaphi.reference.problems.experts.problem import Voter


class WeightedMajority(Voter):
    """Votes with the weighted majority. Every vote is exact, however small the weights become."""

    def __init__(self, experts: int, epsilon: Fraction = DEFAULT_RATE) -> None:
        self.weights = PowerWeights(experts, 1 - learning_rate("epsilon", epsilon))
        self.predictions: tuple[int, ...] = ()

    def decide(self, event: Advice) -> int:
        self.predictions = event.predictions
        return int(self.weights.at_least_half(event.predictions))

    def learn(self, event: Outcome) -> None:
        self.weights.shrink([prediction != event.outcome for prediction in self.predictions])

    def state(self) -> dict[str, object]:
        return {"weights": self.weights.values()}
