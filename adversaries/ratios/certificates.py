"""What the certificates of ratios hold. These are data alone; `checker/` gives them their meaning.

The adversary wants `over` to be large and `under` small. For a problem that minimises, `over` is the
algorithm's cost and `under` the rival's. For one that maximises, they are the rival's gain and the
algorithm's. A quotient of the two is a pair of integers, and `(1, 0)` is infinity.
"""

from fractions import Fraction
from pathlib import Path
from typing import Any, Literal, TypeVar

import msgspec
from msgspec import Struct

from deltaphi.reference.errors import InputError
from deltaphi.reference.files import read_text, write_whole
from deltaphi.reference.numbers import format_rational
from deltaphi.reference.tables import MAX_BYTES, Rows

Quotient = tuple[int, int]
Node = tuple[int, int, tuple[int, ...]]
"""The algorithm's state, the rival's, and for each item of the rival its number in the algorithm's, or -1."""


class Part(Struct, forbid_unknown_fields=True):
    """The base class of the certificates' records. Reading one refuses unknown fields."""


class Machine(Part):
    """The algorithm or the rival as a state machine. State 0 is the first, and each numbers its items from 0.

    A move is a state, a request and a decision as text, the next state, and for each item of that state its
    number before the move. `start` numbers the first state's items. `alike` lists, for each state, the
    groups of items that can be exchanged without changing it.
    """

    start: tuple[int, ...]
    moves: list[tuple[int, str, str, int, tuple[int, ...]]]
    alike: list[list[list[int]]]


class Bound(Part):
    """With the quotient (p, q): on every edge, q·over + the rise of the potential ≤ p·under."""

    quotient: Quotient
    potential: list[int]


Play = list[tuple[Any, Any]]
"""Requests, each with the rival's decision, as JSON."""


class Formula(Part):
    """The best potential that is a linear combination of features, with the evidence that none is better.

    `coefficients` is None if no combination shows a ratio. `bound` has the combination's value at each node.
    Each of `edges` is two nodes, `over`, `under` and a weight: with these weights the changes of every
    feature cancel, so no combination can beat the quotient of their totals. `least` has the least potential
    of any form at the same ratio, and `additive_play` attains its additive constant.
    """

    coefficients: dict[str, str] | None
    bound: Bound
    edges: list[tuple[int, int, str, str, str]]
    least: Bound
    additive_play: Play


class RatioCertificate(Part):
    """The evidence for an algorithm's ratio, additive constant and strict ratio (that with no constant).

    The potentials in `bound` and `strict_bound` show that the algorithm is no worse than stated. The plays
    show that it is no better: `prefix` and then `loop` repeated for the ratio, `additive_play` for the
    constant, and `strict_play` for the strict ratio.
    """

    format: Literal["deltaphi-ratio"]
    version: Literal[1]
    ratio: str | None
    additive: str | None
    strict: str | None
    renamed: bool
    own: Machine
    rival: Machine
    nodes: list[Node]
    bound: Bound
    prefix: Play
    loop: Play
    additive_play: Play
    strict_bound: Bound
    strict_play: Play
    formula: Formula | None = None


class Reply(Part):
    """What the adversary does about one decision of the algorithm. With no `next` position, it stops.

    It follows several offline solutions. Each entry of `rivals` extends one of them by a decision.
    """

    decision: Any
    request: Any
    rivals: list[tuple[int, Any]]
    next: int | None


class Strategy(Part):
    """An adversary: for each position, a reply to each legal decision. It stops where there are none."""

    bound: Bound
    positions: list[list[Reply]]


class BestCertificate(Part):
    """The best ratio for a problem. The tables attain it, and the strategies force it."""

    format: Literal["deltaphi-best-ratio"]
    version: Literal[1]
    problem: str
    setting: dict[str, Any]
    ratio: str | None
    strict: str | None
    table: Rows
    strategy: Strategy | None
    strict_table: Rows
    strict_strategy: Strategy | None


def ratio_of(quotient: Quotient, maximise: bool) -> Fraction | None:
    """The algorithm's total over the rival's, or None for infinity."""
    own, rival = quotient[::-1] if maximise else quotient
    return Fraction(own, rival) if rival else None


def additive_of(bound: Bound, maximise: bool) -> Fraction | None:
    """The additive constant that a bound gives, if it gives a ratio."""
    scale = bound.quotient[0 if maximise else 1]
    return Fraction(bound.potential[0], scale) if scale else None


def text_of(number: Fraction | None) -> str | None:
    """A rational as text for JSON, such as `3/2`. None stays None."""
    return None if number is None else format_rational(number)


_Certificate = TypeVar("_Certificate", RatioCertificate, BestCertificate)


def read_certificate(path: Path, kind: type[_Certificate]) -> _Certificate:
    """The certificate in a file, not yet checked."""
    try:
        return msgspec.json.decode(read_text(path, MAX_BYTES), type=kind)
    except (msgspec.DecodeError, RecursionError) as error:
        subject = "an algorithm's" if kind is RatioCertificate else "a problem's"
        raise InputError(f"{path}: this is no certificate of {subject} ratio: {error}") from None


def write_certificate(path: Path, certificate: RatioCertificate | BestCertificate) -> None:
    """Save a certificate as JSON."""
    write_whole(path, msgspec.json.encode(certificate) + b"\n")
