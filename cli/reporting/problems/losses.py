"""Following experts in the report. The losses are the mistakes of experts who vote."""

from typing import Any

from deltaphi.adversaries.attacking import attack
from deltaphi.cli.reporting.exhibits import Exhibit, Plan, Table, numbered
from deltaphi.cli.reporting.problems.experts import by_expert, random_votes, votes_in_turn
from deltaphi.reference.instances.base import Instance
from deltaphi.reference.problems.experts.instance import ExpertsInstance
from deltaphi.reference.problems.losses.instance import LossesInstance

_ADVERSARY = "randomized-weighted-majority"


def _mistakes(votes: Instance) -> LossesInstance:
    assert isinstance(votes, ExpertsInstance)
    steps = zip(votes.predictions, votes.outcomes, strict=True)
    return LossesInstance([int(vote != outcome) for vote in row] for row, outcome in steps)


def _tables(instance: Any) -> list[Table]:
    return [numbered("step", by_expert(instance["losses"], "loses"))]


_PLAN = Plan(
    _ADVERSARY,
    sizes=(2, 4, 8, 16),
    build=lambda size: _mistakes(attack(_ADVERSARY, None, size).instance),
    random=lambda algorithm: _mistakes(random_votes(algorithm)),
    lengthened=lambda steps: _mistakes(votes_in_turn(steps)),
)
EXHIBIT = Exhibit(
    5, "Experts", ("multiplicative-weights", "regret"), {"multiplicative-weights": _PLAN}, _tables
)
