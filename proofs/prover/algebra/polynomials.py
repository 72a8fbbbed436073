"""Operations on flint's polynomials, whose variables are known by their positions."""

from collections.abc import Sequence
from typing import TypeAlias

from flint import fmpq, fmpq_mpoly, fmpq_poly

Poly: TypeAlias = fmpq_mpoly


def variables(poly: Poly) -> list[int]:
    """The variables that occur."""
    return [variable for variable, power in enumerate(poly.degrees()) if power > 0]


def degree(poly: Poly, variable: int) -> int:
    """The degree in one variable."""
    return int(poly.degrees()[variable])


def constant_term(poly: Poly) -> fmpq:
    """The value at the origin."""
    return poly[(0,) * poly.context().nvars()]


def coefficients(poly: Poly, variable: int) -> list[Poly]:
    """The coefficients of the powers of a variable, lowest first."""
    generator, found = poly.context().gen(variable), []
    while not poly.is_zero():
        poly, remainder = divmod(poly, generator)
        found.append(remainder)
    return found


def dense(poly: Poly, variable: int) -> fmpq_poly:
    """A polynomial whose only variable is this one, as flint's univariate `fmpq_poly`."""
    return fmpq_poly([part.leading_coefficient() for part in coefficients(poly, variable)])


def pseudo_divide(poly: Poly, divisor: Poly, variable: int) -> tuple[int, Poly, Poly]:
    """k, q and r, where `lead^k * poly == q * divisor + r` and r has a lower degree than the divisor."""
    generator, size = poly.context().gen(variable), degree(divisor, variable)
    lead = divisor // generator**size
    times, quotient = 0, poly * 0
    while (top := degree(poly, variable)) >= size:
        step, rest = divmod(poly // generator**top, lead)
        if rest.is_zero():
            step *= generator ** (top - size)
            quotient, poly = quotient + step, poly - step * divisor
        else:
            times, quotient, poly = times + 1, quotient * lead, poly * lead
    return times, quotient, poly


def homogenised(parts: Sequence[Poly], top: Poly, bottom: Poly) -> Poly:
    """`bottom^n * p(top/bottom)`, where p has degree n and the coefficients `parts`, lowest first."""
    total, power = parts[-1], bottom
    for part in reversed(parts[:-1]):
        total, power = total * top + part * power, power * bottom
    return total


def primitive(poly: Poly) -> tuple[fmpq, Poly, fmpq]:
    """s > 0, q and c with `poly == s * (q + c)`. q has coprime integer coefficients and no constant."""
    offset = constant_term(poly)
    rest, scale = poly - offset, fmpq(0)
    for coefficient in rest.coeffs():
        scale = scale.gcd(coefficient)
    return scale, rest / scale, offset / scale


def is_homogeneous(poly: Poly) -> bool:
    """Whether all terms have one degree."""
    return len({sum(powers) for powers in poly.monoms()}) <= 1


def interval(ends: Sequence[Poly]) -> tuple[fmpq | None, fmpq | None]:
    """The ends of the interval on which some linear polynomials in one variable are all positive.

    None is an infinite end. `x - 1` and `3 - x` give `(1, 3)`.
    """
    zeros = [(end.leading_coefficient() > 0, -constant_term(end) / end.leading_coefficient()) for end in ends]
    low = max([zero for rising, zero in zeros if rising], default=None)
    return low, min([zero for rising, zero in zeros if not rising], default=None)
