from dataclasses import replace
from fractions import Fraction
from itertools import product

import pytest
from forecasting import Forecasting
from hypothesis import given, settings
from hypothesis import strategies as st
from migration import Migration
from selling import Selling

from deltaphi import optimum
from deltaphi.reference import RequestInstance
from deltaphi.reference.optima import CertificateError, check_optimum


@settings(max_examples=30)
@given(st.lists(st.integers(0, 1), max_size=7), st.integers(1, 3))
def test_the_optimum_is_the_least_over_all_decisions(requests, weight):
    def cost(places):
        return sum(
            (r != a) + weight * (a != b) for r, a, b in zip(requests, (0, *places), places, strict=False)
        )

    found = optimum(requests, Migration(weight))
    assert found.value.lower == found.value.upper == min(map(cost, product((0, 1), repeat=len(requests))))
    assert cost(found.certificate.decisions) == found.value.upper


def test_a_problem_that_maximises_gets_the_most():
    assert optimum([2, "7/2", 1, 3], Selling(stock=2)).value.lower == Fraction(13, 2)


def test_the_rival_of_a_regret_keeps_to_one_decision():
    fixed = type("Fixed", (Migration,), {"by_regret": True})(weight=0)
    assert optimum([0, 1, 1, 1, 0, 0, 0], fixed).certificate.decisions == (0,) * 7


def test_an_optimum_with_no_check_is_shown_as_trusted():
    found = optimum([[0], [1]], Forecasting(1))
    assert (found.value.upper, found.certificate.basis) == (Fraction(1, 2), "trust")


def test_worse_decisions_show_only_bounds_and_illegal_ones_nothing():
    instance = RequestInstance(Migration(1), [1, 1, 1])
    certificate = optimum(instance).certificate
    bounds = check_optimum(instance, replace(certificate, decisions=(0, 0, 0)))
    assert (bounds.lower, bounds.upper) == (2, 3)
    for forged in ({"decisions": (0, 2, 0)}, {"decisions": (0,)}, {"basis": "trust"}):
        with pytest.raises(CertificateError):
            check_optimum(instance, replace(certificate, **forged))
