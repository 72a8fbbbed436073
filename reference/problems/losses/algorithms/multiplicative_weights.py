"""Multiplicative weights.

Problem: follow one expert per turn, with losses in [−1, 1], and lose little more than the best one.
Rule: draw an expert in proportion to its weight. Then multiply each weight by 1 − η · loss.
Guarantee: the theorems `multiplicative-weights` and `regret`.
Source: The weighted majority algorithm, Figure 1.
Departures: the draw u in [0, 1) comes with the event, and picks the first expert at which the running
sum of the weights exceeds u times their total.
"""

from fractions import Fraction

from deltaphi.reference.numbers.weights import Weights
from deltaphi.reference.parameters import DEFAULT_RATE, learning_rate
from deltaphi.reference.players import Sample
from deltaphi.reference.problems.losses.events import Losses, Turn
from deltaphi.reference.problems.losses.problem import Picker


class MultiplicativeWeights(Picker):
    """Picks an expert in proportion to the weights, which do not depend on the draws."""

    randomized = True
    takes_scaled = True

    def __init__(self, experts: int, eta: Fraction = DEFAULT_RATE, exact: bool = False) -> None:
        self.eta = learning_rate("eta", eta)
        self.weights = Weights(experts, exact)

    def decide(self, event: Turn) -> Sample:
        assert event.draw is not None
        return Sample(*self.weights.sample(event.draw))

    def learn(self, event: Losses) -> None:
        self.weights.shrink(event.losses, self.eta)

    def state(self) -> dict[str, object]:
        return {"weights": self.weights.values()}
