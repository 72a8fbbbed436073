"""The covering LP by multiplicative weights, for any costs.

Problem: minimise the cost of an x ≥ 0 that covers each element to 1.
Rule: each round, buy the cheapest 0 ≤ x ≤ 1 that covers the weighted average element, and lower each
element's weight by its coverage. The answer is the mean of the rounds, scaled to cover every element,
with any x above 1 lowered to 1.
Guarantee: the theorem `covering-lp`.
Source: The weighted majority algorithm, section 2 and Exercise 2.
Departures:
- The notes buy one set without limit, which turns weights negative when costs differ. Here x ≤ 1.
- The loss is the coverage over the frequency f, the most sets of any element; the notes print three losses.
- There is no search over budgets. Each round's cost bounds the optimum from below, so the solver stops
  once the answer is within 1/(1 − δ) of the best such bound, which the theorem says it will be in time.
- The one fractional x is rounded down to a multiple of 1/K, and the weights are rounded up.
"""

from fractions import Fraction
from math import ceil
from typing import NamedTuple

import numpy as np

from deltaphi.reference.numbers import common_denominator
from deltaphi.reference.numbers.cover_weights import Array, Cheapest, CoverWeights
from deltaphi.reference.parameters import DEFAULT_RATE, accuracy
from deltaphi.reference.problems.covering_lp.completing import completed
from deltaphi.reference.problems.covering_lp.events import Cover, Program
from deltaphi.reference.problems.covering_lp.problem import CoverSolver


class Round(NamedTuple):
    """One knapsack: whole `sets`, but of the last only `amount` parts, for the weight still `missing`.

    Its cost before rounding down is `bound` over the last set's weight. It saw `weights`, at `scale`.
    """

    sets: Cheapest
    missing: int
    amount: int
    bound: int
    weights: Array
    scale: int


class CoveringLP(CoverSolver):
    """Amounts of a set are counted in `parts` (K) per unit, and costs as integers, `per_unit` to the unit."""

    def __init__(self, delta: Fraction = DEFAULT_RATE, exact: bool = False) -> None:
        self.delta = accuracy(delta)
        self.parts = ceil(4 / delta**2)
        self.exact = exact
        self.weights = CoverWeights((), (), delta, exact)
        self.latest: Round | None = None
        self.best: Round | None = None
        self.rounds = self.least = 0

    def decide(self, event: Program) -> Cover:
        if not event.elements:
            return Cover([0] * len(event.costs), [])
        self.costs, self.per_unit = common_denominator(event.costs)
        frequency, parts = max(map(len, event.elements)), self.parts
        allowance = self.delta**3 / (8 * frequency)
        self.weights = weights = CoverWeights(event.elements, self.costs, allowance, self.exact)
        rate = self.delta / 2 / (frequency * parts)
        top, bottom = (1 - self.delta).as_integer_ratio()

        self.times_whole, self.in_parts = np.zeros(len(self.costs), np.int64), [0] * len(self.costs)
        total_coverage, total_cost = weights.zeros(), 0
        rounds_in_a_word = (2**63 - 1) // (frequency * parts)
        while True:
            sets = weights.cheapest(weights.total)
            missing, last_cost = weights.total - sets.weight_before, self.costs[sets.last]
            amount = parts * missing // sets.last_weight
            spent = int(np.add.reduce(weights.costs.take(sets.before)))
            bound = spent * sets.last_weight + last_cost * missing
            self.latest = Round(sets, missing, amount, bound, weights.of_element, weights.scale)
            best = self.best or self.latest
            if bound * best.sets.last_weight > best.bound * sets.last_weight:
                best = self.latest
            self.best = best

            self.times_whole[sets.before] += 1
            self.in_parts[sets.last] += amount
            total_cost += spent * parts + last_cost * amount
            coverage = sets.covered * parts
            coverage[weights.members(sets.last)] += amount
            if self.rounds == rounds_in_a_word:
                total_coverage = total_coverage.astype(object)
            total_coverage += coverage
            weights.shrink(coverage, rate)
            self.rounds += 1
            self.least = least = int(total_coverage[total_coverage.argmin()])
            self.on_round()

            if least > 0 and total_cost * top * best.sets.last_weight <= best.bound * least * bottom:
                x = [Fraction(min(amount, least), least) for amount in self._bought()]
                return Cover(x, self._prices(best))

    def so_far(self, event: Program) -> Cover | None:
        if self.best is None or not self.rounds:
            return None
        # While some element is hardly covered, completing the mean of the rounds is cheaper than scaling it.
        units = {self.rounds * self.parts, self.least} - {0}
        return Cover(completed(event.elements, self.costs, self._bought(), units), self._prices(self.best))

    def _bought(self) -> list[int]:
        pairs = zip(self.times_whole.tolist(), self.in_parts, strict=True)
        return [times * self.parts + parts for times, parts in pairs]

    def _price(self, of: Round) -> Fraction:
        """The last set's cost per weight."""
        return Fraction(self.costs[of.sets.last], of.sets.last_weight * self.per_unit)

    def _prices(self, of: Round) -> list[Fraction]:
        price = self._price(of)
        return [price * weight for weight in of.weights.tolist()]

    def _bound(self, of: Round) -> Fraction:
        return Fraction(of.bound, of.sets.last_weight * self.per_unit)

    @property
    def rounded(self) -> bool:
        return self.weights.rounded

    def state(self) -> dict[str, object]:
        shown = {"weights": self.weights.values(), "bought": {}, "bound": Fraction(0), "parts": self.parts}
        if (latest := self.latest) is None or self.best is None:
            return shown
        whole = dict.fromkeys(latest.sets.before.tolist(), Fraction(1))
        return shown | {
            "bought": whole | {latest.sets.last: Fraction(latest.amount, self.parts)},
            "bound": self._bound(latest),
            "part": latest.sets.last,
            "fraction": Fraction(latest.missing, latest.sets.last_weight),
            "price": self._price(latest) * latest.scale,
            "best": self._bound(self.best),
            "least": Fraction(self.least, self.parts),
        }
