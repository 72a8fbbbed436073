"""Attacking a rule for list update."""

from collections.abc import Iterator, Mapping
from typing import ClassVar

from deltaphi.adversaries.adversary import Adversary
from deltaphi.adversaries.requests.playing import adaptively
from deltaphi.adversaries.requests.tactics import RequestTactics
from deltaphi.reference.instances.requests import RequestInstance
from deltaphi.reference.players import Algorithm
from deltaphi.reference.problems.list_update.problem import ListUpdate


def last_item(victim: Algorithm, requests: int, seed: int) -> Iterator[RequestInstance]:
    """Always request the last item of the victim's list (Karp and Raghavan)."""
    yield adaptively(victim, {"items": 5}, lambda runner: runner.configuration[-1], requests)


class ListUpdateTactics(RequestTactics):
    """The default tactics for requests, with the adversary `last_item`."""

    adversaries: ClassVar[Mapping[str, Adversary]] = {
        "list-update": Adversary(ListUpdate, last_item, "move-to-front", "requests", 200, 10_000)
    }


TACTICS = ListUpdateTactics()
