"""The adversaries and search tactics for load balancing."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar

from deltaphi.adversaries.adversary import Adversary
from deltaphi.adversaries.problems.load_balancing import constructions
from deltaphi.adversaries.problems.load_balancing.search import Placements
from deltaphi.adversaries.search.space import Space
from deltaphi.adversaries.tactics import Cells, Names, Tactics
from deltaphi.reference.instances.base import Instance
from deltaphi.reference.numbers import Enclosure
from deltaphi.reference.players import Algorithm
from deltaphi.reference.problems.load_balancing.instance import LoadBalancingInstance
from deltaphi.reference.problems.load_balancing.problem import LoadBalancing

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy


class BalancingTactics(Tactics):
    """Tactics for load balancing. For shrinking, each job is a row with its time on each machine."""

    adversaries: ClassVar[Mapping[str, Adversary]] = {
        "load-balancing": Adversary(
            LoadBalancing, constructions.tournament, "softmax-greedy", "machines", 16, 2048
        ),
        "load-balancing-random": Adversary(
            LoadBalancing,
            constructions.random_retirement,
            "softmax-greedy",
            "machines",
            5,
            1024,
            constructions.tell_mean,
        ),
        "softmax-star": Adversary(
            LoadBalancing, constructions.softmax_star, "softmax-greedy", "machines", 16, 2048
        ),
    }
    width_names = ("m", "machines")
    length_names = ("n", "jobs")
    most_events = 12

    def strategy(self, algorithm: Algorithm, width: int, events: int) -> "SearchStrategy[Instance]":
        from deltaphi.adversaries.problems.load_balancing.strategies import load_balancing_instances

        return load_balancing_instances(width, events)

    def space(self, algorithm: Algorithm, size: int, events: int | None) -> Space[Any]:
        return Placements(size, events or 2 * size, constructions.target_of(algorithm))

    def cells(self, instance: LoadBalancingInstance) -> Cells:
        return [list(row) for row in instance.times]

    def from_cells(self, model: LoadBalancingInstance, rows: Cells) -> Instance:
        return LoadBalancingInstance(rows)

    def width(self, instance: LoadBalancingInstance) -> int:
        return instance.machines

    def names(self, algorithm: Algorithm, optimum: Enclosure) -> Names:
        base: Names = [(("c",), 2 - algorithm.options["epsilon"])] if "epsilon" in algorithm.options else []
        return base + super().names(algorithm, optimum)

    def nearest_reference(self, algorithm: Algorithm) -> str:
        return "softmax-greedy"


TACTICS = BalancingTactics()
