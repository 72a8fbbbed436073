"""Plain values, which requests and decisions are: integers, rationals, strings, and tuples or sets."""

import re
import reprlib
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

from deltaphi.reference.errors import InputError
from deltaphi.reference.labels import Label
from deltaphi.reference.numbers import Rational, abbreviate, format_rational, parse_rational
from deltaphi.reference.numbers.text import quote

_PLAIN = frozenset({int, str, Fraction, bool, type(None), Label})
_QUOTIENT = re.compile(r"-?\d+/\d+")
MAX_DEPTH = 32


def frozen(value: object, depth: int = 0) -> Any:
    """The value with each list as a tuple and each set as a frozenset. Anything inexact is refused."""
    if type(value) in _PLAIN or isinstance(value, int | str | Fraction):
        return value
    if depth >= MAX_DEPTH:
        raise InputError(f"a value is nested deeper than the limit of {MAX_DEPTH} levels")
    if isinstance(value, tuple | list):
        parts = tuple([frozen(part, depth + 1) for part in value])
        # A named tuple keeps its names.
        return value if isinstance(value, tuple) and parts == value else parts
    if isinstance(value, set | frozenset):
        return frozenset([frozen(part, depth + 1) for part in value])
    if isinstance(value, float):
        raise InputError(f"{value!r} is a float, which is inexact; use an int or a Fraction")
    raise InputError(
        f"{describe(value)} is a {type(value).__name__}; use integers, Fractions, strings, tuples or sets"
    )


def rank(value: Any) -> tuple[int, Any]:
    """A key that sorts any plain values, so that no result depends on the order inside a set."""
    if isinstance(value, tuple):
        return 3, tuple(map(rank, value))
    if isinstance(value, frozenset):
        return 4, sorted(map(rank, value))
    if isinstance(value, Label):
        return 5, value.serial
    return (0, 0) if value is None else (2 if isinstance(value, str) else 1, value)


def value_to_json(value: Any) -> Any:
    """A plain value as JSON holds it: `(1, Fraction(1, 2), {"b", "a"})` is `[1, "1/2", ["a", "b"]]`."""
    if isinstance(value, Fraction):
        return format_rational(value)
    if isinstance(value, frozenset):
        value = sorted(value, key=rank)
    return list(map(value_to_json, value)) if isinstance(value, tuple | list) else value


def simplest(value: Any) -> Any:
    """A plain value with each whole `Fraction` as an int, so that `value_from_json` gets it back."""
    if isinstance(value, tuple | frozenset):
        return (tuple if isinstance(value, tuple) else frozenset)(map(simplest, value))
    return int(value) if isinstance(value, Fraction) and value.denominator == 1 else value


def value_from_json(raw: object) -> Any:
    """Decoded JSON as a plain value, where nothing says what to expect: lists are tuples, "1/2" a number."""
    value = frozen(raw)
    if isinstance(value, tuple):
        return tuple(map(value_from_json, value))
    return parse_rational(value) if isinstance(value, str) and _QUOTIENT.fullmatch(value) else value


def number_from(raw: object) -> Rational:
    """A number from decoded JSON, from text or from Python. A float is refused."""
    if type(raw) is int or type(raw) is Fraction:
        return raw
    if isinstance(raw, str | Decimal):
        return parse_rational(str(raw))
    raise InputError(f"expected a number, not {kind_of(raw)}")


def whole(number: Rational) -> int:
    """Return a number that must be an integer."""
    if number.denominator != 1:
        raise InputError(f"expected a whole number, not {abbreviate(number)}")
    return int(number)


def kind_of(raw: object) -> str:
    """Describe a value of the wrong kind for an error message, as in `expected a number, not a list`."""
    if raw is None or isinstance(raw, bool):
        return {None: "null", True: "true", False: "false"}[raw]
    names = {list: "a list", tuple: "a list", dict: "an object", int: "a number"}
    if isinstance(raw, float):
        return f"{raw!r}, a float, which is inexact"
    return names.get(type(raw)) or quote(raw)


def show_value(value: Any) -> str:
    """A plain value for people, such as `(1,1/2,{a,b})`. None is a dash."""
    if isinstance(value, tuple):
        return f"({','.join(map(show_value, value))})"
    if isinstance(value, frozenset):
        return f"{{{','.join(map(show_value, sorted(value, key=rank)))}}}"
    if isinstance(value, str):
        return value if value.isprintable() and " " not in value and value not in ("", "-") else repr(value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Label):
        return f"#{value.serial}"
    return "-" if value is None else format_rational(value)


def describe(value: object) -> str:
    """A short form of whatever a user's code returned."""
    if isinstance(value, int | Fraction):
        return abbreviate(value)
    try:
        return reprlib.repr(value)
    except ValueError:
        # Python refuses to print a very long integer inside a container.
        return f"a {type(value).__name__}"


@dataclass(frozen=True)
class Written:
    """A decision that is still decoded JSON, from a port or a certificate.

    `Rules.admit` converts it by reading it in the domain of the legal decisions.
    """

    json: object
