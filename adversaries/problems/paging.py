"""Attacking a paging rule."""

from collections.abc import Iterator, Mapping
from typing import ClassVar

from deltaphi.adversaries.adversary import Adversary
from deltaphi.adversaries.requests.playing import adaptively
from deltaphi.adversaries.requests.tactics import RequestTactics
from deltaphi.reference.instances.requests import RequestInstance
from deltaphi.reference.players import Algorithm
from deltaphi.reference.problems.paging.problem import Paging
from deltaphi.reference.runners.requests import RequestRunner


def missing_page(victim: Algorithm, requests: int, seed: int) -> Iterator[RequestInstance]:
    """With one page more than fits, always request the one that the victim lacks (Sleator and Tarjan)."""

    def lacking(runner: RequestRunner) -> int:
        cached: frozenset[int] = runner.configuration
        return min(set(range(len(cached) + 1)) - cached)

    yield adaptively(victim, {"cache": 4}, lacking, requests)


class PagingTactics(RequestTactics):
    """The default tactics for requests, with the adversary `missing_page`."""

    adversaries: ClassVar[Mapping[str, Adversary]] = {
        "paging": Adversary(Paging, missing_page, "lru", "requests", 1000, 200_000)
    }


TACTICS = PagingTactics()
