"""The space of experts' losses that `worst_case` searches by annealing."""

from random import Random

from deltaphi.adversaries.search.annealing import Script, Scripts
from deltaphi.adversaries.search.bits import Bits
from deltaphi.reference.problems.losses.instance import LossesInstance


class Turns(Scripts[None, Bits]):
    """Sequences of turns, in each of which every expert has the loss −1, 0 or 1."""

    heat = 0.1

    def random_setting(self, random: Random) -> None:
        return None

    def random_row(self, random: Random) -> Bits:
        return tuple(random.choices((-1, 0, 1), k=self.width))

    def nearby_row(self, row: Bits, random: Random) -> Bits:
        at = random.randrange(self.width)
        other = (row[at] + random.randint(2, 3)) % 3 - 1  # One of the two losses that differ from this one.
        return (*row[:at], other, *row[at + 1 :])

    def instance(self, point: Script[None, Bits]) -> LossesInstance:
        return LossesInstance(point.rows)
