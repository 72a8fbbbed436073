"""Fractional set cover: online, and as one linear program."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from operator import mul

from deltaphi.reference.errors import TooSmallError
from deltaphi.reference.instances import SetCoverInstance
from deltaphi.reference.numbers import Enclosure, Rational, common_denominator, exact_sum
from deltaphi.reference.protocols import Algorithm, Cover, Element, Problem, Program, Refusal
from deltaphi.reference.runners.base import Observer, Progress, Runner, describe


class _CoverRunner(Runner):
    x: list[Fraction]

    @property
    def decisions(self) -> list[Fraction]:
        """The x of each set."""
        return self.x

    def _require_covered(self, sets: Iterable[int], least: Rational, element: int) -> None:
        coverage = exact_sum([self.x[index] for index in sets])
        if coverage < least:
            raise self._illegal(
                f"element {element} is covered to {describe(coverage)}, below {describe(least)}"
            )


class SetCoverRunner(_CoverRunner):
    """Plays an online cover: `cover` one element after another. `x` holds the solution so far."""

    problem = Problem.SET_COVER

    def __init__(
        self, algorithm: Algorithm, sets: int, observer: Observer | None = None, *, set_cost: Rational = 1
    ) -> None:
        super().__init__(algorithm, observer, sets)
        self.x = [Fraction(0)] * sets
        self._set_cost = set_cost
        self._elements: list[tuple[int, ...]] = []

    def cover(self, sets: Iterable[int]) -> Mapping[int, Rational]:
        """Present an element that lies in these sets, and return the new x of the sets that were raised."""
        event = Element(tuple(sorted(set(sets))))
        self._elements.append(event.sets)
        self.steps += 1
        raised = self._ask(self.player.decide, event)
        if not isinstance(raised, Mapping):
            raise self._illegal(
                f"the decision must be a dict from sets to their new x, not {describe(raised)}"
            )
        for index, value in raised.items():
            self._index(index, len(self.x), "set")
            if self._amount(value, f"x[{index}]") < self.x[index]:
                raise self._illegal(f"x[{index}] falls from {describe(self.x[index])} to {describe(value)}")
            self.x[index] = value if isinstance(value, Fraction) else Fraction(value)
        self._require_covered(event.sets, 1, self.steps - 1)
        self._observe(event, raised)
        return raised

    def play(self, instance: SetCoverInstance, progress: Progress | None = None) -> None:
        """Cover every element."""
        for sets in instance.elements:
            self.cover(sets)
            self._report(progress, len(instance))

    @property
    def cost(self) -> Enclosure:
        """The cost of x."""
        return Enclosure.exactly(exact_sum(self.x) * self._set_cost)

    def instance(self) -> SetCoverInstance:
        """The elements so far."""
        return SetCoverInstance(len(self.x), self._elements, [self._set_cost] * len(self.x))

    def _state(self) -> dict[str, object]:
        return {"x": tuple(self.x)}


class CoveringRunner(_CoverRunner):
    """Plays an LP solver: `solve` once. An observer sees each round, and then the answer.

    `prices` are the solver's dual solution, and `lower_bound` is what they prove about the optimum.
    """

    problem = Problem.COVERING_LP

    def __init__(
        self, algorithm: Algorithm, program: SetCoverInstance, observer: Observer | None = None
    ) -> None:
        super().__init__(algorithm, observer)
        self.x = [Fraction(0)] * program.sets
        self.prices: Sequence[Rational] | None = None
        self.lower_bound: Fraction | None = None
        self._program = program

    def solve(self, progress: Progress | None = None) -> None:
        """Solve and check. Raises `TooSmallError` if the solver proves its budget too small."""
        event = Program(self._program.elements, self._program.costs)
        interrupted: list[BaseException] = []

        def on_round() -> None:
            try:
                self._observe(event, None)
                self._report(progress, None)
            except Exception as error:
                interrupted.append(error)
                raise
            self.steps += 1

        self.steps = 1
        self.player.on_round = on_round
        try:
            answer = self._ask(self.player.decide, event)
        finally:
            if interrupted:
                # The observer's own error must not be blamed on the solver.
                raise interrupted[0]
        self._check(answer)
        self._observe(event, answer)
        if isinstance(answer, Refusal):
            raise TooSmallError(answer.reason)

    def play(self, instance: SetCoverInstance, progress: Progress | None = None) -> None:
        """Solve this program."""
        self._program = instance
        self.solve(progress)

    @property
    def cost(self) -> Enclosure:
        """The cost of x."""
        return Enclosure.exactly(exact_sum(map(mul, self._program.costs, self.x)))

    def instance(self) -> SetCoverInstance:
        """The program."""
        return self._program

    def _state(self) -> dict[str, object]:
        return {}

    def _check(self, answer: object) -> None:
        options = self.algorithm.options
        budget = options.get("budget")
        if not isinstance(answer, Cover | Refusal):
            raise self._illegal(f"the decision must be a Cover, not {describe(answer)}")
        if answer.prices is not None:
            self.prices = self._amounts(answer.prices, len(self._program), "the prices")
            self.lower_bound = self._proved_by(self.prices)
        if isinstance(answer, Refusal):
            if budget is None or self.lower_bound is None or self.lower_bound <= budget:
                raise self._illegal("a refusal needs a budget, and prices that prove it too small")
            return
        self.x = [Fraction(value) for value in self._amounts(answer.x, len(self.x), "x")]
        least = 1 if budget is None else 1 - options.get("delta", 0)
        for element, sets in enumerate(self._program.elements):
            self._require_covered(sets, least, element)
        if budget is not None and self.cost.lower > budget:
            raise self._illegal(f"the cost {self.cost} is above the budget {describe(budget)}")

    def _proved_by(self, prices: Sequence[Rational]) -> Fraction:
        """Weak duality with 0 ≤ x ≤ 1: the sum of the prices, less what each set collects above its cost."""
        numerators, denominator = common_denominator(prices)
        collected = [0] * self._program.sets
        for price, sets in zip(numerators, self._program.elements, strict=True):
            for index in sets:
                collected[index] += price
        pairs = zip(collected, self._program.costs, strict=True)
        excess = exact_sum(max(Fraction(0), income - cost * denominator) for income, cost in pairs)
        return (sum(numerators) - excess) / denominator
