"""Attacking a matching rule."""

from collections.abc import Iterator, Mapping
from typing import ClassVar

from deltaphi.adversaries.adversary import Adversary
from deltaphi.adversaries.requests.playing import adaptively
from deltaphi.adversaries.requests.tactics import RequestTactics
from deltaphi.reference.instances.requests import RequestInstance
from deltaphi.reference.players import Algorithm
from deltaphi.reference.problems.matching.problem import Matching
from deltaphi.reference.runners.requests import RequestRunner


def triangle(victim: Algorithm, offline: int, seed: int) -> Iterator[RequestInstance]:
    """Each new vertex has the neighbours of the one before, less the one that is emptiest.

    The optimum matches each to the neighbour that is then dropped (Karp, Vazirani and Vazirani).
    """
    offline = victim.fields.get("offline", offline)
    neighbours = set(range(offline))

    def fewer(runner: RequestRunner) -> set[int]:
        if runner.steps:
            neighbours.remove(min(sorted(neighbours), key=runner.configuration.__getitem__))
        return neighbours

    yield adaptively(victim, {"offline": offline}, fewer, offline)


class MatchingTactics(RequestTactics):
    """The default tactics for requests, with the adversary `triangle`."""

    adversaries: ClassVar[Mapping[str, Adversary]] = {
        "matching": Adversary(Matching, triangle, "water-filling", "vertices", 50, 500)
    }


TACTICS = MatchingTactics()
