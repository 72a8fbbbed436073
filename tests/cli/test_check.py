import json
import sys

import pytest

from deltaphi.cli.main import main
from deltaphi.proofs.claims import checking
from deltaphi.proofs.kernel.certificate import check_file


@pytest.fixture
def check(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["deltaphi", "check", "--timeout", "120", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def batch(tmp_path):
    def write(*lines):
        path = tmp_path / "claims.jsonl"
        path.write_text("\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines))
        return path

    return write


@pytest.mark.parametrize(
    ("arguments", "verdict", "witness", "code"),
    [
        (["x/x == 1"], "undefined", {"x": "0"}, 1),
        (["0*log(x) == 0"], "undefined", {"x": "0"}, 1),
        (["sqrt(x^2) == x"], "refuted", {"x": "-1"}, 1),
        (["0.1 + 0.2 == 0.3"], "proved", None, 0),
        (["2^3^2 == 512"], "proved", None, 0),
        (["-x^2 <= 0"], "proved", None, 0),
        (["-h<=1", "--given", "-1<=h"], "proved", None, 0),
        (["x^2 >= x", "--integer", "x"], "proved", None, 0),
        (["x^2 >= x"], "refuted", {"x": "1/2"}, 1),
        (["N^2 + S^2 + I^2 + beta^2 + lambda^2 >= 0"], "proved", None, 0),
        (["I^2 == -1"], "refuted", {"I": "0"}, 1),
        (["ln(1 − η) ≥ −η − η²", "--given", "0 ≤ η ≤ 1/2"], "proved", None, 0),
        (["x == 7", "--given", "x < 0", "--given", "x > 1"], "vacuous", None, 1),
        (["9^9^9^9 < 0"], "refuted", {}, 1),
    ],
)
def test_a_claim_gets_its_verdict_witness_and_exit_code(check, arguments, verdict, witness, code):
    exit_code, output, _ = check(*arguments, "--json")
    result = json.loads(output)
    assert (result["verdict"], result["witness"], exit_code) == (verdict, witness, code)
    assert isinstance(result["seconds"], float)


def test_the_output_shows_the_claim_as_read(check):
    assert check("ln(x) < x/E", "--given", "x > 0")[1].splitlines()[:4] == [
        "claim    log(x) < x/exp(1)",
        "given    x > 0",
        "verdict  refuted",
        "witness  x = E",
    ]


def test_python_code_is_a_syntax_error(deltaphi, tmp_path):
    result = deltaphi("check", "__import__('os').system('touch made') == 0", cwd=tmp_path)
    assert (result.returncode, result.stdout, list(tmp_path.iterdir())) == (2, "", [])
    assert "^" in result.stderr and "Traceback" not in result.stderr


def test_unknown_exits_3_and_shows_the_open_goal(check, monkeypatch, tmp_path):
    monkeypatch.setattr(checking, "decisions", lambda *_: [])
    code, output, errors = check("x^3 != x + 1", "--explain", "--certificate", tmp_path / "proof.json")
    assert code == 3 and "stayed open: x^3" in output
    assert "no certificate" in errors and not list(tmp_path.iterdir())


def test_a_proof_is_explained_and_its_certificate_written(check, tmp_path):
    code, output, _ = check(
        "1 + x <= exp(x)", "--explain", "--json", "--certificate", tmp_path / "proof.json"
    )
    assert code == 0 and "exp(x)" in json.loads(output)["explanation"][-1]
    assert repr(check_file(tmp_path / "proof.json")[0].claim) == "1 + x <= exp(x)"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "give a claim"),
        (["x > 0", "--batch", "claims.jsonl"], "come from the file"),
        (["x > 0", "--certificates", "folder"], "--certificate FILE"),
        (["--batch", "missing.jsonl"], "missing.jsonl"),
        (["x > 0", "--givn", "x > 1"], "x > 1"),
    ],
)
def test_a_misuse_is_bad_input(check, arguments, cause):
    code, output, errors = check(*arguments)
    assert (code, output) == (2, "") and cause in errors


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{claim", "not one JSON object"),
        ("[1]", "expected a JSON object"),
        ("[" * 100_000, "nested too deeply"),
        ('{"claim": "1 < 2", "claim": "2 < 1"}', "appears twice"),
        ({"id": "bad"}, '"claim" must be given'),
        ({"id": [], "claim": "1 < 2"}, '"id" must be'),
        ({"claim": "x > 0", "given": [1]}, "list of strings"),
        ({"claim": "x > 0", "Givens": ["x > 1"]}, 'write "given"'),
        ({"claim": "x >"}, "column 4"),
    ],
    ids=range(9),
)
def test_a_bad_line_is_reported_with_its_number_and_the_others_are_checked(check, batch, line, cause):
    code, output, errors = check(
        "--batch", batch({"id": 7, "claim": "1 < 2"}, "", line, {"claim": "2 < 1"}), "--json"
    )
    first, bad, last = map(json.loads, output.splitlines())
    assert (first["id"], first["verdict"], last["id"], last["verdict"]) == (7, "proved", 4, "refuted")
    assert (code, bad["verdict"], bad["line"]) == (2, None, 3)
    assert "line 3" in errors and cause in errors


def test_a_json_array_is_refused_whole(check, batch):
    code, output, errors = check("--batch", batch("[", {"claim": "1 < 2"}, "]"))
    assert (code, output) == (2, "") and "JSON array" in errors


def test_a_batch_writes_each_certificate_inside_the_folder_under_its_own_name(check, batch, tmp_path):
    lines = [{"id": name, "claim": "x^2 >= 0"} for name in ("a", "A", "../up")]
    code, output, _ = check(
        "--batch", batch(*lines, {"id": "no", "claim": "x > 0"}), "--certificates", tmp_path / "out"
    )
    assert code == 1 and output.endswith("no     refuted at x = 0\n3 proved, 1 refuted\n")
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["%2Fup.json", "A-2.json", "a.json"]


def test_a_failed_claim_keeps_its_file_name_and_an_earlier_file_is_pointed_out(check, batch, tmp_path):
    path = tmp_path / "a.json"
    assert "earlier run" not in check("x^2 >= 0", "--certificate", path)[2]
    earlier = path.read_text()
    lines = batch({"id": "a", "claim": "x > 0"}, {"id": "a", "claim": "y^4 >= 0"})
    for arguments in (["x > 0", "--certificate", path], ["--batch", lines, "--certificates", tmp_path]):
        assert f"{path} is from an earlier run" in check(*arguments)[2]
    assert path.read_text() == earlier and (tmp_path / "a-2.json").exists()


def test_a_batch_asks_for_an_example_and_takes_one(check, batch):
    line = {"claim": "x[0] > 0", "given": "forall integer t: x[t] >= t^4 + 1"}
    output = check("--batch", batch(line, line | {"example": "x[t] = t^4 + 1"}), "--timeout", "0.6")[1]
    assert output.startswith("1  unknown: the claim follows") and "--example\n2  proved" in output


def test_a_certificate_never_replaces_a_proof_file(check, tmp_path):
    (mine := tmp_path / "mine.proof").write_text("theorem t")
    assert check("x^2 >= 0", "--certificate", mine)[0] == 2 and mine.read_text() == "theorem t"
