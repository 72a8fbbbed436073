"""When exact numbers count as too long, and how they are rounded then."""

from collections.abc import Iterable
from fractions import Fraction

from deltaphi.reference.errors import InputError
from deltaphi.reference.numbers.enclosure import Enclosure
from deltaphi.reference.numbers.unreduced import reduce

SMALL_BITS = 4096
"""Numbers are exact while their denominators have at most this many bits."""

EXACT_LIMIT_BITS = 2**19
"""Where a run that may not round gives up."""

_ENCLOSURE_BITS = 192
_GRID_BITS = 128

GRID_ALLOWANCE = Fraction(1, 2**_GRID_BITS)
"""What all the roundings on a `RefiningGrid` may add together."""


class SizeLimitError(InputError):
    """A run that may not round met a number past `EXACT_LIMIT_BITS`."""


def must_round(integers: Iterable[int], exact: bool) -> bool:
    """Whether any of the integers has more than `SMALL_BITS` bits, so that it is time to round.

    With `exact` the answer is always no, but an integer past `EXACT_LIMIT_BITS` raises `SizeLimitError`.
    """
    bits = max(map(int.bit_length, integers), default=0)
    if exact and bits > EXACT_LIMIT_BITS:
        raise SizeLimitError(
            f"an exact number has grown past the limit of {EXACT_LIMIT_BITS:,} bits; run without --exact"
        )
    return not exact and bits > SMALL_BITS


def divide_up(numerator: int, denominator: int) -> int:
    """The ceiling of a quotient."""
    return -(-numerator // denominator)


class Total:
    """A running sum: exact while it is small, then a rigorous enclosure."""

    def __init__(self, exact: bool) -> None:
        self._exact = exact
        self._sum = Fraction(0)
        self._ends: tuple[int, int] | None = None

    def add(self, numerator: int, denominator: int, error: int = 0) -> None:
        """Add a term that lies within `error / denominator` of `numerator / denominator`."""
        if self._ends is not None:
            lower, upper = self._ends
            self._ends = (
                lower + ((numerator - error) << _ENCLOSURE_BITS) // denominator,
                upper + divide_up((numerator + error) << _ENCLOSURE_BITS, denominator),
            )
        elif error or must_round([self._sum.denominator], self._exact):
            self._ends = (0, 0)
            self.add(*self._sum.as_integer_ratio())
            self.add(numerator, denominator, error)
        elif numerator:
            self._sum += Fraction(numerator, denominator)

    @property
    def value(self) -> Enclosure:
        """The sum so far."""
        if self._ends is None:
            return Enclosure.exactly(self._sum)
        return Enclosure(*(Fraction(end, 1 << _ENCLOSURE_BITS) for end in self._ends))


class RefiningGrid:
    """Leaves numbers alone until one is no longer small, and from then on rounds all of them up.

    At step t the grid's spacing is at most 2⁻¹²⁸ / (variables · t · (t + 1)), so all roundings of all
    variables together add less than 2⁻¹²⁸.
    """

    def __init__(self, variables: int, exact: bool) -> None:
        self._bits = _GRID_BITS + variables.bit_length()
        self._exact = exact
        self.in_use = False

    def round_up(self, quotients: list[tuple[int, int]], step: int) -> list[Fraction]:
        """Round the values of step number `step`, counted from 1. Each is a numerator and a denominator."""
        if not self.in_use:
            values = [reduce(top, bottom) for top, bottom in quotients]
            self.in_use = must_round((value.denominator for value in values), self._exact)
            if not self.in_use:
                return values
        bits = self._bits + 2 * step.bit_length()
        return [Fraction(divide_up(top << bits, bottom), 1 << bits) for top, bottom in quotients]
