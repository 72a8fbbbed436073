import json
import os
import signal
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest
from typer.testing import CliRunner

from deltaphi.cli.app import make_app
from deltaphi.reference.errors import InputError

SAMPLES = Path(__file__).parents[1] / "adversaries" / "samples"


def invoke(*arguments):
    result = CliRunner().invoke(make_app(), [*map(str, arguments), "--json"], catch_exceptions=False)
    return result.exit_code, json.loads(result.stdout)


@pytest.mark.parametrize(
    ("arguments", "victim"),
    [
        (("round-robin", "--size", 30), ("round-robin", "--speed", "3/2")),
        (("load-balancing-random", "--size", 8), ("softmax-greedy", "--epsilon", "1/2", "--target", 3)),
        (("set-cover", "--size", 5), ("set-cover", "--unit-costs", "--exact")),
        (("srpt-exchange", "--size", 9, "--against", "fifo"), ("fifo",)),
    ],
)
def test_a_saved_instance_replays_to_the_same_cost(tmp_path, arguments, victim):
    path = tmp_path / "hard.json"
    code, found = invoke("adversary", *arguments, *victim[1:], "--output", path)
    assert (code, json.loads(path.read_text())) == (0, found["instance"])
    _, again = invoke("run", victim[0], path, *victim[1:])
    assert (again["cost"], again["optimum"]) == (found["cost"], found["optimum"])


@pytest.mark.parametrize(("machines", "orders", "complete"), [(4, 24, True), (6, 24, False)])
def test_the_mean_says_whether_it_is_over_all_orders(machines, orders, complete):
    _, found = invoke("adversary", "load-balancing-random", "--size", machines)
    assert (found["orders"], found["all_orders"]) == (orders, complete)
    assert not complete or Fraction(found["mean"]["lower"]) == Fraction(25, 12)


def test_a_users_schedule_is_exchanged_down_to_the_optimum():
    _, found = invoke("adversary", "srpt-exchange", "--schedule", SAMPLES / "schedule-1.json")
    assert found["flow_time"] == "23/2"
    assert found["steps"][-1]["flow_time"] == found["optimum"]["upper"] == "15/2"


@pytest.mark.parametrize(
    ("bound", "code", "instance"),
    [
        ("cost <= 2*log(m)*optimum", 1, {"sets": 1, "elements": [[0]]}),
        ("-cost >= -m", 0, None),
        ("cost <= 1/(m - m)", 3, None),
    ],
)
def test_falsify_exits_by_its_answer(bound, code, instance):
    exit_code, result = invoke("falsify", "set-cover", "--bound", bound, "--tries", 20, "--seconds", 600)
    assert (exit_code, result["instance"]) == (code, instance)
    assert instance or result["tried"] == 20


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("adversary", "halving", "--schedule", "any.json"), "for srpt-exchange alone"),
        (("worst-case", "fifo", "--size", 3, "--output", "absent/worst.json"), "a folder that exists"),
    ],
)
def test_a_senseless_option_is_refused_before_any_work(arguments, message):
    with pytest.raises(InputError, match=message):
        invoke(*arguments)


def test_a_failing_victim_is_reported_and_its_instance_saved(deltaphi, tmp_path):
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    result = deltaphi(
        "adversary", "two-experts", "--against", "attack_victims:VotesTwo", cwd=SAMPLES, env=environment
    )
    (saved,) = tmp_path.iterdir()
    assert result.returncode == 2
    assert result.stderr == (
        "error: attack_victims:VotesTwo: step 3: the vote must be an integer from 0 to 1, not 2\n"
        f"the instance so far is saved in {saved}\n"
    )
    assert len(json.loads(saved.read_text())["outcomes"]) == 3


def test_ctrl_c_prints_the_best_so_far_and_nothing_that_the_victim_printed():
    command = [sys.executable, "-m", "deltaphi.cli", "worst-case", "attack_victims:Chatty", "--size", "3"]
    with subprocess.Popen(
        [*command, "--seconds", "600", "--jobs", "1", "--json"],
        cwd=SAMPLES,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        assert any("best so far" in line for line in process.stderr)
        os.killpg(process.pid, signal.SIGINT)
        output, errors = process.communicate()
    assert (process.returncode, json.loads(output)["stopped"]) == (0, "interrupted")
    assert "Traceback" not in errors


def test_the_workers_end_in_silence_when_the_search_is_killed():
    command = [sys.executable, "-m", "deltaphi.cli", "worst-case", "attack_victims:Sleeps", "--size", "3"]
    with subprocess.Popen([*command, "--jobs", "2"], cwd=SAMPLES, stderr=subprocess.PIPE) as process:
        assert process.stderr.readline()
        process.kill()
        # The pipe ends only when every worker has.
        assert b"Traceback" not in process.stderr.read()
