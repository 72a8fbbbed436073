"""Adversaries for yes-or-no questions with experts' advice."""

from collections.abc import Iterator, Sequence
from math import fsum, log

from deltaphi.adversaries.outcomes import keeping
from deltaphi.reference.errors import InputError
from deltaphi.reference.instances import ExpertsInstance
from deltaphi.reference.parameters import DEFAULT_RATE
from deltaphi.reference.players import Algorithm, Sample
from deltaphi.reference.problems.experts.runner import ExpertsRunner

MAX_VOTES = 20_000_000


def two_experts(victim: Algorithm, steps: int, seed: int) -> Iterator[ExpertsInstance]:
    """One expert always says yes and the other no. The outcome is the opposite of the victim's vote.

    Against a randomised rule, it is the opposite of the likelier vote.
    """
    yield _contradict(victim, 2, [(1, 0)] * steps)


def halving(victim: Algorithm, experts: int, seed: int) -> Iterator[ExpertsInstance]:
    """Each expert predicts the bits of its index, so that whatever the outcomes, one is never wrong."""
    places = range(experts.bit_length() - 1)
    yield _contradict(victim, experts, [[index >> place & 1 for index in range(experts)] for place in places])


def weighted_majority(victim: Algorithm, experts: int, seed: int) -> Iterator[ExpertsInstance]:
    """At each step, experts with at least half the weight, and little more, are wrong. Expert 0 never is.

    This ends when expert 0 has more than half the weight.
    """
    model = _Model(victim, experts)
    while wrong := _narrow_majority(model.weights):
        model.err(wrong)
    yield model.instance()


def randomized_weighted_majority(victim: Algorithm, experts: int, seed: int) -> Iterator[ExpertsInstance]:
    """The heaviest experts err, a few at a time, until nearly all the weight is on the spared expert 0.

    If the experts who err hold the share p of the weight, the rule expects p mistakes, and its potential
    falls by about p(1 + εp/2). So small shares force the most. Keeping p near 1/(250ε) gives away 0.2% of
    that, and stopping while the others still have a little weight 0.1%.
    """
    model = _Model(victim, experts)
    weights = model.weights
    while fsum(weights[1:]) > log(experts) / 1000:
        room = fsum(weights) / (250 * model.epsilon)
        wrong: list[int] = []
        for expert in _heaviest_first(weights):
            room -= weights[expert]
            if wrong and room < 0:
                break
            wrong.append(expert)
        model.err(wrong)
    yield model.instance()


def _contradict(victim: Algorithm, experts: int, advice: Sequence[Sequence[int]]) -> ExpertsInstance:
    """Play these predictions, and make each outcome the opposite of the victim's (likelier) vote."""
    runner = ExpertsRunner(victim, experts)
    with keeping(runner.instance):
        for predictions in advice:
            vote = runner.predict(predictions)
            # A randomised rule's odds are known to an adversary, but its draw is not.
            likelier = int(vote.weights[1] >= vote.weights[0]) if isinstance(vote, Sample) else vote
            runner.reveal(1 - likelier)
    return runner.instance()


class _Model:
    """The adversary's own idea of the victim's weights. It only guides, so floats will do."""

    def __init__(self, victim: Algorithm, experts: int) -> None:
        epsilon = victim.options.get("epsilon", DEFAULT_RATE)
        if not 0 < epsilon < 1:
            raise InputError("this adversary needs an epsilon above 0 and below 1")
        self.epsilon = float(epsilon)
        if 2 * experts * log(experts) >= self.epsilon * MAX_VOTES:
            raise _too_long()
        self.weights = [1.0] * experts
        self._rows: list[list[int]] = []

    def err(self, wrong: Sequence[int]) -> None:
        """The wrong experts say yes, which wins a tie, and the outcome is no."""
        row = [0] * len(self.weights)
        for expert in wrong:
            row[expert] = 1
            self.weights[expert] *= 1 - self.epsilon
        self._rows.append(row)
        if len(self._rows) * len(row) > MAX_VOTES:
            raise _too_long()

    def instance(self) -> ExpertsInstance:
        return ExpertsInstance(self._rows, [0] * len(self._rows), len(self.weights))


def _too_long() -> InputError:
    return InputError(f"the instance would pass {MAX_VOTES:,} votes; lower the size or raise epsilon")


def _heaviest_first(weights: Sequence[float]) -> list[int]:
    return sorted(range(1, len(weights)), key=weights.__getitem__, reverse=True)


def _narrow_majority(weights: Sequence[float]) -> list[int]:
    """Experts other than 0 who together hold at least half the weight, and as little more as is easy.

    The list is empty if expert 0 holds more than half.
    """
    others = _heaviest_first(weights)
    spare = fsum(weights[1:]) - weights[0]
    if spare < 0:
        return []
    wrong = []
    for expert in others:
        if 2 * weights[expert] < spare * (1 - 1e-9):
            spare -= 2 * weights[expert]
        else:
            wrong.append(expert)
    return wrong
