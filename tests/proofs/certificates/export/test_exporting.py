"""Exporting as a user meets it. These tests need neither Coq nor TeX."""

import json
import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from deltaphi.cli.app import make_app
from deltaphi.proofs import export
from deltaphi.reference.errors import InputError

RELEASED = Path(__file__).parents[2] / "kernel" / "version-1"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_project_lists_all_its_files_and_assumes_nothing(tmp_path):
    export(RELEASED / "tangent.json", to="coq", output=tmp_path / "new" / "folder")
    folder = tmp_path / "new" / "folder"
    listed = (folder / "_CoqProject").read_text().splitlines()[2:]
    assert sorted(folder / name for name in listed) == sorted(folder.rglob("*.v"))
    text = "".join((folder / name).read_text() for name in listed)
    assert not re.search(r"\b(Admitted|admit|Axioms?|Parameters?|Conjecture|Hypothesis|Checking)\b", text)


def test_theorems_of_one_name_get_files_of_their_own(tmp_path):
    text = (RELEASED / "mean.json").read_text()
    for name in ("a-1.json", "A_1.json", "2"):
        (tmp_path / name).write_text(text)
    done = export(*sorted(tmp_path.iterdir()), RELEASED / "gauss.json", to="coq", output=tmp_path / "out")
    assert [(name, path.name) for name, path in done.written] == [
        *[("mean", file) for file in ("_2.v", "A_1.v", "a_1_2.v")],
        ("gauss", "gauss.v"),
    ]


def test_exporting_again_leaves_unchanged_files_alone(tmp_path):
    export(RELEASED / "mean.json", to="coq", output=tmp_path)
    before = (tmp_path / "checker" / "Terms.v").stat().st_ino
    export(RELEASED / "gauss.json", to="coq", output=tmp_path)
    assert (tmp_path / "checker" / "Terms.v").stat().st_ino == before
    assert "mean" not in (tmp_path / "_CoqProject").read_text()


@pytest.mark.parametrize(
    ("to", "own", "output"),
    [("coq", "_CoqProject", "."), ("coq", "t.v", "."), ("latex", "paper.tex", "paper.tex")],
)
def test_a_users_own_file_is_not_replaced(tmp_path, to, own, output):
    (tmp_path / own).write_text("mine")
    (tmp_path / "t.proof").write_text("theorem t\nshow x^2 >= 0")
    before = contents(tmp_path)
    with pytest.raises(InputError, match=f"{own}: this would overwrite a file that is not an export"):
        export(tmp_path / "t.proof", to=to, output=tmp_path / output, jobs=1)
    assert contents(tmp_path) == before


def test_bad_input_is_refused_before_anything_is_written(tmp_path):
    forged = json.loads((RELEASED / "mean.json").read_text()) | {"trusted": []}
    (tmp_path / "forged.json").write_text(json.dumps(forged))
    for target, to, output, cause in [
        (tmp_path / "forged.json", "coq", "out", "forged.json: rejected: claim mean: the proof rests on"),
        (tmp_path / "missing.json", "coq", "out", "missing.json: No such file"),
        ("halvng", "coq", "out", "did you mean halving"),
        ("halving", "coq", "forged.json", "this is a file, and a Coq project needs a folder"),
        ("halving::signs", "latex", "out.tex", "a single step cannot be exported"),
        ("halving", "lean", "out", "choose coq or latex"),
        ("halving", "latex", "out.proof", "must not be written to a .proof file"),
        ("halving", "latex", "no/out.tex", "a folder that exists"),
        (RELEASED / "mean.json", "latex", "out.tex", "a certificate has no steps"),
    ]:
        with pytest.raises(InputError, match=cause):
            export(target, to=to, output=tmp_path / output)
    assert [path.name for path in tmp_path.iterdir()] == ["forged.json"]


def test_the_command_leaves_out_what_is_not_proved_and_says_so(tmp_path):
    (path := tmp_path / "two.proof").write_text("theorem good\nshow x^2 >= 0\ntheorem bad\nshow x^2 > 0")
    done = CliRunner().invoke(
        make_app(), ["export", str(path), "--to", "coq", "--output", str(tmp_path / "out")]
    )
    assert done.exit_code == 1
    assert done.stderr == f"{path}:3: bad is refuted; it is left out\n"
    assert [file.name for file in (tmp_path / "out").glob("*.v")] == ["good.v"]
