"""Theorems as LaTeX, and what pdflatex makes of it."""

import re
import subprocess

import pytest

from deltaphi.proofs import export

COMMENT = r"100% of $x & \input{/no/such/file} ^^5c ~ <b> a_b } { # --"
PROOF = f"""
# {COMMENT}
# Erdős’s η ≤ ½, x², "quoted", 中 \x00 and w[t, \\end] beside w[t, 1].
theorem tangent-line
  integer n
  given range: 0 < eta_max < 1
  trust small: x_1 <= eta_max
  trust cases
  let Phi = 1 + eta_max
  define H[k] = if k <= 0 then 0 else H[k - 1] + 1/k
  # \\bye
  step concave: log(Phi) <= eta_max
  step signs: forall k in 0..n: H[k] >= 0
    by induction on k, H
  show log(Phi) < 1 and x_1 < 1
    step inner: eta_max < 1 by range
    by concave, log-order(a = 1, b = Phi)

theorem wrong
  step bad: é^2 > 0
  show é^2 + жук^2 + 量 >= 量

theorem empty
  given 1 < x < 0
  show x > 5

erratum misprint
  repair tangent-line
  show abs(y) == y
"""


@pytest.fixture(scope="module")
def document(tmp_path_factory):
    folder = tmp_path_factory.mktemp("latex")
    (folder / "own.proof").write_text(PROOF, encoding="utf-8")
    export(folder / "own.proof", "halving", to="latex", output=folder / "own.tex", jobs=1)
    return folder / "own.tex"


def test_a_theorem_keeps_its_names_and_gives_each_steps_reason_and_argument(document):
    text = " ".join(re.sub(r"\\penalty\d+", "", document.read_text(encoding="ascii")).split())
    for piece in [
        r"\begin{theorem}[{\fact{tangent-line}}]",
        r"(\fact{concave})\enspace $\log ( \Phi ) \le",
        r"\emph{On trust:} $x_{1}",
        r"By induction on $k$ and (\fact{H}).",
        r"By (\fact{inner}), (\fact{concave}) and Theorem~\fact{log-order} with $a",
        r", since $\log ( u ) \le u",
        r"\section*{Cited theorems}",
    ]:
        assert piece in text


def test_only_what_is_proved_is_called_a_theorem(document):
    text = document.read_text(encoding="ascii")
    for kind, name in [("unproved", "wrong"), ("vacuous", "empty"), ("erratum", "misprint")]:
        assert rf"\begin{{{kind}}}[{{\fact{{{name}}}}}]" in text
    assert text.count(r"\begin{proof}") == 2 and r"\textbf{Not proved: refuted}" in text


def test_pdflatex_compiles_it_and_prints_comments_as_text(require, document):
    require("pdflatex")
    require("pdftotext")
    options = {"cwd": document.parent, "capture_output": True, "text": True, "errors": "replace"}
    done = subprocess.run(
        ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", document], check=False, **options
    )
    assert done.returncode == 0, done.stdout[-2000:]
    assert "Missing character" not in document.with_suffix(".log").read_text(errors="replace")
    printed = subprocess.run(["pdftotext", "own.pdf", "-"], check=True, **options).stdout
    assert "".join(COMMENT.split()) in "".join(printed.split())
    assert "\\bye" in printed and "[U+4E2D]" in printed
