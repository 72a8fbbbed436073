"""Attacking a rule for k servers."""

from collections.abc import Iterator, Mapping
from typing import ClassVar

from deltaphi.adversaries.adversary import Adversary
from deltaphi.adversaries.requests.playing import adaptively
from deltaphi.adversaries.requests.tactics import RequestTactics
from deltaphi.reference.instances.requests import RequestInstance
from deltaphi.reference.players import Algorithm
from deltaphi.reference.problems.k_server.problem import KServer
from deltaphi.reference.runners.requests import RequestRunner


def empty_point(victim: Algorithm, requests: int, seed: int) -> Iterator[RequestInstance]:
    """Of the first k + 1 points, always request one with no server (Manasse, McGeoch and Sleator)."""

    def empty(runner: RequestRunner) -> int:
        positions = runner.configuration
        return min(set(range(len(positions) + 1)) - set(positions))

    yield adaptively(victim, {"servers": 3}, empty, requests)


class KServerTactics(RequestTactics):
    """The default tactics for requests, with the adversary `empty_point`."""

    adversaries: ClassVar[Mapping[str, Adversary]] = {
        "k-server": Adversary(KServer, empty_point, "double-coverage", "requests", 300, 2_000)
    }


TACTICS = KServerTactics()
