"""The parts of an instance's JSON, read with errors that name the key and the index."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from deltaphi.reference.errors import InputError
from deltaphi.reference.numbers import Rational, format_rational
from deltaphi.reference.numbers.text import quote
from deltaphi.reference.readers.cells import convert
from deltaphi.reference.values import kind_of, number_from, whole

_REMARKS = {"id", "name", "comment", "description"}
_WIDEST_EMPTY = 1_000_000


def check_keys(value: object, required: set[str], optional: set[str]) -> None:
    """Refuse anything but an object with these keys, and perhaps remarks."""
    if not isinstance(value, dict):
        raise InputError(f"expected an object with the keys {' and '.join(sorted(required))}")
    for key in value:
        if key not in required | optional | _REMARKS:
            raise InputError(
                f"unknown key {quote(key)}; the keys are {', '.join(sorted(required | optional))}"
            )
    if lacking := required - value.keys():
        raise InputError(f"the key {min(lacking)!r} is missing")


def json_list(value: object, name: str) -> list[Any]:
    """A value that must be a list."""
    if not isinstance(value, list):
        raise InputError(f"{name}: expected a list, not {kind_of(value)}")
    return value


def json_row(value: object, name: str, read: Callable[[Any], Any]) -> list[Any]:
    """A list whose entries are read with `read`, unless all are integers."""
    cells = json_list(value, name)
    return cells if set(map(type, cells)) <= {int} else convert(cells, read, lambda index: f"{name}[{index}]")


def json_rows(value: dict[str, Any], name: str, read: Callable[[Any], Any]) -> list[list[Any]]:
    """The list of lists under a key."""
    cell = remembering(read)
    return [json_row(row, f"{name}[{index}]", cell) for index, row in enumerate(json_list(value[name], name))]


def remembering(read: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """The same function, but a string that recurs is read only once."""
    remembered = cache(read)
    return lambda entry: remembered(entry) if type(entry) is str else read(entry)


def json_count(value: dict[str, Any], name: str) -> int | None:
    """The whole number under a key, if the key is there."""
    return convert([value[name]], index_from, lambda _: name)[0] if name in value else None


def json_width(value: dict[str, Any], name: str, rows: list[list[Any]]) -> int | None:
    """The stated width of a table, which one with no rows needs."""
    width = json_count(value, name)
    if width is not None and width > max(_WIDEST_EMPTY, len(rows[0]) if rows else 0):
        raise InputError(f"{name}: the count is beyond the rows' length and the limit of {_WIDEST_EMPTY:,}")
    return width


def index_from(value: object) -> int:
    """Read a whole number, such as a count or an index, from decoded JSON."""
    return whole(number_from(value))


def number_texts(numbers: Iterable[Rational | None]) -> list[str | None]:
    """Numbers as JSON holds them."""
    return [None if number is None else format_rational(number) for number in numbers]
