"""Two rules of one's own, to try the attacks on."""

from fractions import Fraction

from deltaphi.reference import Advice, Arrival, Completion, Outcome, Scheduler, Shares, Voter, Wake


class FirstCome(Scheduler):
    """Runs the oldest job."""

    def __init__(self) -> None:
        self.queue: list[int] = []

    def decide(self, event: Arrival | Completion | Wake) -> Shares:
        if isinstance(event, Arrival):
            self.queue.append(event.job)
        elif isinstance(event, Completion):
            self.queue.remove(event.job)
        return Shares({self.queue[0]: 1} if self.queue else {})


class Forgiving(Voter):
    """Weighted majority with a bug: a wrong expert's weight is set to 1 − ε, not multiplied by it."""

    def __init__(self, experts: int, epsilon: Fraction) -> None:
        self.weights = [Fraction(1)] * experts
        self.epsilon = epsilon
        self.predictions: tuple[int, ...] = ()

    def decide(self, event: Advice) -> int:
        self.predictions = event.predictions
        yes = sum(weight for weight, vote in zip(self.weights, event.predictions, strict=True) if vote)
        return int(2 * yes >= sum(self.weights))

    def learn(self, event: Outcome) -> None:
        for expert, prediction in enumerate(self.predictions):
            if prediction != event.outcome:
                self.weights[expert] = 1 - self.epsilon
