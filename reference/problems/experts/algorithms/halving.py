"""Halving.

Problem: answer yes-or-no questions, when some expert is always right.
Rule: follow the majority of the experts that have never erred.
Guarantee: the theorem `halving`.
Source: Online Potential Functions, section 5.
Departures: a tie is a yes, and the run stops with an error if the last expert errs.
"""

from deltaphi.reference.errors import UnsuitableInstanceError
from deltaphi.reference.problems.experts.events import Advice, Outcome
from deltaphi.reference.problems.experts.problem import Voter


class Halving(Voter):
    """Votes with the majority of the experts who have not erred. These are `remaining`, the notes' E."""

    def __init__(self, experts: int) -> None:
        self.experts = experts
        self.remaining = list(range(experts))
        self.predictions: tuple[int, ...] = ()

    def decide(self, event: Advice) -> int:
        self.predictions = event.predictions
        yes = sum(event.predictions[expert] for expert in self.remaining)
        return int(2 * yes >= len(self.remaining))

    def learn(self, event: Outcome) -> None:
        self.remaining = [expert for expert in self.remaining if self.predictions[expert] == event.outcome]
        if not self.remaining:
            raise UnsuitableInstanceError(
                "the last perfect expert erred at this step; weighted-majority needs no perfect expert"
            )

    def state(self) -> dict[str, object]:
        remaining = set(self.remaining)
        return {"weights": tuple(int(expert in remaining) for expert in range(self.experts))}
