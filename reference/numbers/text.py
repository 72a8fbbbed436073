"""Reading and printing rationals of any length, past Python's limit of 4,300 digits."""

import re
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction

from deltaphi.reference.errors import InputError
from deltaphi.reference.numbers.rationals import Rational

MAX_CHARACTERS = 200_000
MAX_EXPONENT = 10_000

# The lowest limit that a program may give to `sys.set_int_max_str_digits` is 640.
_NATIVE_DIGITS = 600
_NUMBER = re.compile(
    r"(?P<sign>[-+]?)(?:(?P<top>\d+) */ *(?P<bottom>\d+)"
    r"|(?=\.?\d)(?P<whole>\d*)(?:\.(?P<places>\d*))?(?:[eE](?P<exponent>[-+]?\d+))?)",
    re.ASCII,
)


def parse_rational(text: str) -> Fraction:
    """Read an integer, a decimal such as `1.5e-3`, or a quotient such as `1/3`, exactly."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"a number is longer than the limit of {MAX_CHARACTERS:,} characters")
    match = _NUMBER.fullmatch(text.strip().replace("−", "-"))
    if match is None:
        raise InputError(f"{quote(text)} is not a number; write an integer, a decimal or a quotient like 1/3")
    sign, top, bottom, whole, places, exponent = match.groups("")
    if top:
        numerator, denominator = _parse_digits(top), _parse_digits(bottom)
        if denominator == 0:
            raise InputError(f"{quote(text)} divides by zero")
    else:
        numerator, denominator = _parse_digits(whole + places), 10 ** len(places)
    if exponent:
        power = _parse_digits(exponent.lstrip("+-"))
        if power > MAX_EXPONENT:
            raise InputError(f"the exponent of {quote(text)} is beyond the limit of ±{MAX_EXPONENT:,}")
        if exponent[0] == "-":
            denominator *= 10**power
        else:
            numerator *= 10**power
    return Fraction(-numerator if sign == "-" else numerator, denominator)


def is_number(text: str) -> bool:
    """Whether the text has a form that `parse_rational` reads."""
    return _NUMBER.fullmatch(text.strip().replace("−", "-")) is not None


def format_rational(value: Rational) -> str:
    """Write a rational whole, as `4` or `3/2`."""
    top = _format_integer(value.numerator)
    return top if value.denominator == 1 else f"{top}/{_format_integer(value.denominator)}"


def format_decimal(value: Rational, digits: int = 10) -> str:
    """Write a rational for people, rounded to `digits` significant digits."""
    context = Context(prec=digits, Emax=MAX_EMAX, Emin=MIN_EMIN)
    top, bottom = (Decimal(_format_integer(part)) for part in value.as_integer_ratio())
    return format(context.divide(top, bottom), "g")


def abbreviate(value: Rational) -> str:
    """Write a rational for a message: whole if it is short, else rounded."""
    text = format_rational(value)
    return text if len(text) <= 40 else f"about {format_decimal(value)}"


def quote(text: object) -> str:
    """A short, printable form of something from a file."""
    text = str(text)
    return repr(text if len(text) <= 40 else text[:37] + "...")


def _parse_digits(digits: str) -> int:
    if len(digits) <= _NATIVE_DIGITS:
        return int(digits)
    from flint import fmpz

    return int(fmpz(digits))


def _format_integer(value: int) -> str:
    if value.bit_length() <= 3 * _NATIVE_DIGITS:
        return str(value)
    from flint import fmpz

    return str(fmpz(value))
