"""Coq accepts what is exported, and nothing else."""

import re
from pathlib import Path

import pytest

from deltaphi.proofs.certificates.export.coq.names import RESERVED
from deltaphi.proofs.certificates.export.exporting import export
from deltaphi.proofs.certificates.writing import certify
from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.statement import Statement, is_name
from deltaphi.proofs.kernel.terms import (
    make,
    symbol,
)

RELEASED = sorted((Path(__file__).parents[2] / "kernel" / "version-1").glob("*.json"))
STANDARD_AXIOMS = {"classic", "functional_extensionality_dep", "sig_forall_dec", "sig_not_dec"}
OWN = """
theorem growing-sum
  integer n
  given n >= 0
  given 0 < R
  trust positive: forall i in 1..n: a[i] >= R
  define H[k] = if k <= 0 then 0 else H[k - 1] + a[k]
  step same: forall k in 0..n: H[k] == sum(i in 1..k: a[i])
    by induction on k, H
  show sum(i in 1..n: a[i])/R >= n
    by summing positive
"""


@pytest.fixture(scope="module")
def own(project, tmp_path_factory):
    """The text of a theorem of a user's, which Coq has accepted."""
    (path := tmp_path_factory.mktemp("own") / "own.proof").write_text(OWN)
    ((_, file),) = export(path, to="coq", output=project.path, jobs=1).written
    project.require_accepted()
    return file.read_text()


def test_coq_accepts_the_released_certificates_and_a_theorem_of_the_library(project):
    assert (
        len(export(*RELEASED, "halving", to="coq", output=project.path, jobs=1).written) == len(RELEASED) + 1
    )
    project.require_accepted()
    assert (
        "derivable_pt_lim (fun x => sqrt x) x (1 / sqrt x / 2)"
        in (project.path / "square_root.v").read_text()
    )


def test_a_statement_is_ordinary_coq_with_its_conditions_and_what_it_trusts(own):
    assert """
Theorem growing_sum :
  forall (R_ : R) (a : Z -> R) (n : Z),
  (n >= 0)%Z ->
  0 < R_ ->
  (* On trust: *)
  (forall i : Z, (1 <= i <= n)%Z -> a i >= R_) ->
  R_ <> 0 /\\ sum 1%Z n (fun i => a i) / R_ >= IZR n.
""" in own  # fmt: skip


def test_a_file_written_apart_applies_a_theorem_which_rests_on_the_standard_axioms_alone(project, own):
    done = project.compile("""
        From Coq Require Import Reals Lia Lra.
        Require Import Deltaphi.growing_sum.
        Open Scope R_scope.
        Theorem two_terms (u v : R) : u >= 5 -> v >= 5 -> (0 + u + v) / 5 >= 2.
        Proof.
          intros. apply (growing_sum 5 (fun i => if (i =? 1)%Z then u else v) 2); [lia | lra |].
          intros i _. now destruct (i =? 1)%Z.
        Qed.
        Require Deltaphi.checker.Laws Deltaphi.checker.Calculus Deltaphi.checker.Recursion.
        Definition everything := (two_terms, Calculus.mean_value, Recursion.define, Laws.induction).
        Print Assumptions everything.
    """)
    assert done.returncode == 0, done.stderr
    assert set(re.findall(r"^\w+\.(\w+)", done.stdout, re.MULTILINE)) == STANDARD_AXIOMS


@pytest.mark.parametrize(("old", "new"), [("sum 1%Z n", "sum 2%Z n"), ("0 < R_", "-1 < R_")])
def test_coq_rejects_a_statement_with_another_constant(project, own, old, new):
    done = project.compile(own.replace(old, new, 1))
    assert done.returncode and "while it is expected to have type" in " ".join(done.stderr.split())


def test_coq_accepts_any_name(project, tmp_path):
    names = [name for name in sorted(RESERVED) if is_name(name)]
    names += [
        "S",
        "O",
        "I",
        "PI",
        "nat",
        "left",
        "Lemma",
        "R_",
        "v6",
        "η",
        "λ",
        "é",
        "ж",
        "量",
        "א",
        "ב",
        "𐐀",
    ]
    square = rules.instantiate(rules.axiom("square"), [(symbol("x"), make("+", *map(symbol, names)))])
    (path := tmp_path / "names.json").write_text(
        certify([(Statement("3/exp's.é", (), (), square.conclusion), square)])
    )
    assert export(path, to="coq", output=project.path).written == (
        ("3/exp's.é", project.path / "_3_exp_s__.v"),
    )
    project.require_accepted()
