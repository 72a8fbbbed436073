"""A sum's value at every time, from the stretches of time on which each summand is constant."""

from itertools import accumulate

from deltaphi.proofs.evaluation import Number, as_ball
from deltaphi.proofs.evaluation.arithmetic import is_exact

Stretch = tuple[int, int, Number]
"""The first time, the number of times, and the value."""


def totals(stretches: list[Stretch], horizon: int) -> list[Number]:
    """The sum of the values at each time from 1 to `horizon`. It is exact wherever they all are."""
    changes: list[Number] = [0] * (horizon + 1)
    balls: dict[int, Number] = {}
    for start, length, value in stretches:
        if is_exact(value):
            changes[start - 1] += value
            changes[start - 1 + length] -= value
        else:
            # Taking a ball away again would only widen the total.
            ball = as_ball(value)
            for row in range(start - 1, start - 1 + length):
                balls[row] = balls.get(row, 0) + ball
    return [total + balls.get(row, 0) for row, total in enumerate(accumulate(changes[:horizon]))]


def least_of_pairs(stretches: list[Stretch], horizon: int, count: int) -> list[Number]:
    """The sum of min(x, y) over all ordered pairs of `count` exact values, of which those not listed are 0.

    In falling order, the value of rank r is the least of 2r − 1 pairs.
    """
    rows: list[list[Number]] = [[] for _ in range(horizon)]
    for start, length, value in stretches:
        for row in range(start - 1, start - 1 + length):
            rows[row].append(value)
    return [
        sum(
            value * (2 * (rank if value > 0 else rank + count - len(row)) - 1)
            for rank, value in enumerate(sorted(row, reverse=True), 1)
        )
        for row in rows
    ]
