import csv
import json
from fractions import Fraction
from pathlib import Path

import pytest

from deltaphi.proofs.audit import audit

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


def test_an_audit_that_leaves_show_unchecked_exits_3_and_prints_what_the_library_gives(deltaphi, tmp_path):
    (proof := tmp_path / "own.proof").write_text("theorem own\n  show x <= x\n")
    done = deltaphi("run", "srpt", JOBS, "--proof", proof, "--json")
    printed = json.loads(done.stdout)
    assert (done.returncode, printed["audit"]["status"]) == (3, "incomplete")
    assert audit("srpt", JOBS, proof=proof).to_json().items() <= printed.items()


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


TIMES = INSTANCES / "times.csv"


def held_to(deltaphi, folder, lines, *more, command=("run", "examples.quickest:Quickest", TIMES)):
    (proof := folder / "own.proof").write_text(f"theorem own\n  integer m, n, where\n{lines}\n")
    return deltaphi(*command, "--proof", proof, *more, cwd=INSTANCES.parents[1])


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        (
            "forall i in 0..m - 1: p[1, i] >= 0",
            "i = 0 it needs p[1, 0], which the run does not have; indices",
        ),
        ("sum(j in 0..n - 1: p[j, 1]) >= 0", "it needs p[0, 1], which the run does not have; indices"),
        ("L[n + 5, 1] >= 0", "it needs L[10, 1], which the run does not have\n"),
        ("(if n > 0 then p[1, m + 1] else p[0, 0]) >= 0", "it needs p[1, 4], which"),
    ],
)
def test_a_member_outside_the_run_is_named(deltaphi, tmp_path, claim, message):
    done = held_to(deltaphi, tmp_path, f"  show {claim}")
    assert done.returncode == 3
    assert message in done.stdout


def test_an_unknown_name_is_shown_beside_those_that_the_run_has_to_spare(deltaphi, tmp_path):
    shown = held_to(deltaphi, tmp_path, "  show forall j in 1..n: p[j, where[j]] >= 0").stdout
    assert "the run does not show where" in shown
    spare = shown.partition("the run also has")[2]
    assert "machine[_]" in spare
    assert "p[" not in spare


def test_equal_exact_sides_need_no_difference(deltaphi, tmp_path):
    assert "it needs 0 < 0\n" in held_to(deltaphi, tmp_path, "  show L[1, 1] < 0").stdout


def test_the_part_that_fails_is_named_in_a_line_with_several(deltaphi, tmp_path):
    shown = held_to(deltaphi, tmp_path, "  show forall i in 1..m: L[1, i] >= 0 and L[1, i] == i").stdout
    assert "with i = 1 it needs 0 == 1, for L[1, i] == i\n" in shown


def test_a_theorem_without_a_bound_cannot_be_falsified(deltaphi, tmp_path):
    done = held_to(deltaphi, tmp_path, "  show n >= 0", command=("falsify", "examples.quickest:Quickest"))
    assert done.returncode == 2
    assert "own has no line 'let bound = ...'" in done.stderr


@pytest.mark.parametrize(("kind", "code"), [("float", 1), ("Fraction", 0)])
def test_a_violation_points_to_floats_in_the_state(deltaphi, tmp_path, kind, code):
    (tmp_path / "rule.py").write_text(
        "from fractions import Fraction\nfrom deltaphi.reference import Balancer\n"
        "class Rule(Balancer):\n"
        "    def __init__(self, machines): pass\n"
        "    def decide(self, event): return event.times.index(max(filter(None, event.times)))\n"
        f"    def state(self): return {{'z': [{kind}('0.1')]}}\n"
    )
    (tmp_path / "own.proof").write_text("theorem own\n  show z[1, 1] == 1/10\n")
    done = deltaphi("run", "rule:Rule", TIMES, "--proof", "own.proof", cwd=tmp_path)
    assert done.returncode == code
    assert ("state() gave z as floats" in done.stdout) == bool(code)
