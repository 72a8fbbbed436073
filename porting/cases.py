"""The test cases in an algorithm's vectors: written out if it has a specification, and else generated."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from importlib import import_module
from math import inf
from pkgutil import iter_modules
from random import Random
from typing import Any

from deltaphi.adversaries.catalogue import tactics_for
from deltaphi.adversaries.search.climbing import Climb, run_climb
from deltaphi.adversaries.search.space import Space
from deltaphi.porting import problems
from deltaphi.porting.catalogue import dialect_for
from deltaphi.porting.dialect import Dialect
from deltaphi.porting.making import CaseMaker
from deltaphi.porting.transcripts import Case
from deltaphi.reference.players import Algorithm, Player
from deltaphi.reference.registry import load_algorithm, settled
from deltaphi.reference.rules import TooLargeError
from deltaphi.reference.runners.requests import RequestRunner

DIALECTS: Sequence[type[Dialect]] = [
    import_module(f"{problems.__name__}.{module.name}").DIALECT for module in iter_modules(problems.__path__)
]
SPECIFIED = tuple(algorithm for dialect in DIALECTS for algorithm in dialect.cases)
"""The algorithms that have a specification and vectors."""

_SIZES = (1, 2, 4, 8, 16, 32)
_EVALUATIONS = 60

Tested = str | type[Player] | Algorithm
"""An algorithm to test a port of. A name such as "lru" is tested with many options and settings."""


def cases_of(algorithm: Tested) -> Sequence[Case]:
    """The cases of one algorithm's vectors. They are the same on every run."""
    if isinstance(algorithm, str) and algorithm in SPECIFIED:
        return _specified(algorithm)
    return list(_derived(settled(algorithm)))


def name_of_tested(algorithm: Tested) -> str:
    """The name by which a port lists this algorithm in its handshake."""
    return algorithm if isinstance(algorithm, str) and algorithm in SPECIFIED else settled(algorithm).name


@cache
def _specified(name: str) -> tuple[Case, ...]:
    return tuple(dialect_for(load_algorithm(name).problem).cases[name](CaseMaker(name)))


def _derived(algorithm: Algorithm) -> Iterator[Case]:
    """Generate cases for an algorithm with no specification.

    At each size these are up to four random instances, and the worst one that a short search finds.
    """
    if algorithm.problem.parts is None:
        # This raises if the algorithm declines its setting, where a port could pass without one decision.
        RequestRunner(algorithm)
    for size in _SIZES:
        space = tactics_for(algorithm.problem).space(algorithm, size, None)
        found = {f"random-{size}-{seed}": _first_point(space, seed) for seed in range(1, 5)}
        # A problem whose optimum is out of reach has no hard instances.
        with suppress(TooLargeError):
            found[f"hard-{size}"] = run_climb(algorithm, Climb(space, None, 0, _EVALUATIONS, inf)).point
        instances = {space.instance(point): name for name, point in found.items() if point is not None}
        for instance, name in instances.items():
            catches = f"Any departure on a {name.partition('-')[0]} instance"
            yield Case(algorithm.name, name, catches, instance, loaded=algorithm)


class _Seen(Exception):
    """Ends a climb at its first point."""


def _first_point(space: Space[Any], seed: int) -> object:
    """A random point of the space: the first that a climb with this seed would score."""

    def stop(point: object) -> float:
        raise _Seen(point)

    try:
        space.climb(None, stop, Random(seed))
    except _Seen as seen:
        return seen.args[0]
    return None
