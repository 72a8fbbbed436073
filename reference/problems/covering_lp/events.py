"""What an LP solver is told, and what it answers."""

from collections.abc import Sequence
from fractions import Fraction

from msgspec import Struct

from deltaphi.reference.numbers import Rational
from deltaphi.reference.players import Event


class Program(Event, frozen=True):
    """A whole covering LP: the sets of each element, and the cost of each set."""

    elements: tuple[tuple[int, ...], ...]
    costs: tuple[Fraction, ...]


class Cover(Struct, frozen=True):
    """A solution of the covering LP, and optionally a price for each element, which bounds the optimum."""

    x: Sequence[Rational]
    prices: Sequence[Rational] | None = None
