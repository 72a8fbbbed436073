import os
import subprocess
import sys


def test_pytest_runs_one_test_for_each_step_and_erratum(tmp_path):
    (tmp_path / "right.proof").write_text(
        "theorem t\n trust sign: x > 0\n step a: 2*x > 0\n show x >= 0\nerratum bad\n repair t\n show x >= 0"
    )
    (tmp_path / "wrong.proof").write_text(
        "theorem t\n step a: x^2 > 0\n show x^2 >= 0\nerratum bad\n repair t\n show x >= 0\n"
        "erratum fine\n repair t\n show 1 > 0\ntheorem empty\n given 1 < 0\n show true"
    )
    (tmp_path / "broken.proof").write_text("theorem t\n show x = 1")
    options = ["-p", "deltaphi.proofs.pytest_plugin", "-rA", "--continue-on-collection-errors"]
    result = subprocess.run(
        [sys.executable, "-m", "pytest", *options],
        cwd=tmp_path,
        env=os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        text=True,
        check=False,
    )
    words = [line.split()[:2] for line in result.stdout.splitlines()]
    assert {line[1]: line[0] for line in words if line and line[0] in ("PASSED", "FAILED", "ERROR")} == {
        "broken.proof": "ERROR",
        "right.proof::t::a": "PASSED",
        "right.proof::t::show": "PASSED",
        "right.proof::bad": "PASSED",
        "wrong.proof::t::a": "FAILED",
        "wrong.proof::t::show": "PASSED",
        "wrong.proof::bad": "FAILED",
        "wrong.proof::fine": "FAILED",
        "wrong.proof::empty::show": "FAILED",
    }
    for expected in ("wrong.proof:2: x^2 > 0\nfalse at x = 0", "write ==", "on trust in t: sign: x > 0"):
        assert expected in result.stdout
