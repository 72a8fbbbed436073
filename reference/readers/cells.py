"""Turning many pieces of text into exact numbers, and naming the place of one that is wrong."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import repeat
from operator import mul
from typing import TypeVar

from deltaphi.reference.errors import InputError, InstanceError
from deltaphi.reference.numbers import Rational, parse_rational

Cell = TypeVar("Cell")
Value = TypeVar("Value")
Place = Callable[[int], str]
"""Names the place in the file of the entry with this index."""

# Short plain numbers, which `int` reads as `parse_rational` would, only far faster.
_INTEGERS = re.compile(r"(?: *+-?[0-9]{1,99}+ *+,)*+")
_DECIMALS = re.compile(r"(?:-?[0-9]{1,99}+(?:\.[0-9]{0,40}+)?+,)*+")


def convert(cells: Sequence[Cell], read: Callable[[Cell], Value], place: Place) -> list[Value]:
    """Read every cell. An InputError gains the place of its cell."""
    values: list[Value] = []
    try:
        values.extend(map(read, cells))
    except InputError as error:
        raise InputError(f"{place(len(values))}: {error}") from None
    return values


def _digits(pattern: re.Pattern[str], cells: Sequence[str]) -> list[int] | None:
    """If all cells are of the pattern's form, each as an integer with its decimal point left out."""
    joined = ",".join(cells)
    if joined.count(",") != len(cells) - 1 or not pattern.fullmatch(joined + ","):
        return None
    return list(map(int, map(str.replace, cells, repeat("."), repeat("")) if "." in joined else cells))


def numbers(cells: Sequence[str], place: Place) -> Sequence[Rational]:
    """Read numbers exactly."""
    return _digits(_INTEGERS, cells) or convert(cells, cache(parse_rational), place)


def scaled_numbers(cells: Sequence[str], place: Place) -> tuple[Sequence[Rational], int]:
    """Read numbers as numerators and one denominator, so that decimals need no fraction each."""
    fixed = len(cells[0].partition(".")[2]) if cells else 0
    if 0 < fixed <= 40 and (
        digits := _digits(re.compile(rf"(?:-?[0-9]{{1,99}}+\.[0-9]{{{fixed}}},)*+"), cells)
    ):
        # A log written with a fixed number of places needs no scaling cell by cell.
        return digits, 10**fixed
    if any("." in cell for cell in cells) and (digits := _digits(_DECIMALS, cells)):
        places = [len(cell.partition(".")[2]) for cell in cells]
        most = max(places)
        factors = [10 ** (most - count) for count in range(most + 1)]
        return list(map(mul, digits, map(factors.__getitem__, places))), 10**most
    return numbers(cells, place), 1


@contextmanager
def located(place: Place) -> Iterator[None]:
    """Replace the index in an instance's error by the place in the file."""
    try:
        yield
    except InstanceError as error:
        if error.index is None:
            raise
        raise InputError(f"{place(error.index)}: {error.cause}") from None
