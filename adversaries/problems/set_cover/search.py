"""The space of set-cover instances that `worst_case` searches by annealing.

Most have a planted set that covers every element, so the optimum is 1 and need not be computed.
"""

from fractions import Fraction
from random import Random

from deltaphi.adversaries.search.annealing import Script, Scripts
from deltaphi.adversaries.search.bits import Bits, nearby_bits, random_bits
from deltaphi.reference.problems.set_cover.instance import SetCoverInstance

_MOST_SETS_WITHOUT_PLANT = 8


class Elements(Scripts[int | None, Bits]):
    """Sets of unit cost. The setting is a set that covers every element, or None."""

    def random_setting(self, random: Random) -> int | None:
        if self.width <= _MOST_SETS_WITHOUT_PLANT and random.random() < 0.15:
            return None
        return random.choice([0, self.width - 1, random.randrange(self.width)])

    def random_row(self, random: Random) -> Bits:
        return random_bits(self.width, random)

    def nearby_row(self, row: Bits, random: Random) -> Bits:
        return nearby_bits(row, random)

    def instance(self, point: Script[int | None, Bits]) -> SetCoverInstance:
        rows = ([at for at, bit in enumerate(row) if bit or at == point.setting] for row in point.rows)
        return SetCoverInstance(self.width, [row or range(self.width) for row in rows])

    def planted_cost(self, point: Script[int | None, Bits]) -> Fraction | None:
        return None if point.setting is None else Fraction(1)
