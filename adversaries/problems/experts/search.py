"""The space of voting instances that `worst_case` searches by annealing."""

from random import Random

from deltaphi.adversaries.search.annealing import Script, Scripts
from deltaphi.adversaries.search.bits import Bits, nearby_bits, random_bits
from deltaphi.reference.problems.experts.instance import ExpertsInstance


class Votes(Scripts[int | None, tuple[Bits, int]]):
    """A row says who errs at a step, and the outcome. The setting is an expert who never errs, or None."""

    heat = 0.3

    def random_setting(self, random: Random) -> int | None:
        return random.choice([None, random.randrange(self.width)])

    def random_row(self, random: Random) -> tuple[Bits, int]:
        return random_bits(self.width, random), random.randint(0, 1)

    def nearby_row(self, row: tuple[Bits, int], random: Random) -> tuple[Bits, int]:
        errors, outcome = row
        return (errors, 1 - outcome) if random.random() < 0.2 else (nearby_bits(errors, random), outcome)

    def instance(self, point: Script[int | None, tuple[Bits, int]]) -> ExpertsInstance:
        perfect = point.setting
        predictions = [
            [1 - outcome if wrong and expert != perfect else outcome for expert, wrong in enumerate(errors)]
            for errors, outcome in point.rows
        ]
        return ExpertsInstance(predictions, [outcome for _, outcome in point.rows])
