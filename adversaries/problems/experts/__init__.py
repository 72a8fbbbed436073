"""The adversaries and search tactics for voting with experts' advice."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar

from deltaphi.adversaries.adversary import Adversary
from deltaphi.adversaries.problems.experts import constructions
from deltaphi.adversaries.problems.experts.search import Votes
from deltaphi.adversaries.search.space import Space
from deltaphi.adversaries.tactics import Cells, Names, Tactics
from deltaphi.reference.instances.base import Instance
from deltaphi.reference.numbers import Enclosure
from deltaphi.reference.players import Algorithm
from deltaphi.reference.problems.experts.instance import ExpertsInstance
from deltaphi.reference.problems.experts.problem import Experts

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy


class VotingTactics(Tactics):
    """Tactics for voting. For shrinking, each step is a row: the predictions, and then the outcome."""

    adversaries: ClassVar[Mapping[str, Adversary]] = {
        "two-experts": Adversary(
            Experts, constructions.two_experts, "weighted-majority", "steps", 20, 200_000
        ),
        "halving": Adversary(Experts, constructions.halving, "halving", "experts", 16, 2**20),
        "weighted-majority": Adversary(
            Experts, constructions.weighted_majority, "weighted-majority", "experts", 256, 2**16
        ),
        "randomized-weighted-majority": Adversary(
            Experts,
            constructions.randomized_weighted_majority,
            "randomized-weighted-majority",
            "experts",
            256,
            4096,
        ),
    }
    width_names = ("n", "N", "experts")
    length_names = ("T", "steps")
    fixed_columns = 1

    def strategy(self, algorithm: Algorithm, width: int, events: int) -> "SearchStrategy[Instance]":
        from deltaphi.adversaries.problems.experts.strategies import experts_instances

        return experts_instances(width, events, perfect_expert=algorithm.name == "halving")

    def space(self, algorithm: Algorithm, size: int, events: int | None) -> Space[Any]:
        return Votes(size, events or max(16, 2 * size))

    def cells(self, instance: ExpertsInstance) -> Cells:
        return [[*row, outcome] for row, outcome in zip(instance.predictions, instance.outcomes, strict=True)]

    def from_cells(self, model: ExpertsInstance, rows: Cells) -> Instance:
        return ExpertsInstance([row[:-1] for row in rows], [row[-1] for row in rows])

    def width(self, instance: ExpertsInstance) -> int:
        return instance.experts

    def names(self, algorithm: Algorithm, optimum: Enclosure) -> Names:
        return [(("M", "Mstar", "M_star"), optimum), *super().names(algorithm, optimum)]

    def nearest_reference(self, algorithm: Algorithm) -> str:
        return "randomized-weighted-majority" if algorithm.randomized else "weighted-majority"


TACTICS = VotingTactics()
