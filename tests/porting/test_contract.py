"""The contract suite, on every problem that comes with deltaphi and on the examples."""

from itertools import count

import pytest
from forecasting import FollowTheLeader
from migration import Counter, Migration
from selling import RisingPrice
from spinning import RandomPatience

from deltaphi import Player, check_problem, load_algorithm
from deltaphi.porting.contract import ContractError
from deltaphi.reference import ALGORITHMS
from deltaphi.reference.problems.paging.problem import Paging
from deltaphi.reference.settings import field_names

SMALL = {"cache": 2, "items": 3, "servers": 2, "points": 4, "offline": 3, "dimension": 2}


@pytest.mark.parametrize("name", ALGORITHMS)
def test_every_problem_keeps_the_contract(name):
    fields = {key: SMALL[key] for key in field_names(load_algorithm(name).problem) if key in SMALL}
    assert check_problem(load_algorithm(name, fields), examples=8) >= 4


@pytest.mark.parametrize("player", [Counter, RisingPrice, FollowTheLeader, RandomPatience])
def test_the_examples_keep_the_contract(player):
    assert check_problem(player, examples=15) >= 10


def follower(**members):
    bent = type("Bent", (Migration,), members)
    return type("Follower", (Player,), {"problem": bent, "decide": lambda self, request: request})


def test_an_optimum_that_is_not_the_best_is_caught():
    with pytest.raises(ContractError, match=r"trying all decisions gives .*; the instance is .*requests"):
        check_problem(follower(optimum=lambda self, requests: list(requests)))


@pytest.mark.parametrize(
    ("drift", "cause"), [(-1, "a second run differs"), (1, "step must depend on its arguments alone")]
)
def test_state_outside_the_configuration_is_caught(drift, cause):
    costs = count(10**6, drift)
    with pytest.raises(ContractError, match=cause):
        check_problem(follower(step=lambda self, at, request, to: (to, next(costs))))


def test_a_test_of_legality_that_allows_more_is_caught():
    with pytest.raises(ContractError, match="is_legal accepts 1"):
        check_problem(follower(decisions=lambda *_: [0], is_legal=lambda *_: True))


def test_two_steps_that_disagree_are_caught():
    bent = type("Bent", (Paging,), {"step": lambda self, at, page, evicted: (at | {page}, 2)})
    player = type("Lru", (load_algorithm("lru").player,), {"problem": bent})
    with pytest.raises(ContractError, match="step and step_in_place disagree"):
        check_problem(load_algorithm(player, cache=2))
