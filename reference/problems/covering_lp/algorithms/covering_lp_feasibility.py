"""The covering LP under a budget, for equal costs.

Problem: within a budget B, cover each element to 1 − δ, or show that B is below the optimum.
Rule: each round, spend all of B on the set whose elements weigh most, and multiply their weights by
1 − δ/2. If that set holds less than 1/B of the weight, B is too small. The answer is the mean of the rounds.
Guarantee: the theorem `covering-lp-feasibility`.
Source: The weighted majority algorithm, Figure 2.
Departures:
- Unequal costs are refused: with them the weights of Figure 2 turn negative.
- The loss is 1 for a covered element and 0 for any other, and the weights are rounded up.
- It stops as soon as the mean covers to 1 − δ, which the theorem says it will in time.
- With no budget, it runs at δ/2 and bisects B over [1, m] until the ends are within a factor 1 + δ/2,
  because the optimum need not be a whole number. The last cover is scaled to cover every element.
"""

from fractions import Fraction

from deltaphi.reference.numbers import abbreviate, exact_sum
from deltaphi.reference.numbers.cover_weights import CoverWeights
from deltaphi.reference.parameters import DEFAULT_RATE, accuracy, positive
from deltaphi.reference.players import Refusal
from deltaphi.reference.problems.covering_lp.events import Cover, Program
from deltaphi.reference.problems.covering_lp.problem import CoverSolver
from deltaphi.reference.problems.set_cover.instance import unequal_costs


class CoveringFeasibility(CoverSolver):
    """Inside, a budget is a number of sets: the user's budget over the one cost."""

    def __init__(
        self, delta: Fraction = DEFAULT_RATE, budget: Fraction | None = None, exact: bool = False
    ) -> None:
        self.delta = accuracy(delta)
        self.budget = None if budget is None else positive("budget", budget)
        self.exact = exact
        self.weights = CoverWeights((), (), delta, exact)
        self.round: dict[str, object] = {}
        self.rounded_before = False

    def decide(self, event: Program) -> Cover | Refusal:
        cost = event.costs[0]
        if any(other != cost for other in event.costs):
            raise unequal_costs()
        if not event.elements or cost == 0:
            return Cover([1 if event.elements else 0] * len(event.costs))
        if self.budget is not None:
            return self._attempt(event, self.budget / cost, self.delta)

        low, high = Fraction(1), Fraction(len(event.costs))
        cover = Cover([1] * len(event.costs))
        prices = None
        while high > low * (1 + self.delta / 2):
            middle = (low + high) / 2
            answer = self._attempt(event, middle, self.delta / 2)
            if isinstance(answer, Refusal):
                low, prices = middle, answer.prices
            else:
                high, cover = middle, answer
        least = min(exact_sum([cover.x[index] for index in sets]) for sets in event.elements)
        self.round |= {"low": low, "high": high, "least": least}
        return Cover([amount / least for amount in cover.x], prices)

    def _attempt(self, program: Program, budget: Fraction, delta: Fraction) -> Cover | Refusal:
        self.rounded_before = self.rounded
        allowance = delta**3 / (8 * max(budget, Fraction(1)))
        self.weights = weights = CoverWeights(
            program.elements, [1] * len(program.costs), allowance, self.exact
        )
        rate, enough = delta / 2, (1 - delta) / budget
        times_chosen = [0] * len(program.costs)
        times_covered = weights.zeros()
        rounds = 0
        while True:
            *_, chosen, heaviest = weights.cheapest(1)
            rounds += 1
            self.round = {"budget": budget, "delta": delta, "round": rounds, "chosen": chosen}
            if heaviest * budget.numerator < weights.total * budget.denominator:
                price = program.costs[0] / heaviest
                reason = f"the weights show that any cover costs at least {abbreviate(price * weights.total)}"
                return Refusal(reason, [price * weight for weight in weights.of_element.tolist()])

            times_chosen[chosen] += 1
            losses = weights.zeros()
            losses[weights.members(chosen)] = 1
            times_covered += losses
            weights.shrink(losses, rate)
            self.on_round()

            if int(times_covered[times_covered.argmin()]) * enough.denominator >= rounds * enough.numerator:
                return Cover([budget * times / rounds for times in times_chosen])

    @property
    def rounded(self) -> bool:
        return self.rounded_before or self.weights.rounded

    def state(self) -> dict[str, object]:
        return {"weights": self.weights.values(), **self.round}
