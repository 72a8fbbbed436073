import os
import subprocess
import sys


def run_pytest(folder, *options):
    return subprocess.run(
        [sys.executable, "-m", "pytest", "-p", "deltaphi.proofs.library.pytest_plugin", *options],
        cwd=folder,
        env=os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        text=True,
        check=False,
    )


def test_pytest_runs_one_test_for_each_step_and_erratum(tmp_path):
    (tmp_path / "right.proof").write_text(
        "theorem t\n trust sign: x > 0\n step a: 2*x > 0\n show x >= 0\nerratum bad\n repair t\n show x >= 0"
    )
    (tmp_path / "wrong.proof").write_text(
        "theorem t\n step a: x^2 > 0\n show x^2 >= 0\nerratum bad\n repair t\n show x >= 0\n"
        "erratum fine\n repair t\n show 1 > 0\ntheorem empty\n given 1 < 0\n show true"
    )
    (tmp_path / "broken.proof").write_text("theorem t\n show x >")
    (tmp_path / "other.proof").write_text("(step t1 (cl) :rule resolution)")
    result = run_pytest(tmp_path, "-rA", "--continue-on-collection-errors")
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
    for expected in (
        "wrong.proof:2: x^2 > 0\nfalse at x = 0",
        "broken.proof:2",
        "on trust in t: sign: x > 0",
    ):
        assert expected in result.stdout


def test_a_theorem_without_a_case_fails_unless_its_cases_are_on_trust(tmp_path):
    text = "theorem {}\n integer m, n\n {}\n given m > 0 and n^2 == 2*m^2\n show m >= 1\n"
    (tmp_path / "my.proof").write_text(text.format("bare", "") + text.format("waived", "trust cases"))
    (tmp_path / "other.proof").write_text("theorem add_zero (n : Nat) : n + 0 = n := rfl")
    (tmp_path / "pyproject.toml").write_text("[tool.pytest]\nproof_timeout = 0.3")
    result = run_pytest(tmp_path, "-q")
    assert "1 failed, 1 passed, 1 skipped" in result.stdout
    assert "give one with an 'example' line" in result.stdout and "on trust in waived: cases" in result.stdout


def test_a_theorem_with_constants_to_find_fails_alone(tmp_path):
    text = "theorem open\n find least c\n show 2*x <= x^2 + c\ntheorem done\n show 2*x <= x^2 + 1\n"
    (tmp_path / "my.proof").write_text(text)
    result = run_pytest(tmp_path, "-q")
    assert "1 failed, 1 passed" in result.stdout and "open has constants to find" in result.stdout


def test_a_senseless_time_limit_is_refused(tmp_path):
    (tmp_path / "my.proof").write_text("theorem t\n show true")
    result = run_pytest(tmp_path, "-o", "proof_timeout=abc")
    assert result.returncode == 2 and "ValueError" not in result.stdout
    assert "proof_timeout must be a positive number of seconds, not 'abc'" in result.stdout
