import random
from dataclasses import replace
from fractions import Fraction
from itertools import combinations

import pytest
from flint import fmpz_mat
from hypothesis import given
from hypothesis import strategies as st

from deltaphi.reference.instances import SetCoverInstance
from deltaphi.reference.numbers import Enclosure
from deltaphi.reference.optima import CertificateError, Optimum, check_optimum, optimum
from deltaphi.reference.problems.set_cover.optimum import cover, linear
from deltaphi.reference.problems.set_cover.optimum.cover import CoverCertificate
from deltaphi.reference.problems.set_cover.optimum.hints import Hints
from deltaphi.reference.problems.set_cover.optimum.simplex import CoveringProgram

HALF = Fraction(1, 2)
TRIANGLE = SetCoverInstance(3, [[0, 1], [1, 2], [0, 2]])
COSTS = st.sampled_from([0, 1, 1, 2, 3, HALF, Fraction(1, 10**30), 10**30, 1 + Fraction(1, 10**30)])


@st.composite
def instances(draw):
    sets = draw(st.integers(1, 6))
    elements = draw(st.lists(st.sets(st.integers(0, sets - 1), min_size=1), max_size=8))
    return SetCoverInstance(sets, elements, draw(st.lists(COSTS, min_size=sets, max_size=sets)))


def random_instance(elements, sets, cost):
    draws = random.Random(1)
    rows = [draws.sample(range(sets), draws.randint(2, sets // 8)) for _ in range(elements)]
    return SetCoverInstance(sets, rows, [cost(draws) for _ in range(sets)])


def assert_optimal(instance, pair):
    """Strong duality, stated naively and apart from the product's checker."""
    rows = list(zip(instance.elements, pair.y, strict=True))
    assert min(pair.x + pair.y) >= 0
    assert all(sum(pair.x[index] for index in row) >= 1 for row, _ in rows)
    assert all(sum(y for row, y in rows if index in row) <= c for index, c in enumerate(instance.costs))
    assert sum(c * x for c, x in zip(instance.costs, pair.x, strict=True)) == sum(pair.y)


def test_the_triangle_has_a_fractional_optimum():
    best = optimum(TRIANGLE)
    assert best.value == Enclosure.exactly(3 * HALF)
    assert best.certificate == CoverCertificate((HALF,) * 3, (HALF,) * 3)


@given(instances())
def test_small_programs_are_solved_exactly(instance):
    best = optimum(instance)
    assert_optimal(instance, best.certificate)
    assert best.value == Enclosure.exactly(sum(best.certificate.y))


@given(instances().filter(len))
def test_the_search_from_the_solvers_basis_is_exact(instance):
    assert_optimal(instance, next(cover.search(instance)))


@given(instances())
def test_spreading_evenly_encloses_the_optimum(instance):
    assert optimum(instance).value.lower in check_optimum(instance, cover.even_spread(instance))


@pytest.mark.parametrize("shape", [(40, 60), (12, 400)], ids=["square", "wide"])
@pytest.mark.parametrize(
    "cost",
    [
        lambda draws: 1,
        lambda draws: Fraction(10) ** draws.randint(-30, 30),
        lambda draws: 1 + Fraction(draws.randrange(100), 10**30),
        lambda draws: 10**30 * draws.randint(1, 3) + Fraction(draws.randrange(9), 10**30),
        lambda draws: Fraction(10) ** draws.choice([-400, *[400] * 20]),
    ],
    ids=["unit", "spread", "nearly-equal", "both-ends", "past-floats"],
)
def test_costs_of_any_scale_get_the_exact_optimum(shape, cost):
    instance = random_instance(*shape, cost)
    assert_optimal(instance, optimum(instance).certificate)


def test_refinement_mends_what_floats_cannot_see():
    instance = random_instance(40, 60, lambda draws: 10**30 + draws.randrange(100))
    # Twin sets differ only in the thirtieth digit of their costs.
    rows = [[*row, *(index + 60 for index in row)] for row in instance.elements]
    costs = [int(cost) for cost in instance.costs]
    program = CoveringProgram(rows, costs + costs[::-1])
    hints = Hints(program)
    basis = hints.first_basis()
    assert not program.vertex(basis).optimal
    assert program.vertex(hints.refined_basis(basis, program.vertex(basis))).optimal


@pytest.mark.parametrize("basis", [set(), {0, 1, 5}, {4, 5, 6}], ids=["none", "singular", "infeasible"])
def test_a_failing_solver_does_not_change_the_answer(monkeypatch, basis):
    instance = SetCoverInstance(4, [[0, 1, 2], [2, 3], [0, 1, 3]])
    monkeypatch.setattr(Hints, "first_basis", lambda self: frozenset(basis))
    monkeypatch.setattr(Hints, "refined_basis", lambda self, basis, vertex: basis)
    assert check_optimum(instance, next(cover.search(instance))) == Enclosure.exactly(3 * HALF)


def test_pivots_reach_the_optimum_from_every_basis():
    program = CoveringProgram([[0, 1], [1, 2], [0, 2, 3], [3, 1]], [2, 3, 2, 1])
    values = []
    for basis in combinations(range(8), 4):
        try:
            *_, last = program.pivots(frozenset(basis))
        except ZeroDivisionError:
            continue
        assert last.optimal
        values.append(Fraction(sum(last.reduced_costs[4:]), last.cost_denominator))
    assert len(values) > 30
    assert set(values) == {Fraction(11, 3)}


@pytest.mark.parametrize("width", [2, 3, 6])
def test_sparse_elimination_solves_large_systems(width):
    draws, order = random.Random(width), 331
    while True:
        steps = [0, 1] if width == 2 else None
        ones = [
            {(i + s) % order for s in steps or [0, *draws.sample(range(order), width)]} for i in range(order)
        ]
        if fmpz_mat([[int(column in row) for column in range(order)] for row in ones]).det():
            break
    right = [draws.randrange(100) for _ in ones]
    numerators, denominator = linear.solve(ones, right)
    assert [Fraction(sum(numerators[column] for column in row), denominator) for row in ones] == right


def test_running_out_of_time_gives_true_bounds():
    instance = random_instance(40, 60, lambda draws: draws.randint(1, 9))
    rough = optimum(instance, timeout=1e-9).value
    assert rough.lower < optimum(instance).value.lower < rough.upper


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"x": (HALF, HALF, HALF - Fraction(1, 10**40))}, "does not cover element 1"),
        ({"y": (HALF, HALF, HALF + Fraction(1, 10**40))}, "charges set 0"),
        ({"x": (Fraction(2), Fraction(2), Fraction(-1))}, "negative"),
        ({"y": (Fraction(1), Fraction(-1), Fraction(0))}, "negative"),
        ({"x": (HALF,) * 2}, "one value per set"),
        ({"y": (HALF,) * 4}, "one value per element"),
    ],
)
def test_the_checker_refuses_a_wrong_pair(change, message):
    with pytest.raises(CertificateError, match=message):
        check_optimum(TRIANGLE, replace(optimum(TRIANGLE).certificate, **change))


def test_a_search_reports_the_seconds_spent_and_allowed():
    told = []
    stairs = SetCoverInstance(30, [range(element + 1) for element in range(30)])
    assert optimum(stairs, timeout=3600, progress=lambda *seconds: told.append(seconds)).value.upper == 1
    assert {allowed for _, allowed in told} == {3600}


@pytest.mark.parametrize("costs", [[1], [1, 7, HALF], [0, 1, 10**30]])
def test_a_large_program_gets_close_bounds_before_its_optimum(monkeypatch, costs):
    monkeypatch.setattr(cover, "_LARGE", 10)
    draws = random.Random(1)
    elements = [draws.sample(range(60), 4) for _ in range(60)]
    instance = SetCoverInstance(60, elements, draws.choices(costs, k=60))
    first, last = (certificate.check(instance) for certificate in cover.search(instance))
    assert last.is_exact
    assert last.lower in first
    assert first.upper - first.lower <= last.lower / 100


def test_only_a_whole_and_cheaper_cover_tightens_the_bounds():
    loose = Optimum.shown_by(TRIANGLE, CoverCertificate((Fraction(1),) * 3, (HALF,) * 3))
    assert loose.tightened(TRIANGLE, [1, 1, 0]).value == Enclosure(3 * HALF, Fraction(2))
    assert loose.tightened(TRIANGLE, [1, 0, 0]) is loose
    assert loose.tightened(TRIANGLE, [2, 2, 2]) is loose
