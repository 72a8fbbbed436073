import json

import pytest

from deltaphi.proofs import verify


@pytest.fixture
def proof(tmp_path):
    def write(text):
        (tmp_path / "my.proof").write_text(text)
        return tmp_path / "my.proof"

    return write


def test_json_has_every_step_and_erratum(deltaphi, proof):
    path = proof(
        "theorem t\ntrust sign: x >= 0\nstep a: x > 0\nshow x > -1\nerratum bad\nrepair t\nshow y > 0"
    )
    result = deltaphi("verify", path, "--json")
    found = json.loads(result.stdout)
    (theorem,) = found["theorems"]
    assert result.returncode == 1
    assert (theorem["name"], theorem["verdict"], theorem["assumptions"]) == ("t", "unknown", ["sign: x >= 0"])
    assert [(step["name"], step["line"], step["verdict"], step["witness"]) for step in theorem["steps"]] == [
        ("a", 3, "refuted", {"x": "0"}),
        ("show", 4, "proved", None),
    ]
    assert found["errata"] == [{"name": "bad", "verdict": "refuted", "witness": {"y": "0"}, "repair": "t"}]


def test_an_earlier_certificate_of_a_theorem_that_now_fails_is_pointed_out(deltaphi, proof, tmp_path):
    (tmp_path / "t.json").write_text("earlier")
    result = deltaphi("verify", proof("theorem t\nshow x > 0"), "--certificates", tmp_path)
    assert result.returncode == 1 and f"{tmp_path / 't.json'} is from an earlier run" in result.stderr
    assert (tmp_path / "t.json").read_text() == "earlier"


def test_an_open_step_exits_3(deltaphi, proof):
    result = deltaphi("verify", proof("theorem t\nshow exp(x) + x^4 > x^3"), "--timeout", "1e-9", "--times")
    assert result.returncode == 3
    assert " s  unknown    line 2: show" in result.stdout


def test_a_bad_file_exits_2_without_a_traceback(deltaphi, proof):
    result = deltaphi("verify", path := proof("theorem t\nshow 2) > 0"))
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr.startswith(f"error: {path}:2:7: ")


def test_recheck_accepts_what_verify_wrote_and_nothing_else(deltaphi, proof, tmp_path):
    path = proof("theorem t\ngiven x > 2\nshow x > 1")
    assert deltaphi("verify", path, "--certificates", tmp_path).returncode == 0
    good, forged = tmp_path / "t.json", tmp_path / "forged.json"
    forged.write_text(json.dumps(json.loads(good.read_text()) | {"given": []}))
    accepted = deltaphi("recheck", good)
    assert (accepted.returncode, accepted.stdout) == (0, "proved: t\n  given x > 2\n  show x > 1\n")
    rejected = deltaphi("recheck", forged, good, "--json")
    assert rejected.returncode == 1
    assert [entry["accepted"] for entry in json.loads(rejected.stdout)["certificates"]] == [False, True]
    missing = deltaphi("recheck", tmp_path / "missing.json", forged)
    assert missing.returncode == 2
    assert "missing.json" in missing.stderr


def test_explain_gives_each_step_the_argument_that_is_its_own(deltaphi, proof):
    path = proof("theorem t\ngiven x > 0\nstep a: log(x) <= x - 1\nshow log(x) < x by a")
    lines = deltaphi("verify", path, "--explain").stdout.splitlines()
    assert lines[1:3] == ["  proved     line 3: a", "      We have log(x) <= x - 1, since log(u) <= u - 1."]
    first, last = json.loads(deltaphi("verify", path, "--explain", "--json").stdout)["theorems"][0]["steps"]
    assert first["explanation"][0] == lines[2].strip() and "explanation" not in last


def test_explain_does_not_retell_a_cited_theorem_that_comes_from_the_cache(proof, tmp_path, monkeypatch):
    monkeypatch.setenv("DELTAPHI_CACHE", str(tmp_path))
    path = proof("theorem t\ngiven 0 < x <= y\nshow log(x) <= log(y) by log-order(a = x, b = y)")
    for _ in range(2):
        own, cited = verify(path, "log-order", explain=True, jobs=1).theorems
        assert cited.steps[0].argument and not own.steps[0].argument
