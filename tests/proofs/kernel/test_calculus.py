import pytest

from deltaphi.proofs.kernel.calculus import defined, derivative, expand, regular
from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.kernel.normal import normal
from deltaphi.proofs.kernel.terms import FALSE, bind, make, symbol
from deltaphi.proofs.language import parse_formula, parse_term

x = symbol("x")


def formula(text):
    return parse_formula(text, "n")


def term(text):
    return parse_term(text, "n")


@pytest.mark.parametrize(
    ("text", "condition"),
    [
        ("exp(x) + x^2 + x^0 + x/2 > 0", "true"),
        ("0*(x/y) > 1/y", "y != 0"),
        ("log(x) > log2(y)", "x > 0 and y > 0"),
        ("f[floor(sqrt(x))] > 0", "x >= 0"),
        ("x^n > 0", "x != 0 or n >= 0"),
        ("x^y > 0", "x > 0 or x == 0 and y >= 0 or x < 0 and floor(y) == y"),
        ("1/x > 0 and 1/y > 0", "x != 0 and (1/x > 0 and true implies y != 0)"),
        ("x > 0 or z > 0 or 1/y > 0", "not x > 0 and not z > 0 implies y != 0"),
        ("1/x > 0 implies 1/y > 0", "x != 0 and (1/x > 0 implies y != 0)"),
        ("not 1/x > 0", "x != 0"),
        ("y > 0 or diff(floor(x), x) == 0", "y > 0"),
        (
            "(if 1/x > 0 then 1/y else 1/z) > 0",
            "x != 0 and (1/x > 0 implies y != 0) and (1/x <= 0 implies z != 0)",
        ),
        ("sum(i in 1..n: i) > 0 implies x > 0", "true"),
        ("sum(i in floor(1/x)..n: 1/i) > 0", "x != 0 and (forall i in floor(1/x)..n: i != 0)"),
        ("exists real u: log(u) > 0", "forall real u: u > 0"),
        ("diff(abs(x) + log(y), x) > 0", "y > 0 and x != 0"),
        ("diff(x^2, x) > 0 implies 1/diff(x^2, x) > 0", "x > 0 implies x != 0"),
        ("diff(diff(y + sqrt(x), y), x) == 0", "x >= 0 and x > 0"),
        ("diff(diff(y*abs(x), y), x) == 0", "x != 0"),
        ("diff(diff(x^n, x), x) == 0", "(x != 0 or n >= 0) and (x != 0 or n >= 1) and (x != 0 or n >= 2)"),
    ],
)
def test_a_formula_is_defined_where_the_parts_that_it_reaches_are(text, condition):
    assert normal(defined(formula(text))) is normal(formula(condition))


def test_a_condition_has_no_needless_parts():
    assert defined(term("1/x + 2/x + log(2)")) is formula("x != 0")
    assert defined(formula("1/x > 0 or y > 0")) is formula("x != 0")
    assert defined(term("(1/x + 1/y)/z")) is formula("x != 0 and y != 0 and z != 0")


@pytest.mark.parametrize(
    ("text", "continuous", "smooth"),
    [
        ("x^2*exp(x) - floor(y) + 1/y", "true", "true"),
        ("exp(1/x)", "x != 0", "x != 0"),
        ("log(x)", "x > 0", "x > 0"),
        ("sqrt(x)", "x >= 0", "x > 0"),
        ("abs(x)", "true", "x != 0"),
        ("min(x, y)", "true", "x != y"),
        ("max(x, y)", "true", "x != y"),
        ("x^0", "true", "true"),
        ("x^n", "x != 0 or n >= 0", "x != 0 or n >= 1"),
        ("x^y", "x > 0 or x >= 0 and y > 0", "x > 0"),
        ("y^x", "y > 0 or y >= 0 and x > 0", "y > 0"),
        ("sum(i in 2..n: 1/(x - i))", "forall i in 2..n: x != i", "forall i in 2..n: x != i"),
        ("sum(i in 2..n: abs(x - i))", "true", "forall i in 2..n: x != i"),
        ("sum(i in floor(x)..n: 1)", "false", "false"),
        ("sum(i in 1..floor(x): 1)", "false", "false"),
        ("floor(x)", "false", "false"),
        ("ceil(x)", "false", "false"),
        ("if y > 0 then x else 1", "false", "false"),
    ],
)
def test_continuity_and_smoothness_have_their_conditions(text, continuous, smooth):
    assert normal(regular(term(text), x, False)) is normal(formula(continuous))
    assert normal(regular(term(text), x, True)) is normal(formula(smooth))


def test_a_family_or_a_formula_is_not_regular_in_its_arguments():
    assert regular(symbol("f", x), x, False) is FALSE
    assert regular(x > 0, x, False) is FALSE


@pytest.mark.parametrize(
    ("text", "slope"),
    [
        ("x + y", "1"),
        ("x*y*x - x", "2*x*y - 1"),
        ("(x + y)/x^2", "1/x^2 - (x + y)*2*x*(1/x^2)^2"),
        ("exp(2*x)", "2*exp(2*x)"),
        ("log(3*x)", "3/(3*x)"),
        ("log2(3*x)", "3/(3*x)/log(2)"),
        ("sqrt(3*x)", "3/2/sqrt(3*x)"),
        ("abs(3*x)", "if x > 0 then 3 else -3"),
        ("min(2*x, y)", "if 2*x < y then 2 else 0"),
        ("max(2*x, y)", "if 2*x > y then 2 else 0"),
        ("(2*x)^(1/2)", "(2*x)^(-1/2)"),
        ("(2*x)^(3*x)", "6*x*(2*x)^(3*x - 1) + 3*(2*x)^(3*x)*log(2*x)"),
        ("sum(i in 2..n: i*x^2)", "sum(i in 2..n: 2*i*x)"),
        ("diff(x^3*y^2, y)", "6*x^2*y"),
        ("floor(x) + ceil(x) + f[floor(x)] + (if x > 0 then 1 else 2)", "0"),
    ],
)
def test_the_kernel_differentiates(text, slope):
    assert normal(expand(term(f"diff({text}, x)"))) is normal(term(slope))


def test_a_derivative_has_no_factor_that_might_lack_a_value():
    assert [derivative(term(text), x) for text in ("x^3", "x^0", "x + y")] == [3 * x**2, term("0"), term("1")]


def test_a_derivative_under_a_binder_is_taken_in_the_right_variable():
    inside = formula("forall real u: exists real v: diff(u*v^2, v) > diff(u*x, x)")
    assert normal(expand(inside)) is normal(formula("forall real u: exists real v: 2*u*v > u"))
    total = term("sum(i in floor(diff(x^2, x))..n: diff(i*x, x))")
    assert normal(expand(total)) is normal(term("sum(i in floor(2*x)..n: i)"))


def test_the_index_of_a_sum_is_not_taken_for_the_variable_of_the_same_name():
    index, variable = symbol("alike", integer=True), symbol("alike")
    total = bind("sum", index, 3, 5, make("*", index, variable))
    assert derivative(total, variable) is term("sum(i in 3..5: i)")


def test_a_formula_has_no_derivative():
    with pytest.raises(Rejected, match="no derivative"):
        derivative(x > 0, x)
