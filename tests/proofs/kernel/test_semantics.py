"""The kernel's symbolic answers, compared with rigorous evaluation on drawn terms and points."""

from fractions import Fraction
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deltaphi.proofs.evaluation import Evaluator, Truth, Undefined, as_ball
from deltaphi.proofs.kernel.axioms import AXIOMS
from deltaphi.proofs.kernel.calculus import defined, derivative, presumed, regular
from deltaphi.proofs.kernel.normal import negation, normal
from deltaphi.proofs.kernel.printing import show
from deltaphi.proofs.kernel.terms import (
    COMPARISONS,
    FUNCTIONS,
    between,
    bind,
    equal,
    implies,
    make,
    number,
    substitute,
    symbol,
)
from deltaphi.proofs.language import parse_formula

x, y = symbol("x"), symbol("y")
m, n, i = (symbol(name, integer=True) for name in "mni")
# Few values, so that ties, zeros and poles are met often.
VALUES = [0, 1, -1, 2, -2, Fraction(1, 2), Fraction(-3, 2)]
STEP = Fraction(1, 2**300)

points = st.fixed_dictionaries(
    {name: st.sampled_from(VALUES if name in "xy" else VALUES[:5]) for name in "xymni"}
    | {"f": st.just(lambda index: Fraction(index**2 - 1, 3))}
)
integers = st.sampled_from([m, n, i, n + 1, -n, m * n, make("floor", x), number(0), number(1)])


def applied(operators, *operands):
    return st.builds(make, st.sampled_from(operators), *operands)


def terms(depth):
    leaves = st.sampled_from([x, y, x - y, x * x, 2 * x - 1, n, i, symbol("f", i), *map(number, VALUES)])
    if not depth:
        return leaves
    inner = terms(depth - 1)
    return st.one_of(
        leaves,
        applied(["neg", *FUNCTIONS], inner),
        applied(["+", "*", "/", "min", "max"], inner, inner),
        applied(["^"], inner, leaves),
        applied(["if"], applied(COMPARISONS, inner, leaves), inner, inner),
        st.builds(partial(bind, "sum", i), integers, integers, inner),
    )


def formulas(depth):
    comparisons = applied(COMPARISONS, terms(2), terms(1))
    if not depth:
        return comparisons
    inner = formulas(depth - 1)
    return st.one_of(
        comparisons,
        applied(["not"], inner),
        applied(["and", "or", "implies"], inner, inner),
        inner.map(lambda body: bind("forall", i, implies(between(m, i, n), body))),
        inner.map(lambda body: bind("exists", i, make("and", between(m, i, n), body))),
    )


def at(point):
    return Evaluator(point, 1024, steps=1000)


def value(term, point):
    """None where the term has no value, or may have none."""
    try:
        found = at(point).value(term)
    except Undefined:
        return None
    return found if as_ball(found).is_finite() else None


def differ(left, right, point):
    """Whether two terms are certainly further apart than a small step explains."""
    return at(point).truth(make("abs", left - right) > (1 + make("abs", right)) / 10**6) is Truth.TRUE


several = st.lists(points, min_size=4, max_size=4)


@pytest.mark.parametrize("name", AXIOMS)
@settings(max_examples=25)
@given(terms(1), terms(1), integers, integers, terms(1), several)
def test_an_axiom_is_true_at_terms_that_have_values(name, first, second, low, high, member, drawn):
    values = {x: first, y: second, m: low, n: high, symbol("f", y): make("abs", y - 1)}
    for point in drawn:
        assert at(point | {"f": lambda index: index}).truth(AXIOMS[name]) & Truth.TRUE
        if value(first + second, point) is not None:
            assert at(point).truth(substitute(AXIOMS[name], values)) & Truth.TRUE
        assert at(point).truth(substitute(AXIOMS[name], {symbol("f", y): member})) is not Truth.FALSE


@settings(max_examples=500)
@given(terms(3), several)
def test_a_derivative_matches_the_difference_quotients_wherever_the_term_is_smooth(term, drawn):
    slope = derivative(term, x)
    for point in drawn:
        if value(term, point) is not None and at(point).truth(regular(term, x, True)) is Truth.TRUE:
            for step in (STEP, -STEP):
                quotient = (substitute(term, {x: x + step}) - term) / step
                assert at(point).truth(equal(quotient, slope)) is not Truth.UNDEFINED
                assert not differ(quotient, slope, point)


@settings(max_examples=300)
@given(terms(3), several)
def test_a_term_does_not_jump_where_it_is_called_continuous(term, drawn):
    condition = regular(term, x, False)
    for point in drawn:
        for step in (STEP, -STEP):
            if at(point).truth(make("and", condition, substitute(condition, {x: x + step}))) is Truth.TRUE:
                assert not differ(substitute(term, {x: x + step}), term, point)


@settings(max_examples=400)
@given(terms(3), several)
def test_a_normal_form_has_the_value_of_its_term(term, drawn):
    for point in drawn:
        assert at(point).truth(equal(term, normal(term))) is not Truth.FALSE


@settings(max_examples=300)
@given(formulas(2), several)
def test_a_normal_form_has_the_truth_of_its_formula(formula, drawn):
    for point in drawn:
        for one, other in ((formula, negation(formula)), (make("not", formula), normal(formula))):
            assert at(point).truth(make("and", one, other)) is not Truth.TRUE
            assert at(point).truth(make("or", one, other)) is not Truth.FALSE


@settings(max_examples=400)
@given(formulas(2), several)
def test_defined_holds_just_where_there_is_a_value(formula, drawn):
    for point in drawn:
        truth, condition = at(point).truth(formula), at(point).truth(defined(formula))
        if truth is Truth.UNDEFINED:
            assert condition & Truth.FALSE
        elif not truth & Truth.UNDEFINED:
            assert condition & Truth.TRUE
        if truth is Truth.TRUE:
            assert at(point).allows(presumed(formula))


@settings(max_examples=300)
@given(formulas(2))
def test_printed_text_is_read_back_with_the_same_meaning(formula):
    read = parse_formula(show(formula, i), "m, n, i")
    assert normal(read) is normal(formula)


def test_the_comparison_of_values_can_say_no():
    assert differ((x + STEP) ** 2 / STEP - x**2 / STEP, x, {"x": 1})
    assert not differ((x + STEP) ** 2 / STEP - x**2 / STEP, 2 * x, {"x": 1})
