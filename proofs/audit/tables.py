"""A sum's value at every time, from the stretches of time on which each summand is constant."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate
from operator import mul

from deltaphi.proofs.audit.walking import Stretch
from deltaphi.proofs.evaluation import Number, as_ball
from deltaphi.proofs.evaluation.arithmetic import is_exact
from deltaphi.proofs.evaluation.rows import aligned, quotient


def totals(stretches: list[Stretch], horizon: int) -> list[Number]:
    """The sum of the values at each of `horizon` times. It is exact wherever they all are."""
    changes: list[Number] = [0] * (horizon + 1)
    balls: dict[int, Number] = {}
    for start, length, value in stretches:
        if is_exact(value):
            changes[start] += value
            changes[start + length] -= value
        else:
            # Taking a ball away again would only widen the total.
            ball = as_ball(value)
            for row in range(start, start + length):
                balls[row] = balls.get(row, 0) + ball
    return [total + balls.get(row, 0) for row, total in enumerate(accumulate(changes[:horizon]))]


def least_of_pairs(values: Sequence[Number], count: int) -> Number:
    """The sum of min(x, y) over all ordered pairs of `count` exact values, of which those not listed are 0.

    In falling order, the value of rank r is the least of 2r − 1 pairs.
    """
    rising = sorted(values)
    negative = bisect_left(rising, 0)
    pairs = [
        *range(2 * count - 1, 2 * (count - negative), -2),
        *range(2 * (len(rising) - negative) - 1, 0, -2),
    ]
    return sum(map(mul, rising, pairs))


def pairs_over_time(stretches: list[Stretch], horizon: int, count: int) -> list[Number]:
    """`least_of_pairs` at each of `horizon` times."""
    numerators, denominator = aligned([value for _, _, value in stretches])
    columns: list[list[int]] = [[] for _ in range(horizon)]
    for (start, length, _), values in zip(stretches, numerators, strict=True):
        for column, value in zip(columns[start : start + length], values, strict=False):
            if value:
                column.append(value)
    return [quotient(least_of_pairs(column, count), denominator) for column in columns]
