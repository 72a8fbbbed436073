"""Ports and vectors of algorithms whose problem is defined by its methods."""

import json
import sys
from fractions import Fraction
from pathlib import Path

import jsonschema
import pytest
from forecasting import FollowTheLeader
from migration import Counter
from spinning import RandomPatience

from deltaphi import InputError, load_algorithm, run
from deltaphi.porting import Port, cases, conform, read_cases, write_vectors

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
