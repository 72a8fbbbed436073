"""A problem that is defined by its methods is audited with no code of its own."""

from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import pytest

from deltaphi.proofs.audit import audit, auditing
from deltaphi.reference import Odds, Player, Problem, Vectors, load_algorithm
from deltaphi.reference.runners import expectation

SEASON = ["ski"] * 7


@pytest.fixture(scope="module")
def break_even():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(Path(__file__).parents[3] / "examples")
        from skis.skis import BreakEven
    return BreakEven


def held_to(folder, algorithm, requests, *lines, **how):
    (proof := folder / "own.proof").write_text("\n  ".join(["theorem own", "integer T", *lines]))
    return audit(algorithm, requests, proof=proof, **how)


@pytest.mark.parametrize(("days", "cost", "bound"), [(0, 0, 0), (3, 3, Fraction(27, 5)), (7, 9, 9)])
def test_the_ski_rental_theorem_is_proved_and_audited(break_even, days, cost, bound):
    found = audit(break_even, ["ski"] * days, trace=True)
    assert (found.passed, found.proved, found.holds) == (True, True, True)
    assert (found.run.cost.lower, found.guarantee.lower) == (cost, bound)


def test_buying_a_day_late_fails_on_that_day(break_even):
    class Late(break_even):
        def __init__(self, setting):
            self.price, self.days = setting.price + 1, 0

    first = audit(Late, SEASON).violations[0]
    assert (first.step, first.place, first.left.lower, first.right.lower) == ("rule", "request 5", 1, 5)


@pytest.mark.parametrize("days", [1, 7])
def test_labels_attributes_and_configurations_are_symbols(break_even, tmp_path, days):
    lines = [
        "given forall t in 1..T: request[t] == ski and days[t] == min(t - 1, price)",
        "given forall t in 1..T: decision[t] == "
        "(if t < price then rent else if t == price then buy else none)",
        "given rent != buy and forall t in 1..T + 1: configuration[t] == (if t > price then 1 else 0)",
        "show ALG == sum(t in 1..T: cost[t]) and (rival_decision[1] == buy implies OPT == price)",
    ]
    assert held_to(tmp_path, break_even, SEASON[:days], *lines).passed


def test_a_misspelt_label_is_unchecked(break_even, tmp_path):
    found = held_to(tmp_path, break_even, SEASON, "show forall t in 1..T: decision[t] != byu")
    assert (found.status, found.unchecked) == ("incomplete", {"show": ["byu"]})


def test_a_theorem_about_the_rival_alone_does_not_pass(break_even, tmp_path):
    assert held_to(tmp_path, break_even, SEASON, "show rival_decision[1] == buy").status == "incomplete"


PAGING = [
    "integer request, decision",
    "given forall t in 1..T: cost[t] == 1 - configuration[t, request[t]]",
    "given forall t in 1..T: decision[t] == none or configuration[t + 1, decision[t]] == 0",
    "show forall t in 1..T: rival_configuration[t + 1, request[t]] == 1 <= cache",
]


@pytest.mark.parametrize("pages", [[1, 2, 3, 1, 2], ["a", "b", "c", "a", "b"], [-1, "b", -2, -1, "b"]])
def test_a_set_is_a_family_of_zeros_and_ones(tmp_path, pages):
    instance = {"setting": {"cache": 2}, "requests": pages}
    assert held_to(tmp_path, "lru", instance, *PAGING).passed
    found = held_to(tmp_path, "lru", instance, "show forall t in 1..T: decision[t] == none")
    assert found.violations[0].event == 3


def test_a_long_run_is_spread(tmp_path, monkeypatch):
    monkeypatch.setattr(auditing, "WORK_LIMIT", 500)
    found = held_to(tmp_path, "lru", {"setting": {"cache": 2}, "requests": [1, 2, 3] * 50}, *PAGING)
    assert (found.status, found.undecided, found.violations) == ("incomplete", 0, [])
    assert 2 < found.audited < found.events == 150


@dataclass(frozen=True)
class Bets(Problem):
    """Split a stake over two horses before their returns are known."""

    maximise = by_regret = decides_first = True

    def start(self):
        return 0

    def requests(self):
        return Vectors([0, 1], 2)

    def decisions(self, at, request):
        return [(2, 0), (1, 1), (0, 2)]

    def step(self, at, returns, stakes):
        return at + 1, stakes[0] * returns[0] + stakes[1] * returns[1]

    def symbols(self, at):
        return {"races": at, "pair": [at, -at]}


class Even(Player):
    problem = Bets

    def decide(self):
        return 1, 1

    def learn(self, returns):
        pass


class Second(Even):
    def decide(self):
        return 0, 2


class Coin(Even):
    randomized = True

    def decide(self):
        return Odds({(2, 0): 1, (0, 2): 1})


RACES = [(1, 0), (1, 1), (1, 0)]
HALF = [
    "given T >= 0",
    "given half: forall t in 1..T: 2*cost[t] >= rival_cost[t]",
    "let ALG = sum(t in 1..T: cost[t])",
    "let OPT = sum(t in 1..T: rival_cost[t])",
    "let bound = OPT/2",
    "show ALG >= bound",
    "  by summing half",
]


@pytest.mark.parametrize(("player", "holds"), [(Even, True), (Coin, True), (Second, False)])
def test_the_bound_of_a_problem_that_maximises_is_from_below(tmp_path, player, holds):
    found = held_to(tmp_path, player, RACES, *HALF)
    assert (found.guarantee.lower, found.holds, found.passed) == (3, holds, holds)


def test_vectors_and_the_problems_own_symbols_have_one_more_index(tmp_path):
    lines = [
        "given forall t in 1..T: races[t] == rival_races[t] == -pair[t, 2] == t - 1",
        "show forall t in 1..T: cost[t] == sum(i in 1..2: decision[t, i]*request[t, i])"
        " and rival_decision[t, 1] == 2",
    ]
    assert held_to(tmp_path, Even, RACES, *lines).passed


def test_one_seed_is_not_held_to_a_bound_on_the_expectation(tmp_path, monkeypatch):
    monkeypatch.setattr(expectation, "MAX_STATES", 0)
    found = held_to(tmp_path, load_algorithm(Coin), RACES, *HALF)
    assert (found.status, found.holds, found.violations) == ("incomplete", None, [])
