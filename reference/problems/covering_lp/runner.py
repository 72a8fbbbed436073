"""The runner for the covering LP: it gives a solver the program, and checks the answer."""

from collections.abc import Sequence
from fractions import Fraction
from math import inf
from time import monotonic
from typing import Self

from deltaphi.reference.errors import TooSmallError
from deltaphi.reference.numbers import (
    Enclosure,
    Rational,
    common_denominator,
    exact_sum,
    format_decimal,
    format_rational,
)
from deltaphi.reference.players import Algorithm, Refusal
from deltaphi.reference.problems.covering_lp.events import Cover, Program
from deltaphi.reference.problems.set_cover.instance import SetCoverInstance
from deltaphi.reference.problems.set_cover.runner import CoverRunner
from deltaphi.reference.readers.json_fields import number_texts
from deltaphi.reference.runners.base import Observer, Progress
from deltaphi.reference.values import describe

# Between two looks at the answer so far, the solver gets this many times as long as the last look took.
_WORK_PER_LOOK = 10
_FIRST_LOOK_SECONDS = 1.5


class _TimeUp(BaseException):
    """Unwinds a solver, which must not catch it."""


class CoveringRunner(CoverRunner):
    """Plays an LP solver: `solve` once. An observer sees each round, and then the answer.

    `prices` are the solver's dual solution, and `lower_bound` is what they prove about the optimum.
    """

    def __init__(
        self, algorithm: Algorithm, program: SetCoverInstance, observer: Observer | None = None
    ) -> None:
        super().__init__(algorithm, observer)
        self.x = [Fraction(0)] * program.sets
        self.prices: Sequence[Rational] | None = None
        self.lower_bound: Fraction | None = None
        self._program = program
        self._refused = False
        self._cheapest: tuple[Fraction, list[Fraction]] | None = None

    @classmethod
    def ready_for(cls, algorithm: Algorithm, instance: SetCoverInstance, observer: Observer | None) -> Self:
        return cls(algorithm, instance, observer)

    def solve(self, progress: Progress | None = None) -> None:
        """Solve and check. Raises `TooSmallError` if the solver proves its budget too small."""
        event = Program(self._program.elements, self._program.costs)
        interrupted: list[BaseException] = []
        early = self.early
        deadline = monotonic() + ((early and early.seconds) or inf)
        due = monotonic() + _FIRST_LOOK_SECONDS

        def on_round() -> None:
            nonlocal deadline, due
            try:
                self._observe(event, None)
                if early is not None and (now := monotonic()) > min(due, deadline):
                    if not self._keep_best(event):
                        deadline = inf
                    elif now > deadline:
                        raise _TimeUp
                    elif early.tell is not None:
                        early.tell(str(self.standing))
                    due = monotonic() + max(_FIRST_LOOK_SECONDS, _WORK_PER_LOOK * (monotonic() - now))
                self._report(progress, None)
            except Exception as error:
                interrupted.append(error)
                raise
            self.steps += 1

        self.steps = 1
        self.player.on_round = on_round
        try:
            answer = self._ask(self.player.decide, event)
        except _TimeUp:
            self.stopped = "timeout"
            return
        except KeyboardInterrupt:
            if early is None or not self._keep_best(event):
                raise
            self.stopped = "interrupt"
            return
        finally:
            if interrupted:
                # The observer's own error must not be blamed on the solver.
                raise interrupted[0]
        self.prices = self.lower_bound = None
        self._check(answer)
        self._observe(event, answer)
        if isinstance(answer, Refusal):
            self._refused = True
            raise TooSmallError(answer.reason)

    def play(self, instance: SetCoverInstance, progress: Progress | None = None) -> None:
        """Solve this program."""
        self._program = instance
        self.solve(progress)

    @property
    def cost(self) -> Enclosure:
        """The cost of x."""
        return Enclosure.exactly(
            exact_sum(cost * x for cost, x in zip(self._program.costs, self.x, strict=True) if x)
        )

    @property
    def standing(self) -> str | None:
        if self.lower_bound is None or self._refused:
            return None
        cost, bound = self.cost.upper, self.lower_bound
        gap = f", a certified gap of {format_decimal(100 * (cost / bound - 1), 6)}%" if bound > 0 else ""
        return f"a cover costs {format_decimal(cost, 6)} and none less than {format_decimal(bound, 6)}{gap}"

    def instance(self) -> SetCoverInstance:
        """The program."""
        return self._program

    def details(self) -> dict[str, object]:
        if self.lower_bound is None:
            return {}
        x = None if self._refused else number_texts(self.x)
        prices, bound = number_texts(self.prices or ()), format_rational(self.lower_bound)
        stopped = {} if self.stopped is None else {"stopped": self.stopped}
        return {"certificate": {"x": x, "prices": prices, "lower_bound": bound}, **stopped}

    def _state(self) -> dict[str, object]:
        return {}

    def _keep_best(self, event: Program) -> bool:
        """Check the solver's answer so far, and keep the cheapest cover seen. Say whether there is one."""
        if (answer := self._ask(self.player.so_far, event)) is None:
            return False
        self._check(answer)
        if self._cheapest is None or self.cost.upper < self._cheapest[0]:
            self._cheapest = self.cost.upper, self.x
        self.x = self._cheapest[1]
        return True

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
        excess = exact_sum(
            income - cost * denominator
            for income, cost in pairs
            if income * cost.denominator > cost.numerator * denominator
        )
        return (sum(numerators) - excess) / denominator
