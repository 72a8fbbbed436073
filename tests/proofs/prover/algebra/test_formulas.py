"""Each method proves what the cheapest ones cannot, the kernel accepts it, and false goals give None."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deltaphi.proofs.certificates.writing import certify
from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.certificate import check
from deltaphi.proofs.kernel.statement import assumption, obligation
from deltaphi.proofs.language import parse_claim
from deltaphi.proofs.prover import algebra
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.prover.methods import POLYNOMIALS

PATIENT = [row._replace(seconds=math.inf) for row in POLYNOMIALS]
POSITIVE = "a > 0; b > 0; c > 0"


def proves(claim, assumed="", integers="", effort=algebra.FULL, seconds=600, methods=PATIENT):
    statement = parse_claim(claim, assumed.split("; ") if assumed else [], integers.split())
    facts = [rules.assume(assumption(formula)) for formula in statement.given]
    theorem = algebra.prove(methods, facts, obligation(statement.claim), Budget(seconds), effort)
    return theorem is not None and check(certify([(statement, theorem)])) == [statement]


@pytest.mark.parametrize(
    ("claim", "assumed", "integers"),
    [
        ("N - M^2/N - 2*(N - M) == -(M - N)^2/N", "N != 0", ""),
        ("(a + c)/(b + d) <= c/d", "b > 0; d > 0; a*d <= b*c", ""),
        ("(1 - x)*(1 - y)*(1 - z) >= 1 - x - y - z", "0 <= x <= 1; 0 <= y <= 1; 0 <= z <= 1", ""),
        ("M*(N - M) + 1 > 0", "0 <= M <= N", ""),
        ("3*s^2*t <= 2*s^3 + t^3", "s >= 0; t >= 0", ""),
        ("x^3 - 2*x + 1.08866211 > 0", "x >= 0", ""),
        ("x <= 1.41422", "x^2 <= 2", ""),
        ("x^5 <= 2*x^3", "x^2 <= 2; x >= 0", ""),
        ("x^200 + 1 >= x^100", "", ""),
        ("n^2 != 2", "", "n"),
        ("n*(n - 1)*(n - 2) >= 0", "n >= 0", "n"),
        ("a*T + L/a == 2*sqrt(T*L)", "T > 0; L > 0; a == sqrt(L/T)", ""),
        ("sqrt(2)*sqrt(3) == sqrt(6)", "", ""),
        ("1/sqrt(t) <= 2*(sqrt(t) - sqrt(t - 1))", "t >= 1", "t"),
        ("sqrt(a*b) + sqrt(b*c) + sqrt(c*a) <= a + b + c", "a >= 0; b >= 0; c >= 0", ""),
        ("(1 + x)^(3/2) >= 1 + 3*x/2", "x >= -1", ""),
        ("x^(-1/3) >= 1 - (x - 1)/3", "x > 0", ""),
        ("2^(1/3) < 1.26", "", ""),
        ("max(r + d, 0)^2 <= max(r, 0)^2 + 2*max(r, 0)*d + d^2", "", ""),
        ("sqrt(x^2) == abs(x)", "", ""),
        ("(if x > 0 then x^2 else -x) >= 0", "", ""),
        ("x*floor(x) <= x^2", "x >= 0", ""),
        ("x == 0 or y == 0", "x*y == 0", ""),
        ("x^2 >= 1", "x >= 1 or x <= -2", ""),
        ("exp(x) + 1/exp(x) >= 2", "", ""),
        ("y > 0", "x > 1; x^2 < 1; x*y < 3", ""),
    ],
)
def test_the_least_effort_proves(claim, assumed, integers):
    assert proves(claim, assumed, integers, effort=0)


@pytest.mark.parametrize(
    ("method", "claim", "assumed", "integers"),
    [
        ("by_products", "x + y + z >= 3", "x + y >= 2; y + z >= 2; x + z >= 2", ""),
        ("by_discriminant", "(a*x + b*y + z)^2 <= (a^2 + b^2 + 1)*(x^2 + y^2 + z^2)", "", ""),
        ("by_subdivision", "a/(b + c) + b/(a + c) + c/(a + b) >= 3/2", POSITIVE, ""),
        ("by_subdivision", "x^3 + y^3 + 1.01 > 3*x*y", "0 <= x <= 2; 0 <= y <= 2", ""),
        ("by_squares", "(a^2 + b^2 + c^2)^2 >= 3*(a^3*b + b^3*c + c^3*a)", "", ""),
        ("by_squares", "x^4*y^2 + x^2*y^4 + 1 >= 3*x^2*y^2", "", ""),
        ("by_squares", "a*x + b*y <= 1", "a^2 + b^2 == 1; x^2 + y^2 <= 1", ""),
        ("by_rounding", "(x - y)^2 >= x - y", "", "x y"),
        ("by_first_values", "x*y + y <= x^2/3 + 5*y^2/3", "x >= 0; y >= 0", "x y"),
        ("by_order", "(x - y)^4 >= x - y", "", "x y"),
        ("by_cases", "x^4 + y^4 >= (x + y)^4", "x*y == 0", ""),
        ("by_contraposition", "x <= y + z", "x^3 <= y^3 + z^3; y >= 0; z >= 0", ""),
    ],
)
def test_a_method_proves_what_the_least_effort_cannot(method, claim, assumed, integers):
    cheap = [row._replace(most=0) for row in PATIENT if row.least == 0]
    assert not proves(claim, assumed, integers, methods=cheap)
    chosen = [row for row in PATIENT if row.run.__name__ == method]
    assert proves(claim, assumed, integers, methods=cheap + chosen)


@pytest.mark.parametrize(
    ("claim", "assumed", "integers"),
    [
        ("sqrt(5 + 2*sqrt(6)) == sqrt(2) + sqrt(3)", "", ""),
        ("x <= a + b^2 + b*sqrt(a)", "x >= 0; a >= 0; b >= 0; x <= a + b*sqrt(x)", ""),
        ("y*(z + 1)^2 <= 115/19*y^3 + 7/19*z^3", "y >= 0; z >= 0", "y z"),
        ("(a*b*c)^(1/3) <= (a + b + c)/3", POSITIVE, ""),
        ("a + b + c >= 3", f"{POSITIVE}; a*b*c == 1", ""),
        ("x^2 + x*y + y^2 > 0", "x != 0", ""),
        ("0 > 1", f"{POSITIVE}; a + b + c < 3; a*b*c >= 1", ""),
        ("max(abs(1 - h*m), abs(1 - h*L)) >= (L - m)/(L + m)", "0 < m <= L", ""),
        ("max(abs(1 - h*L), abs(1 - h*m)) >= (m - L)/(L + m)", "0 < L <= m", ""),
        ("(1 - x)*sqrt(y/(1 - y)) + x*sqrt((1 - y)/y) >= 2*sqrt(x*(1 - x))", "0 <= x <= 1; 0 < y < 1", ""),
        ("a^3/x^2 + b^3/y^2 >= (a + b)^3/(x + y)^2", "a >= 0; b >= 0; x > 0; y > 0", ""),
        ("sqrt((a + x)^2 + (b + y)^2) <= sqrt(a^2 + b^2) + sqrt(x^2 + y^2)", "", ""),
    ],
)
def test_the_methods_work_together(claim, assumed, integers):
    assert proves(claim, assumed, integers)


@pytest.mark.parametrize(
    ("claim", "assumed", "integers"),
    [
        ("x/x == 1", "", ""),
        ("sqrt(x^2) == x", "", ""),
        ("sqrt(x)^2 >= 0", "", ""),
        ("x^2 >= x", "", ""),
        ("n^2 >= 2*n", "", "n"),
        ("x^3 - 2*x + 1.0886621 > 0", "x >= 0", ""),
        ("(x^2 - 2)^2 > 0", "", ""),
        ("a^3 + b^3 + c^3 >= 3*a*b*c", "a >= 0; b >= 0", ""),
        ("a/(b + c) + b/(a + c) + c/(a + b) > 3/2", POSITIVE, ""),
        ("a^3 + b^3 + c^3 >= (3 + 1/10^9)*a*b*c", POSITIVE, ""),
        ("x <= a + b^2", "x >= 0; a >= 0; b >= 0; x <= a + b*sqrt(x)", ""),
        ("x == 0 or y == 0", "x*y >= 0", ""),
        ("log(x) <= x", "x > 0", ""),
    ],
)
def test_a_goal_that_does_not_follow_gives_none(claim, assumed, integers):
    assert not proves(claim, assumed, integers, seconds=2)


def test_a_spent_budget_gives_none():
    assert not proves("x^2 + 1 >= 2*x", seconds=0)


@settings(max_examples=40, deadline=None)
@given(st.lists(st.integers(-6, 6), min_size=1, max_size=3), st.integers(-3, 3), st.integers(1, 12))
def test_one_variable_is_decided_however_small_the_margin(lower_terms, start, digits):
    # The product has odd degree and no root below `start`, where it is 0.
    square = " + ".join([f"({c})*x^{power}" for power, c in enumerate([*lower_terms, 1])])
    tight, ray = f"(x - ({start}))*({square})^2", f"x >= {start}"
    assert proves(f"{tight} + 1/10^{digits} > 0", ray, effort=0)
    assert proves(f"{tight} >= 0", ray, effort=0)
    assert not proves(f"{tight} >= 1/10^{digits}", ray, effort=0)
