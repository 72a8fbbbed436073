"""Online fractional set cover.

Problem: cover each element on arrival, with sets of equal cost.
Rule: raise the x of the element's sets at the rate x + δ, with δ = 1/m, until they add up to 1.
Guarantee: the theorem `set-cover`.
Source: Online Potential Functions, section 3.
Departures: the differential equation is solved in closed form: each x + δ grows by one common factor.
The exact x doubles in length every few elements, so once it is long it is rounded up to a grid.
"""

from fractions import Fraction

from deltaphi.reference.numbers import common_denominator, exact_sum
from deltaphi.reference.numbers.rounding import RefiningGrid
from deltaphi.reference.problems.set_cover.events import Element
from deltaphi.reference.problems.set_cover.problem import OnlineCover


class FractionalSetCover(OnlineCover):
    """Scales `x + offset` for an element's sets until it is covered. `offset` is the notes' δ."""

    def __init__(self, sets: int, exact: bool = False) -> None:
        self.x = [Fraction(0)] * sets
        self.offset = Fraction(1, sets)
        self.grid = RefiningGrid(sets, exact)
        self.arrived = 0
        self.growth = Fraction(1)

    def decide(self, event: Element) -> dict[int, Fraction]:
        self.arrived += 1
        self.growth = Fraction(1)
        coverage = exact_sum([self.x[index] for index in event.sets])
        if coverage >= 1:
            return {}
        offsets = len(event.sets) * self.offset
        self.growth = (1 + offsets) / (coverage + offsets)
        # (x + δ)·growth − δ is (x·times + plus) / over. Sets with equal x are worked out once.
        (times, plus), over = common_denominator([self.growth, self.offset * (self.growth - 1)])
        before = [self.x[index].as_integer_ratio() for index in event.sets]
        distinct = list(set(before))
        grown = [(top * times + bottom * plus, bottom * over) for top, bottom in distinct]
        after = dict(zip(distinct, self.grid.round_up(grown, self.arrived), strict=True))
        raised = dict(zip(event.sets, map(after.__getitem__, before), strict=True))
        for index, value in raised.items():
            self.x[index] = value
        return raised

    @property
    def rounded(self) -> bool:
        return self.grid.in_use

    def state(self) -> dict[str, object]:
        return {"growth": self.growth}
