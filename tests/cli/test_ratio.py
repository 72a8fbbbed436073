import json
from fractions import Fraction
from pathlib import Path

import pytest
from typer.testing import CliRunner

from deltaphi import InputError, Player, Problem, attack, ratio
from deltaphi.adversaries.ratios import write_certificate
from deltaphi.cli.app import make_app
from deltaphi.cli.plotting import figure

MIGRATION, COUNTER = "problems.migration:Migration", "problems.migration:Counter"


@pytest.fixture(autouse=True)
def folder(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "examples")
    monkeypatch.chdir(tmp_path)


def invoke(line):
    words = line.split()
    result = CliRunner().invoke(make_app(words[0]), [*words, "--json"], catch_exceptions=False)
    return result.exit_code, json.loads(result.stdout)


def test_the_saved_instance_replays_and_the_certificate_checks():
    code, found = invoke("ratio clock --set cache=2 --output worst.json --certificate clock.json")
    assert (code, found["ratio"], found["additive"], found["strict"]) == (0, "3", "0", "3")
    assert {type(request) for request in found["prefix"] + found["loop"]} == {int}
    assert 2.95 < Fraction(invoke("run clock worst.json")[1]["ratio"]["lower"]) <= 3
    assert invoke("ratio clock --set cache=2 --check clock.json") == (0, found | {"accepted": True})
    code, other = invoke("ratio lru --set cache=2 --check clock.json")
    assert (code, other["accepted"]) == (1, False)


def test_no_finite_ratio_exits_1_with_a_loop():
    code, found = invoke("ratio nearest-server --set servers=2 --set points=5")
    assert (code, found["ratio"], found["additive"], found["strict"]) == (1, None, None, None)
    assert len(found["loop"]) == 2


def test_features_that_cannot_pay_exit_1_with_the_steps():
    code, found = invoke(
        "ratio double-coverage --set servers=2 --set points=4 --features potentials:matching"
    )
    assert (code, found["ratio"], found["coefficients"], found["exact"]) == (1, None, None, "2")
    assert {step["rival_cost"] for step in found["steps"]} == {"0"}


def test_a_problems_certificate_is_an_algorithm_and_an_adversary():
    assert invoke(f"ratio {MIGRATION} --certificate best.json --output worst.json")[1]["ratio"] == "3"
    assert invoke(f"ratio {MIGRATION} --check best.json")[1]["accepted"]
    assert invoke(f"ratio {MIGRATION}@best.json")[1]["ratio"] == "3"
    assert 2.95 < Fraction(invoke(f"run {MIGRATION}@best.json worst.json")[1]["ratio"]["lower"]) <= 3
    for patience in (1, 6, 20):
        _, found = invoke(f"adversary best.json --against {COUNTER} --set patience={patience} --size 300")
        assert Fraction(found["ratio"]["lower"]) > 2.85
    for line, cause in (
        ("ratio best.json", "a file cannot load code"),
        ("ratio paging@best.json", "not for paging"),
        (f"ratio {MIGRATION}@best.json --set weight=4", "for the setting"),
        (f"adversary best.json --against {COUNTER} --set weight=4", "for the setting"),
        (f"ratio {COUNTER} --check best.json", "no certificate of an algorithm's ratio"),
        (f"ratio {COUNTER} --output best.json", "would overwrite"),
        (f"ratio {MIGRATION} --check best.json --certificate other.json", "not both"),
        ("ratio worst.json", "not what `ratio PROBLEM --certificate` saves"),
    ):
        with pytest.raises(InputError, match=cause):
            invoke(line)


def test_bounds_that_do_not_meet_exit_3(monkeypatch):
    monkeypatch.setattr("deltaphi.adversaries.ratios.search.games.MAX_EDGES", 20)
    code, found = invoke(f"ratio {MIGRATION}")
    assert (code, found["ratio"], found["settled"]) == (3, None, False)
    assert Fraction(found["bounds"]["lower"]) < 3


class Guessing(Problem):
    """A guess costs 1, or 3 if the bit that follows is another."""

    decides_first = True

    def start(self):
        return None

    def requests(self):
        return [0, 1]

    def decisions(self, at, bit):
        return [0, 1]

    def step(self, at, bit, guess):
        return None, 1 if bit == guess else 3


class Repeating(Player):
    problem = Guessing
    last = 0

    def decide(self):
        return self.last

    def learn(self, bit):
        self.last = bit


def test_a_saved_adversary_sees_a_decision_that_comes_first():
    write_certificate(Path("best.json"), ratio(Guessing).certificate)
    assert attack("best.json", Repeating, 10).ratio.lower == 3


def test_the_plot_has_both_costs_and_a_potential_that_returns():
    above, below = figure(ratio(COUNTER, patience=3)).axes
    assert [line.get_ydata()[-1] for line in above.lines] == [12, 3, 12]
    (potential,) = [list(line.get_ydata()) for line in below.lines]
    assert potential[0] == potential[-1]
    assert min(potential) == 0 < max(potential)
    assert len(figure(ratio("sieve", cache=3)).axes) == 1
