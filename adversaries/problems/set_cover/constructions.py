"""Adversaries for online fractional set cover. In both, one set covers everything."""

from bisect import bisect_left
from collections.abc import Iterator
from fractions import Fraction
from itertools import accumulate

from deltaphi.adversaries.outcomes import keeping, tell_progress
from deltaphi.reference.instances import SetCoverInstance
from deltaphi.reference.numbers import exact_sum
from deltaphi.reference.players import Algorithm
from deltaphi.reference.problems.set_cover.runner import SetCoverRunner

# A victim that creeps towards x = 1 could otherwise be offered elements for ever.
_ELEMENTS_PER_SET = 8
_PLACES = 256


def set_cover(victim: Algorithm, sets: int, seed: int) -> Iterator[SetCoverInstance]:
    """Yield two adaptive instances, each of which one set covers.

    The first is the harder for the reference algorithm. The second forces the cost H_m, the m-th harmonic
    number for m sets, on any algorithm.
    """
    yield _lightest_others(victim, sets)
    yield _without_the_heaviest(victim, sets)


def _lightest_others(victim: Algorithm, sets: int) -> SetCoverInstance:
    """Each element lies in set 0, and in as many of the lightest other sets as leave it uncovered."""
    runner = SetCoverRunner(victim, sets)
    x = runner.x
    with keeping(runner.instance):
        while x[0] < 1 and runner.steps < _ELEMENTS_PER_SET * sets:
            runner.cover(_uncovered(x))
            tell_progress(runner.steps, None)
    return runner.instance()


def _uncovered(x: list[Fraction]) -> list[int]:
    """Set 0, and as many of the lightest other sets as keep the sum of their x below 1.

    The sums are taken of x rounded down to `_PLACES` bits, and exactly only where those are too near 1 to
    tell.
    """
    floors = [(top << _PLACES) // bottom for top, bottom in map(Fraction.as_integer_ratio, x)]
    order = [0, *(index for *_, index in sorted(zip(floors[1:], x[1:], range(1, len(x)), strict=True)))]
    sums = [0, *accumulate(map(floors.__getitem__, order))]
    count = bisect_left(sums, 1 << _PLACES) - 1
    while sums[count] + count > 1 << _PLACES and exact_sum(map(x.__getitem__, order[:count])) >= 1:
        count -= 1
    return order[:count]


def _without_the_heaviest(victim: Algorithm, sets: int) -> SetCoverInstance:
    """Each element lies in the sets of the one before, except the one that the victim bought most of."""
    runner = SetCoverRunner(victim, sets)
    survivors = list(range(sets))
    with keeping(runner.instance):
        while survivors:
            runner.cover(survivors)
            tell_progress(runner.steps, sets)
            survivors.remove(max(survivors, key=runner.x.__getitem__))
    return runner.instance()
