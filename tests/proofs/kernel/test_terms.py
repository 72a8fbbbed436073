from fractions import Fraction

import pytest

from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.kernel.terms import (
    ONE,
    bind,
    body_at,
    fresh,
    make,
    number,
    rebuild,
    substitute,
    subterms,
    symbol,
    unbind,
)
from deltaphi.proofs.language import parse_formula, parse_term

x, y = symbol("x"), symbol("y")
n, i = symbol("n", integer=True), symbol("i", integer=True)
LOOSE = bind("sum", i, 1, n, i).args[2]


def term(text):
    return parse_term(text, "n, m, c")


def test_bound_variables_are_equal_up_to_their_names_but_not_their_sorts():
    assert bind("forall", x, x > 0) is bind("forall", y, y > 0)
    assert bind("forall", x, x > 0) is not bind("forall", n, n > 0)
    assert symbol("n") is not n


def test_the_ends_of_a_sum_lie_outside_its_binder():
    total = bind("sum", i, i, i + 1, i)
    assert substitute(total, {i: n}) is term("sum(j in n..n + 1: j)")


@pytest.mark.parametrize(
    ("before", "pattern", "value", "after"),
    [
        ("sum(i in 1..n: i*x)", x, i, "sum(j in 1..n: j*i)"),
        (
            "sum(j in 1..n: f[j])",
            symbol("f", n),
            term("sum(k in 1..n: k*n)"),
            "sum(j in 1..n, k in 1..j: k*j)",
        ),
        (
            "sum(j in 1..n, l in j..m: f[j + l])",
            symbol("f", i),
            bind("sum", n, 1, i, term("sum(k in n..m: k*n)") * i),
            "sum(j in 1..n, l in j..m, p in 1..j + l: sum(k in p..m: k*p)*(j + l))",
        ),
        (
            "sum(j in 1..n: f[sum(l in 1..j: l*j)])",
            symbol("f", i),
            bind("sum", n, 1, 2, n * i),
            "sum(j in 1..n, k in 1..2: k*sum(l in 1..j: l*j))",
        ),
        ("f[n, m]", symbol("f", x, y), y - x, "m - n"),
        ("c[c[n]]", symbol("c", n, integer=True), term("c[n + 1]"), "c[c[n + 1] + 1]"),
    ],
)
def test_substitution_captures_no_variable(before, pattern, value, after):
    assert substitute(term(before), {pattern: value}) is parse_term(after, "n, m, c" + ", i" * (value is i))


def test_a_body_takes_a_value_under_inner_binders():
    total = term("sum(j in 1..n, k in j..m: j - k)")
    assert body_at(total, 3) is term("sum(k in 3..m: 3 - k)")
    assert body_at(term("sum(j in 1..n, k in j..m: k)"), 3) is term("sum(k in 3..m: k)")
    assert body_at(parse_formula("forall real u: u > 0"), x) is (x > 0)


def test_a_fresh_variable_avoids_every_name_whatever_its_sort():
    assert fresh("n", False, x) is symbol("n")
    assert fresh("n", False, n, symbol("n1", x)) is symbol("n2")
    hinted = bind("sum", symbol("hinted", integer=True), 1, 2, symbol("hinted") * 7)
    assert unbind(hinted, symbol("hinted1"))[0] is symbol("hinted2", integer=True)


@pytest.mark.parametrize(
    "text",
    [
        *("-3", "c[n]", "-n + 2*m", "abs(n)", "min(n, m)", "max(n, m)", "n^0", "floor(x)", "ceil(x)"),
        *("if x > 0 then n else m", "sum(i in 1..n: i)"),
    ],
)
def test_a_term_is_an_integer_by_its_shape(text):
    assert term(text).integer


@pytest.mark.parametrize(
    "text",
    [
        *("1/2", "f[n]", "n + x", "n/m", "x^2", "n^-1", "n^m", "n^(1/2)", "sqrt(n)", "exp(n)", "min(n, x)"),
        *("if n > 0 then n else x", "sum(i in 1..n: x)"),
    ],
)
def test_a_term_that_may_be_fractional_is_no_integer(text):
    assert not term(text).integer


def test_python_operators_keep_the_order_of_their_operands():
    assert [1 + x, 1 - x, 2 * x, 1 / x, x / 2] == list(map(term, ["1 + x", "1 - x", "2*x", "1/x", "x/2"]))
    with pytest.raises(TypeError):
        bool(x > 0)


def test_subterms_are_listed_once_from_the_left():
    whole = make("+", x * y, y * y, x * y)
    assert list(subterms(whole)) == [whole, x * y, x, y, y * y]


@pytest.mark.parametrize(
    ("misuse", "cause"),
    [
        (lambda: number(0.5), "must be exact"),
        (lambda: make("sin", x), "no such operator"),
        (lambda: make("number"), "no such operator"),
        (lambda: make("symbol"), "no such operator"),
        (lambda: make("bound"), "no such operator"),
        (lambda: make("forall", x > 0), "no such operator"),
        (lambda: make("exp", x, y), "number or kind"),
        (lambda: make("+", x, x > 0), "number or kind"),
        (lambda: make("and", x), "number or kind"),
        (lambda: make("diff", x, n), "real variable"),
        (lambda: make("diff", x, x + 1), "real variable"),
        (lambda: make("diff", x, symbol("f", x)), "real variable"),
        (lambda: bind("exp", x, x), "needs a variable and a body"),
        (lambda: bind("forall", x), "needs a variable and a body"),
        (lambda: bind("sum", x, 1, 2, x), "variable of a sum"),
        (lambda: bind("sum", i, x, 2, i), "ends of a sum"),
        (lambda: bind("sum", i, 1, Fraction(1, 2), i), "ends of a sum"),
        (lambda: bind("forall", x, x < LOOSE), "nothing binds"),
        (lambda: rebuild(symbol("f", x), (x, y)), "number of arguments changed"),
        (lambda: substitute(x, {ONE: y}), "only a symbol"),
        (lambda: substitute(x, {symbol("f", x, x): y}), "only a symbol"),
        (lambda: substitute(x, {symbol("f", x, ONE): y}), "only a symbol"),
        (lambda: substitute(x, {x: x > 0}), "by a term"),
        (lambda: substitute(x, {x: LOOSE}), "by a term"),
        (lambda: body_at(x + 1, 1), "expected a quantifier"),
        (lambda: body_at(term("sum(j in 1..n, k in 1..n: j - k)").args[2], 1), "expected a quantifier"),
        (lambda: body_at(bind("forall", x, x > 0), x > 0), "by a term"),
    ],
)
def test_an_ill_formed_term_is_refused(misuse, cause):
    with pytest.raises(Rejected, match=cause):
        misuse()


def test_a_private_name_for_a_bound_variable_does_not_reach_an_equal_term():
    users = parse_formula("forall integer day: rain[day] >= 7")
    private = symbol("%day", integer=True)
    assert bind("forall", private, symbol("rain", private) >= 7) is users
    assert unbind(users)[0].value.name == "day"
