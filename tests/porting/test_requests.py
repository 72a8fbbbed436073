"""Ports and vectors of algorithms whose problem is defined by its methods."""

import json
import sys
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import jsonschema
import pytest
from forecasting import FollowTheLeader
from migration import Counter
from spinning import RandomPatience

from deltaphi import InputError, load_algorithm, run
from deltaphi.porting import Port, cases, conform, read_cases, write_vectors
from deltaphi.porting.sampling import random_cases

PLAYERS = [load_algorithm(Counter, patience=2), FollowTheLeader, RandomPatience]


@pytest.fixture(autouse=True)
def short_cases(monkeypatch):
    monkeypatch.setattr(cases, "_SIZES", (2, 6))
    monkeypatch.setattr(cases, "_EVALUATIONS", 10)


def port(fault="none"):
    return Port([sys.executable, str(Path(__file__).with_name("samples") / "examples_port.py"), fault])


def test_a_right_port_conforms_and_plays():
    with port() as right:
        assert [result.status for result in conform(right, PLAYERS, examples=10).results] == ["passed"] * 3
        for player, requests in [(FollowTheLeader, [[0, 1], ["1/3", 1]]), (RandomPatience, ["held"] * 4)]:
            assert run(right.playing(player), requests).decisions == run(player, requests).decisions


@pytest.mark.parametrize(
    ("fault", "failing", "cause"),
    [
        ("late", 0, "the decision must be 1, not 0"),
        ("floats", 1, "the decision must be"),
        ("odds", 2, "probability"),
    ],
)
def test_a_planted_fault_is_found(fault, failing, cause):
    with port(fault) as wrong:
        results = conform(wrong, PLAYERS, examples=0).results
    assert [place for place, result in enumerate(results) if result.failure] == [failing]
    assert cause in results[failing].failure.cause


def test_a_tolerance_lets_floats_pass():
    with port("floats") as rough:
        assert conform(rough, [FollowTheLeader], tolerance=Fraction(1, 10**9), examples=5).passed


def test_vectors_fit_the_schema_and_load_no_code_by_themselves(tmp_path):
    *files, schema = write_vectors(tmp_path, PLAYERS)
    with port() as right:
        for file in files:
            jsonschema.validate(json.loads(file.read_text()), json.loads(schema.read_text()))
            assert conform(right, cases=read_cases(file, PLAYERS)).passed
            with pytest.raises(InputError, match="not loaded unless you name it"):
                read_cases(file)


@pytest.mark.parametrize(
    ("algorithm", "field"),
    [
        ("lru", "cache"),
        ("timestamp", "items"),
        ("nearest-server", "metric"),
        ("water-filling", "offline"),
        ("adagrad", "low"),
    ],
)
def test_random_cases_vary_the_setting(algorithm, field):
    assert len({getattr(case.instance.setting, field) for case in random_cases(algorithm, 15, 0)}) > 1


@pytest.mark.parametrize(("algorithm", "other"), [("clock", "sieve"), ("tree-plru", "lru")])
def test_random_cases_tell_like_paging_rules_apart(algorithm, other):
    drawn = random_cases(algorithm, 20, 0)
    assert sum(case.exchanges[1:] != replace(case, algorithm=other).exchanges[1:] for case in drawn) >= 5


def test_a_setting_that_the_algorithm_declines_is_an_error_and_no_pass(javascript):
    with pytest.raises(InputError, match="power of two"):
        conform(javascript, [load_algorithm("tree-plru", cache=3)])


@pytest.mark.parametrize(
    ("algorithm", "exact"), [("water-filling", "amounts"), ("double-coverage", "positions")]
)
def test_a_whole_amount_has_the_tolerance_too(edited, algorithm, exact):
    rough = f"{exact}.map((x) => Number(x.top) / Number(x.bottom) + 1e-12)"
    with edited(f"  }}\n      return {{ decision: {exact}", f"}} return {{ decision: {rough}") as wrong:
        chosen = [case for case in cases.cases_of(algorithm) if case.name in ("uneven", "neighbours")]
        assert conform(wrong, cases=chosen, tolerance=Fraction(1, 10**9)).passed
        assert not conform(wrong, cases=chosen).passed
