from pathlib import Path

import pytest

from deltaphi.proofs import Verdict, verify

EXAMPLES = Path(__file__).parents[2] / "examples" / "proofs"
FLIPS = [
    ("ski-rental", "ratio", "ALG <= (2 - 1/B)*OPT", "ALG >= (2 - 1/B)*OPT"),
    ("gradient-descent", "amortised.slope", "eta^2*g[t]^2 <= eta^2*G^2", "eta^2*g[t]^2 >= eta^2*G^2"),
    ("growing-array", "show", "writes[t]) < 3*T", "writes[t]) > 3*T"),
]


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.proof")), ids=lambda path: path.stem)
def test_an_argument_from_outside_the_notes_is_proved(path):
    assert {theorem.verdict for theorem in verify(path).theorems} == {Verdict.PROVED}


@pytest.mark.parametrize(("name", "step", "right", "wrong"), FLIPS)
def test_a_flipped_inequality_is_reported_with_its_line_and_a_witness(tmp_path, name, step, right, wrong):
    text = (EXAMPLES / f"{name}.proof").read_text()
    path = tmp_path / "flipped.proof"
    path.write_text(text.replace(right, wrong))
    (theorem,) = verify(path, timeout=1.5).theorems
    report = next(report for report in theorem.steps if report.name == step)
    assert theorem.verdict != Verdict.PROVED
    assert (report.verdict, report.line) == (Verdict.REFUTED, text[: text.index(right)].count("\n") + 1)
    assert report.witness
