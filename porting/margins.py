"""How narrowly the reference made a discrete decision, measured on the state that an observer sees."""

from dataclasses import dataclass
from fractions import Fraction

from deltaphi.reference.numbers import Enclosure, format_rational


@dataclass(frozen=True)
class Margin:
    """How far the reference's decision was from the port's. It is 0 for a tie.

    `exact` is a rational, or a closed form where the margin is irrational, and `value` encloses it. `meaning`
    says what it measures, and `magnitude` is the size of the numbers that were compared, at least 1.
    """

    exact: str
    value: Enclosure
    meaning: str
    magnitude: Fraction = Fraction(1)

    @classmethod
    def of(cls, value: Fraction, meaning: str, magnitude: Fraction = Fraction(1)) -> "Margin":
        """A margin that is rational."""
        return cls(format_rational(value), Enclosure.exactly(value), meaning, magnitude)

    def is_within(self, tolerance: Fraction) -> bool:
        """Whether errors of this relative size could have turned the decision."""
        return self.value.upper <= tolerance * self.magnitude
