from fractions import Fraction
from math import ceil
from random import Random

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from deltaphi.reference import (
    SetCoverInstance,
    SetCoverRunner,
    UnsuitableInstanceError,
    load_algorithm,
    optimum,
    play,
    run,
)

deltas = st.sampled_from([Fraction(1, 2), Fraction(1, 3), Fraction(1, 5), Fraction(3, 7)])
TRIANGLE = SetCoverInstance(3, [[0, 1], [1, 2], [0, 2]])


@st.composite
def instances(draw, costs=(1,)):
    sets = draw(st.integers(1, 5))
    elements = draw(st.lists(st.sets(st.integers(0, sets - 1), min_size=1), min_size=1, max_size=6))
    return SetCoverInstance(sets, elements, [draw(st.sampled_from(costs)) for _ in range(sets)])


def random_instance(sets, elements, frequency):
    random = Random(0)
    return SetCoverInstance(sets, [random.sample(range(sets), frequency) for _ in range(elements)])


def least_coverage(instance, x):
    return min(sum(x[j] for j in element) for element in instance.elements)


def naive_online(instance, may_round):
    """Keep x + 1/m, and scale it."""
    m = instance.sets
    shifted, rounding = [Fraction(1, m)] * m, False
    for step, element in enumerate(instance.elements, 1):
        factor = (1 + Fraction(len(element), m)) / sum(shifted[j] for j in element)
        if factor > 1:
            new = {j: shifted[j] * factor - Fraction(1, m) for j in element}
            rounding |= may_round and any(x.denominator >= 2**4096 for x in new.values())
            grid = 2 ** (128 + m.bit_length() + 2 * step.bit_length())
            for j, x in new.items():
                shifted[j] = (Fraction(ceil(x * grid), grid) if rounding else x) + Fraction(1, m)
    return [value - Fraction(1, m) for value in shifted]


def refilled(weights, allowance):
    while sum(weights) < 2 * len(weights) / allowance:
        weights = [2 * weight for weight in weights]
    return weights


def naive_lp(instance, delta, round_up):
    """The answer and its prices."""
    rows, costs, sets = instance.elements, instance.costs, range(instance.sets)
    frequency, parts = max(map(len, rows)), ceil(4 / delta**2)
    weights, total, best = [Fraction(1)] * len(rows), [Fraction(0)] * instance.sets, -1
    while True:
        weights = refilled(weights, delta**3 / (8 * frequency))
        score = [sum(w for w, row in zip(weights, rows, strict=True) if j in row) for j in sets]
        x, need = [Fraction(0)] * instance.sets, sum(weights)
        for j in sorted((j for j in sets if score[j]), key=lambda j: (costs[j] / score[j], j)):
            x[j] = min(Fraction(1), Fraction(need) / score[j])
            need -= x[j] * score[j]
        if (spent := sum(costs[j] * x[j] for j in sets)) > best:
            best, price = spent, max(costs[j] / score[j] for j in sets if x[j])
            prices = [price * weight for weight in weights]
        x = [Fraction(int(amount * parts), parts) for amount in x]
        weights = [
            round_up(w * (1 - delta / 2 * sum(x[j] for j in row) / frequency))
            for w, row in zip(weights, rows, strict=True)
        ]
        total = [total[j] + x[j] for j in sets]
        least = least_coverage(instance, total)
        if least and sum(costs[j] * total[j] for j in sets) / least <= best / (1 - delta):
            return [min(amount / least, 1) for amount in total], prices


def naive_feasibility(instance, delta, budget, round_up):
    rows, sets = instance.elements, range(instance.sets)
    weights, chosen = [Fraction(1)] * len(rows), []
    while True:
        weights = refilled(weights, delta**3 / (8 * max(budget, 1)))
        score = [sum(w for w, row in zip(weights, rows, strict=True) if j in row) for j in sets]
        if budget * max(score) < sum(weights):
            return None
        chosen.append(score.index(max(score)))
        weights = [
            round_up(w * (1 - delta / 2)) if chosen[-1] in row else w
            for w, row in zip(weights, rows, strict=True)
        ]
        x = [Fraction(budget) * chosen.count(j) / len(chosen) for j in sets]
        if least_coverage(instance, x) >= 1 - delta:
            return x


def naive_search(instance, delta):
    low, high, x = Fraction(1), Fraction(instance.sets), [Fraction(1)] * instance.sets
    while high / low > 1 + delta / 2:
        middle = (low + high) / 2
        found = naive_feasibility(instance, delta / 2, middle, ceil)
        low, high, x = (middle, high, x) if found is None else (low, middle, found)
    return [amount / least_coverage(instance, x) for amount in x]


def states(algorithm, instance):
    seen = []
    run(algorithm, instance, with_optimum=False, observer=lambda step: seen.append(step.state()))
    return seen


@given(instances())
def test_online_cover_is_the_solution_of_the_differential_equation(instance):
    runner = play(load_algorithm("set-cover"), instance)
    assert runner.decisions == naive_online(instance, may_round=False)
    assert runner.cost.lower == sum(runner.decisions)


def test_online_cover_rounds_up_once_x_is_long_and_adds_almost_nothing():
    instance = random_instance(60, 30, 8)
    rounded = run("set-cover", instance, with_optimum=False)
    exact = run(load_algorithm("set-cover", exact=True), instance, with_optimum=False)
    assert (rounded.rounded, exact.rounded) == (True, False)
    assert rounded.decisions == naive_online(instance, may_round=True)
    assert exact.decisions == naive_online(instance, may_round=False)
    assert 0 < abs(rounded.cost.lower - exact.cost.lower) < Fraction(1, 10**30)


def test_online_cover_takes_its_grid_from_the_number_of_the_step():
    # The grid is refined between steps 31 and 32.
    instance = SetCoverInstance(62, [*random_instance(60, 30, 8).elements, [59, 60], [59, 61]])
    assert play(load_algorithm("set-cover"), instance).decisions == naive_online(instance, may_round=True)


def test_online_cover_raises_nothing_for_an_element_covered_to_exactly_1():
    runner = SetCoverRunner(load_algorithm("set-cover"), 2)
    growths = [runner.state()["growth"]]
    for raised in ({0: Fraction(1, 2), 1: Fraction(1, 2)}, {}):
        assert runner.cover([0, 1]) == raised
        growths.append(runner.state()["growth"])
    assert growths == [1, 2, 1]


@pytest.mark.parametrize("name", ["set-cover", "covering-lp-feasibility"])
def test_costs_are_never_dropped_silently(name):
    with pytest.raises(UnsuitableInstanceError, match=r"--unit-costs.*covering-lp"):
        run(name, SetCoverInstance(2, [[0]], [1, 2]))
    assert run(load_algorithm(name, unit_costs=True), SetCoverInstance(2, [[1]], [1, 2])).cost.lower == 1
    assert run(name, SetCoverInstance(2, [[1]], [7, 7])).cost.lower == 7


@settings(max_examples=60)
@given(instances([0, 1, 1, 2, 10, Fraction(1, 10**30), Fraction(3, 2), 10**30]), deltas, st.booleans())
@example(SetCoverInstance(3, [[2], [0, 1, 2]], [0, 0, 1]), Fraction(1, 2), False).via(
    "a narrow miss of the stop"
)
@example(SetCoverInstance(3, [[2], [0, 1, 2]], [0, 0, 1]), Fraction(9, 10), False).via("a stop at one part")
@example(SetCoverInstance(3, [[2], [0, 1]], [0, 0, 1]), Fraction(9, 10), False).via("a free round, uncovered")
@example(SetCoverInstance(3, [[2], [0, 1]]), Fraction(9, 10), False).via("a tie for the best round")
@example(SetCoverInstance(3, [[2], [0, 1, 2]], [0, 0, 1]), Fraction(11, 25), False).via("a narrow refill")
def test_covering_lp_is_the_naive_solver_and_its_prices_certify_it(instance, delta, exact):
    runner = play(load_algorithm("covering-lp", delta=delta, exact=exact), instance)
    assert (runner.decisions, runner.prices) == naive_lp(instance, delta, Fraction if exact else ceil)
    assert least_coverage(instance, runner.decisions) >= 1
    assert runner.cost.lower * (1 - delta) <= runner.lower_bound <= optimum(instance).value.lower


@given(instances(), deltas, st.sampled_from([Fraction(1, 2), 1, Fraction(3, 2), 2, 3]), st.booleans())
def test_feasibility_is_the_naive_figure_2(instance, delta, budget, exact):
    result = run(load_algorithm("covering-lp-feasibility", delta=delta, budget=budget, exact=exact), instance)
    assert result.decisions == naive_feasibility(instance, delta, budget, Fraction if exact else ceil)
    assert result.too_small is None or budget < result.optimum.value.lower


@settings(max_examples=40)
@given(instances(), deltas)
def test_the_search_over_budgets_ends_near_the_optimum(instance, delta):
    result = run(load_algorithm("covering-lp-feasibility", delta=delta), instance)
    assert least_coverage(instance, result.decisions) >= 1
    assert result.cost.lower * (1 - delta) <= result.optimum.value.lower
    assert result.decisions == naive_search(instance, delta)


def test_the_search_over_budgets_stops_when_the_ends_are_exactly_the_factor_apart():
    last = states(load_algorithm("covering-lp-feasibility", delta="1/2"), SetCoverInstance(2, [[0]]))[-1]
    assert (last["low"], last["high"], last["delta"]) == (1, Fraction(5, 4), Fraction(1, 4))


def test_a_budget_is_in_the_unit_of_the_costs():
    instance = SetCoverInstance(2, [[0], [1]], [3, 3])
    assert run(load_algorithm("covering-lp-feasibility", budget=6), instance).decisions == [1, 1]
    refused = run(load_algorithm("covering-lp-feasibility", budget=5), instance)
    assert refused.too_small == "the weights show that any cover costs at least 6"


def test_free_sets_are_each_bought_once():
    assert run("covering-lp-feasibility", SetCoverInstance(2, [[0]], [0, 0])).decisions == [1, 1]


@pytest.mark.parametrize("budget", [Fraction(1, 2), Fraction(3, 2), Fraction(15, 8), 4])
@pytest.mark.parametrize("delta", [Fraction(2, 5), Fraction(49, 100), Fraction(5, 7)])
def test_feasibility_rounds_its_weights_at_the_specified_size(budget, delta):
    scale = refilled([1] * len(TRIANGLE), delta**3 / (8 * max(budget, 1)))[0]
    result = run(load_algorithm("covering-lp-feasibility", delta=delta, budget=budget), TRIANGLE)
    first = states(result.algorithm, TRIANGLE)[0]["weights"][0]
    if budget < 1:
        assert result.runner.player.weights.scale == scale
    else:
        assert first == Fraction(ceil(scale * (1 - delta / 2)), scale)


@pytest.mark.parametrize("name", ["covering-lp", "covering-lp-feasibility"])
@pytest.mark.parametrize("exact", [False, True])
def test_a_solver_says_whether_it_rounded(name, exact):
    assert run(load_algorithm(name, exact=exact), TRIANGLE).rounded is not exact
    assert not run(load_algorithm(name, exact=exact), SetCoverInstance(1, [])).rounded


def test_covering_lp_shows_nothing_bought_for_an_empty_program():
    (state,) = states(load_algorithm("covering-lp"), SetCoverInstance(1, []))
    assert (state["weights"], state["bought"], state["bound"]) == ((), {}, 0)


def test_covering_lp_shows_its_rounds_in_the_unit_of_the_costs():
    instance = SetCoverInstance(3, TRIANGLE.elements, [Fraction(1, 3)] * 3)
    first = states(load_algorithm("covering-lp"), instance)[0]
    assert (first["bound"], first["best"], first["price"]) == (Fraction(1, 2), Fraction(1, 2), Fraction(1, 6))
    assert (first["part"], first["fraction"]) == (1, Fraction(1, 2))


def test_feasibility_shows_each_round_and_then_the_answer():
    seen = states(load_algorithm("covering-lp-feasibility", budget="3/2"), TRIANGLE)
    assert [(state["round"], state["chosen"]) for state in seen] == [(1, 0), (2, 1), (3, 2), (3, 2)]


@pytest.mark.parametrize("name", ["set-cover", "covering-lp", "covering-lp-feasibility"])
def test_no_elements_cost_nothing(name):
    assert play(load_algorithm(name), SetCoverInstance(2, [])).decisions == [0, 0]


def test_an_observer_sees_each_round_and_then_the_answer():
    seen = []
    runner = play(
        load_algorithm("covering-lp"), TRIANGLE, lambda step: seen.append((step.decision, step.state()))
    )
    assert seen[0][1]["bought"] == {0: 1, 1: Fraction(1, 2)}
    assert [decision is None for decision, _ in seen] == [True] * (len(seen) - 1) + [False]
    assert max(state["bound"] for _, state in seen) == runner.lower_bound == Fraction(3, 2)
