from fractions import Fraction

import pytest

from deltaphi.adversaries import attack, shrink
from deltaphi.reference.instances import (
    ExpertsInstance,
    FlowTimeInstance,
    LoadBalancingInstance,
    LossesInstance,
    SetCoverInstance,
)


@pytest.mark.parametrize(
    ("start", "keeps", "smallest"),
    [
        (
            FlowTimeInstance([7, Fraction(22, 3), 9], [Fraction(5, 7), 100, 3]),
            lambda jobs: max(jobs.sizes) > 4,
            FlowTimeInstance([0], [5]),
        ),
        (
            SetCoverInstance(5, [[0, 1], [1, 2, 4], [3]], [3, 1, 4, 1, 5]),
            lambda cover: 3 in map(len, cover.elements) and 0 not in cover.costs,
            SetCoverInstance(3, [[0, 1, 2]]),
        ),
        (
            LoadBalancingInstance([[1, 2, 3], [9, None, 8], [4, 5, 6]]),
            lambda jobs: any(None in row for row in jobs.times),
            LoadBalancingInstance([[None, 0]]),
        ),
        (
            ExpertsInstance([[0, 0, 1]] * 9, [1] * 9),
            lambda votes: len(votes) > 1 and 1 in votes.predictions[0],
            ExpertsInstance([[1], [1]], [1, 1]),
        ),
        (
            LossesInstance([[0, 1], [1, Fraction(-7, 9)]]),
            lambda losses: min(map(min, losses.losses)) < 0,
            LossesInstance([[-1]]),
        ),
    ],
)
def test_each_kind_of_instance_shrinks_to_its_smallest_case(start, keeps, smallest):
    assert shrink(start, keeps) == smallest


def test_an_instance_stays_if_nothing_smaller_is_accepted():
    instance = attack("round-robin", size=6).instance
    assert shrink(instance, lambda _: False) is instance
