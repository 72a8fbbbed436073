"""A real number known to lie between two rationals."""

from dataclasses import dataclass
from fractions import Fraction

from deltaphi.reference.numbers.rationals import Rational
from deltaphi.reference.numbers.text import abbreviate, format_decimal, format_rational


@dataclass(frozen=True, slots=True)
class Enclosure:
    """A quantity with `lower` ≤ value ≤ `upper`. The ends are equal when the value is exact."""

    lower: Fraction
    upper: Fraction

    def __post_init__(self) -> None:
        if self.lower is not self.upper and self.lower > self.upper:
            raise ValueError("the lower end of an enclosure is above its upper end")

    @classmethod
    def exactly(cls, value: Rational) -> "Enclosure":
        """The enclosure of one rational."""
        end = value if isinstance(value, Fraction) else Fraction(value)
        return cls(end, end)

    @property
    def is_exact(self) -> bool:
        """Whether the ends are equal."""
        return self.lower == self.upper

    def __contains__(self, value: Rational) -> bool:
        return self.lower <= value <= self.upper

    def __add__(self, other: "Enclosure") -> "Enclosure":
        return Enclosure(self.lower + other.lower, self.upper + other.upper)

    def __sub__(self, other: "Enclosure") -> "Enclosure":
        return Enclosure(self.lower - other.upper, self.upper - other.lower)

    def __truediv__(self, other: "Enclosure") -> "Enclosure":
        if 0 in other:
            raise ZeroDivisionError("the divisor's enclosure contains 0")
        quotients = [a / b for a in {self.lower, self.upper} for b in {other.lower, other.upper}]
        return Enclosure(min(quotients), max(quotients))

    def to_json(self) -> dict[str, str]:
        """The quantity as every command prints it."""
        return {"lower": format_rational(self.lower), "upper": format_rational(self.upper)}

    def __str__(self) -> str:
        if self.is_exact:
            return abbreviate(self.lower)
        lower, upper = format_decimal(self.lower), format_decimal(self.upper)
        return f"about {lower}" if lower == upper else f"between about {lower} and {upper}"


def format_quantity(value: Enclosure | Rational, *, whole: bool = False) -> str:
    """Write a result for people: `4`, `3/2 (1.5)`, or `about 1.414213562` if it is long or not exact.

    With `whole`, a long exact value is followed by all its digits.
    """
    if isinstance(value, Enclosure):
        if not value.is_exact:
            return str(value)
        value = value.lower
    exact, short = format_rational(value), abbreviate(value)
    if short != exact:
        return f"{short}, exactly {exact}" if whole else short
    return exact if value.denominator == 1 else f"{exact} ({format_decimal(value)})"
