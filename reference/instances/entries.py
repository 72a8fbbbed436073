"""Checks of the entries of an instance, whose errors name the field and the index."""

from collections.abc import Sequence, Sized
from fractions import Fraction
from functools import lru_cache

from deltaphi.reference.errors import InstanceError
from deltaphi.reference.numbers import abbreviate

# Equal entries share one object, which makes a wide instance far quicker to build and to hand to a solver.
_shared_fraction = lru_cache(maxsize=4096)(Fraction)


def rational_entry(value: object, name: str, field: str, index: int) -> Fraction:
    """Return an int or a `Fraction` as a `Fraction`, and raise `InstanceError` for anything else."""
    if type(value) is Fraction:
        return value
    if type(value) is int:
        return _shared_fraction(value)
    raise InstanceError(f"a {name} must be an int or a Fraction, not {type(value).__name__}", field, index)


def non_negative_entry(value: object, name: str, field: str, index: int) -> Fraction:
    """Like `rational_entry`, but also refuse a negative number."""
    number = rational_entry(value, name, field, index)
    if number.numerator < 0:
        raise InstanceError(f"the {name} {abbreviate(number)} is negative", field, index)
    return number


def row_width(rows: Sequence[Sized], width: int | None, field: str, columns: str) -> int:
    """The length that all rows share."""
    if width is None:
        width = len(rows[0]) if rows else 1
    if width < 1:
        raise InstanceError(f"there are no {columns}")
    for index, row in enumerate(rows):
        if len(row) != width:
            raise InstanceError(
                f"the row has {len(row)} entries, but there are {width} {columns}", field, index
            )
    return width
