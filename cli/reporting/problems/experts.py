"""Voting in the report."""

from random import Random
from typing import Any

from deltaphi.adversaries.attacking import attack
from deltaphi.cli.reporting.exhibits import Exhibit, Plan, Table, numbered
from deltaphi.reference.instances.base import Instance
from deltaphi.reference.players import Algorithm
from deltaphi.reference.problems.experts.instance import ExpertsInstance

_EXPERTS, _STEPS = 8, 80


def random_votes(algorithm: Algorithm) -> ExpertsInstance:
    """The outcome is always yes. Expert 0 is usually right, and the others are usually wrong."""
    random, odds = Random(0), [0.8, *[0.35] * (_EXPERTS - 1)]
    votes = [[int(random.random() < chance) for chance in odds] for _ in range(_STEPS)]
    return ExpertsInstance(votes, [1] * _STEPS)


def votes_in_turn(steps: int) -> ExpertsInstance:
    """Two experts who take turns to be wrong, so each errs in half of the steps."""
    return ExpertsInstance([[step % 2, 1 - step % 2] for step in range(steps)], [1] * steps)


def _against_majority(steps: int) -> Instance:
    return attack("two-experts", "weighted-majority", steps).instance


def by_expert(rows: list[list[object]], verb: str) -> dict[str, tuple[object, ...]]:
    """A column for each expert, from a row for each step."""
    return {f"expert {number} {verb}": column for number, column in enumerate(zip(*rows, strict=True), 1)}


def _tables(instance: Any) -> list[Table]:
    return [numbered("step", {**by_expert(instance["predictions"], "says"), "outcome": instance["outcomes"]})]


_PLANS = {
    "halving": Plan("halving", 64),
    "weighted-majority": Plan("weighted-majority", random=random_votes, lengthened=_against_majority),
    "randomized-weighted-majority": Plan(
        "randomized-weighted-majority", sizes=(2, 4, 8, 16), random=random_votes, lengthened=votes_in_turn
    ),
    "adaptive-weighted-majority": Plan("two-experts", random=random_votes),
}
EXHIBIT = Exhibit(4, "Experts", (*_PLANS, "two-experts-lower-bound"), _PLANS, _tables)
