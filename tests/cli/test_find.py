import json
import re
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

import deltaphi.proofs.finding.solving  # noqa: F401  Every child process then inherits it.
from deltaphi import InputError, check, find, verify
from deltaphi.cli.app import make_app

ROOT = Path(__file__).parents[2]
ERRATA = re.findall(r"\| `('[^`]+)` \| `([^`]+)` \|", (ROOT / "docs/errata.md").read_text())


def run(*arguments):
    result = CliRunner().invoke(
        make_app("find"), ["find", *map(str, arguments), "--json"], catch_exceptions=False
    )
    return result.exit_code, json.loads(result.stdout)


def test_the_json_has_the_values_and_their_bounds():
    code, found = run("-x^2 <= c - x", "--least", "c")
    assert (code, found["verdict"], found["values"], found["sharp"]) == (0, "proved", {"c": "1/4"}, True)
    assert (found["bounds"], found["witnesses"]) == ({"lower": "1/4", "upper": "1/4"}, [{"x": "1/2"}])


@pytest.mark.parametrize("claim", ["c <= x^2", "c*x >= 1"])
def test_no_best_value_is_a_negative_answer(claim):
    assert run(claim, "--least", "c")[0] == 1


def test_the_output_is_ready_for_verify(tmp_path):
    source, output = tmp_path / "in.proof", tmp_path / "out.proof"
    source.write_bytes(
        b"theorem skis\r\n  integer k, n  # Days.\r\n  given n >= 1 and k >= 1\r\n  find k, least ratio\r\n"
        b"  show (if n < k then n else k + 2) <= ratio*min(n, 3)\r\n"
    )
    assert run(source, "--output", output)[1]["values"] == {"k": "3", "ratio": "5/3"}
    assert output.read_text().startswith(
        "theorem skis\n  let k = 3\n  let ratio = 5/3\n  integer n  # Days.\n"
    )
    assert verify(output, jobs=1).passed
    with pytest.raises(InputError, match="would overwrite the input"):
        run(source, "--output", source)


def test_nothing_is_written_unless_it_is_proved(tmp_path):
    (source := tmp_path / "in.proof").write_text("theorem t\n  find least c\n  show c*x >= 1\n")
    assert run(source, "--output", tmp_path / "out.proof")[0] == 1
    assert not (tmp_path / "out.proof").exists()


def test_the_ratio_of_weighted_majority_is_found_again():
    found = find(ROOT / "examples/find/weighted-majority.proof")
    assert (found.values, found.sharp) == ({"c": "2"}, True)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "name one constant"),
        ({"least": "c", "greatest": "c"}, "name one constant"),
        ({"least": "k"}, "'k' is not a variable of the claim, whose names are: c, x"),
        ({"least": "c", "in_terms_of": "c"}, "named twice"),
        ({"least": "c, x"}, "only one constant"),
        ({"least": 3}, "expected a name"),
        ({"least": "c", "timeout": 0}, "positive number of seconds"),
    ],
)
def test_bad_input_is_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        find("x <= c", **options)


def test_a_file_needs_one_find_line():
    with pytest.raises(InputError, match="no theorem has a line"):
        find(ROOT / "examples/proofs/ski-rental.proof")


def test_the_errata_page_has_sharp_repairs():
    assert len(ERRATA) == 7
    for arguments, values in ERRATA:
        found = run(*shlex.split(arguments))[1]
        assert (", ".join(map(" = ".join, found["values"].items())), found["sharp"]) == (values, True)


def test_the_commands_that_check_offers_repair_the_claim():
    repairs = check("1/(1 - x) <= 1 + 2*x", ["0 <= x <= 3/4"]).repairs
    assert [run(*shlex.split(command)[2:])[1]["values"] for command in repairs] == [{"c": "4"}, {"b": "1/2"}]


def test_check_shows_the_values_of_an_exists():
    assert check("exists real c: forall real x: a*x - x^2 <= c").to_json()["values"] == {"c": "a^2/4"}
    assert check("exists real c: forall real x: x <= c", timeout=1).verdict != "proved"
