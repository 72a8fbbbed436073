import json
import shlex
from pathlib import Path

import pytest

JOBS = '{"jobs": [{"release": 0, "size": 3}, {"release": 1, "size": "1/3"}, {"release": 1, "size": 2}]}'


def test_the_javascript_port_conforms(deltaphi, javascript, tmp_path):
    done = deltaphi("conform", "--json", "--", *javascript.command, cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    assert [result["status"] for result in json.loads(done.stdout)["algorithms"]] == ["passed"] * 25
    assert not list(tmp_path.iterdir())


def test_a_failure_names_a_file_that_replays_it(deltaphi, javascript, edited, tmp_path):
    faulty = edited("|| a.job - b.job", "|| b.job - a.job").command
    first = deltaphi("conform", "srpt", "--", *faulty, cwd=tmp_path)
    assert first.returncode == 1
    assert "margin      0 (a tie)" in first.stdout
    _, _, *words = shlex.split(first.stdout.splitlines()[-1])
    again = deltaphi(*words, cwd=tmp_path)
    assert (again.returncode, again.stdout) == (1, first.stdout)
    assert deltaphi(*words[: words.index("--") + 1], *javascript.command, cwd=tmp_path).returncode == 0


def test_a_failure_in_json_has_the_event_and_both_decisions(deltaphi, doubles, tmp_path):
    done = deltaphi("conform", "round-robin", "--json", "--failures", tmp_path, "--", *doubles.command)
    failure = json.loads(done.stdout)["algorithms"][0]["failure"]
    assert (failure["event"]["event"], failure["expected"]["scale"]) == ("arrival", "1/3")
    assert len(failure["actual"]["shares"]) == 3
    assert Path(failure["replay"]).exists()


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        (["conform", "srpt"], 2, "command after --"),
        (["conform", "--", "no-such-port"], 2, "cannot start the port 'no-such-port'"),
        (["conform", "--", "cat"], 1, "echoed its input"),
        (["conform", "--timeout", "0.1", "--", "sleep", "999"], 1, "did not reply within 0.1 s"),
        (["conform", "--", "echo", '{"protocol":1,"algorithms":[]}'], 1, "nothing was tested"),
        (["adversary", "halving", "--port", "node 'open"], 2, "No closing quotation"),
    ],
)
def test_a_bad_port_gets_a_message_and_no_traceback(deltaphi, words, code, message):
    done = deltaphi(*words)
    assert done.returncode == code
    assert message in done.stderr
    assert "Traceback" not in done.stderr


def test_run_plays_the_port(deltaphi, javascript, edited, tmp_path):
    (path := tmp_path / "jobs.json").write_text(JOBS)

    def cost(port):
        done = deltaphi("run", "srpt", path, "--json", "--port", shlex.join(port.command))
        return json.loads(done.stdout)["cost"]["lower"]

    assert cost(javascript) == "8"
    assert cost(edited("b.job) < 0", "b.job) > 0")) != "8"


@pytest.mark.parametrize(
    "words",
    [
        ["adversary", "non-clairvoyant", "--size", "12"],
        ["falsify", "halving", "--bound", "cost <= 0", "--tries", "50", "--seconds", "999"],
        ["worst-case", "round-robin", "--size", "3", "--tries", "100", "--jobs", "2", "--seconds", "999"],
    ],
    ids=lambda words: words[0],
)
def test_attacks_play_the_port(deltaphi, javascript, words):
    done = deltaphi(*words, "--json", "--port", shlex.join(javascript.command))
    found = json.loads(done.stdout)
    assert found["cost"] != found["optimum"]
