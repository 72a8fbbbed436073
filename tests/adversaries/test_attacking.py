from fractions import Fraction
from math import log

import pytest

from deltaphi.adversaries import ADVERSARIES, VictimError, attack
from deltaphi.adversaries.problems.set_cover.constructions import _uncovered
from deltaphi.reference.errors import AlgorithmError, InputError
from deltaphi.reference.readers import instance_to_json
from deltaphi.reference.running import run

BALANCERS = ["softmax-greedy", "LeastLoaded", "LastMachine"]


def harmonic(count):
    return sum(Fraction(1, k) for k in range(1, count + 1))


@pytest.mark.parametrize("size", [1, 2, 7])
@pytest.mark.parametrize("name", ADVERSARIES)
def test_every_instance_replays_to_the_same_cost(name, size):
    found = attack(name, size=size, seed=3)
    again = run(ADVERSARIES[name].victim, instance_to_json(found.instance))
    assert (again.cost, again.optimum.value) == (found.cost, found.optimum)


@pytest.mark.parametrize(
    "rule", ["weighted-majority", "adaptive-weighted-majority", "FollowTheLeader", "AlwaysYes"]
)
def test_two_experts_force_a_mistake_at_every_step(load, rule):
    found = attack("two-experts", load(rule), 31)
    assert found.cost.lower == 31 >= 2 * found.optimum.upper


def test_two_experts_cost_a_randomised_rule_at_least_a_half_at_every_step():
    assert attack("two-experts", "randomized-weighted-majority", 30).cost.lower >= 15


@pytest.mark.parametrize("rule", ["halving", "weighted-majority", "FollowTheLeader"])
@pytest.mark.parametrize(("experts", "mistakes"), [(2, 1), (7, 2), (64, 6), (100, 6)])
def test_bit_patterns_force_the_logarithm_with_a_perfect_expert(load, rule, experts, mistakes):
    found = attack("halving", load(rule), experts)
    assert (found.cost.lower, found.optimum.upper, found.instance.experts) == (mistakes, 0, experts)


def test_weighted_majority_errs_95_times_with_a_perfect_expert():
    found = attack("weighted-majority", size=256)
    assert (found.cost.lower, found.optimum.upper) == (95, 0)


@pytest.mark.parametrize(("experts", "epsilon"), [(256, Fraction(1, 10)), (40, Fraction(1, 5))])
def test_the_randomised_rule_comes_within_a_percent_of_its_bound(load, experts, epsilon):
    name = "randomized-weighted-majority"
    found = attack(name, load(name, epsilon=epsilon), experts)
    assert found.optimum.upper == 0
    assert 0.99 <= found.cost.lower * epsilon / log(experts) <= 1


@pytest.mark.parametrize("rule", ["round-robin", "fifo", "shortest-elapsed-first", "Lifo"])
@pytest.mark.parametrize(("jobs", "held"), [(32, 4), (500, 10)])
def test_hidden_sizes_force_a_cube_root(load, rule, jobs, held):
    found = attack("non-clairvoyant", load(rule), jobs)
    assert len(found.instance) == jobs
    assert found.ratio.lower >= Fraction(held + 1, 3)


@pytest.mark.parametrize(
    ("name", "size", "options", "ratio"),
    [
        ("non-clairvoyant", 1000, {}, 9.1),
        ("round-robin", 100, {}, 17.9),
        ("round-robin", 1000, {"speed": "3/2"}, 13),
        ("round-robin", 1000, {"speed": 2}, 3.2),
        ("round-robin", 1000, {"speed": 3}, 1.19),
        ("set-cover", 16, {}, 3.8),
    ],
)
def test_known_ratios_are_reached(load, name, size, options, ratio):
    assert attack(name, load(ADVERSARIES[name].victim, **options), size).ratio.lower >= ratio


@pytest.mark.parametrize(("rule", "least"), [("set-cover", harmonic(6)), ("BuysTheFirst", 6)])
def test_one_set_covers_every_element(load, rule, least):
    found = attack("set-cover", load(rule), 6)
    assert set.intersection(*map(set, found.instance.elements))
    assert found.cost.lower >= least


@pytest.mark.parametrize("rule", BALANCERS)
@pytest.mark.parametrize(("machines", "ratio"), [(3, 2), (16, 5), (21, 5)])
def test_a_tournament_forces_the_logarithm_plus_one(load, rule, machines, ratio):
    found = attack("load-balancing", load(rule), machines)
    assert (found.cost.lower, found.optimum.upper) == (ratio, 1)


@pytest.mark.parametrize("rule", [*BALANCERS, "RandomMachine"])
@pytest.mark.parametrize(("machines", "orders"), [(3, 6), (5, 120)])
def test_the_mean_over_all_orders_is_at_least_harmonic(load, rule, machines, orders):
    found = attack("load-balancing-random", load(rule), machines)
    assert (found.played, found.optimum.upper) == (orders, 1)
    assert found.cost.lower >= found.mean.lower >= harmonic(machines)


@pytest.mark.parametrize("options", [{}, {"epsilon": "1/2"}, {"epsilon": "9/10", "target": "7/3"}])
def test_the_star_meets_the_sharp_bound(load, options):
    growth = 2 - float(Fraction(options.get("epsilon", 0)))
    sharp = 1 + log(1 + (growth - 1) * 15, growth)
    found = attack("softmax-star", load("softmax-greedy", **options), 16)
    assert 0.9999 * sharp <= found.ratio.lower <= sharp


@pytest.mark.parametrize(
    ("name", "rule", "message", "events"),
    [
        ("two-experts", "VotesTwo", "step 3: the vote must be an integer from 0 to 1, not 2", 3),
        ("non-clairvoyant", "Crowded", "step 3: raised OverflowError: no room", 3),
    ],
)
def test_a_failing_victim_leaves_the_instance_so_far(load, name, rule, message, events):
    with pytest.raises(VictimError, match=message) as caught:
        attack(name, load(rule))
    assert len(caught.value.instance) == events
    with pytest.raises(AlgorithmError, match=message):
        run(load(rule), caught.value.instance)


def test_refusing_a_target_that_can_be_met_is_a_failure(load):
    with pytest.raises(VictimError, match="the target can be met, but was refused at step 2"):
        attack("load-balancing", load("Timid", target=1))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("halvng",), "did you mean halving"),
        (("halving", "srpt"), "attacks experts, but srpt solves flow-time"),
        (("non-clairvoyant", "srpt"), "srpt sees sizes"),
        (("set-cover", None, 0), "counts sets, from 1 to"),
        (("load-balancing", None, 10**9), "counts machines, from 1 to"),
    ],
)
def test_a_senseless_request_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        attack(*arguments)


def test_an_instance_that_would_be_huge_is_refused(load):
    with pytest.raises(InputError, match="lower the size or raise epsilon"):
        attack("weighted-majority", load("weighted-majority", epsilon="1e-400"))


def test_a_construction_reports_its_own_game_and_the_replay():
    told = []
    attack("set-cover", size=4, progress=lambda done, total: told.append((done, total)))
    assert told[0] == (1, None)
    assert told[-1] == (4, 4)


@pytest.mark.parametrize(("nudge", "element"), [(0, [0, 2]), (Fraction(-1, 10**99), [0, 3, 1])])
def test_the_next_element_is_exactly_uncovered(nudge, element):
    third = Fraction(1, 3)
    x = [third, third, third, third + nudge]
    x[1] = third if nudge else Fraction(1, 2)
    assert _uncovered(x) == element
