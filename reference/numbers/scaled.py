"""A tuple of fractions that are not reduced until they are read."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any


class Scaled(Sequence[Fraction]):
    """Reads and compares as the tuple of each `numerators[k] / denominator`.

    Reducing long fractions costs more than all else in an audit, which therefore takes the integers.
    """

    def __init__(self, numerators: Sequence[int], denominator: int) -> None:
        self.numerators, self.denominator = tuple(numerators), denominator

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
