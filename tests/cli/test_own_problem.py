"""The commands, on a problem and an algorithm in one file of the user's."""

import json
import shutil
from pathlib import Path

import pytest
from forecasting import FollowTheLeader
from migration import Counter

from deltaphi import plot, report, run

EXAMPLE = Path(__file__).parents[2] / "examples" / "problems" / "migration.py"


@pytest.fixture
def folder(tmp_path):
    shutil.copy(EXAMPLE, tmp_path)
    (tmp_path / "day.json").write_text('{"setting": {"weight": 9}, "requests": [1, 1, 1, 0]}')
    return tmp_path


def test_set_wins_over_the_file_and_a_trace_needs_no_theorem(deltaphi, folder):
    options = ["--set", "weight=1", "--set", "patience=2", "--trace", "trace.csv", "--decisions", "--json"]
    printed = json.loads(deltaphi("run", "migration:Counter", "day.json", *options, cwd=folder).stdout)
    assert (printed["setting"], printed["decisions"]) == ({"weight": 1}, [0, 1, 1, 1])
    assert (printed["cost"]["upper"], printed["optimum"]["upper"]) == ("4", "3")
    rows = [line.split(",") for line in (folder / "trace.csv").read_text().splitlines()[1:]]
    assert ([row[1] for row in rows], sum(int(row[3]) for row in rows)) == (["1", "2", "0", "1"], 3)


def test_the_optimum_of_requests_needs_their_problem(deltaphi, folder):
    assert "name it with --problem" in deltaphi("optimum", "day.json", cwd=folder).stderr
    done = deltaphi("optimum", "day.json", "--problem", "migration:Migration", "--json", cwd=folder)
    assert json.loads(done.stdout)["certificate"]["decisions"] == [0, 0, 0, 0]


def test_an_optimum_that_nothing_checks_is_shown_as_trusted(deltaphi, folder):
    shutil.copy(EXAMPLE.with_name("forecasting.py"), folder)
    (folder / "points.json").write_text('{"requests": [[0, 1], [1, 1]]}')
    name, row = "forecasting:FollowTheLeader", "on trust   that Forecasting.optimum"
    assert row in deltaphi("run", name, "points.json", cwd=folder).stdout
    assert row in deltaphi("falsify", name, "--bound", "cost >= 0", "--tries", 2, cwd=folder).stdout
    assert "Forecasting.optimum" in run(FollowTheLeader, [(0, 1)]).to_json()["on_trust"]
    assert "on_trust" not in run(Counter, [1]).to_json()


def test_a_run_is_drawn_with_its_requests(tmp_path):
    plot(run(Counter, [1] * 7), tmp_path / "run.svg")
    assert "cost so far" in (tmp_path / "run.svg").read_text()


def test_the_report_charts_an_algorithm_that_has_no_theorem():
    page = report(Counter).html
    assert page.count("<svg") == 2 and "nothing is proved of it" in page
