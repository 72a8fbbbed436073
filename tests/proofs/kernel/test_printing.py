from fractions import Fraction

import pytest

from deltaphi.proofs.kernel.printing import index_range, show, show_statement
from deltaphi.proofs.kernel.statement import Statement
from deltaphi.proofs.kernel.terms import FALSE, between, bind, implies, make, number, symbol
from deltaphi.proofs.language import parse_formula

x, y = symbol("x"), symbol("y")
n, k = symbol("n", integer=True), symbol("k", integer=True)


@pytest.mark.parametrize(
    "text",
    [
        "x - (y - z) == x + y - y*z + (x + y)",
        "x/(y*z) == x/y/z*(x/y)",
        "-x^2 == (-x)^2 - -(x*y)",
        "(x^y)^z == x^(y^z)",
        "(-2)^(1/2) == (1/2)^(-1)*(-1)/(1/2) + 0^0",
        "(x + y)*f[n, n + 1] < min(x, exp(y)) <= diff(x, x)",
        "x < y and z < y",
        "x != y and y != z",
        "x < y and y < z and x < 1",
        "(x < y < z) and (x > 0 or (y > 0 and z > 0))",
        "not (x > 0) or not (x > 0 and true) or false",
        "(x > 0 implies y > 0) implies y > 0 or z > 0 implies x > 0",
        "(if x > 0 then (if y > 0 then 1 else 2) else if y > 0 then 3 else 4) + 1 > 0",
    ],
)
def test_brackets_stand_where_the_meaning_needs_them(text):
    assert show(parse_formula(text, "n")) == text


@pytest.mark.parametrize(
    "text",
    [
        "(forall real pa: pa > 101) and (exists integer pb: pb > 102)",
        "forall pc in 103..n + 1: exists pd in pc..n: pd > pc",
        "sum(pf in 104..n: sum(pg in pf..n: pf*pg))^2 > 0",
    ],
)
def test_binders_are_shown_with_their_sorts_or_ranges(text):
    assert show(parse_formula(text, "n")) == text


def test_empty_lists_and_loose_variables_are_shown():
    assert [show(make("+")), show(make("*")), show(number(Fraction(-1, 2)))] == ["0", "1", "-1/2"]
    assert show(bind("forall", k, bind("exists", n, k > n)).args[0]) == "exists(#1 > #0)"


def test_a_bound_variable_never_takes_the_name_of_another():
    free, outer, inner = symbol("clash"), symbol("clash", integer=True), symbol("other", integer=True)
    assert show(bind("exists", outer, outer > free)) == "exists integer clash1: clash1 > clash"
    assert show(bind("exists", inner, inner > 105), symbol("other")) == "exists integer other1: other1 > 105"
    nested = bind("exists", inner, bind("exists", inner, inner > 105))
    assert show(nested) == "exists integer other: exists integer other1: other1 > 105"
    assert show(bind("exists", symbol("e"), symbol("e") > 106)) == "exists real i: i > 106"


@pytest.mark.parametrize(
    ("op", "variable", "body"),
    [
        ("forall", x, implies(between(1, x, n), x > 0)),
        ("forall", k, make("and", between(1, k, n), k > 0)),
        ("exists", k, implies(between(1, k, n), k > 0)),
        ("exists", k, make("and", between(1, k, n), k > 0, k > 1)),
        ("forall", k, implies(make("or", *between(1, k, n).args), k > 0)),
        ("forall", k, implies(make("and", n < k, k <= n), k > 0)),
        ("forall", k, implies(make("and", n <= 2 * k, k <= n), k > 0)),
        ("forall", k, implies(make("and", n <= k, 2 * k <= n), k > 0)),
        ("forall", k, implies(between(-k, k, n), k > 0)),
        ("forall", k, implies(between(1, k, k * k), k > 0)),
        ("forall", k, implies(between(x, k, n), k > 0)),
        ("forall", k, implies(between(1, k, x), k > 0)),
    ],
)
def test_only_an_integer_between_fixed_integers_is_shown_as_a_range(op, variable, body):
    assert index_range(bind(op, variable, body), variable) is None


def test_a_statement_shows_its_integers_and_all_that_it_assumes():
    statement = Statement("all", (n > 0, x > 0), (k > y,), symbol("c", n, integer=True) > 0)
    lines = ["proved: all", "integer c, k, n", "given n > 0", "given x > 0", "trust k > y", "show c[n] > 0"]
    assert show_statement(statement) == "\n  ".join(lines)
    assert (
        show_statement(Statement("none", (x > x,), (), FALSE)) == "vacuous: none\n  given x > x\n  show false"
    )


@pytest.mark.parametrize(
    ("name", "shown"),
    [("η_Φ", "η_Φ"), ("\u0430", r"\u0430"), ("ο", r"\u03bf"), ("a\u034f", r"a\u034f"), ("a·b", r"a\xb7b")],
)
def test_a_statement_spells_out_characters_that_could_deceive(name, shown):
    assert show_statement(Statement("s", (), (), symbol(name) > 0)) == f"proved: s\n  show {shown} > 0"
