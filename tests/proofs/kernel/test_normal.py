from fractions import Fraction

import pytest

from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.kernel.normal import constant, negation, normal, polynomial
from deltaphi.proofs.kernel.terms import COMPARISONS, FALSE, ONE, TRUE, ZERO, make, number, symbol
from deltaphi.proofs.language import parse_formula, parse_term

x = symbol("x")


def read(text):
    is_formula = text.startswith("?")
    return normal((parse_formula if is_formula else parse_term)(text.removeprefix("?"), "n"))


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("(x + y)^2", "y*y + 2*x*y + x^2"),
        ("x - x", "0"),
        ("0.5*x + x/2", "x"),
        ("x/y", "(1/y)*x"),
        ("x^-2", "(1/x)^2"),
        ("0^-1", "1/0"),
        ("0^0 + x^0 + 0^3", "2"),
        ("(-2)^-3", "-1/8"),
        ("x^512", "x^256*x^256"),
        ("2^7000", "2^3500*2^3500"),
        ("exp(x + x)", "exp(2*x)"),
        ("if 1 > 0 then x else y", "x"),
        ("if 1 < 0 then x else y", "y"),
        ("sum(i in 1..n + n: i + i)", "sum(j in 1..2*n: 2*j)"),
        ("?x < y", "?2*y - 2*x > 0"),
        ("?x == y", "?3*y == 3*x"),
        ("?x != y", "?y != x"),
        ("?x > 0 implies y > 0", "?y > 0 or x <= 0"),
        ("?not (x > 0 implies y > 0)", "?x > 0 and y <= 0"),
        ("?not (x > 0 and y == 0)", "?x <= 0 or y != 0"),
        ("?not (x >= 0 or not y > 0)", "?x < 0 and y > 0"),
        ("?x > 0 and (y > 0 and x > 0) and true", "?y > 0 and x > 0"),
        ("?x > 0 or false", "?x > 0"),
        ("?x > 0 and false", "?false"),
        ("?x > 0 or true", "?true"),
        ("?not forall real u: u > 0", "?exists real u: 2*u <= 0"),
        ("?not exists integer k: k > 0", "?forall integer k: k <= 0"),
    ],
)
def test_equal_things_share_a_normal_form(left, right):
    assert read(left) is read(right)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("x/x", "1"),
        ("x^-1*x", "1"),
        ("1/(1/x)", "x"),
        ("1/0", "0"),
        ("0^x", "0"),
        ("(x^2)^(1/2)", "x"),
        ("x^(3/2)", "x^3"),
        ("4^(3/2)", "64"),
        ("x^513", "x^514"),
        ("9^(9^9)", "9^(9^9 + 1)"),
        ("2^x", "x^2"),
        ("if x > 0 then 1 else 2", "if x >= 0 then 1 else 2"),
        ("sum(i in 1..n, j in 1..2: i)", "sum(i in 1..n, j in 1..2: j)"),
        ("?x > 0", "?-x > 0"),
        ("?x >= 0", "?-x >= 0"),
        ("?x > 0 and (y > 0 or z > 0)", "?x > 0 and y > 0 and z > 0"),
        ("?forall integer k: k^2 >= k", "?forall real k: k^2 >= k"),
        ("?forall real u: u > 0", "?exists real u: u > 0"),
    ],
)
def test_unequal_things_have_different_normal_forms(left, right):
    assert read(left) is not read(right)


@pytest.mark.parametrize("relation", COMPARISONS)
@pytest.mark.parametrize("value", [-1, 0, Fraction(1, 2)])
def test_a_comparison_of_numbers_is_decided(relation, value):
    holds = ("<" if value < 0 else ">" if value > 0 else "=") in relation
    holds = value != 0 if relation == "!=" else holds
    compared = make(relation, value, 0)
    assert (normal(compared), negation(compared)) == ((TRUE, FALSE) if holds else (FALSE, TRUE))


def test_a_normal_form_has_no_needless_parts():
    assert [normal(make("+")), normal(make("*")), normal(make("*", x)), normal(x + 0)] == [ZERO, ONE, x, x]
    assert normal(x * x * 3) is 3 * x**2
    assert normal(make("+", 2, x)) is 2 + x
    assert normal(2 * x > 0) is (x > 0)
    assert normal(2 / x) is 2 * (1 / x)
    assert polynomial(ZERO) == {}
    assert normal(number(10**100) ** 100) is number(10**100) ** 100
    assert normal(x**513) is x**513
    assert normal(number(2) ** 7001) is number(2) ** 7001
    assert constant(polynomial(x + 1)) is None


def test_the_order_of_a_normal_form_is_not_the_order_in_which_its_atoms_were_made():
    last, first = symbol("zz_made_first"), symbol("aa_made_last")
    assert normal(make("exp", first) + last + first).args == (first, last, make("exp", first))


def test_two_atoms_with_one_serial_number_are_refused():
    honest, forged = symbol("honest"), symbol("forged")
    forged.serial = honest.serial
    with pytest.raises(Rejected, match="same serial number"):
        normal(honest - forged)
