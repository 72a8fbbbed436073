"""Whether the numbers and choices in a port's reply mean the same as the reference's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from deltaphi.porting.messages import Reply, printable
from deltaphi.reference.numbers import abbreviate, exact_sum, format_decimal

_MOST_SHORTFALL = Fraction(1, 2**128)
_ZERO, _ONE = Fraction(0), Fraction(1)


class Mismatch(NamedTuple):
    """How a port's reply differs from the reference's.

    If they differ in a discrete choice, `chosen` is the port's choice, or `REFUSED` if the port refused.
    """

    cause: str
    chosen: int | None = None


REFUSED = -1


@dataclass(frozen=True)
class Tolerance:
    """Two numbers agree if they differ by at most `error` · max(1, |expected|)."""

    error: Fraction

    def allows(self, expected: Fraction, actual: Fraction, slack: Fraction = _ZERO) -> bool:
        """Whether two numbers agree."""
        return abs(actual - expected) <= slack + self.error * max(_ONE, abs(expected))

    def odds(self, expected: Reply, actual: Reply) -> Mismatch | None:
        """How the port's weights differ from the reference's as probabilities, or None if they agree."""
        if expected.weights is None:
            return None
        if actual.weights is None or len(actual.weights) != len(expected.weights):
            return Mismatch(f'"weights" must be a list of {len(expected.weights)} numbers')
        wanted, given = exact_sum(expected.weights), exact_sum(actual.weights)
        if given <= 0 or min(actual.weights) < 0:
            return Mismatch("the weights must be at least 0, and not all 0")
        if actual.shortfall > _MOST_SHORTFALL * given:
            return Mismatch("the shortfall is more than 2^-128 of the weights")
        return self.tables(
            "probability of choice",
            {choice: weight / wanted for choice, weight in enumerate(expected.weights)},
            {choice: weight / given for choice, weight in enumerate(actual.weights)},
            expected.shortfall / wanted + actual.shortfall / given,
        )

    def lists(
        self, field: str, name: str, expected: Sequence[Fraction] | None, actual: Sequence[Fraction] | None
    ) -> Mismatch | None:
        """Compare a field that is a list. `name` says what an entry is."""
        if expected is None:
            return None
        if actual is None or len(actual) != len(expected):
            return Mismatch(f'"{field}" must be a list of {len(expected)} numbers')
        return self.tables(name, dict(enumerate(expected)), dict(enumerate(actual)))

    def tables(
        self,
        name: str,
        expected: Mapping[int, Fraction],
        actual: Mapping[int, Fraction],
        slack: Fraction = _ZERO,
    ) -> Mismatch | None:
        """The first index at which two tables of numbers disagree, or None. A missing number is 0."""
        if expected == actual:
            return None
        for index in sorted(expected.keys() | actual.keys()):
            wanted, given = expected.get(index, _ZERO), actual.get(index, _ZERO)
            if not self.allows(wanted, given, slack):
                error = abs(given - wanted)
                return Mismatch(
                    f"the {name} {index} must be {abbreviate(wanted)}; "
                    f"the port's is {format_decimal(error, 3)} too {'high' if given > wanted else 'low'}"
                )
        return None


def compare_faults(expected: Reply, actual: Reply) -> Mismatch | None:
    """A mismatch if the port reports an error, or if only one side calls the instance unsuitable."""
    if actual.error is not None:
        return Mismatch(f"the port reports an error: {printable(actual.error)}")
    if (expected.unsuitable is None) != (actual.unsuitable is None):
        return Mismatch(f"the instance is {'suitable' if expected.unsuitable is None else 'unsuitable'}")
    return None


def compare_refusals(expected: Reply, actual: Reply, chosen: int | None = None) -> Mismatch | None:
    """A mismatch if only one side refuses the target or budget. `chosen` is what the port chose instead."""
    if expected.refusal is None and actual.refusal is not None:
        return Mismatch("the port refuses, and the reference does not", REFUSED)
    if expected.refusal is not None and actual.refusal is None:
        return Mismatch("the reference refuses, and the port does not", chosen)
    return None


def compare_choices(name: str, expected: Reply, actual: Reply) -> Mismatch | None:
    """Compare a field that is an index."""
    wanted, given = getattr(expected, name), getattr(actual, name)
    if wanted is None or given == wanted:
        return None
    if given is None:
        return Mismatch(f'the reply lacks "{name}"')
    return Mismatch(f"the {name} must be {wanted}, not {abbreviate(given)}", given if given >= 0 else None)
