from pathlib import Path
from textwrap import dedent

import pytest

from deltaphi.proofs.certificates.writing import certify
from deltaphi.proofs.language import parse_outlines
from deltaphi.proofs.prover.outlines.steps import prove_outline


def prove(text, seconds=10):
    """The proof of the last block, which may cite the earlier ones."""
    theorems = {}
    for outline in parse_outlines(dedent(text), Path("test.proof")):
        proof = prove_outline(outline, theorems.get, seconds)
        theorems[outline.name] = proof.theorem
        if proof.certifiable:
            certify(proof.certifiable)
    return proof


def failures(text):
    proof = prove(text, seconds=0.4)
    assert proof.theorem is None
    return {step.name: step.note for step in proof.steps if not step.proved}


@pytest.mark.parametrize(
    "claim",
    [
        "sum(i in 1..n: 2*w[i] + c) == 2*sum(i in 1..n: w[i]) + c*n",
        "sum(i in 1..n + 1: w[i]) == sum(i in 1..n: w[i]) + w[n + 1]",
        "sum(i in 1..3: w[i]) == w[1] + w[2] + w[3]",
        "sum(i in n + 1..n: w[i]) == 0",
        "sum(i in 1..n, j in 1..n: 3*w[i]*w[j]) == 3*sum(i in 1..n: w[i])^2",
        "sum(i in 1..n: w[i]) <= sum(i in 1..n: abs(w[i]))",
        "sum(i in 0..n: exp(w[i])) > 0",
        "diff(sum(i in 1..n: w[i]*x^2), x) == 2*x*sum(i in 1..n: w[i])",
    ],
)
def test_the_laws_of_sums_need_no_hint(claim):
    assert prove(f"theorem t\n  integer n\n  given n >= 0\n  show {claim}").theorem


def test_a_count_needs_its_range_to_be_in_order():
    assert "show" in failures("theorem t\n  integer n\n  show sum(i in 1..n: 1) == n")


def test_a_fact_is_summed_over_the_goals_range_only_where_it_holds():
    text = """
    theorem t
      integer n
      given n >= 1
      given each: forall i in 1..n: w[i] <= 1
      show sum(i in {}..n: w[i]) <= n + 1
        by summing each
    """
    assert prove(text.format(2)).theorem
    assert "show" in failures(text.format(0))


def test_induction_runs_without_an_upper_end():
    assert prove("""
    theorem t
      given x >= 0
      given a[0] == 1
      given rule: forall integer k: k >= 0 implies a[k + 1] == a[k]*(1 + x)
      show forall integer k: k >= 0 implies a[k] >= 1 + k*x
        by induction on k, rule
    """).theorem


def test_an_induction_with_a_false_base_says_so():
    notes = failures("""
    theorem t
      given rule: forall k in 0..9: a[k + 1] == a[k]
      show forall k in 0..10: a[k] == 1
        by induction on k
    """)
    assert "base, k = 0, is open" in notes["show"]


def test_a_definition_that_only_the_proof_uses_is_left_out_of_the_statement():
    proof = prove("""
    theorem t
      integer n
      given n >= 0
      define total[k] = if k <= 0 then 0 else total[k - 1] + 2*k - 1
      step closed: forall k in 0..n: total[k] == k^2 and total[k] == sum(i in 1..k: 2*i - 1)
        by induction on k, total
      show sum(i in 1..n: 2*i - 1) == n^2
        by closed(n)
    """)
    assert len(proof.certifiable[-1][0].given) == 1
    assert not proof.theorem.hypotheses


def test_a_definition_without_a_value_is_not_proved():
    notes = failures("theorem t\n  define f[k] = 1/k\n  show f[1] == 1")
    assert "not shown that" in notes["show"]


def test_an_obtained_value_serves_as_a_witness():
    proof = prove("""
    theorem t
      integer n
      given some: exists i in 1..n: w[i] > 1
      obtain large: exists k in 1..n: w[k] > 1
      step square: w[k]^2 > 1
      show exists i in 1..n: w[i]^2 > 1
        by witness k, square
    """)
    assert not proof.theorem.hypotheses
    assert [statement.name for statement, _ in proof.certifiable] == ["t/large", "t"]


def test_later_steps_are_checked_as_if_a_failed_one_held_but_are_not_proved():
    text = """
    theorem t
      given x > 0
      step wrong: x > 1
      step standing: x > -1
      step leaning: x > 1/2
      step unrelated: y > 0
      show x*y > 0 and 2*x > 1
    """
    proof = prove(text, seconds=0.4)
    assert {step.name: (step.proved, step.rests_on) for step in proof.steps} == {
        "wrong": (False, ()),
        "standing": (True, ()),
        "leaning": (False, ("wrong",)),
        "unrelated": (False, ()),
        "show": (False, ("wrong", "unrelated")),
    }
    assert [str(step.stuck) for step in proof.steps if step.stuck is not None] == ["x > 1", "y > 0"]
    assert proof.theorem is None
    assert [statement.name for statement, _ in proof.certifiable] == ["t/standing"]


def test_a_step_rests_on_a_failed_inner_step_about_its_own_variable():
    text = "theorem t\n  show forall i in 1..3: w[i] > 0\n    step inner: w[i] > 1"
    assert {step.name: step.rests_on for step in prove(text, 0.4).steps}["show"] == ("show.inner",)


def test_a_failed_step_does_not_give_a_definition_its_value():
    text = "theorem t\n  define f[k] = k/x\n  step sign: x > 0\n  step same: 2*f[1] == f[2]\n  show 1 > 0"
    assert "may lack a value" in failures(text)["same"]


def test_a_failed_inner_step_fails_the_theorem_though_its_parent_holds():
    assert failures("theorem t\n  show x^2 >= 0\n    step inner: x >= 0").keys() == {"show.inner"}


LEMMA = """
    theorem lemma
      integer a
      given forall i in 1..a: f[i] >= 2
      show sum(i in 1..a: f[i]) >= sum(i in 1..a: 2)
    theorem t
      integer n
      given n >= 0
      given large: forall i in 1..n: w[i] >= {}
      show sum(i in 1..n: 2*w[i]) >= 2*n
        by {}
"""


@pytest.mark.parametrize("citation", ["lemma", "lemma(a = n, f[i] = 2*w[i])"])
def test_a_theorem_is_used_at_terms_that_are_given_or_found(citation):
    assert prove(LEMMA.format(1, citation)).theorem


@pytest.mark.parametrize(
    ("least", "citation", "note"),
    [
        (0, "lemma", "'lemma' needs forall"),
        (1, "lemma(b = n)", "no such symbol as 'b' here; it has a, f[_]"),
        (1, "lemma(a = n/2)", "is an integer, but n/2 need not be one"),
        (1, "summing large(s)", "write _ in its place"),
        (1, "large(1, 2)", "fewer forall variables"),
        (1, "summing large(1)", "cannot be summed"),
    ],
)
def test_a_citation_that_does_not_apply_says_why(least, citation, note):
    assert note in failures(LEMMA.format(least, citation))["show"]


def test_a_step_that_is_true_where_it_is_defined_is_not_proved():
    assert "x != 0" in failures("theorem t\n  show 0*(1/x) == 0")["show"]


def test_attempts_that_run_out_of_time_are_not_retried_for_ever():
    assert "show" in failures("theorem t\n  define a[k] = 1/k\n  show a[0] == 5")


def test_a_step_after_a_failed_obtain_is_neither_proved_from_it_nor_open_to_a_witness_that_breaks_it():
    text = "theorem t\n  obtain large: exists k in 1..3: w[k] > 1\n  step sign: w[k] > 0\n  show 1 > 0"
    _, sign, _ = prove(text, seconds=0.4).steps
    assert (sign.proved, sign.rests_on) == (False, ("large",))
    assert [str(formula) for formula in sign.context.given] == ["(1 <= k <= 3) and w[k] > 1"]


def test_a_theorem_whose_terms_cannot_be_found_is_left_out_and_asks_for_them():
    text = """
    theorem lemma
      given f[0] >= c
      show f[0] + 1 > c
    theorem t
      show x^2 >= {}
        by lemma
    """
    assert prove(text.format(0)).theorem
    assert failures(text.format(1))["show"] == "'lemma' was not used; name your terms for its c, f[_]"
