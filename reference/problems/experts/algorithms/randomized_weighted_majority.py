"""Randomised weighted majority.

Problem: answer yes-or-no questions nearly as well as the best expert, in expectation.
Rule: repeat the prediction of one expert, drawn in proportion to its weight. Then multiply the weight
of each expert who erred by 1 − ε.
Guarantee: the theorem `randomized-weighted-majority`.
Source: Online Potential Functions, section 5.1.
Departures: ε may also be 1/2. The draw u in [0, 1) comes with the event, and picks the first expert at
which the running sum of the weights exceeds u times their total.
"""

from fractions import Fraction
from itertools import compress

from deltaphi.reference.numbers.weights import Weights
from deltaphi.reference.parameters import DEFAULT_RATE, learning_rate
from deltaphi.reference.players import Sample
from deltaphi.reference.problems.experts.events import Advice, Outcome
from deltaphi.reference.problems.experts.problem import Voter


class RandomizedWeightedMajority(Voter):
    """Follows an expert drawn in proportion to the weights, which do not depend on the draws."""

    randomized = True

    def __init__(self, experts: int, epsilon: Fraction = DEFAULT_RATE, exact: bool = False) -> None:
        self.epsilon = learning_rate("epsilon", epsilon)
        self.weights = Weights(experts, exact)
        self.predictions: tuple[int, ...] = ()

    def decide(self, event: Advice) -> Sample:
        assert event.draw is not None
        self.predictions = event.predictions
        expert, weights, error = self.weights.sample(event.draw)
        yes = sum(compress(weights, event.predictions))
        return Sample(event.predictions[expert], (sum(weights) - yes, yes), error)

    def learn(self, event: Outcome) -> None:
        self.weights.shrink([prediction != event.outcome for prediction in self.predictions], self.epsilon)

    def state(self) -> dict[str, object]:
        return {"weights": self.weights.values()}
