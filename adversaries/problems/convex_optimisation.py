"""Attacking a rule for convex optimisation."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import ClassVar, cast

from deltaphi.adversaries.adversary import Adversary
from deltaphi.adversaries.requests.playing import adaptively
from deltaphi.adversaries.requests.tactics import RequestTactics
from deltaphi.reference.instances.requests import RequestInstance
from deltaphi.reference.players import Algorithm
from deltaphi.reference.problems.convex_optimisation.problem import ConvexOptimisation
from deltaphi.reference.runners.requests import RequestRunner


def swings(victim: Algorithm, requests: int, seed: int) -> Iterator[RequestInstance]:
    """Make the gradients swing between their two extremes, so that each coordinate steps the wrong way.

    A fixed point then loses nothing, and a rule loses about half its steps. One with tiny steps instead
    loses against gradients that stay the same, which is the second candidate.
    """
    for turn in (-1, 1):

        def extreme(runner: RequestRunner, turn: int = turn) -> list[Fraction]:
            box = cast(ConvexOptimisation, runner.setting)
            return [box.slope * turn**runner.steps] * box.dimension

        yield adaptively(victim, {"dimension": 1}, extreme, requests)


class ConvexOptimisationTactics(RequestTactics):
    """The default tactics for requests, with the adversary `swings`."""

    adversaries: ClassVar[Mapping[str, Adversary]] = {
        "convex-optimisation": Adversary(
            ConvexOptimisation, swings, "gradient-descent", "requests", 100, 20_000
        )
    }


TACTICS = ConvexOptimisationTactics()
