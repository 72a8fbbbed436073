"""Turning many pieces of text into exact numbers, and naming the place of one that is wrong."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from decimal import Decimal
from functools import cache
from itertools import accumulate, repeat
from math import lcm
from operator import mul
from typing import TypeVar

from deltaphi.reference.errors import InputError, InstanceError
from deltaphi.reference.numbers import Rational, parse_rational
from deltaphi.reference.numbers.rounding import SMALL_BITS

Cell = TypeVar("Cell")
Value = TypeVar("Value")
Place = Callable[[int], str]
"""Names the place in the file of the entry with this index."""

# Short plain numbers, which `int` reads as `parse_rational` would, only far faster.
_WHOLE = "-?[0-9]{1,99}+"
_MAX_PLACES = 40
_DECIMAL = rf"{_WHOLE}(?:\.[0-9]{{0,{_MAX_PLACES}}}+)?"


def convert(cells: Sequence[Cell], read: Callable[[Cell], Value], place: Place) -> list[Value]:
    """Read every cell. An InputError gains the place of its cell."""
    values: list[Value] = []
    try:
        values.extend(map(read, cells))
    except InputError as error:
        raise InputError(f"{place(len(values))}: {error}") from None
    return values


def _all_match(pattern: str, cells: Sequence[str]) -> bool:
    """Whether there are cells, and each has this form. One match of them all is faster than many."""
    joined = ",".join(cells)
    # Before Python 3.11.5, `*+` can keep part of a failed repeat. A part never takes in the last comma.
    return joined.count(",") == len(cells) - 1 and bool(re.fullmatch(f"(?:{pattern},)*+", joined + ","))


def numbers(cells: Sequence[str], place: Place) -> Sequence[Rational]:
    """Read numbers exactly."""
    if _all_match(f" *+{_WHOLE} *+", cells):
        return list(map(int, cells))
    return convert(cells, cache(parse_rational), place)


def scaled_numbers(cells: Sequence[str], place: Place) -> tuple[Sequence[Rational], int]:
    """Read numbers as numerators over one denominator, so that they need no fraction each.

    `1.5, 2` gives `[15, 20]` over 10, and `1/2, 1/3` gives `[3, 2]` over 6. Where the forms are mixed or
    the common denominator would be long, the numerators are fractions and the denominator is 1.
    """
    fixed = len(cells[0].partition(".")[2]) if cells else 0
    if 0 < fixed <= _MAX_PLACES and _all_match(rf"{_WHOLE}\.[0-9]{{{fixed}}}", cells):
        return list(_digits(cells)), 10**fixed
    joined = "".join(cells).lower()
    if "e" in joined and _all_match(f"{_DECIMAL}(?:[eE][-+]?[0-9][0-9]?+)?", cells):
        cells = [format(Decimal(cell), "f") if "e" in cell.lower() else cell for cell in cells]
    if ("." in joined or "e" in joined) and _all_match(_DECIMAL, cells):
        places = [len(cell.partition(".")[2]) for cell in cells]
        return _over_one_denominator(_digits(cells), places, {count: 10**count for count in set(places)})
    if "/" in joined and _all_match(f"{_WHOLE}(?:/[1-9][0-9]{{0,99}}+)?", cells):
        bottoms = [cell.partition("/")[2] for cell in cells]
        denominators = {text: int(text or 1) for text in set(bottoms)}
        if all(common.bit_length() <= SMALL_BITS for common in accumulate(denominators.values(), lcm)):
            tops = [int(cell.partition("/")[0]) for cell in cells]
            return _over_one_denominator(tops, bottoms, denominators)
    return numbers(cells, place), 1


def _digits(decimals: Iterable[str]) -> Iterator[int]:
    """Each decimal as an integer, with its point left out: 125 for "1.25"."""
    return map(int, map(str.replace, decimals, repeat("."), repeat("")))


def _over_one_denominator(
    numerators: Iterable[int], keys: Iterable[Cell], denominators: Mapping[Cell, int]
) -> tuple[list[int], int]:
    """Bring fractions to one denominator. That of `numerators[i]` is `denominators[keys[i]]`."""
    common = lcm(*denominators.values())
    factors = {key: common // denominator for key, denominator in denominators.items()}
    return list(map(mul, numerators, map(factors.__getitem__, keys))), common


@contextmanager
def located(place: Place) -> Iterator[None]:
    """Replace the index in an instance's error by the place in the file."""
    try:
        yield
    except InstanceError as error:
        if error.index is None:
            raise
        raise InputError(f"{place(error.index)}: {error.cause}") from None
