"""Checks that the algorithms' numeric options are in range. Each returns the value or raises `InputError`."""

from fractions import Fraction

from deltaphi.reference.errors import InputError
from deltaphi.reference.numbers import abbreviate

DEFAULT_RATE = Fraction(1, 10)
_LEAST_DELTA = Fraction(1, 10**6)


def require(name: str, value: Fraction, holds: bool, allowed: str) -> Fraction:
    """Return an option's value, or refuse it and say what is allowed."""
    if not holds:
        raise InputError(f"{name} must be {allowed}, not {abbreviate(value)}")
    return value


def positive(name: str, value: Fraction) -> Fraction:
    """Require a value above 0, as for a speed, a target or a budget."""
    return require(name, value, value > 0, "above 0")


def learning_rate(name: str, value: Fraction) -> Fraction:
    """Require 0 < value ≤ 1/2, as for the ε or η of an expert rule."""
    return require(name, value, 0 < 2 * value <= 1, "above 0 and at most 1/2")


def accuracy(value: Fraction) -> Fraction:
    """Require 1e-6 ≤ value < 1, for the δ of an LP solver."""
    require("delta", value, 0 < value < 1, "above 0 and below 1")
    return require("delta", value, value >= _LEAST_DELTA, "at least 1e-6, since the rounds grow as 1/delta^2")
