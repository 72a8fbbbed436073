"""Helpers for writing the test cases of an algorithm that has a specification."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from deltaphi.adversaries.catalogue import ADVERSARIES
from deltaphi.porting.transcripts import Case
from deltaphi.reference.instances.base import Instance
from deltaphi.reference.registry import load_algorithm

# This many halvings take a double to 0.
UNDERFLOW = 1100
TINY = Fraction(1, 10**30)
_DRAWS = tuple(Fraction(37 * step % 101, 101) for step in range(1, 102))


@dataclass(frozen=True)
class CaseMaker:
    """Makes the cases of one algorithm: `case("tie", "A tie taken as a no", instance, epsilon="1/2")`."""

    algorithm: str

    def __call__(
        self,
        name: str,
        catches: str,
        instance: Instance,
        draws: str = "",
        exact: bool = False,
        **options: Any,
    ) -> Case:
        return Case(self.algorithm, name, catches, instance, options, tuple(numbers(draws)) or _DRAWS, exact)

    def attacks(self, adversary: str, size: int, **options: Any) -> Iterator[Case]:
        """A case for each instance that an adversary builds."""
        victim = load_algorithm(self.algorithm, **options)
        for number, instance in enumerate(ADVERSARIES[adversary].candidates(victim, size, 0), 1):
            catches = f"Any departure on an instance of the adversary {adversary}"
            yield self(f"adversary-{adversary}-{number}", catches, instance, **options)


def numbers(text: str) -> list[Any]:
    """Parse rationals separated by spaces, with None for a dash: `1/2 - 3` gives 1/2, None and 3."""
    return [None if word == "-" else Fraction(word) for word in text.split()]
