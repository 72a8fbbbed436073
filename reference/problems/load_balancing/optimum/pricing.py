"""Job prices that refute a capacity, by subgradient steps on the dual of the configuration LP.

Each machine picks the jobs that pay most within the capacity, whatever the others pick. A job that none picks
gets dearer, and one that several pick gets cheaper. Whenever the machines together earn less than all the
prices, the capacity is too small, and the search goes on with a larger one. The prices are only a hint.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from deltaphi.reference.optima.highs import Floats, Indices

_STEPS = 150
_FIRST_STEP = 0.06  # As a share of the mean price.
_MOMENTUM = 0.7
_MOST_ROWS = 300_000  # Of all knapsack tables together. They take about a second.
_MOST_TIMES = 40_000  # Each may need a row of a table, of some kilobytes.
_PRICE_PER_MACHINE = 1 << 15


def job_prices(table: Floats, weights: Sequence[int], least: int, most: int) -> tuple[list[int], int] | None:
    """Return prices and the least capacity that they seem to allow, if that is more than `least`.

    `table[job, machine]` is a time, or infinity. Its unit should make `most`, which is known to be enough, a
    few thousand at most. `weights` are the machines' in the assignment LP.
    """
    jobs, machines = table.shape
    if table.size > _MOST_TIMES:
        return None
    lengths = np.rint(np.minimum(table, most + 1)).astype(np.intp)
    prices = (table * np.maximum(weights, 1.0)).min(axis=1)
    prices *= _PRICE_PER_MACHINE * machines / prices.sum()
    direction, capacity, found, rows = np.zeros(jobs), least, None, 0
    picks = [np.zeros(0, np.intp)] * machines
    for step in range(_STEPS):
        whole = np.rint(prices).astype(np.int32)
        knapsacks = [
            _Knapsack(lengths[:, machine], whole, capacity, most, picks[machine])
            for machine in range(machines)
        ]
        earned = np.sum([knapsack.earned for knapsack in knapsacks], axis=0)
        if (enough := int(np.searchsorted(earned, whole.sum()))) > capacity:
            capacity = min(enough, most)
            found = whole.tolist(), capacity
        rows += sum(len(knapsack.jobs) for knapsack in knapsacks)
        done = max(step / _STEPS, rows / _MOST_ROWS)
        if capacity == most or done >= 1:
            break
        picks = [knapsack.picked(capacity) for knapsack in knapsacks]
        lacking = 1 - np.bincount(np.concatenate(picks), minlength=jobs)
        direction = _MOMENTUM * direction + (1 - _MOMENTUM) * lacking
        prices = np.maximum(0, prices + _FIRST_STEP * (1 - done) * prices.mean() * direction)
    return found


class _Knapsack:
    """One machine's choice. `earned[room]` is the most that some of `jobs` pay within the room.

    `jobs` leaves out those that pay so badly that no set with them can match `known`, within `capacity`.
    """

    def __init__(
        self, lengths: Indices, prices: NDArray[np.int32], capacity: int, most: int, known: Indices
    ) -> None:
        rates = prices / np.maximum(lengths, 1e-9)
        order = np.argsort(-rates)
        fitting = int(np.searchsorted(lengths[order].cumsum(), capacity, side="right"))
        rate = rates[order[fitting]] if fitting < len(order) else 0
        surplus = prices - rate * lengths
        bound = rate * capacity + surplus[surplus > 0].sum()
        reached = max(prices[known].sum(), prices[order[:fitting]].sum())
        self.jobs = np.flatnonzero((bound + surplus >= reached - 1) & (lengths <= most)).tolist()
        self.lengths = lengths[self.jobs].tolist()
        self.earned = np.zeros(most + 1, np.int32)
        self.helps = []  # For each job, the rooms left beside it at which it beat the jobs before it.
        for length, price in zip(self.lengths, prices[self.jobs], strict=True):
            without, beside = self.earned[length:], self.earned[: most + 1 - length] + price
            self.helps.append(beside > without)
            np.maximum(without, beside, out=without)

    def picked(self, room: int) -> Indices:
        """The jobs that pay most within the room."""
        picks = []
        for job, length, helps in zip(self.jobs[::-1], self.lengths[::-1], self.helps[::-1], strict=True):
            if length <= room and helps[room - length]:
                picks.append(job)
                room -= length
        return np.array(picks, np.intp)
