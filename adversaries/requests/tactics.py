"""The default `Tactics`: how to draw, search and shrink instances of a problem defined by its methods."""

from collections.abc import Sequence
from random import Random
from typing import TYPE_CHECKING, Any

from deltaphi.adversaries.requests.moves import simpler_values
from deltaphi.adversaries.requests.search import Sequences, usual_labels
from deltaphi.adversaries.search.space import Space
from deltaphi.adversaries.tactics import Cells, Names, Tactics
from deltaphi.reference.domains import Items
from deltaphi.reference.errors import InputError
from deltaphi.reference.instances.base import Instance
from deltaphi.reference.instances.requests import RequestInstance
from deltaphi.reference.numbers import Enclosure
from deltaphi.reference.players import Algorithm
from deltaphi.reference.rules import Rules

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy


class RequestTactics(Tactics):
    """Tactics for sequences of requests, in the setting that the algorithm was loaded with.

    For shrinking, each request is a row of one cell.
    """

    length_names = ("T", "requests")
    fixed_columns = None

    def strategy(self, algorithm: Algorithm, width: int, events: int) -> "SearchStrategy[Instance]":
        from deltaphi.adversaries.requests.strategies import request_instances

        setting = algorithm.setting
        return request_instances(setting, events, max(width, usual_labels(setting)))

    def space(self, algorithm: Algorithm, size: int, events: int | None) -> Space[Any]:
        if events is not None:
            raise InputError("the events are the requests, which the size already counts")
        return Sequences(algorithm.setting, size)

    def cells(self, instance: RequestInstance) -> Cells:
        return [[request] for request in instance.requests]

    def from_cells(self, model: RequestInstance, rows: Cells) -> Instance:
        return RequestInstance(model.setting, [request for (request,) in rows])

    def simpler(self, model: RequestInstance, cell: Any) -> Sequence[Any]:
        return simpler_values(Rules(model.setting).requests, cell)

    def restated(self, model: RequestInstance, rows: Cells) -> Cells | None:
        """Number the items in the order in which they first come."""
        if not isinstance(Rules(model.setting).requests, Items):
            return None
        numbers: dict[Any, int] = {}
        renamed = [[numbers.setdefault(item, len(numbers))] for (item,) in rows]
        return None if renamed == rows else renamed

    def climbing_size(self, width: int, events: int, random: Random) -> int:
        return events

    def names(self, algorithm: Algorithm, optimum: Enclosure) -> Names:
        return []
