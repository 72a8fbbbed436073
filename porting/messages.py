"""The messages of the wire protocol, and their JSON form. The events themselves are the reference's."""

from fractions import Fraction
from functools import cache
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import UNSET, Meta, Struct

from deltaphi.reference.errors import InputError
from deltaphi.reference.json_keys import refuse_repeated_keys
from deltaphi.reference.numbers import format_rational, parse_rational
from deltaphi.reference.players import Algorithm, Event
from deltaphi.reference.problem import Problem
from deltaphi.reference.settings import setting_to_json
from deltaphi.reference.values import value_to_json

PROTOCOL = 1

_Shape = TypeVar("_Shape")


class Hello(Event, frozen=True):
    """The first message to a port. It gives the version of the protocol."""

    protocol: int


class Greeting(Struct, frozen=True):
    """A port's reply to `Hello`: its version of the protocol, and the algorithms that it implements."""

    protocol: int
    algorithms: tuple[str, ...]


class Start(Event, frozen=True, omit_defaults=True):
    """A run begins, and the one before is over."""

    algorithm: str
    size: int | None = None
    options: dict[str, Fraction] = {}  # noqa: RUF012 - msgspec copies the default.
    exact: bool = False
    setting: dict[str, Any] | None = None
    other_options: dict[str, Any] = {}  # noqa: RUF012

    @classmethod
    def of(cls, algorithm: Algorithm, known: int | Problem | None = None) -> "Start":
        """The message that starts this algorithm, with the size or the setting that is known in advance."""
        size, setting = (None, setting_to_json(known)) if isinstance(known, Problem) else (known, None)
        others = {name: value_to_json(value) for name, value in sorted(algorithm.other_options.items())}
        return cls(
            algorithm.name, size, dict(sorted(algorithm.options.items())), algorithm.exact, setting, others
        )


class Reply(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The answer to an event. Each algorithm's specification says which fields it uses."""

    decision: Any = UNSET
    odds: list[tuple[Any, Fraction]] | None = None
    shares: dict[int, Fraction] | None = None
    scale: Fraction | None = None
    wake: Fraction | None = None
    raised: dict[int, Fraction] | None = None
    machine: int | None = None
    vote: int | None = None
    expert: int | None = None
    weights: list[Fraction] | None = None
    shortfall: Annotated[int, Meta(ge=0)] = 0
    x: list[Fraction] | None = None
    refusal: str | None = None
    prices: list[Fraction] | None = None
    unsuitable: str | None = None
    error: str | None = None
    rounded: bool = False


_ENCODER = msgspec.json.Encoder(enc_hook=format_rational)


def encode(value: object) -> bytes:
    """One line of JSON, without its end, with rationals as strings."""
    return _ENCODER.encode(value)


def decode(data: bytes | str, shape: type[_Shape]) -> _Shape:
    """Read JSON of this shape. Raises `msgspec.DecodeError`, `ValidationError` or `InputError`."""
    try:
        value: _Shape = _decoder(shape).decode(data)  # type: ignore[arg-type]
        refuse_repeated_keys(data if isinstance(data, str) else data.decode())
    except (RecursionError, UnicodeDecodeError) as error:
        raise msgspec.DecodeError(
            "it is nested too deeply" if isinstance(error, RecursionError) else "it is not UTF-8"
        ) from None
    return value


def printable(text: str | bytes | bytearray, limit: int = 300) -> str:
    """Text from a port, cut short and made safe for a terminal."""
    head = text[:limit] if isinstance(text, str) else text[:limit].decode(errors="replace")
    safe = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in head)
    return f"{safe}..." if len(text) > limit else safe


@cache
def _decoder(shape: Any) -> "msgspec.json.Decoder[Any]":
    return msgspec.json.Decoder(shape, dec_hook=_rational, float_hook=parse_rational)


def _rational(_: type, value: object) -> Fraction:
    if isinstance(value, str):
        return parse_rational(value)
    if isinstance(value, int | Fraction) and not isinstance(value, bool):
        return Fraction(value)
    raise InputError("Expected a number, or a string that holds one")
