"""What a scheduler is told, and what it answers."""

from collections.abc import Mapping
from fractions import Fraction

from msgspec import Struct

from deltaphi.reference.numbers import Rational
from deltaphi.reference.players import Event


class Arrival(Event, frozen=True):
    """A job is released. `size` is None unless the scheduler is clairvoyant."""

    time: Fraction
    job: int
    size: Fraction | None


class Completion(Event, frozen=True):
    """A job has received all its work, and has lost its share."""

    time: Fraction
    job: int


class Wake(Event, frozen=True):
    """The time that the last decision asked for has come."""

    time: Fraction


class Shares(Struct, frozen=True, gc=False):
    """A scheduler's decision: the shares that change, and when to be woken if nothing happens before.

    A job starts with share 0, and runs at speed · share / (sum of all shares). Each decision replaces the
    wake-up time of the one before.
    """

    changes: Mapping[int, Rational]
    wake: Rational | None = None
