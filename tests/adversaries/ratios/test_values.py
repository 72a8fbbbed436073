"""Published ratios, and others that a separate program computed. The larger ones are in the benchmark."""

from fractions import Fraction

import pytest

from deltaphi import ratio, run

COUNTER, MIGRATION = "problems.migration:Counter", "problems.migration:Migration"


def number(text):
    return None if text is None else Fraction(text)


@pytest.mark.parametrize(
    ("name", "given", "expected"),
    [
        *[(name, {"cache": cache}, cache) for name in ("lru", "fifo-paging") for cache in (1, 5)],
        *[("clock", {"cache": cache}, 2 * cache - 1) for cache in (2, 3, 4)],
        ("clock", {"cache": 2, "pages": 4}, 3),
        ("sieve", {"cache": 2}, 3),
        ("sieve", {"cache": 3}, None),
        ("tree-plru", {"cache": 2}, 2),
        *[("move-to-front", {"items": items}, 2 - Fraction(2, items + 1)) for items in (3, 4)],
        ("transpose", {"items": 3}, 2),
        ("transpose", {"items": 4}, "8/3"),
        ("double-coverage", {"servers": 2, "points": 6}, 2),
        ("nearest-server", {"servers": 2, "points": 5}, None),
        (COUNTER, {"patience": 3}, 4),
        (COUNTER, {"patience": 5}, "16/5"),
        (COUNTER, {"patience": 6}, 3),
    ],
)
def test_the_ratio_of_an_algorithm(name, given, expected):
    assert ratio(name, given).ratio == number(expected)


@pytest.mark.parametrize(
    ("name", "given", "rival", "rival_set", "expected"),
    [
        ("lru", {"cache": 8}, None, {"cache": 5}, 2),
        ("fifo-paging", {"cache": 6}, None, {"cache": 4}, 2),
        ("lru", {"cache": 4}, "fifo-paging", {}, 4),
        ("fifo-paging", {"cache": 3, "pages": 4}, "lru", {}, 3),
        ("lru", {"cache": 3}, "lru", {"cache": 2}, 1),
        (COUNTER, {"patience": 2}, COUNTER, {"patience": 2}, 1),
    ],
)
def test_the_ratio_beside_another_rival(name, given, rival, rival_set, expected):
    assert ratio(name, given, rival=rival, rival_set=rival_set).ratio == expected


@pytest.mark.parametrize(
    ("name", "given", "expected", "additive", "strict"),
    [
        (MIGRATION, {"weight": 1}, 3, 0, 3),
        (MIGRATION, {"weight": 3}, 3, 0, 3),
        ("list-update", {"items": 3}, "3/2", 0, "3/2"),
        ("paging", {"cache": 2, "pages": 4}, 2, 0, 2),
        ("k-server", {"servers": 2, "points": 3}, 2, 0, 2),
        ("skis.skis:SkiRental", {"price": 7}, 0, 7, "13/7"),
    ],
)
def test_the_best_ratio_of_a_problem(name, given, expected, additive, strict):
    best = ratio(name, given, seconds=600)
    assert best.settled
    assert (best.ratio, best.additive, best.strict) == tuple(map(number, (expected, additive, strict)))
    assert ratio(best.algorithm).strict == best.strict


@pytest.mark.parametrize(
    ("name", "given", "features", "coefficients", "expected"),
    [
        ("move-to-front", {"items": 4}, "lists", {"inversions": Fraction(4, 5)}, "8/5"),
        ("double-coverage", {"servers": 2, "points": 5}, "servers", {"matching": 2, "distances": 1}, 2),
        ("double-coverage", {"servers": 2, "points": 4}, "matching", None, None),
    ],
)
def test_the_best_potential_of_features(name, given, features, coefficients, expected):
    result = ratio(name, given, features=f"potentials:{features}")
    assert (result.coefficients, result.ratio) == (coefficients, number(expected))


@pytest.mark.parametrize(
    ("name", "given"), [("clock", {"cache": 3}), ("transpose", {"items": 4}), (COUNTER, {"patience": 5})]
)
def test_the_instance_comes_near_the_ratio(name, given):
    result = ratio(name, given)
    assert (
        result.ratio * Fraction(95, 100) < run(result.algorithm, result.instance).ratio.lower <= result.strict
    )
