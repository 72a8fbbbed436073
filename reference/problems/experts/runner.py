"""The runner for voting with experts' advice: the algorithm votes, and then learns the outcome."""

from collections.abc import Iterable, Sequence
from operator import mul
from typing import Any, Self

from deltaphi.reference.instances import ExpertsInstance
from deltaphi.reference.numbers import Enclosure
from deltaphi.reference.numbers.rounding import Total
from deltaphi.reference.players import Algorithm, Event, Sample
from deltaphi.reference.problems.experts.events import Advice, Outcome
from deltaphi.reference.problems.experts.instance import HasExperts
from deltaphi.reference.runners.base import Observer, Progress, Runner
from deltaphi.reference.values import describe


class LearningRunner(Runner):
    """The base of the runners for experts' advice and losses. A step is a decision and then its feedback."""

    def __init__(self, algorithm: Algorithm, experts: int, observer: Observer | None = None) -> None:
        super().__init__(algorithm, observer, experts)
        self.experts = experts
        self._choices: list[int] = []
        self._total = Total(algorithm.exact)
        self._decision: int | Sample = 0

    @classmethod
    def ready_for(cls, algorithm: Algorithm, instance: HasExperts, observer: Observer | None) -> Self:
        return cls(algorithm, instance.experts, observer)

    @property
    def expected(self) -> bool:
        return self.algorithm.randomized

    @property
    def cost(self) -> Enclosure:
        """The total loss, or for a randomised rule its expectation."""
        return self._total.value

    @property
    def decisions(self) -> list[int]:
        """The choice of each step."""
        return self._choices

    def _state(self) -> dict[str, object]:
        return {"cost": self.cost}

    def _choose(self, event: Event, count: int, name: str) -> int | Sample:
        self.steps += 1
        answer = self._ask(self.player.decide, event)
        decision: int | Sample
        if isinstance(answer, Sample):
            decision = self._checked(answer, count, name)
            self._require_drawn(event, decision)
            self._choices.append(decision.choice)
        else:
            decision = self._index(answer, count, name)
            self._choices.append(decision)
        self._decision = decision
        self._observe(event, decision)
        return decision

    def _require_drawn(self, event: Any, sample: Sample) -> None:
        """Refuse a choice that the event's draw does not give, where the odds alone settle that."""

    def _checked(self, sample: Sample, count: int, name: str) -> Sample:
        """A copy with integer weights, which the algorithm cannot change once it knows the losses."""
        choice = self._index(sample.choice, count, name)
        weights, denominator = self._scaled_amounts(sample.weights, count, "the weights")
        if type(sample.error) is not int or sample.error < 0:
            raise self._illegal(f"the error must be a non-negative integer, not {describe(sample.error)}")
        if not any(weights) or not (weights[choice] or sample.error):
            raise self._illegal(f"the {name} {choice} was sampled, but its weight is 0")
        return Sample(choice, tuple(weights), sample.error * denominator)

    def _learn(self, event: Event, losses: Sequence[int], denominator: int) -> None:
        """Charge the decision, where choice k loses `losses[k] / denominator`, and pass the feedback on."""
        self._ask(lambda decision: self._charge(decision, losses, denominator), self._decision)
        self._ask(self.player.learn, event)
        self._observe(event, None)

    def _charge(self, decision: int | Sample, losses: Sequence[int], denominator: int) -> None:
        if isinstance(decision, Sample):
            # The weight that is unaccounted for can move the mean by at most the spread of the losses.
            error = decision.error * (max(losses) - min(losses))
            weighted = sum(map(mul, decision.weights, losses))
            self._total.add(weighted, int(sum(decision.weights)) * denominator, error)
        else:
            self._total.add(losses[decision], denominator)


class ExpertsRunner(LearningRunner):
    """Runs a `Voter`. For each question, call `predict` and then `reveal`."""

    def __init__(self, algorithm: Algorithm, experts: int, observer: Observer | None = None) -> None:
        super().__init__(algorithm, experts, observer)
        self._predictions: list[tuple[int, ...]] = []
        self._outcomes: list[int] = []

    def predict(self, predictions: Iterable[int]) -> int | Sample:
        """Return the algorithm's vote on this advice."""
        self._predictions.append(tuple(predictions))
        return self._choose(Advice(self._predictions[-1], self._draw()), 2, "vote")

    def reveal(self, outcome: int) -> None:
        """Give the right answer to the last question: charge the vote, and let the algorithm learn."""
        self._outcomes.append(outcome)
        self._learn(Outcome(outcome), (outcome, 1 - outcome), 1)

    def play(self, instance: ExpertsInstance, progress: Progress | None = None) -> None:
        """Play every step."""
        for predictions, outcome in zip(instance.predictions, instance.outcomes, strict=True):
            self.predict(predictions)
            self.reveal(outcome)
            self._report(progress, len(instance))

    def instance(self) -> ExpertsInstance:
        """The steps so far. An outcome that is not yet revealed is taken as 1."""
        outcomes = [*self._outcomes, 1][: len(self._predictions)]
        return ExpertsInstance(self._predictions, outcomes, self.experts)
