"""The classic algorithms against their theorems: audited, attacked, and beside their exact ratios."""

from fractions import Fraction
from math import e

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deltaphi import attack, audit, falsify, load_algorithm, ratio
from deltaphi.adversaries.strategies import instances_for
from deltaphi.reference.numbers.roots import integer_root_above, short_root_above

SETTINGS = {
    "lru": {"cache": 2},
    "fifo-paging": {"cache": 2},
    "move-to-front": {"items": 3},
    "double-coverage": {"servers": 2},
    "greedy-matching": {"offline": 3},
    "water-filling": {"offline": 3},
    "gradient-descent": {"dimension": 2, "low": 0, "slope": 2},
    "adagrad": {"dimension": 2},
}
# Another algorithm for the same problem is a bug planted in this one. The event is where they first part.
IMPOSTORS = [
    ("lru", "fifo-paging", [0, 1, 0, 2], "hit", 3),
    ("fifo-paging", "lru", [0, 1, 0, 2], "hit", 3),
    ("move-to-front", "transpose", [1, 2], "rule", 2),
    ("double-coverage", "nearest-server", [4, 1], "between", 2),
    ("water-filling", "greedy-matching", [[0], [1, 2]], "lowest", 2),
    ("gradient-descent", "adagrad", [[0, 0], [1, 0], [0, 0]], "update", 2),
]


@pytest.mark.parametrize("name", SETTINGS)
@settings(max_examples=8)
@given(data=st.data())
def test_every_run_passes_its_audit(name, data):
    algorithm = load_algorithm(name, SETTINGS[name])
    found = audit(algorithm, data.draw(instances_for(algorithm)))
    assert (found.status, found.holds) == ("passed", True)


@pytest.mark.parametrize("name", SETTINGS)
def test_no_guarantee_is_falsified(name):
    found = falsify(load_algorithm(name, SETTINGS[name]), seconds=600, tries=40)
    assert (found.counterexample, found.undecided) == (None, 0)


@pytest.mark.parametrize(("theorem", "name", "requests", "line", "event"), IMPOSTORS)
def test_another_rule_fails_where_it_departs(theorem, name, requests, line, event):
    first = audit(load_algorithm(name, SETTINGS[theorem]), requests, proof=theorem).violations[0]
    assert (first.step, first.event) == (line, event)


def test_a_matching_that_passes_over_a_free_neighbour_fails_there():
    class Forgetful(load_algorithm("greedy-matching").player):
        def decide(self, neighbours):
            return super().decide(neighbours - {2})

    first = audit(load_algorithm(Forgetful, offline=3), [[0], [0, 2]]).violations[0]
    assert (first.step, first.event) == ("maximal", 2)


def test_adagrad_that_forgets_its_squares_fails_there():
    class Forgetful(load_algorithm("adagrad").player):
        def learn(self, gradient):
            self.total = [Fraction(0)]
            super().learn(gradient)

    first = audit(load_algorithm(Forgetful, dimension=1), [[1], [1], [1]]).violations[0]
    assert (first.step, first.event) == ("adds", 2)


@pytest.mark.parametrize(
    ("adversary", "name", "known"),
    [
        ("paging", "lru", 4),
        ("paging", "fifo-paging", 4),
        ("list-update", "move-to-front", 5 / 3),
        ("k-server", "double-coverage", 3),
        ("matching", "greedy-matching", 1 / 2),
        ("matching", "water-filling", 1 - 1 / e),
    ],
)
def test_an_adversary_comes_within_a_twentieth_of_the_known_bound(adversary, name, known):
    assert attack(adversary, name).ratio.lower == pytest.approx(known, rel=0.05)


@pytest.mark.parametrize("name", ["gradient-descent", "adagrad"])
def test_four_times_the_steps_force_twice_the_regret(name):
    short, long = (attack("convex-optimisation", name, size).regret.lower for size in (400, 1600))
    assert long / short == pytest.approx(2, rel=0.05)


@pytest.mark.parametrize(
    ("name", "setting", "proved"),
    [
        ("lru", {"cache": 3}, 3),
        ("fifo-paging", {"cache": 3}, 3),
        ("double-coverage", {"servers": 2, "points": 4}, 2),
        ("move-to-front", {"items": 3}, 2 - Fraction(2, 4)),
    ],
)
def test_the_exact_ratio_agrees(name, setting, proved):
    assert ratio(name, **setting).ratio == proved


@given(st.fractions(Fraction(1, 10**9), 10**9), st.fractions(1, 4))
def test_a_rounded_root_is_close_and_never_falls(number, factor):
    assert number <= short_root_above(number) ** 2 <= Fraction(81, 64) * number
    assert short_root_above(number) <= short_root_above(number * factor)
    assert (integer_root_above(number) - 1) ** 2 < number <= integer_root_above(number) ** 2
