"""Exact numbers. All scaling, rounding and ball arithmetic of the algorithms lives in this package."""

from deltaphi.reference.numbers.enclosure import Enclosure, format_quantity
from deltaphi.reference.numbers.rationals import Rational, common_denominator, exact_sum
from deltaphi.reference.numbers.text import abbreviate, format_decimal, format_rational, parse_rational

__all__ = [
    "Enclosure",
    "Rational",
    "abbreviate",
    "common_denominator",
    "exact_sum",
    "format_decimal",
    "format_quantity",
    "format_rational",
    "parse_rational",
]
