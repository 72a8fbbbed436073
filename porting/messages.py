"""The messages of the wire protocol, and their JSON form. The events themselves are the reference's."""

from fractions import Fraction
from functools import cache
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct

from deltaphi.reference.errors import InputError
from deltaphi.reference.json_keys import refuse_repeated_keys
from deltaphi.reference.numbers import format_rational, parse_rational
from deltaphi.reference.players import Algorithm, Event
from deltaphi.reference.problems.flow_time.events import Completion

PROTOCOL = 1

_Shape = TypeVar("_Shape")


class Hello(Event, frozen=True):
    """The first message."""

    protocol: int


class Greeting(Struct, frozen=True):
    """The reply to the first message."""

    protocol: int
    algorithms: tuple[str, ...]


class Start(Event, frozen=True, omit_defaults=True):
    """A run begins, and the one before is over."""

    algorithm: str
    size: int | None = None
    options: dict[str, Fraction] = {}  # noqa: RUF012 - msgspec copies the default.
    exact: bool = False

    @classmethod
    def of(cls, algorithm: Algorithm, size: int | None = None) -> "Start":
        """The message that starts this algorithm."""
        return cls(algorithm.name, size, dict(sorted(algorithm.options.items())), algorithm.exact)


class Reply(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The answer to an event. Each algorithm's specification says which fields it uses."""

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


class Division:
    """How a scheduler's replies so far divide the machine."""

    def __init__(self) -> None:
        self.shares: dict[int, Fraction] = {}
        self.total = Fraction(0)
        self.scale = Fraction(1)

    def update(self, event: Event, reply: Reply) -> None:
        """Take in one event and its reply."""
        if isinstance(event, Completion):
            self.total -= self.shares.pop(event.job, 0)
        for job, share in (reply.shares or {}).items():
            self.total += share - self.shares.pop(job, 0)
            if share:
                self.shares[job] = share
        self.scale = Fraction(1) if reply.scale is None else reply.scale

    def parts(self) -> dict[int, Fraction]:
        """Each running job's part of the machine."""
        return {job: share * self.scale for job, share in self.shares.items()}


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
    return safe + "..." * (len(text) > limit)


@cache
def _decoder(shape: Any) -> "msgspec.json.Decoder[Any]":
    return msgspec.json.Decoder(shape, dec_hook=_rational, float_hook=parse_rational)


def _rational(_: type, value: object) -> Fraction:
    if isinstance(value, str):
        return parse_rational(value)
    if isinstance(value, int | Fraction) and not isinstance(value, bool):
        return Fraction(value)
    raise InputError("Expected a number, or a string that holds one")
