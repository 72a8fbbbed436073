"""The searches that are derived from a problem's domain of requests."""

from fractions import Fraction
from itertools import product
from random import Random

import pytest
from forecasting import FollowTheLeader
from hypothesis import given, settings
from hypothesis import strategies as st
from migration import Counter
from selling import RisingPrice

from deltaphi import (
    Integers,
    Interval,
    Items,
    Subsets,
    Tuples,
    Vectors,
    falsify,
    load_algorithm,
    run,
    worst_case,
)
from deltaphi.adversaries import VictimError
from deltaphi.adversaries.requests.moves import any_value, nearby_value, simpler_values
from deltaphi.adversaries.requests.strategies import _members
from deltaphi.reference import Choices

PATIENT = {"seconds": 600, "tries": 8, "jobs": 1}


@pytest.mark.parametrize(("weight", "patience"), [(1, 1), (2, 3), (3, 2)])
def test_the_worst_case_of_a_small_problem_is_the_true_one(weight, patience):
    algorithm = load_algorithm(Counter, weight=weight, patience=patience)
    worst = max(
        run(algorithm, requests).ratio.lower for requests in product((0, 1), repeat=9) if any(requests)
    )
    found = worst_case(algorithm, 9, **PATIENT)
    assert (found.ratio.lower, len(found.instance)) == (worst, 9)


def test_lru_is_driven_round_one_page_too_many():
    assert worst_case(load_algorithm("lru", cache=2), 20, **PATIENT).ratio.lower == Fraction(20, 11)


def test_where_more_is_better_the_worst_ratio_is_the_least():
    assert worst_case(RisingPrice, 4, **PATIENT).ratio.upper < Fraction(2, 5)


def test_an_optimum_of_zero_beside_a_cost_is_the_worst_of_all():
    restless = type("Restless", (Counter,), {"decide": lambda self, request: 1})
    found = worst_case(restless, 3, **PATIENT)
    assert (found.instance.requests, found.ratio) == ((0, 0, 0), None)


@pytest.mark.parametrize(
    ("algorithm", "bound", "requests"),
    [
        (Counter, "cost <= 2*OPT", (1,) * 6),
        (load_algorithm("lru", cache=2), "cost <= OPT", (0, 1, 2, 0)),
        (load_algorithm(FollowTheLeader, dimension=1), "regret <= 0", ((0,),)),
    ],
)
def test_a_false_bound_gets_its_smallest_counterexample(algorithm, bound, requests):
    assert falsify(algorithm, bound, seconds=600, tries=2000).counterexample.instance.requests == requests


def test_a_bound_may_name_the_setting_and_the_options():
    found = falsify(Counter, "weight == 3 and patience == 6 and cost <= 3*OPT + 0*T", seconds=600, tries=40)
    assert (found.counterexample, found.undecided) == (None, 0)


def test_a_player_that_fails_is_shown_the_shortest_instance():
    fragile = type("Fragile", (Counter,), {"decide": lambda self, request: 1 // (1 - request) - 1})
    with pytest.raises(VictimError, match="ZeroDivisionError") as failure:
        falsify(fragile, "cost >= 0", seconds=600, tries=100)
    assert failure.value.instance.requests == (1,)


@pytest.mark.parametrize(
    "domain",
    [
        *[
            Integers(3),
            Integers(-2, 2),
            Interval(),
            Interval(None, -20),
            Interval(Fraction(1, 3), 2),
            Items(),
        ],
        *[
            Choices("ab"),
            Vectors(Interval(0, 1), 2),
            Tuples([None, 1], Subsets(Items(), 2, 3)),
            Subsets(range(3), 3),
        ],
    ],
    ids=repr,
)
@settings(max_examples=15)
@given(data=st.data(), seed=st.integers(0, 99))
def test_every_move_stays_in_the_domain(domain, data, seed):
    random = Random(seed)
    for value in (data.draw(_members(domain, 3)), any_value(domain, 3, random)):
        moved = [value, nearby_value(domain, value, 3, random), *simpler_values(domain, value)]
        assert [each for each in moved if each not in domain] == []
