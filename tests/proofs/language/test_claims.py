from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deltaphi.proofs.kernel.terms import between, bind, equal, implies, make, number, symbol
from deltaphi.proofs.language import parse_claim, parse_formula, parse_term
from deltaphi.proofs.language.source import MAX_DIGITS, MAX_LENGTH, MAX_NESTING
from deltaphi.reference.errors import InputError

a, b, c, x = map(symbol, "abcx")
i, n = (symbol(name, integer=True) for name in "in")


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("a + b - c", make("+", a, b, -c)),
        ("a*b*c", make("*", a, b, c)),
        ("a/b*c", (a / b) * c),
        ("a*b/c", (a * b) / c),
        ("-x^2", -(x**2)),
        ("a^b^c", a ** (b**c)),
        ("a**-b", a ** (-b)),
        ("a - (b - c)", a - (b - c)),
        ("0.1", number(Fraction(1, 10))),
        ("1.5e-9", number(Fraction(15, 10**10))),
        ("-1/2", number(Fraction(-1, 2))),
        ("1/0", number(1) / 0),
        ("E + e", make("exp", 1) + make("exp", 1)),
        ("e^x", make("exp", x)),
        ("ln(x)", make("log", x)),
        ("max(a, b, c)", make("max", make("max", a, b), c)),
        ("diff(x^2, x)", make("diff", x**2, x)),
        ("if a < b then a else b + 1", make("if", a < b, a, b + 1)),
        ("sum(i in 1..n: w[i])", bind("sum", i, 1, n, symbol("w", i))),
    ],
)
def test_a_term_is_read_with_the_usual_precedence(text, term):
    assert parse_term(text, ["n"]) is term


@pytest.mark.parametrize(
    ("text", "formula"),
    [
        ("a < b <= c", make("and", a < b, b <= c)),
        ("not a < b and b < c or a == c", make("or", make("and", make("not", a < b), b < c), equal(a, c))),
        ("a < b implies b < c implies a < c", implies(a < b, implies(b < c, a < c))),
        ("forall i in 1..n: i > 0", bind("forall", i, implies(between(1, i, n), i > 0))),
        ("exists i in 1..n: i > 0", bind("exists", i, make("and", between(1, i, n), i > 0))),
        (
            "a > 0 and exists real x: x > a or x > b",
            make("and", a > 0, bind("exists", x, make("or", x > a, x > b))),
        ),
    ],
)
def test_a_formula_is_read_with_the_usual_precedence(text, formula):
    assert parse_formula(text, ["n"]) is formula


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("ln(1 − η) ≥ −η − η²", "log(1 - η) >= -η - η^2"),
        ("a·b × c ≠ x⁻¹", "a*b*c != x^(-1)"),
        ("xⁿ⁺¹ ≤ x¹⁰ + eˣ", "x^(n + 1) <= x^10 + exp(x)"),
        ("𝑥 + µ + ϵ + x₁ > ℯ", "x + μ + ε + x1 > e"),
        ("√x ≤ ⌊a⌋ + ⌈b⌉ + ½ + log₂(x)", "sqrt(x) <= floor(a) + ceil(b) + 1/2 + log2(x)"),
        ("ｘ\u00a0＜\u200b1", "x < 1"),
        ("∀ i ∈ 1..n: ¬ i < 0 ∧ i > 0 ⇒ i > 0", "forall i in 1..n: not i < 0 and i > 0 implies i > 0"),
        ("forall i, j in 1..n: i < j", "forall i in 1..n: forall j in 1..n: i < j"),
        (
            "exists integer i, j, real y: i + j < y",
            "exists integer i: exists integer j: exists real y: i + j < y",
        ),
        ("sum(i in 1..n, j in i..n: i*j) > 0", "sum(i in 1..n: sum(j in i..n: i*j)) > 0"),
    ],
)
def test_other_spellings_mean_the_same(written, plain):
    assert parse_formula(written, ["n"]) is parse_formula(plain, ["n"])


@pytest.mark.parametrize(
    "name",
    [
        "N",
        "S",
        "I",
        "beta",
        "lambda",
        "gamma",
        "sum",
        "diff",
        "step",
        "on",
        "in",
        "by",
        "real",
        "integer",
    ],
)
def test_few_words_are_reserved(name):
    assert parse_formula(f"{name} + 1 > {name}") is (symbol(name) + 1 > symbol(name))


def test_a_long_sum_does_not_nest():
    assert parse_term(" + ".join(["x"] * 4000)).depth == 2


def test_a_syntax_error_shows_the_place_and_what_was_expected():
    with pytest.raises(InputError) as raised:
        parse_claim("x > 0", ["x > 1", "(x + ) > 0"])
    assert str(raised.value).splitlines() == [
        "assumption 2, column 6: expected a number, a name or '(', but found ')'",
        "  (x + ) > 0",
        "       ^",
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "nothing follows"),
        ("M(M + 1) > 0", "M is not a function"),
        ("(x > 0", "or ')'"),
        ("x + 1", "expected a comparison"),
        ("(x > 0) + 1 > 0", "expected a term"),
        ("exp - x > 0", "exp is a function"),
        ("log(x, 2) > 0", "log(x)/log(b)"),
        ("min(x) > 0", "two or more"),
        ("x²^3 > 0", "use brackets"),
        ("w⁽ᵗ⁺¹⁾ <= w⁽ᵗ⁾", "an index or a power"),
        ("xⁿⁱ > 0", "ambiguous"),
        ("x > 0 # or not", "found '#'"),
        ("__import__('os').system('true')", "expected a number"),
        ("w[x] > 0", "an index must be an integer; declare x"),
        ("w[1] > w", "w has no index here, but 1 index earlier"),
        ("sum(i in 1..n/2: i) > 0", "must be an integer"),
        ("sum(i in 1..n, integer j: i) > 0", "needs a range"),
        ("forall i: i > 0", "'i in low..high'"),
        ("forall i, real x: i > 0", "'i in low..high'"),
        ("forall real x, i, j in 1..n: i > 0", "two quantifiers"),
        ("forall real x, y in 0..1: y^2 == y", "two quantifiers"),
        ("exists integer i, j in 1..n: i > n", "two quantifiers"),
        ("forall x in 0.0..1.0: x^2 == x", "integers only"),
        ("y == x^2 implies diff(x*y, x) == y", "makes y depend on x"),
        ("forall real x, y: y == x^2 implies diff(x*y, x) == y", "makes y depend on x"),
        ("diff(y, t) == y implies y == 0", "differential equation"),
        ("diff(x^2, x\ufe0f) == 0", r"'x\ufe0f' holds an invisible character"),
        ("exists real x\u3164: x > 0", "invisible character"),
        ("forall real e: e > 0", "Euler's number"),
        ("forall real n: n > 0", "declared an integer"),
        ("x > 0 and forall real x: x > 0", "also a free variable"),
        ("sum(i in 1..n: sum(i in 1..n: i)) > 0", "already has a meaning"),
        ("diff(n^2, n) > 0", "diff needs a real variable"),
        ("diff(x^2, 2*x) > 0", "a term and a variable"),
        ("sum(i in 1..n: x_i)^2 == n*sum(i in 1..n: x_i^2)", "does not vary with i"),
        ("forall i, j in 1..n: xᵢⱼ > 0", "does not vary with ij"),
        ("forall row in 1..n: w_row[1] > 0", "does not vary with row"),
        ("xₜ₊ₖ > 0", "part of a name"),
        ("x > 1 ⇒ x > 2 ⇒ x > 0", "chain of arrows"),
        ("min(x, 1,000) <= 0", "a comma parts"),
        pytest.param("x" + " " * MAX_LENGTH + "> 0", "longer than the limit", id="length"),
        pytest.param("(" * 5000 + "x" + ")" * 5000 + " > 0", f"limit of {MAX_NESTING} levels", id="brackets"),
        pytest.param("-" * 5000 + "x > 0", f"limit of {MAX_NESTING} levels", id="signs"),
        pytest.param("x/" * 5000 + "x > 0", "nested deeper", id="quotients"),
        pytest.param("9" * (MAX_DIGITS + 1) + " > 0", "digits", id="digits"),
        ("1e999999999 > 0", "digits"),
        pytest.param("x" * 101 + " > 0", "name is longer", id="name"),
    ],
)
def test_bad_text_is_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match="the claim, column") as raised:
        parse_formula(text, ["n"])
    assert cause in str(raised.value)


@pytest.mark.parametrize("assumed", ["e > 0", "0 < E < 1", "x > 0 and 2*e < 1", "0 < e <= x"])
def test_an_assumption_about_eulers_number_alone_is_refused(assumed):
    with pytest.raises(InputError, match="Euler's number"):
        parse_claim("x > 0", [assumed])


@pytest.mark.parametrize(
    ("assumed", "cause"),
    [
        (["x > 0", "y == x^2"], "assumption 2, column 1: this makes y depend on x"),
        (["z == 2*x", "x > 0 and exp(z) == y"], "assumption 2, column 1: this makes y depend on x"),
        (["diff(y, x) == y"], "differential equation"),
        (["forall real t: diff(y, t) == y"], "differential equation"),
    ],
)
def test_a_variable_that_is_meant_as_a_function_is_not_held_fixed_silently(assumed, cause):
    with pytest.raises(InputError, match=cause):
        parse_claim("diff(x*y, x) == y", assumed)


@pytest.mark.parametrize("assumed", ["y - x^2 == 0", "x == 1/y", "y == 2", "y < x", "diff(x*y, x) == 0"])
def test_an_assumption_may_say_where_a_partial_derivative_is_taken(assumed):
    assert parse_claim("diff(x*y, x) == y", [assumed]).claim is parse_formula("diff(x*y, x) == y")


def test_two_formulas_on_two_lines_are_not_one_chain():
    with pytest.raises(InputError, match="line 2, column 3: this may begin a second formula"):
        parse_formula("x > 1\n  -1 <= y <= 1")


@pytest.mark.parametrize(
    "text", ["x <= y\n  - 1 <= z", "x\n  -1 <= y <= z", "x <= y <= z\n  -1", "x <= y -1 <= z"]
)
def test_a_chain_may_break_before_a_sign(text):
    assert parse_formula(text) is parse_formula(" ".join(text.split()))


def test_a_suffix_that_is_no_index_in_scope_is_part_of_the_name():
    assert parse_term("x_i + sum(i in 1..2: x_min*y_1)").symbols == parse_term("x_i + x_min + y_1").symbols


def test_eulers_number_may_bound_a_variable():
    assert parse_claim("e > 2", ["0 < 1 <= x <= e"]).given[0].args[2] is (x <= make("exp", 1))


@pytest.mark.parametrize("name", ["e", "log", "and", "2n", "", "n²"])
def test_only_a_variable_can_be_declared_an_integer(name):
    with pytest.raises(InputError, match="cannot declare"):
        parse_claim("x > 0", integers=[name])


def test_integers_may_be_listed_with_commas_and_in_any_normal_form():
    assert parse_term("n + k", ["𝑛, k"]).integer


_PIECES = """x y n e 0 1.5 1e3 + - * / ^ ** ( ) [ ] , : .. < <= == = != ² ⁻ ⁽ ½ √ ⌊ ⌋ _ log min diff sum
in real
integer forall exists not and or implies if then else true w[n] (x>0) sum(i ǅ ª ⑴ ０ ٣ ᅠ"""


@settings(max_examples=1000)
@given(st.one_of(st.text(max_size=20), st.lists(st.sampled_from([*_PIECES.split(), " "])).map("".join)))
def test_any_text_is_read_or_refused(text):
    with suppress(InputError):
        assert parse_formula(text, ["n"]).formula
