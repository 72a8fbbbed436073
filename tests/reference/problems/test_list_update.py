import random
from itertools import permutations

import pytest

from deltaphi.reference import AlgorithmError, Player, RequestInstance, load_algorithm, optimum, run
from deltaphi.reference.optima.dynamic import best_sequence
from deltaphi.reference.problems.list_update import optimum as solver
from deltaphi.reference.problems.list_update.problem import ListUpdate
from deltaphi.reference.rules import Rules


def by_enumeration(setting, requests):
    at, total = setting.start(), 0
    for item, order in zip(requests, best_sequence(Rules(setting), requests, lambda: None), strict=True):
        at, cost = setting.step(at, item, order)
        total += cost
    return total


@pytest.mark.parametrize("item", range(4))
def test_a_step_costs_the_place_and_the_cheapest_series_of_swaps(item):
    start = (2, 0, 3, 1)
    least = dict.fromkeys(permutations(start), 99) | {start: 0}
    for _ in range(6):
        for order, cost in least.items():
            for at in range(3):
                after = (*order[:at], order[at + 1], order[at], *order[at + 2 :])
                least[after] = min(least[after], cost + (order[at + 1] != item))
    for order, cost in least.items():
        assert ListUpdate(4).step(start, item, order) == (order, start.index(item) + 1 + cost)


@pytest.mark.parametrize("seed", range(12))
def test_the_optimum_and_the_bounds_for_long_lists_agree_with_enumeration(seed, monkeypatch):
    draw = random.Random(seed)
    setting = ListUpdate(1 + seed % 4)
    requests = draw.choices(range(setting.items), k=draw.randrange(1, 12))
    best, instance = by_enumeration(setting, requests), RequestInstance(setting, requests)
    value = optimum(instance).value
    assert value.lower == value.upper == best
    monkeypatch.setattr(solver, "MAX_ITEMS", 0)
    value = optimum(instance).value
    assert value.lower <= best <= value.upper
    assert setting.items > 2 or value.lower == best


def test_the_optimum_pays_for_a_swap_where_that_helps():
    assert optimum(RequestInstance(ListUpdate(3), [2, 1, 2, 1])).value.upper == 8


@pytest.mark.parametrize(
    ("name", "orders"),
    [
        ("move-to-front", ["201", "021", "021", "201", "120", "210"]),
        ("transpose", ["021", "021", "021", "201", "210", "210"]),
        ("timestamp", ["012", "012", "012", "021", "021", "201"]),
    ],
)
def test_each_rule_rearranges_as_it_says(name, orders):
    result = run(load_algorithm(name, items=3), [2, 0, 0, 2, 1, 2])
    assert ["".join(map(str, order)) for order in result.decisions] == orders


def test_a_list_that_loses_an_item_is_illegal():
    class Forgetful(Player):
        problem = ListUpdate

        def decide(self, item):
            return [item] * 30

    with pytest.raises(AlgorithmError, match="the whole list, with each item once"):
        run(load_algorithm(Forgetful, items=30), [1])
