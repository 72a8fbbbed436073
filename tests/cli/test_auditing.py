import csv
import json
from fractions import Fraction
from pathlib import Path

import pytest

INSTANCES = Path(__file__).parents[2] / "examples" / "instances"
JOBS = INSTANCES / "jobs.csv"


def test_json_has_the_guarantee_and_the_audit(deltaphi):
    done = deltaphi("run", "round-robin", JOBS, "--speed", 3, "--json")
    found = json.loads(done.stdout)
    assert done.returncode == 0
    assert Fraction(found["guarantee"]["upper"]) == 3 * Fraction(found["optimum"]["upper"])
    assert found["holds"] is True
    assert found["audit"]["checks"] > 0
    assert found["audit"]["violations"] == []


def test_without_an_audit_its_keys_are_null(deltaphi):
    found = json.loads(deltaphi("run", "srpt", JOBS, "--no-audit", "--json").stdout)
    assert [found[key] for key in ("optimum", "guarantee", "holds", "audit")] == [None] * 4


def test_without_a_theorem_it_says_so_and_writes_no_trace(deltaphi, tmp_path):
    done = deltaphi("run", "round-robin", JOBS, "--speed", 2, "--trace", tmp_path / "trace.csv")
    assert done.returncode == 0
    assert "no theorem applies: round-robin needs s > 2" in done.stdout
    assert "is not written" in done.stderr
    assert not list(tmp_path.iterdir())


def test_a_violation_exits_1_with_its_step_event_and_sides(deltaphi, tmp_path):
    (jobs := tmp_path / "jobs.csv").write_text("release,size\n0,5\n1,1\n")
    done = deltaphi("run", "fifo", jobs, "--proof", "srpt", "--json")
    first = json.loads(done.stdout)["audit"]["violations"][0]
    assert done.returncode == 1
    assert (first["step"], first["event"], first["relation"]) == ("shortest", 2, "<=")
    assert (first["left"]["lower"], first["right"]["lower"]) == ("4", "1")


def test_a_fact_taken_on_trust_is_shown_and_audited(deltaphi, tmp_path):
    (proof := tmp_path / "own.proof").write_text("theorem own\n  trust few: n <= 2\n  show n <= 9\n")
    assert "own needs n <= 2" in deltaphi("run", "srpt", JOBS, "--proof", proof).stdout
    proof.write_text("theorem own\n  integer T\n  trust early: clock[T + 1] <= 1\n  show T >= 0\n")
    done = deltaphi("run", "srpt", JOBS, "--proof", proof)
    assert done.returncode == 1
    assert "on trust   early: clock[T + 1] <= 1" in done.stdout
    assert "violation  early" in done.stdout


def test_an_undecided_check_exits_3(deltaphi, tmp_path):
    (proof := tmp_path / "late.proof").write_text("theorem late\n  integer T\n  show clock[T + 2] >= 0\n")
    done = deltaphi("run", "srpt", JOBS, "--proof", proof)
    assert done.returncode == 3
    assert "1 could not be decided" in done.stdout


@pytest.mark.parametrize("name", ["trace.csv", "trace.json"])
def test_the_columns_of_a_trace_add_up_to_the_totals(deltaphi, tmp_path, name):
    path = tmp_path / name
    found = json.loads(
        deltaphi("run", "round-robin", JOBS, "--speed", "9/4", "--json", "--trace", path).stdout
    )
    if path.suffix == ".csv":
        rows = list(csv.DictReader(path.read_text().splitlines()))
    else:
        events = json.loads(path.read_text())["events"]
        rows = [
            {key: value["lower"] for key, value in row.items() if isinstance(value, dict)} for row in events
        ]
    alg, phi, opt, slack = (
        sum(Fraction(row[column]) for row in rows)
        for column in ("delta_alg", "delta_phi", "delta_opt", "slack")
    )
    assert [alg, opt, alg + phi + slack] == [
        Fraction(found[key]["lower"]) for key in ("cost", "optimum", "guarantee")
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--trace", "trace.txt"], "must end in .csv or .json"),
        (["--no-audit", "--trace", "trace.csv"], "leave out --no-audit"),
        (["--proof", "srtp"], "did you mean srpt?"),
    ],
)
def test_bad_options_exit_2(deltaphi, tmp_path, options, message):
    done = deltaphi("run", "srpt", JOBS, *options, cwd=tmp_path)
    assert done.returncode == 2
    assert message in done.stderr
