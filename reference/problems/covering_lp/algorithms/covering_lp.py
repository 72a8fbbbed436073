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

from deltaphi.reference.numbers import common_denominator
from deltaphi.reference.numbers.cover_weights import CoverWeights
from deltaphi.reference.parameters import DEFAULT_RATE, accuracy
from deltaphi.reference.problems.covering_lp.events import Cover, Program
from deltaphi.reference.problems.covering_lp.problem import CoverSolver


class CoveringLP(CoverSolver):
    """Amounts of a set are counted in `parts` (K) per unit, and costs as integers in a unit of their own."""

    def __init__(self, delta: Fraction = DEFAULT_RATE, exact: bool = False) -> None:
        self.delta = accuracy(delta)
        self.parts = ceil(4 / delta**2)
        self.exact = exact
        self.weights = CoverWeights((), (), delta, exact)
        self.bought: dict[int, int] = {}
        self.bound = Fraction(0)
        self.round: dict[str, object] = {}

    def decide(self, event: Program) -> Cover:
        if not event.elements:
            return Cover([0] * len(event.costs), [])
        costs, per_unit = common_denominator(event.costs)
        frequency = max(map(len, event.elements))
        allowance = self.delta**3 / (8 * frequency)
        self.weights = weights = CoverWeights(event.elements, costs, allowance, self.exact)
        rate = self.delta / 2 / (frequency * self.parts)

        total_bought = [0] * len(costs)
        total_coverage = [0] * len(event.elements)
        total_cost = 0
        best_bound = Fraction(-1)
        while True:
            self.bought, cost, price = self._knapsack(costs)
            self.bound = cost / per_unit
            self.round["price"] = price * weights.scale / per_unit
            if cost > best_bound:
                best_bound, best_price, best_weights = cost, price / per_unit, list(weights.of_element)

            coverage: dict[int, int] = {}
            for index, amount in self.bought.items():
                total_bought[index] += amount
                total_cost += amount * costs[index]
                for element in weights.members[index]:
                    coverage[element] = coverage.get(element, 0) + amount
                    total_coverage[element] += amount
            weights.shrink(coverage, rate)
            least = min(total_coverage)
            self.round |= {"best": best_bound / per_unit, "least": Fraction(least, self.parts)}
            self.on_round()

            if least > 0 and total_cost * (1 - self.delta) <= best_bound * least:
                x = [Fraction(min(amount, least), least) for amount in total_bought]
                return Cover(x, [best_price * weight for weight in best_weights])

    def _knapsack(self, costs: list[int]) -> tuple[dict[int, int], Fraction, Fraction]:
        """The amounts bought, their cost before rounding down, and the last set's cost per weight."""
        bought = {}
        spent = 0
        missing = self.weights.total
        for index, weight in self.weights.cheapest_first():
            if weight >= missing:
                bought[index] = self.parts * missing // weight
                self.round |= {"part": index, "fraction": Fraction(missing, weight)}
                price = Fraction(costs[index], weight)
                return bought, spent + price * missing, price
            bought[index] = self.parts
            spent += costs[index]
            missing -= weight
        raise AssertionError("all sets together cover every element")

    @property
    def rounded(self) -> bool:
        return self.weights.rounded

    def state(self) -> dict[str, object]:
        bought = {index: Fraction(amount, self.parts) for index, amount in self.bought.items()}
        weights = self.weights.values()
        return {"weights": weights, "bought": bought, "bound": self.bound, "parts": self.parts, **self.round}
