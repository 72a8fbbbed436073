"""Numbers built from rationals by exp, log and powers, in a form in which equal ones often cancel.

Balls can never show that `exp(-1)` equals `1/exp(1)`. Here both are the same monomial. Only identities
are applied, so a difference that cancels is exactly zero. One that does not may still be zero.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import Any, TypeAlias

from flint import arb, fmpq, fmpz

# An atom is ("whole", n) for an integer n > 1, ("positive", quotient) for another positive number,
# ("exp", monomial), ("exp of", quotient), ("named", name) for the exponential of a named number, or
# ("log", atom). Only positive atoms get fractional exponents.
Atom: TypeAlias = tuple[str, Any]
Monomial: TypeAlias = frozenset[tuple[Atom, fmpq]]
Polynomial: TypeAlias = dict[Monomial, fmpq]
Quotient: TypeAlias = tuple[Polynomial, Polynomial]

_UNIT: Monomial = frozenset()
_ONE: Polynomial = {_UNIT: fmpq(1)}
_MAX_PAIRS, _MAX_EXPONENT, _MAX_FACTORED_BITS = 4_000, 256, 512
_MAX_NESTING = 4  # Each further root multiplies the work.


class _TooLarge(Exception):
    """The exact form is not worth keeping, so only the ball is."""


class Closed:
    """A quotient of polynomials in atoms, with a ball around its value."""

    __slots__ = ("ball", "form")

    def __init__(self, form: Quotient, ball: arb) -> None:
        self.form, self.ball = form, ball

    # fmt: off
    def __add__(self, other: Any) -> Any: return _combine(_add, self.ball + _ball(other), self, other)
    def __mul__(self, other: Any) -> Any: return _combine(_multiply, self.ball * _ball(other), self, other)
    def __truediv__(self, other: Any) -> Any: return _combine(_divide, self.ball / _ball(other), self, other)
    def __rtruediv__(self, other: Any) -> Any: return _combine(_divide, _ball(other) / self.ball, other, self)
    def __neg__(self) -> Any: return self * -1
    def __sub__(self, other: Any) -> Any: return self + -other
    def __rsub__(self, other: Any) -> Any: return -self + other
    __radd__, __rmul__ = __add__, __mul__
    # fmt: on

    def __pow__(self, times: int) -> Any:
        return _combine(lambda form: _power(form, times), self.ball**times, self)


def exp(value: Any) -> Any:
    """The exponential of a number."""
    return _combine(_exp, _ball(value).exp(), value)


def log(value: Any) -> Any:
    """The logarithm of a number that is known to be positive."""
    return _combine(_log, _ball(value).log(), value)


def named(name: Hashable, ball: arb) -> Closed:
    """A number of which only a ball is known, and that it equals every other of the same name."""
    return Closed(({frozenset([(("log", ("named", name)), fmpq(1))]): fmpq(1)}, _ONE), ball)


def _ball(value: Any) -> arb:
    return value.ball if isinstance(value, Closed) else arb(value)


def _combine(operation: Any, ball: arb, *operands: Any) -> Any:
    """The result as a rational if it is one, else as a closed form, and as a ball if need be."""
    if not ball.is_finite() or any(isinstance(operand, arb) for operand in operands):
        return ball
    try:
        top, bottom = operation(*[x.form if isinstance(x, Closed) else _constant(x) for x in operands])
        is_monomial = len(bottom) == 1 and bottom != _ONE
        if is_monomial and all(atom[0] != "positive" for atom, _ in next(iter(bottom))):
            ((monomial, coefficient),) = bottom.items()
            inverse, _ = _product(1 / coefficient, [(atom, -power) for atom, power in monomial])
            top, bottom = _times(top, inverse), _ONE
    except _TooLarge:
        return ball
    monomial, coefficient = next(iter(bottom.items()))
    ratio = top.get(monomial, 0) / coefficient
    return ratio if top == _scaled(bottom, ratio) else Closed((top, bottom), ball)


def _constant(value: int | fmpq) -> Quotient:
    return _scaled(_ONE, fmpq(value)), _ONE


def _scaled(polynomial: Polynomial, factor: fmpq) -> Polynomial:
    return {monomial: factor * value for monomial, value in polynomial.items()} if factor else {}


def _plus(polynomials: Iterable[Polynomial]) -> Polynomial:
    total: Polynomial = {}
    for polynomial in polynomials:
        for monomial, coefficient in polynomial.items():
            total[monomial] = total.get(monomial, 0) + coefficient
    return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}


def _times(left: Polynomial, right: Polynomial) -> Polynomial:
    if len(left) * len(right) > _MAX_PAIRS:
        raise _TooLarge
    products = [_product(a * b, [*m, *n]) for m, a in left.items() for n, b in right.items()]
    return _plus(top for top, _ in products)


def _product(coefficient: fmpq, powers: Iterable[tuple[Atom, fmpq]]) -> Quotient:
    """Powers of atoms, multiplied. The denominator is 1 unless a "positive" atom has a negative power."""
    exponents: dict[Atom, fmpq] = {}
    for atom, power in powers:
        exponents[atom] = exponents.get(atom, 0) + power
    outside = _constant(coefficient)
    for (kind, inner), power in exponents.items():
        if kind == "whole" or (kind == "positive" and dict(inner[1]) == _ONE):
            base = _constant(inner) if kind == "whole" else (dict(inner[0]), _ONE)
            if whole := int(power.floor()):
                outside = _multiply(outside, _power(base, whole))
                exponents[kind, inner] = power - whole
    rest = frozenset((atom, power) for atom, power in exponents.items() if power)
    if outside[0].keys() <= {_UNIT}:
        return dict.fromkeys([rest], outside[0][_UNIT]), outside[1]
    return _times(outside[0], {rest: fmpq(1)}), outside[1]


def _add(left: Quotient, right: Quotient) -> Quotient:
    if left[1] == right[1]:
        return _plus([left[0], right[0]]), left[1]
    return _plus([_times(left[0], right[1]), _times(right[0], left[1])]), _times(left[1], right[1])


def _multiply(left: Quotient, right: Quotient) -> Quotient:
    return _times(left[0], right[0]), _times(left[1], right[1])


def _divide(left: Quotient, right: Quotient) -> Quotient:
    return _multiply(left, (right[1], right[0]))


def _power(base: Quotient, times: int) -> Quotient:
    if abs(times) > _MAX_EXPONENT or any(c.height_bits() * abs(times) > 1 << 16 for c in base[0].values()):
        raise _TooLarge
    if base[0].keys() == {_UNIT} and base[1] == _ONE:
        return _constant(base[0][_UNIT] ** times)
    result = _constant(1)
    for _ in range(abs(times)):
        result = _multiply(result, base) if times > 0 else _divide(result, base)
    return result


def _frozen(form: Quotient) -> tuple[Any, Any]:
    return frozenset(form[0].items()), frozenset(form[1].items())


def _exp(form: Quotient) -> Quotient:
    if form[1] != _ONE:
        return _product(fmpq(1), [(("exp of", _frozen(form)), fmpq(1))])
    powers: list[tuple[Any, fmpq]] = []
    for monomial, coefficient in form[0].items():
        (kind, inner), power = next(iter(monomial), (("", None), 0))
        is_logarithm = len(monomial) == 1 and kind == "log" and power == 1
        powers.append((inner if is_logarithm else ("exp", monomial), coefficient))
    return _product(fmpq(1), powers)


def _is_positive(atom: Atom) -> bool:
    return atom[0] != "log" or atom[1][0] == "whole"


def _log(form: Quotient) -> Quotient:
    top, bottom = form
    content = min(abs(coefficient) for coefficient in top.values())
    powers = [*_factors(content.p, 1), *_factors(content.q, -1)]
    monomial = next(iter(top))
    if len(top) == 1 and bottom == _ONE and all(_is_positive(atom) for atom, _ in monomial):
        powers += monomial
    elif _nesting([*top, *bottom]) >= _MAX_NESTING:
        raise _TooLarge
    else:
        powers.append((("positive", _frozen((_scaled(top, 1 / content), bottom))), fmpq(1)))
    return _plus(
        {atom[1] if atom[0] == "exp" else frozenset([(("log", atom), fmpq(1))]): power}
        for atom, power in powers
    ), _ONE


def _nesting(monomials: Iterable[Monomial]) -> int:
    """How many "positive" atoms lie one inside the other, as the roots of `sqrt(1 + sqrt(2 + x))` do."""
    inner = {inside for monomial in monomials for (kind, inside), _ in monomial if kind == "positive"}
    return max((1 + _nesting(key for part in form for key, _ in part) for form in inner), default=0)


def _factors(whole: fmpz, direction: int) -> list[tuple[Atom, fmpq]]:
    """Small primes and a cofactor. A cofactor that is not prime only hides some equalities."""
    if whole.bit_length() > _MAX_FACTORED_BITS:
        return [(("whole", int(whole)), fmpq(direction))]
    return [(("whole", int(p)), fmpq(direction * times)) for p, times in whole.factor(trial_limit=1000)]
