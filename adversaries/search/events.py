"""Elements, votes and losses as events for annealing.

Where the optimum is costly to find, a solution is planted, and the search divides by its cost instead.
"""

from fractions import Fraction
from random import Random

from deltaphi.adversaries.search.annealing import Script, Scripts
from deltaphi.reference.instances import ExpertsInstance, LossesInstance, SetCoverInstance

Bits = tuple[int, ...]

_MOST_SETS_WITHOUT_PLANT = 8


class Elements(Scripts[int | None, Bits]):
    """Sets of unit cost. The setting is a set that covers every element, or None."""

    def random_setting(self, random: Random) -> int | None:
        if self.width <= _MOST_SETS_WITHOUT_PLANT and random.random() < 0.15:
            return None
        return random.choice([0, self.width - 1, random.randrange(self.width)])

    def random_row(self, random: Random) -> Bits:
        return _random_bits(self.width, random)

    def nearby_row(self, row: Bits, random: Random) -> Bits:
        return _nearby_bits(row, random)

    def instance(self, point: Script[int | None, Bits]) -> SetCoverInstance:
        rows = ([at for at, bit in enumerate(row) if bit or at == point.setting] for row in point.rows)
        return SetCoverInstance(self.width, [row or range(self.width) for row in rows])

    def planted_cost(self, point: Script[int | None, Bits]) -> Fraction | None:
        return None if point.setting is None else Fraction(1)


class Votes(Scripts[int | None, tuple[Bits, int]]):
    """Who errs at each step, and the outcome. The setting is an expert who never errs, or None."""

    heat = 0.3

    def random_setting(self, random: Random) -> int | None:
        return random.choice([None, random.randrange(self.width)])

    def random_row(self, random: Random) -> tuple[Bits, int]:
        return _random_bits(self.width, random), random.randint(0, 1)

    def nearby_row(self, row: tuple[Bits, int], random: Random) -> tuple[Bits, int]:
        errors, outcome = row
        return (errors, 1 - outcome) if random.random() < 0.2 else (_nearby_bits(errors, random), outcome)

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


def _random_bits(width: int, random: Random) -> Bits:
    density = random.random()
    return tuple(int(random.random() < density) for _ in range(width))


def _nearby_bits(row: Bits, random: Random) -> Bits:
    """Flip one bit, or swap two."""
    bits = list(row)
    one, other = random.randrange(len(row)), random.randrange(len(row))
    if bits[one] != bits[other] and random.random() < 0.6:
        bits[other] ^= 1
    bits[one] ^= 1
    return tuple(bits)
