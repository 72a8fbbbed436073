"""One row of the tables in `methods`, and the loop that tries rows until one proves the goal."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from math import inf
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import Term
from deltaphi.proofs.prover.budget import Budget, OutOfTime
from deltaphi.proofs.prover.failures import Unproved, surviving_crashes

Run = TypeVar("Run", covariant=True)
Prove: TypeAlias = Callable[[Sequence[Theorem], Term, Budget], Theorem | None]


class Method(NamedTuple, Generic[Run]):
    """A way to prove goals, with when it is tried and how much work one try may take."""

    run: Run
    least: int = 0  # It is tried on goals that get an effort from `least` to `most`.
    most: float = inf
    seconds: float = inf
    share: float = 1  # Of the work that is left.

    def part_of(self, budget: Budget) -> Budget:
        """The budget for one try."""
        return budget.part(min(self.seconds, self.share * budget.left))


def first_proof(
    methods: Iterable[Method[Prove]], facts: Sequence[Theorem], goal: Term, budget: Budget
) -> Theorem | None:
    """The goal by the first method that proves it. One that runs out of work, or crashes, is passed over."""
    for method in methods:
        if budget.left <= 0:
            break
        with surviving_crashes(), suppress(OutOfTime, Unproved):
            if theorem := method.run(facts, goal, method.part_of(budget)):
                return theorem
    return None
