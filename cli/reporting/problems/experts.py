"""Voting in the report."""

from random import Random

from deltaphi.cli.reporting.exhibits import Exhibit, Plan
from deltaphi.reference.players import Algorithm
from deltaphi.reference.problems.experts.instance import ExpertsInstance

_EXPERTS, _STEPS = 8, 80


def random_votes(algorithm: Algorithm) -> ExpertsInstance:
    """The outcome is always yes. Expert 0 is usually right, and the others are usually wrong."""
    random, odds = Random(0), [0.8, *[0.35] * (_EXPERTS - 1)]
    votes = [[int(random.random() < chance) for chance in odds] for _ in range(_STEPS)]
    return ExpertsInstance(votes, [1] * _STEPS)


_PLANS = {
    "halving": Plan("halving", 64),
    "weighted-majority": Plan("weighted-majority", random=random_votes),
    "randomized-weighted-majority": Plan(
        "randomized-weighted-majority", sizes=(2, 4, 8, 16), random=random_votes
    ),
    "adaptive-weighted-majority": Plan("two-experts", random=random_votes),
}
EXHIBIT = Exhibit(4, "Experts", (*_PLANS, "two-experts-lower-bound"), _PLANS)
