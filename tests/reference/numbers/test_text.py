from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deltaphi.reference import Enclosure, InputError, format_rational, parse_rational
from deltaphi.reference.numbers import format_quantity


@pytest.mark.parametrize("text", ["0", "-7", "+3/6", " 1.50 ", ".5", "5.", "1e3", "-2.5E-3", "007"])
def test_numbers_are_read_as_fraction_reads_them(text):
    assert parse_rational(text) == Fraction(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *[
            (text, "not a number")
            for text in ["", ".", "e5", "nan", "inf", "1,5", "1_0", "0x1", "1/2/3", "٣"]
        ],
        ("1/0", "divides by zero"),
        ("1e999999999", "exponent"),
        ("1e-10001", "exponent"),
        pytest.param("1" * 200_001, "longer than", id="long"),
    ],
)
def test_anything_else_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_rational(text)


@given(st.fractions(), st.sampled_from([1, Fraction(7**6000, 3**9000)]))
def test_printing_and_reading_round_trip_at_any_length(value, factor):
    assert parse_rational(format_rational(value * factor)) - value * factor == 0


def test_five_thousand_digits_are_printed_whole():
    assert format_rational(10**5000 - 1) == "9" * 5000


@given(st.lists(st.fractions(), min_size=3, max_size=3), st.lists(st.fractions(1), min_size=3, max_size=3))
def test_arithmetic_on_enclosures_encloses_the_result(first, second):
    (a_low, a, a_high), (b_low, b, b_high) = sorted(first), sorted(second)
    left, right = Enclosure(a_low, a_high), Enclosure(b_low, b_high)
    assert a + b in left + right
    assert a - b in left - right
    assert a / b in left / right


@pytest.mark.parametrize(
    ("value", "whole", "text"),
    [
        (4, False, "4"),
        (Enclosure.exactly(Fraction(3, 2)), True, "3/2 (1.5)"),
        (Enclosure(Fraction(1), Fraction(2)), True, "between about 1 and 2"),
        (Fraction(10**20 + 1, 10**20), False, "about 1.000000000"),
        (Fraction(10**20 + 1, 10**20), True, f"about 1.000000000, exactly {10**20 + 1}/{10**20}"),
    ],
)
def test_a_quantity_is_written_for_people(value, whole, text):
    assert format_quantity(value, whole=whole) == text
