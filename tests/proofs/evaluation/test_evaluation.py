from fractions import Fraction

import pytest
from flint import arb
from hypothesis import given, settings
from hypothesis import strategies as st

from deltaphi.proofs.evaluation import Evaluator, Truth, Undefined, as_ball, enclose, evaluate
from deltaphi.proofs.kernel.calculus import defined
from deltaphi.proofs.kernel.terms import make, number, symbol
from deltaphi.proofs.language import parse_formula, parse_term
from deltaphi.reference.numbers import Enclosure
from deltaphi.reference.numbers.precision import precision

TRUE, FALSE, UNDEFINED = Truth.TRUE, Truth.FALSE, Truth.UNDEFINED


def truth(text, **point):
    return evaluate(parse_formula(text, ["n", "T"]), point)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0^0 == 1", TRUE),
        ("0^(1/2) == 0", TRUE),
        ("0^(-2) == 0", UNDEFINED),
        ("(-8)^(1/3) == -2", UNDEFINED),
        ("(-2)^(6/2) == -8", TRUE),
        ("(-2)^sqrt(2) > 0", UNDEFINED),
        ("(-1)^(10^30 + 1) == -1", TRUE),
        ("0*log(0) == 0", UNDEFINED),
        ("sqrt(-1)^0 == 1", UNDEFINED),
        ("(8/27)^(2/3) == 4/9", TRUE),
        ("floor(log2(1024)) == 10 == ceil(log2(1000))", TRUE),
        ("floor(-1/2) == -1 and ceil(-1/2) == 0", TRUE),
        ("1 > 2 and 1/0 > 0", FALSE),
        ("1/0 > 0 and 1 > 2", UNDEFINED),
        ("1 < 2 or 1/0 > 0", TRUE),
        ("1 > 2 implies 1/0 > 0", TRUE),
        ("not 1/0 > 0", UNDEFINED),
        ("(if 1 < 2 then 3 else 1/0) == 3", TRUE),
        ("sum(i in 1..0: 1/0) == 0", TRUE),
        ("sum(i in 0..2: 1/i) > 0", UNDEFINED),
        ("forall i in 1..3: 1/(i - 3) > 0", UNDEFINED),
        ("exists i in 1..3: forall j in 1..3: i >= j", TRUE),
        ("exists i in 1..0: true", FALSE),
        ("(1 + 1/10^12)^(10^12) < E", TRUE),
        ("exp(1/10^300) > 1 + 1/10^300", TRUE),
    ],
)
def test_a_formula_has_the_meaning_that_the_language_gives_it(text, expected):
    assert truth(text) is expected


@pytest.mark.parametrize(
    "text",
    [
        "exp(-1) == 1/E",
        "((1 + sqrt(5))/2)^2 == (3 + sqrt(5))/2",
        "2^log2(3) == 3",
        "log(6) == log(2) + log(3)",
        "sqrt(log(2)/3)*3 + log(2)/sqrt(log(2)/3) == 2*sqrt(3*log(2))",
        "sqrt(1 + sqrt(2))^2 == 1 + sqrt(2)",
        "log(sqrt(E)) == 1/2",
    ],
)
def test_equal_irrationals_are_shown_equal_and_a_tiny_change_is_seen(text):
    assert truth(text) is TRUE
    assert truth(text + " + 1/10^500") is FALSE


@pytest.mark.parametrize(
    ("term", "slope"),
    [
        *[(term, None) for term in ("abs(x)", "sqrt(x)", "sqrt(x^2)", "floor(x)", "max(x, 2*x)", "1/x")],
        ("if x > 0 then 1 else 0", None),
        ("diff(x*abs(x), x)", "unclear"),
        ("x^(3/2)", "unclear"),
        ("x*abs(x)", 0),
        ("abs(x^3)", 0),
        ("sqrt(x^4)", 0),
        ("max(x, 0)^2", 0),
        ("abs(x) - abs(x) + 3*x", 3),
        ("max(x, x)", 1),
        ("floor(x + 1/2) + x", 1),
    ],
)
def test_a_derivative_is_undefined_only_where_the_term_is_not_differentiable(term, slope):
    found = truth(f"diff({term}, x) == {slope if isinstance(slope, int) else 0}", x=0)
    if slope == "unclear":
        assert len(found) > 1
    else:
        assert found is (UNDEFINED if slope is None else TRUE)


@pytest.mark.parametrize("text", ["9^9^9^9 < 0", "exp(exp(exp(100))) < 0", "sum(i in 1..10^18: i) < 0"])
def test_a_huge_value_leaves_the_answer_open(text):
    assert FALSE in truth(text) and len(truth(text)) > 1


def test_an_enclosure_is_exact_or_narrow_or_absent():
    assert enclose(parse_term("1/3 + x"), {"x": Fraction(1, 6)}) == Enclosure.exactly(Fraction(1, 2))
    root = enclose(parse_term("sqrt(2)"), {})
    assert root.lower**2 < 2 < root.upper**2 and root.upper - root.lower < Fraction(1, 10**30)
    assert enclose(parse_term("9^9^9"), {}) is None
    assert 0 in enclose(parse_term("9^(-9^9)"), {})
    assert 1 in enclose(parse_term("exp(exp(-10^30))"), {})
    with pytest.raises(Undefined, match="division by zero"):
        enclose(parse_term("1/x"), {"x": 0})


def test_a_box_gives_every_truth_that_its_points_have():
    box = Enclosure(Fraction(-1), Fraction(1))
    assert truth("x^2 < 2", x=box) is TRUE
    assert truth("x < 1/2", x=box) is TRUE | FALSE
    assert UNDEFINED in truth("0*(1/x) == 0", x=box)
    assert truth("log(x - 2) < 0", x=box) is UNDEFINED


def test_partial_sums_of_a_family_take_linear_work():
    calls = []

    def member(index):
        calls.append(index)
        return Fraction(1, 2)

    assert truth("forall t in 1..T: sum(s in 1..t: w[s]) == t/2", T=500, w=member) is TRUE
    assert len(calls) == 500


def test_a_remembered_sum_follows_new_values():
    total = parse_term("sum(i in 1..n: i*x)", ["n"])
    at = Evaluator({"n": 3, "x": 1})
    for change, expected in (
        ({}, 6),
        ({"x": 2}, 12),
        ({"n": 2}, 6),
        ({"x": Fraction(1, 3)}, 1),
        ({"x": 1}, 3),
    ):
        at.assign(change)
        assert at.value(total) == expected


def test_a_float_is_refused():
    with pytest.raises(TypeError, match="exact"):
        truth("x > 0", x=0.1)


VALUES = st.sampled_from([0, 1, -1, 2, 3, Fraction(1, 2), Fraction(-3, 2), Fraction(4, 9), 6])
TERMS = st.recursive(
    st.just(symbol("x")) | VALUES.map(number),
    lambda inner: (
        st.builds(make, st.sampled_from(["exp", "log", "log2", "sqrt", "abs", "floor", "ceil", "neg"]), inner)
        | st.builds(make, st.sampled_from(["+", "*", "/", "^", "min", "max"]), inner, inner)
    ),
    max_leaves=6,
)


@settings(max_examples=400)
@given(TERMS, VALUES)
def test_a_term_is_undefined_exactly_where_the_kernel_says(term, x):
    found, condition = evaluate(term * 0 <= 0, {"x": x}), evaluate(defined(term), {"x": x})
    assert (found, condition) not in ((TRUE, FALSE), (UNDEFINED, TRUE))


@settings(max_examples=400)
@given(TERMS, TERMS, VALUES)
def test_closed_forms_agree_with_balls(left, right, x):
    term = make("exp", make("log", make("abs", left) + 1) * right) - left / (right**2 + 1)
    try:
        exact, ball = (Evaluator({"x": x}, 300, symbolic=mode).value(term) for mode in (True, False))
    except Undefined:
        return
    with precision(300):
        assert as_ball(exact).overlaps(as_ball(ball))
        if hasattr(exact, "form"):
            assert _worth(exact.form).overlaps(as_ball(ball))


def _worth(form):
    top, bottom = (sum((c * _product(m) for m, c in dict(part).items()), arb(0)) for part in form)
    return top / bottom


def _product(monomial):
    result = arb(1)
    for atom, power in monomial:
        result *= _atom(*atom) ** power
    return result


def _atom(kind, inner):
    if kind == "whole":
        return arb(inner)
    if kind in ("positive", "exp of"):
        return _worth(inner) if kind == "positive" else _worth(inner).exp()
    return _product(inner).exp() if kind == "exp" else _atom(*inner).log()
