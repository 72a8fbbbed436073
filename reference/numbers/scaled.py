"""A tuple of fractions that are not reduced until they are read."""

from array import array
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

from deltaphi.reference.numbers.rationals import Rational, common_denominator


class Scaled(Sequence[Fraction]):
    """Reads and compares as the tuple of each `numerators[k] / denominator`.

    Reducing long fractions costs more than all else in an audit, which therefore takes the integers.
    Numerators that come in an `array` stay in one, which takes a fifth of the memory.
    """

    def __init__(self, numerators: Sequence[int], denominator: int) -> None:
        self.numerators: Sequence[int] = numerators[:] if isinstance(numerators, array) else tuple(numerators)
        self.denominator = denominator

    @classmethod
    def of(cls, values: Sequence[Rational]) -> "Scaled":
        """Any rationals over one denominator."""
        return values if isinstance(values, Scaled) else cls(*common_denominator(values))

    @cached_property
    def _fractions(self) -> tuple[Fraction, ...]:
        return tuple(Fraction(numerator, self.denominator) for numerator in self.numerators)

    def __len__(self) -> int:
        return len(self.numerators)

    def __getitem__(self, place: Any) -> Any:
        return self._fractions[place]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Scaled | tuple) and tuple(self) == tuple(other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __repr__(self) -> str:
        return repr(tuple(self))
