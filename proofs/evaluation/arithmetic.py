"""The operations of the claim language on exact numbers and on balls.

An operation raises `Undefined` only if it has no value at any point of its arguments. Where it may have
none, it gives a ball that is not finite, and so does every operation on such a ball.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, TypeAlias

from flint import arb, ctx, fmpq, fmpz

from deltaphi.proofs.evaluation import closed_forms
from deltaphi.proofs.evaluation.closed_forms import Closed
from deltaphi.proofs.kernel.terms import Term

Number: TypeAlias = Any
"""An exact `int` or `fmpq`, an `arb` ball, or a `Closed` form. All of them take `+`, `-` and `*`."""

DOUBT = arb("nan")
_EXACT_BITS_PER_BIT = 256  # How much longer than the working precision an exact power may be.


class Undefined(ArithmeticError):
    """A term has no value. The message says why."""

    term: Term | None = None


def is_exact(value: Number) -> bool:
    """Whether the number is an `int` or an `fmpq`."""
    return type(value) is int or type(value) is fmpq


def fraction(value: Number) -> Fraction:
    """An exact number as one of Python's."""
    return Fraction(int(value.numerator), int(value.denominator))


def as_ball(value: Number) -> arb:
    """A ball around the number."""
    return value if type(value) is arb else value.ball if type(value) is Closed else arb(value)


def in_doubt(value: Number) -> bool:
    """Whether the term that gave this number may have no value."""
    return type(value) is arb and not value.is_finite()


def sign(value: Number) -> int | None:
    """-1, 0 or 1, or None if the ball does not tell."""
    if type(value) is Closed:
        value = value.ball
    elif in_doubt(value):
        return None
    return 1 if value > 0 else -1 if value < 0 else 0 if value == 0 else None


def as_integer(value: Number) -> int | None:
    """The number as an `int`, if it is known to be one of moderate size."""
    if type(value) is int:
        return value
    if type(value) is fmpq:
        return int(value.p) if value.q == 1 else None
    ball = as_ball(value)
    return int(ball.unique_fmpz() or 0) if ball.is_integer() and _is_moderate(ball) else None


def _is_moderate(ball: arb) -> bool:
    return bool(abs(ball) < arb((1, ctx.prec)))


def divide(top: Number, bottom: Number) -> Number:
    """`top / bottom`."""
    side = sign(bottom)
    if side == 0:
        raise Undefined("division by zero")
    if side is None:
        return DOUBT
    return fmpq(top, bottom) if type(top) is type(bottom) is int else top / bottom


def exp(value: Number, symbolic: bool) -> Number:
    """The exponential. With `symbolic`, here and below, an irrational result is a closed form."""
    if is_exact(value) and value == 0:
        return 1
    return DOUBT if in_doubt(value) else closed_forms.exp(value) if symbolic else as_ball(value).exp()


def log(value: Number, symbolic: bool) -> Number:
    """The natural logarithm."""
    side = sign(value)
    if side is None:
        if not in_doubt(value) and as_ball(value) <= 0:
            raise Undefined("the logarithm of a number that is not positive")
        return DOUBT
    if side <= 0:
        raise Undefined("the logarithm of a number that is not positive")
    if is_exact(value):
        if value == 1:
            return 0
        if not symbolic and value < 2 < 4 * value:
            return arb(value - 1).log1p()  # Rounding the argument first would lose its distance from 1.
    return closed_forms.log(value) if symbolic else as_ball(value).log()


def log2(value: Number, symbolic: bool) -> Number:
    """The logarithm to base 2."""
    if is_exact(value) and value > 0:
        top, bottom = int(value.numerator), int(value.denominator)
        if top.bit_count() == bottom.bit_count() == 1:
            return top.bit_length() - bottom.bit_length()
    return divide(log(value, symbolic), log(2, symbolic))


def sqrt(value: Number, symbolic: bool) -> Number:
    """The square root."""
    if sign(value) == -1:
        raise Undefined("the square root of a negative number")
    if type(value) is arb:
        return value.sqrt() if value.is_finite() else DOUBT
    return power(value, fmpq(1, 2), symbolic)


def power(base: Number, exponent: Number, symbolic: bool) -> Number:
    """`base ^ exponent`, where 0^0 is 1 and a negative base needs an integer exponent."""
    if in_doubt(base) or in_doubt(exponent):
        return DOUBT
    times, side = as_integer(exponent), sign(base)
    if side == 0:
        direction = sign(exponent)
        if direction == -1:
            raise Undefined("a negative power of zero")
        return DOUBT if direction is None else 1 - direction
    if times is not None:
        return _whole_power(base, times)
    if side == -1 and (is_exact(exponent) or not as_ball(exponent).contains_integer()):
        raise Undefined("a negative number to a power that is not an integer")
    if side != 1:
        return DOUBT
    if is_exact(base) and is_exact(exponent) and (root := _root(fmpq(base), exponent.q)) is not None:
        return _whole_power(root, int(exponent.p))
    return exp(exponent * log(base, symbolic), symbolic)


def _whole_power(base: Number, times: int) -> Number:
    if times < 0:
        inverse = divide(1, base)
        return inverse if in_doubt(inverse) else _whole_power(inverse, -times)
    if is_exact(base):
        if base == 1 or base == -1:
            return base ** (times % 2)
        if fmpq(base).height_bits() * times <= _EXACT_BITS_PER_BIT * ctx.prec:
            return base**times
    elif times <= 64 and sign(base) is not None:
        return base**times
    side = sign(base)
    if side is None:
        reach = as_ball(base).abs_upper() ** times
        return reach.union(-reach if times % 2 else 0) if times else 1
    return side ** (times % 2) * as_ball(times * log(side * base, False)).exp()


def _root(value: fmpq, degree: fmpz) -> fmpq | None:
    """The root of a positive rational, if it is rational."""
    if degree > value.height_bits():
        return value if value == 1 else None
    root = fmpq(value.p.root(int(degree)), value.q.root(int(degree)))
    return root if root ** int(degree) == value else None


def absolute(value: Number) -> Number:
    """The absolute value."""
    side = sign(value)
    if side is None:
        return DOUBT if in_doubt(value) else as_ball(value).abs_upper().union(0)
    return -value if side < 0 else value


def minimum(left: Number, right: Number) -> Number:
    """The smaller number."""
    side = sign(left - right)
    if side is None:
        return DOUBT if in_doubt(left) or in_doubt(right) else as_ball(left).min(as_ball(right))
    return left if side <= 0 else right


def floor(value: Number) -> Number:
    """The largest integer that is not above the number."""
    if is_exact(value):
        return int(fmpq(value).floor())
    ball = DOUBT if in_doubt(value) else as_ball(value).floor()
    whole = as_integer(ball)
    return ball if whole is None else whole


# Each takes the arguments, then `symbolic`.
OPERATIONS: dict[str, Callable[..., Number]] = {
    "exp": exp,
    "log": log,
    "log2": log2,
    "sqrt": sqrt,
    "^": power,
    "/": lambda top, bottom, _: divide(top, bottom),
    "neg": lambda value, _: -value,
    "abs": lambda value, _: absolute(value),
    "floor": lambda value, _: floor(value),
    "ceil": lambda value, _: -floor(-value),
    "min": lambda left, right, _: minimum(left, right),
    "max": lambda left, right, _: -minimum(-left, -right),
}
