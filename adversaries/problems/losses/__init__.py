"""The search tactics for following experts who suffer losses."""

from typing import TYPE_CHECKING, Any

from deltaphi.adversaries.problems.losses.search import Turns
from deltaphi.adversaries.search.space import Space
from deltaphi.adversaries.tactics import Cells, Tactics
from deltaphi.reference.instances.base import Instance
from deltaphi.reference.players import Algorithm
from deltaphi.reference.problems.losses.instance import LossesInstance

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy


class PickingTactics(Tactics):
    """Tactics for following experts. For shrinking, each turn is a row with every expert's loss."""

    width_names = ("n", "N", "experts")
    length_names = ("T", "steps")

    def strategy(self, algorithm: Algorithm, width: int, events: int) -> "SearchStrategy[Instance]":
        from deltaphi.adversaries.problems.losses.strategies import losses_instances

        return losses_instances(width, events)

    def space(self, algorithm: Algorithm, size: int, events: int | None) -> Space[Any]:
        return Turns(size, events or max(16, 2 * size))

    def cells(self, instance: LossesInstance) -> Cells:
        return [list(row) for row in instance.losses]

    def from_cells(self, model: LossesInstance, rows: Cells) -> Instance:
        return LossesInstance(rows)

    def width(self, instance: LossesInstance) -> int:
        return instance.experts

    def nearest_reference(self, algorithm: Algorithm) -> str:
        return "multiplicative-weights"


TACTICS = PickingTactics()
