"""A local search for schedules that goes on past local optima, by fining the machines that stay too full.

It aims just below the best makespan so far, and lowers the weighted work plus the fines, which each machine
pays at its own rate for its load above that aim. A step moves one job, or two of which the second makes room
for the first. Where no step helps, the rates of the overfull machines rise.
"""

from collections.abc import Iterator, Sequence
from itertools import cycle, islice

import numpy as np

from deltaphi.reference.optima.highs import Floats, Indices

_MOVES_PER_JOB = 6  # On average, counting the job's own machine.
_FIRST_MOVES = 30  # So many of the best moves are tried with a second.
_REST = 2  # A job that has moved stays for so many steps.
_LEAST_WEIGHT = 0.05
# To draw a shortlist, wastes are raised by this share of the mean time, and scaled by a draw up to 1.
_LEAST_WASTE, _LEAST_DRAW = 0.01, 0.1
_ROUNDING = 1e-9
# Each spell of steps has its own shortlist, mean rate and aim, which is a share of the best makespan.
_STEPS_PER_SPELL = 50
_MEAN_RATES = (2, 4, 8, 16, 32)
_AIMS = (0.999, 0.996)
# A round has a spell for every two jobs, up to about this many, and half as many with `_MANY_JOBS`.
_SPELLS, _MANY_JOBS = 80, 500


def fined_schedules(table: Floats, weights: Sequence[int], start: Sequence[int]) -> Iterator[list[int]]:
    """Yield the best schedule so far after each round of a fixed number of steps, without end.

    `table[job, machine]` is a time, or infinity. `weights` are the machines' in the assignment LP.
    """
    search, spells = _Search(table, np.maximum(weights, 1.0), start), zip(cycle(_MEAN_RATES), cycle(_AIMS))
    best, makespan = list(start), search.loads.max()
    jobs = len(table)
    while True:
        for rate, aim in islice(spells, 1 + min(jobs // 2, _SPELLS * _MANY_JOBS // (_MANY_JOBS + jobs))):
            search.draw_shortlist()
            for _ in range(_STEPS_PER_SPELL):
                search.step(makespan * aim, rate)
                if search.loads.max() < makespan * (1 - _ROUNDING):
                    best, makespan = search.machines.tolist(), search.loads.max()
        yield best


class _Search:
    """A schedule, the rates of the fines, and a shortlist of moves of `jobs` to `targets`."""

    def __init__(self, table: Floats, weights: Floats, start: Sequence[int]) -> None:
        self.table, self.random = table, np.random.default_rng(0)
        self.weights = np.maximum(weights / weights.mean(), _LEAST_WEIGHT)
        self.rates = self.weights.copy()
        self.machines = np.array(start)
        self.times = table[np.arange(len(table)), self.machines]
        self.loads: Floats = np.bincount(self.machines, self.times, table.shape[1]).astype(float)
        self.steps, self.free_from = 0, np.zeros(len(table))
        self.waste = table * self.weights
        self.waste -= self.waste.min(axis=1, keepdims=True)
        self.waste += _LEAST_WASTE * self.times.mean()

    def draw_shortlist(self) -> None:
        """Draw moves at random, with a strong liking for those that waste little weighted time."""
        count = min(_MOVES_PER_JOB * len(self.table), np.isfinite(self.table).sum())
        ranks = self.waste * self.random.uniform(_LEAST_DRAW, 1, self.table.shape)
        listed = np.argpartition(ranks, count - 1, axis=None)[:count]
        self.jobs, self.targets = np.divmod(listed, self.table.shape[1])

    def step(self, aim: float, mean_rate: float) -> None:
        """Make the best move or pair of moves, or raise the rates if none helps."""
        self.steps += 1
        over = self.loads - aim
        allowed = (self.machines[self.jobs] != self.targets) & (self.free_from[self.jobs] <= self.steps)
        jobs, targets = self.jobs[allowed], self.targets[allowed]
        moves = self._best_moves(jobs, targets, over) if len(jobs) else []
        for job, target in zip(jobs[moves], targets[moves], strict=True):
            self.loads[self.machines[job]] -= self.times[job]
            self.machines[job], self.times[job] = target, self.table[job, target]
            self.loads[target] += self.times[job]
            self.free_from[job] = self.steps + _REST + 1
        if not moves:
            self.rates *= 1 + (over > 0) * self.random.random(len(over))
            self.rates *= mean_rate / self.rates.mean()

    def _best_moves(self, jobs: Indices, targets: Indices, over: Floats) -> list[int]:
        """The places in `jobs` of the one or two moves that lower the cost most. Empty if none lowers it."""
        sources, freed, taken = self.machines[jobs], self.times[jobs], self.table[jobs, targets]
        fines = self.rates * np.maximum(over, 0)

        def fined(machines: Indices, change: Floats) -> Floats:
            """What the machines' fines rise by, if their loads change."""
            rises: Floats = self.rates[machines] * np.maximum(over[machines] + change, 0) - fines[machines]
            return rises

        work = self.weights[targets] * taken - self.weights[sources] * freed
        leaving, arriving = work + fined(sources, -freed), fined(targets, taken)
        promising = np.argpartition(leaving, min(_FIRST_MOVES, len(jobs) - 1))[:_FIRST_MOVES]
        rows, second = np.nonzero(targets[promising, None] == sources)
        first = promising[rows]
        is_swap = targets[second] == sources[first]
        ends = np.where(
            is_swap,
            work[first] + fined(sources[first], taken[second] - freed[first]),
            leaving[first] + arriving[second],
        )
        pairs = ends + work[second] + fined(targets[first], taken[first] - freed[second])
        changes = np.concatenate([leaving + arriving, pairs])
        best = int(changes.argmin())
        if changes[best] > -_ROUNDING:
            return []
        return [best] if best < len(jobs) else [first[best - len(jobs)], second[best - len(jobs)]]
