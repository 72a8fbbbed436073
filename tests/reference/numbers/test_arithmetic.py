import operator
from fractions import Fraction
from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deltaphi.reference.numbers import exact_sum
from deltaphi.reference.numbers.power_weights import PowerWeights
from deltaphi.reference.numbers.powers import Powers
from deltaphi.reference.numbers.rounding import RefiningGrid
from deltaphi.reference.numbers.unreduced import divide, reduce
from deltaphi.reference.numbers.weights import Weights

divisors = st.sampled_from([1, 2, 6, Fraction(3, 2), 3**1400, 6**900])
small = st.fractions(-3, 3, max_denominator=4)


@given(small, small, divisors, divisors)
def test_unreduced_rationals_compute_as_fractions_do(a, b, first, second):
    x, y = divide(a, first), divide(b, second)
    a, b = a / first, b / second
    for left, right in [(x, y), (a, y), (x, b)]:
        assert reduce(left + right).as_integer_ratio() == (a + b).as_integer_ratio()
        assert reduce(left - right) == a - b
        for compare in (operator.lt, operator.le, operator.eq, operator.ne, operator.ge, operator.gt):
            assert compare(left, right) == compare(a, b)
    assert (reduce(x * b), x // 1) == (a * b, a // 1)


@given(st.lists(st.fractions()))
def test_exact_sum_adds(values):
    assert exact_sum(values) == sum(values)


@given(
    st.lists(
        st.tuples(st.sampled_from([0, 1, 2, 3, 70, 71, 72, 900]), st.booleans()), min_size=1, max_size=9
    ),
    st.sampled_from([Fraction(1, 2), Fraction(2, 3), 1 - Fraction(1, 10**25)]),
)
def test_a_vote_of_powers_is_exact_near_a_tie(experts, factor):
    weights = PowerWeights(len(experts), factor)
    for step in range(max(experts)[0]):
        weights.shrink([step < exponent for exponent, _ in experts])
    margin = sum(factor**exponent * (1 if vote else -1) for exponent, vote in experts)
    assert weights.at_least_half([vote for _, vote in experts]) == (margin >= 0)


def test_a_draw_on_a_boundary_of_long_weights_is_exact():
    weights, exact = Weights(3, exact=False), [Fraction(1)] * 3
    losses = [Fraction(1, 3**90), Fraction(1), Fraction(-1, 7)]
    for _ in range(60):
        weights.shrink(losses, Fraction(1, 2))
        exact = [weight * (1 - loss / 2) for weight, loss in zip(exact, losses, strict=True)]
    for index, running in enumerate(list(accumulate(exact))[:2]):
        boundary = running / sum(exact)
        assert weights.sample(boundary - Fraction(1, 10**300))[0] == index
        chosen, odds, error = weights.sample(boundary)
        assert chosen == index + 1
        assert 0 < abs(Fraction(sum(odds[: index + 1]), sum(odds)) - boundary) <= Fraction(error, sum(odds))
    assert list(weights.values()) == exact


@pytest.mark.parametrize(("nudge", "exceeds"), [(-1, True), (0, False), (1, False)])
def test_a_rational_root_is_compared_exactly(nudge, exceeds):
    value = Fraction(64, 27) + Fraction(nudge, 10**200)
    assert Powers(Fraction(16, 9)).exceeds(Fraction(3, 2), value) == exceeds


def test_the_grid_rounds_up_by_less_than_its_promise_and_stays_in_use():
    grid, long = RefiningGrid(5, exact=False), Fraction(3**3000 // 7, 3**3000 + 2)
    assert grid.round_up([(2, 6)], 1) == [Fraction(1, 3)]
    for step, value in [(2, long), (3, Fraction(1, 3))]:
        assert (
            0
            < grid.round_up([value.as_integer_ratio()], step)[0] - value
            < Fraction(1, 2**128 * 5 * step * (step + 1))
        )
