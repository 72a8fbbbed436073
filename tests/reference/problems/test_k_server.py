import random
from fractions import Fraction
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deltaphi.reference import InputError, RequestInstance, check_optimum, load_algorithm, optimum, run
from deltaphi.reference.optima.dynamic import first_layer, next_layer
from deltaphi.reference.optima.solving import certificate_from_json
from deltaphi.reference.problems.k_server.problem import KServer
from deltaphi.reference.rules import Rules
from deltaphi.reference.values import Written


def random_metric(draw, size):
    spots = draw.sample([(x, y) for x in range(5) for y in range(5)], size)
    return tuple(tuple(Fraction(abs(x - u) + abs(y - v), 2) for u, v in spots) for x, y in spots)


@pytest.mark.parametrize("seed", range(12))
def test_the_optimum_agrees_with_enumeration(seed):
    draw = random.Random(seed)
    setting = KServer(1 + seed % 3, 5, random_metric(draw, 5) if seed % 4 == 1 else None)
    requests = draw.choices(range(5), k=seed + 2)
    layer = first_layer(rules := Rules(setting))
    for request in requests:
        layer = next_layer(rules, layer, request)
    value = optimum(RequestInstance(setting, requests)).value
    assert value.lower == value.upper == min(total for total, _ in layer.values())


def test_servers_move_by_the_cheapest_matching():
    draw = random.Random(0)
    setting = KServer(4, metric=random_metric(draw, 7))
    for _ in range(50):
        these, those = draw.choices(range(7), k=4), draw.choices(range(7), k=4)
        least = min(sum(map(setting.distance, these, order)) for order in permutations(those))
        assert setting.matching(these, those) == least


def test_the_rules_move_as_they_say_on_the_rational_line():
    requests = ["1/4", "-1", "5"]
    covered = run(load_algorithm("double-coverage", servers=2), requests)
    quarter = Fraction(1, 4)
    assert covered.decisions == [(quarter, 3 * quarter), (-1, 3 * quarter), (-1, 5)]
    assert run(load_algorithm("nearest-server", servers=2), requests).decisions[0] == (quarter, 1)
    assert covered.optimum.value.lower == covered.optimum.value.upper == Fraction(11, 2)


@given(st.integers(1, 4), st.lists(st.integers(0, 5), max_size=9), st.booleans(), st.data())
def test_the_flow_matches_all_decisions_and_no_prices_prove_more(servers, requests, on_the_line, data):
    setting = KServer(servers, 6, None if on_the_line else random_metric(random.Random(len(requests)), 6))
    totals = {setting.start(): 0}
    for point in requests:
        moves = [
            (total + setting.distance(at[server], point), sorted([*at[:server], point, *at[server + 1 :]]))
            for at, total in totals.items()
            for server in range(servers)
        ]
        totals = {tuple(after): total for total, after in sorted(moves, reverse=True)}
    found = optimum(RequestInstance(setting, requests))
    assert found.value.lower == found.value.upper == min(totals.values())
    prices = [max(0, price + data.draw(st.integers(-2, 2))) for price in found.certificate.evidence]
    assert setting.certify(requests, prices) <= found.value.upper


def test_a_search_that_is_out_of_time_gives_certified_bounds():
    instance = RequestInstance(KServer(5), random.Random(0).choices(range(100), k=50))
    early, best = optimum(instance, timeout=1e-9), optimum(instance).value
    assert 0 < early.value.lower < best.lower == best.upper < early.value.upper
    assert check_optimum(instance, early.certificate) == early.value


def test_a_saved_certificate_with_whole_prices_checks():
    instance = RequestInstance(KServer(2), [12, 3, 12])
    found = optimum(instance)
    assert check_optimum(instance, certificate_from_json(found.to_json()["certificate"])) == found.value


@pytest.mark.parametrize(
    ("decision", "cause"),
    [((0, 1), "no server is on the request"), (0, "a list of 2"), ((2, 3), "out of range")],
)
def test_an_illegal_decision_is_refused_with_the_cause(decision, cause):
    with pytest.raises(InputError, match=cause):
        Rules(KServer(2, 3)).admit((0, 1), 2, decision)


def test_positions_are_taken_in_any_order():
    rules = Rules(KServer(2, 3))
    for decision in ([2, 0], Written(["2", 0])):
        assert rules.step((0, 1), 2, rules.admit((0, 1), 2, decision)) == ((0, 2), 1)


def test_prices_below_zero_prove_nothing():
    with pytest.raises(ValueError, match="at least 0"):
        KServer(1, 2).certify([1], [0, -5])


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"servers": 3, "points": 2}, "a point for each"),
        ({"servers": 1, "metric": "[[0, 1], [2, 0]]"}, r"metric\[0\]\[1\] must equal"),
        ({"servers": 1, "metric": "[[0, 1], [1]]"}, "as many entries"),
        ({"servers": 1, "metric": "[[0, 1, 3], [1, 0, 1], [3, 1, 0]]"}, "shorter through 1"),
        ({"servers": 1, "points": 3, "metric": "[[0]]"}, "points is 3"),
    ],
)
def test_a_wrong_space_is_refused(fields, cause):
    with pytest.raises(InputError, match=cause):
        run(load_algorithm("nearest-server", fields), [0])
