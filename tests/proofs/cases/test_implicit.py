from fractions import Fraction

import pytest

from deltaphi.proofs.cases.implicit import enclosed
from deltaphi.proofs.cases.searching import find_case
from deltaphi.proofs.claims.stages import decide
from deltaphi.proofs.language import parse_claim
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.refuter.families import Families
from deltaphi.proofs.refuter.problem import exact


def case_of(*given, effort=1):
    statement = parse_claim("true", given, ["T"], spare_integers=True)
    return find_case(statement.given, (), frozenset(), effort, Budget(2 * effort + 0.4))


@pytest.mark.parametrize(
    ("law", "second", "third"),
    [
        ("x[t + 1] + x[t + 1]^3 == x[t]", 0.6823278038, 0.5318696691),
        ("x[t + 1] == x[t] - exp(x[t + 1])", 0, -0.5671432904),
        ("x[t + 1]^2 == (1 - x[t + 1])*x[t]^2 and x[t + 1] > 0", 0.6180339887, 0.4558867801),
    ],
)
def test_an_implicit_recurrence_has_a_case_of_short_values(law, second, third):
    case = case_of("T >= 5", "x[1] == 1", f"forall t in 1..T: {law}")
    values = case.described(case.families.symbols)
    assert [float(values.get(name, 0)) for name in ("x[2]", "x[3]")] == [second, third]


@pytest.mark.parametrize(
    ("law", "exists"),
    [
        ("(t + 2)*x[t + 1] == x[t]", True),
        ("x[t + 1] - x[t] == 1/(t + 1)", True),
        ("x[t] + 1/(t + 1) == x[t + 1]", True),
        ("x[t + 1]^2 - x[t + 1] == x[t]^2 and x[t + 1] > 0", True),
        ("(t - 90)*x[t + 1] == x[t]", False),
    ],
)
def test_one_without_an_end_is_solved_for_its_latest_member(law, exists):
    case = case_of("x[0] == 1", f"forall integer t: t >= 0 implies {law}", effort=0)
    assert (case is not None) is exists


@pytest.mark.parametrize(
    ("given", "exists"),
    [
        (["x^3 == 1"], True),
        (["x^3 == 1", "x^3 == 1 + 1e-70"], False),
        (["x^3 == 1", "x^5 > 1"], False),
        (["(x - 1)^2 + 1e-90 == 0"], False),
        (["1/(x - 1) == 0"], False),
        (["floor(x) == 1/2"], False),
        (["(if x < 1 then -1 else 1) == 0"], False),
    ],
)
def test_a_near_miss_a_pole_or_a_jump_is_no_solution(given, exists):
    near = {"x": exact(1 + Fraction(1, 2**200))}
    found = enclosed(Families(parse_claim("true", given)), near, Budget(1))
    assert bool(found) is exists


def test_a_rounded_case_is_said_to_be_so():
    decision = decide(parse_claim("x < 2", ["x^5 + x == 3"]), Budget(3))
    assert (decision.verdict, decision.point) == (
        "proved",
        {"x": "1.132997566"},
    ) and "rounded" in decision.note
