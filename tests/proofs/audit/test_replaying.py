import json
from fractions import Fraction
from pathlib import Path

import pytest

from deltaphi.proofs import Verdict, verify
from deltaphi.proofs.audit.replaying import replay
from deltaphi.proofs.library.shelf import FOLDER, library, stored_instance

SIDES = {
    "agreeing-steps": ("2", "2"),
    "inequality-2-at-stated-speed": ("212/17", "12"),
    "job-outside-m": ("1/2", "0"),
    "theorem-3.1": ("3/2", "about 1.386294361"),
    "regret-bound": ("1/2", "0"),
    "corollary-1": ("4/3", "about 1.258952938"),
    "lp-loss": ("0", "1/2"),
    "lp-width": (str(2 * Fraction(7, 8) ** 6 - 1), "0"),
}


def replayed(name, folder=None, **changes):
    outline = library().entry(name).outline
    path = stored_instance(outline)
    if changes:
        stored = json.loads(path.read_text()) | changes
        (path := folder / "changed.json").write_text(json.dumps(stored))
    return replay(outline, path)


def test_every_stored_instance_has_its_erratum():
    assert {path.stem for path in FOLDER.with_name("errata").glob("*.json")} == SIDES.keys()


@pytest.mark.parametrize("name", SIDES)
def test_an_erratum_fails_on_its_instance_with_these_sides(name):
    report = replayed(name)
    assert report.verdict is Verdict.REFUTED
    assert (report.witness["left"], report.witness["right"]) == SIDES[name]


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("inequality-2-at-stated-speed", {"options": {"speed": "4"}, "values": {"epsilon": 2}}),
        ("theorem-3.1", {"instance": {"sets": 3, "elements": [[0, 1], [0]]}}),
        ("agreeing-steps", {"values": {"S": 5, "before": [3, 3, 1, 2, 2]}}),
        ("lp-width", {"instance": {"sets": 2, "elements": [[0], [1]]}}),
    ],
)
def test_an_instance_on_which_the_statement_holds_refutes_nothing(tmp_path, name, changes):
    assert replayed(name, tmp_path, **changes).verdict is Verdict.UNKNOWN


def test_an_instance_that_breaks_a_hypothesis_refutes_nothing(tmp_path):
    too_few_rounds = {"eta": "1/4", "B": 2, "R": 11}
    assert replayed("lp-loss", tmp_path, values=too_few_rounds).verdict is Verdict.UNKNOWN


def test_verify_replays_an_erratum_and_proves_its_repair():
    found = verify("theorem-3.1", jobs=1, timeout=20)
    assert found.passed
    assert [theorem.name for theorem in found.theorems] == ["set-cover"]
    assert json.loads(found.errata[0].witness["instance"]) == {"sets": 2, "elements": [[0, 1], [0]]}


def test_the_manual_lists_every_erratum():
    page = (Path(__file__).parents[3] / "docs" / "errata.md").read_text()
    errata = [name for name, block in library().blocks.items() if block.head.keyword == "erratum"]
    assert [name for name in errata if f"`{name}`" not in page] == []
