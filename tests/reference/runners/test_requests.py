"""Chance, in a problem that is defined by its methods."""

from fractions import Fraction

import pytest
from spinning import RandomPatience

from deltaphi import InputError, Odds, load_algorithm, run, worst_case
from deltaphi.reference import AlgorithmError
from deltaphi.reference.runners import expectation


@pytest.mark.parametrize("ticks", [1, 2, 3, 6])
@pytest.mark.parametrize("seed", [0, 1])
def test_the_cost_is_the_exact_expectation_whatever_the_seed(ticks, seed):
    # It sleeps at tick 1, 2 or 3 with the chances 4/19, 6/19 and 9/19.
    wait = sum(
        Fraction(weight, 19) * (tick + 2 if tick <= ticks else ticks)
        for tick, weight in [(1, 4), (2, 6), (3, 9)]
    )
    result = run(load_algorithm(RandomPatience, seed=seed), (["held"] * ticks + ["free"]) * 20)
    assert result.cost.lower == result.cost.upper == 20 * wait
    assert result.to_json()["expected"] is True


def test_the_draws_follow_the_odds():
    decisions = run(RandomPatience, ["held", "free"] * 1900, with_optimum=False).decisions
    assert 340 < decisions.count("sleep") < 460


def test_a_cost_that_is_not_the_expectation_says_so_and_is_not_attacked(monkeypatch):
    monkeypatch.setattr(expectation, "MAX_STATES", 1)
    result = run(RandomPatience, ["held"])
    assert (result.to_json()["expected"], result.cost.lower) == (False, result.runner.paid)
    monkeypatch.setattr(expectation, "MAX_STATES", 0)
    with pytest.raises(InputError, match="declined all"):
        worst_case(RandomPatience, 2, tries=4, jobs=1)


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"randomized": False}, "must set randomized = True"),
        ({"decide": lambda *_: Odds({"spin": 0.5})}, "must be an int or a Fraction"),
        ({"decide": lambda *_: Odds({"spin": 0})}, "no outcome a weight"),
        ({"decide": lambda *_: Odds({"spin": 10**30, "nap": 1})}, "the decision 'nap' is illegal"),
    ],
)
def test_wrong_odds_are_refused_even_where_the_draw_misses_them(members, message):
    with pytest.raises(AlgorithmError, match=message):
        run(type("Wrong", (RandomPatience,), members), ["held"])
