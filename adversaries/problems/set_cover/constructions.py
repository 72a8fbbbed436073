"""Adversaries for online fractional set cover. In both, one set covers everything."""

from collections.abc import Iterator
from fractions import Fraction

from deltaphi.adversaries.outcomes import keeping
from deltaphi.reference.instances import SetCoverInstance
from deltaphi.reference.players import Algorithm
from deltaphi.reference.problems.set_cover.runner import SetCoverRunner

# A victim that creeps towards x = 1 could otherwise be offered elements for ever.
_ELEMENTS_PER_SET = 8


def set_cover(victim: Algorithm, sets: int, seed: int) -> Iterator[SetCoverInstance]:
    """The first candidate is sharper against the reference; the second forces H_m on any algorithm."""
    yield _lightest_others(victim, sets)
    yield _without_the_heaviest(victim, sets)


def _lightest_others(victim: Algorithm, sets: int) -> SetCoverInstance:
    """Each element lies in set 0, and in as many of the lightest other sets as leave it uncovered."""
    runner = SetCoverRunner(victim, sets)
    x = runner.x
    with keeping(runner.instance):
        while x[0] < 1 and runner.steps < _ELEMENTS_PER_SET * sets:
            element: list[int] = []
            coverage = Fraction(0)
            for index in [0, *sorted(range(1, sets), key=x.__getitem__)]:
                coverage += x[index]
                if coverage >= 1:
                    break
                element.append(index)
            runner.cover(element)
    return runner.instance()


def _without_the_heaviest(victim: Algorithm, sets: int) -> SetCoverInstance:
    """Each element lies in the sets of the one before, except the one that the victim bought most of."""
    runner = SetCoverRunner(victim, sets)
    survivors = list(range(sets))
    with keeping(runner.instance):
        while survivors:
            runner.cover(survivors)
            survivors.remove(max(survivors, key=runner.x.__getitem__))
    return runner.instance()
