"""Elements, jobs for machines, votes and losses as events for annealing.

Where the optimum is costly to find, a solution is planted, and the search divides by its cost instead.
"""

from fractions import Fraction
from random import Random
from typing import NamedTuple

from deltaphi.adversaries.search.annealing import Script, Scripts
from deltaphi.reference.instances import (
    ExpertsInstance,
    LoadBalancingInstance,
    LossesInstance,
    SetCoverInstance,
)

Bits = tuple[int, ...]

_MOST_SETS_WITHOUT_PLANT = 8
_UNIT = 60


class _BitRows(Scripts[int | None, Bits]):
    """Rows of bits. The setting is a column with a special role, or None."""

    def random_row(self, random: Random) -> Bits:
        density = random.random()
        return tuple(int(random.random() < density) for _ in range(self.width))

    def nearby_row(self, row: Bits, random: Random) -> Bits:
        bits = list(row)
        one, other = random.randrange(self.width), random.randrange(self.width)
        if bits[one] != bits[other] and random.random() < 0.6:
            bits[other] ^= 1
        bits[one] ^= 1
        return tuple(bits)


class Elements(_BitRows):
    """Sets of unit cost. The special set, if there is one, covers every element."""

    def random_setting(self, random: Random) -> int | None:
        if self.width <= _MOST_SETS_WITHOUT_PLANT and random.random() < 0.15:
            return None
        return random.choice([0, self.width - 1, random.randrange(self.width)])

    def instance(self, point: Script[int | None, Bits]) -> SetCoverInstance:
        rows = ([at for at, bit in enumerate(row) if bit or at == point.setting] for row in point.rows)
        return SetCoverInstance(self.width, [row or range(self.width) for row in rows])

    def planted_cost(self, point: Script[int | None, Bits]) -> Fraction | None:
        return None if point.setting is None else Fraction(1)


class Votes(Scripts[int | None, tuple[Bits, int]]):
    """Who errs at each step, and the outcome. The setting is an expert who never errs, or None."""

    heat = 0.3

    def __init__(self, width: int, length: int) -> None:
        super().__init__(width, length)
        self._errors = Elements(width, length)

    def random_setting(self, random: Random) -> int | None:
        return random.choice([None, random.randrange(self.width)])

    def random_row(self, random: Random) -> tuple[Bits, int]:
        return self._errors.random_row(random), random.randint(0, 1)

    def nearby_row(self, row: tuple[Bits, int], random: Random) -> tuple[Bits, int]:
        errors, outcome = row
        return (
            (errors, 1 - outcome)
            if random.random() < 0.2
            else (self._errors.nearby_row(errors, random), outcome)
        )

    def instance(self, point: Script[int | None, tuple[Bits, int]]) -> ExpertsInstance:
        predictions = [
            [outcome ^ (wrong and expert != point.setting) for expert, wrong in enumerate(errors)]
            for errors, outcome in point.rows
        ]
        return ExpertsInstance(predictions, [outcome for _, outcome in point.rows])


class Turns(Scripts[None, Bits]):
    """Losses of −1, 0 or 1."""

    heat = 0.1

    def random_setting(self, random: Random) -> None:
        return None

    def random_row(self, random: Random) -> Bits:
        return tuple(random.choices((-1, 0, 1), k=self.width))

    def nearby_row(self, row: Bits, random: Random) -> Bits:
        at = random.randrange(self.width)
        return (*row[:at], (row[at] + random.randint(2, 3)) % 3 - 1, *row[at + 1 :])

    def instance(self, point: Script[None, Bits]) -> LossesInstance:
        return LossesInstance(point.rows)


class PlacedJob(NamedTuple):
    """A job's whole-number times, and its machine in the planted solution."""

    home: int
    times: tuple[int | None, ...]


class Placements(Scripts[None, PlacedJob]):
    """Jobs for unrelated machines, scaled so that the planted solution has the makespan `target`."""

    heat = 0.1

    def __init__(self, width: int, length: int, target: Fraction) -> None:
        super().__init__(width, length)
        self._target = target

    def random_setting(self, random: Random) -> None:
        return None

    def random_row(self, random: Random) -> PlacedJob:
        home = random.randrange(self.width)
        allowed = {home, *random.choices(range(self.width), k=random.choice([0, 1, 1, self.width]))}
        return PlacedJob(home, tuple(_UNIT if machine in allowed else None for machine in range(self.width)))

    def nearby_row(self, row: PlacedJob, random: Random) -> PlacedJob:
        home, times = row.home, list(row.times)
        allowed = [machine for machine, time in enumerate(times) if time is not None]
        machine, anywhere = random.choice(allowed), random.randrange(self.width)
        kind = random.random()
        if kind < 0.35:
            nudged = round((times[machine] or 0) + random.gauss(0, 1) * random.choice([2, 10, _UNIT]))
            times[machine] = random.choice([_UNIT, *[min(max(nudged, 1), _UNIT**2)] * 3])
        elif kind < 0.45:
            times[anywhere] = random.choice([1, _UNIT, _UNIT**2, random.randint(1, _UNIT)])
        elif kind < 0.6 and machine != home:
            times[machine] = None
        elif kind < 0.7:
            home = machine
        else:
            times[machine], times[anywhere] = times[anywhere], times[machine]
            home = anywhere if home == machine else machine if home == anywhere else home
        return PlacedJob(home, tuple(times))

    def instance(self, point: Script[None, PlacedJob]) -> LoadBalancingInstance:
        loads = [0] * self.width
        for home, times in point.rows:
            loads[home] += times[home] or 0
        unit = self._target / max(loads)
        return LoadBalancingInstance([time and time * unit for time in row.times] for row in point.rows)

    def planted_cost(self, point: Script[None, PlacedJob]) -> Fraction:
        return self._target
