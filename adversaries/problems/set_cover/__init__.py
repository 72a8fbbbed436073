"""The adversary and search tactics for online fractional set cover."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar

from deltaphi.adversaries.adversary import Adversary
from deltaphi.adversaries.problems.set_cover import constructions
from deltaphi.adversaries.problems.set_cover.search import Elements
from deltaphi.adversaries.search.space import Space
from deltaphi.adversaries.tactics import Cells, Tactics
from deltaphi.reference.instances.base import Instance
from deltaphi.reference.players import Algorithm
from deltaphi.reference.problems.set_cover.instance import SetCoverInstance
from deltaphi.reference.problems.set_cover.problem import SetCover

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy


class SetCoverTactics(Tactics):
    """Tactics for set cover.

    For shrinking, the first row holds the costs, and each other row says which sets contain one element.
    """

    adversaries: ClassVar[Mapping[str, Adversary]] = {
        "set-cover": Adversary(SetCover, constructions.set_cover, "set-cover", "sets", 16, 512)
    }
    width_names = ("m", "sets")
    length_names = ("n", "elements")
    most_events: ClassVar[int] = 24
    header_rows = 1

    def strategy(self, algorithm: Algorithm, width: int, events: int) -> "SearchStrategy[Instance]":
        from deltaphi.adversaries.problems.set_cover.strategies import set_cover_instances

        return set_cover_instances(width, events, unit_costs=self.has_unit_costs(algorithm))

    def space(self, algorithm: Algorithm, size: int, events: int | None) -> Space[Any]:
        return Elements(size, events or 4 * size)

    def cells(self, instance: SetCoverInstance) -> Cells:
        members = [[index in sets for index in range(instance.sets)] for sets in instance.elements]
        return [list(instance.costs), *members]

    def from_cells(self, model: SetCoverInstance, rows: Cells) -> Instance:
        costs, *members = rows
        elements = [[index for index, member in enumerate(row) if member] for row in members]
        return SetCoverInstance(len(costs), elements, costs)

    def width(self, instance: SetCoverInstance) -> int:
        return instance.sets

    def nearest_reference(self, algorithm: Algorithm) -> str:
        return "set-cover"

    def has_unit_costs(self, algorithm: Algorithm) -> bool:
        """Whether the algorithm is to get sets of cost 1 only."""
        return True


TACTICS = SetCoverTactics()
