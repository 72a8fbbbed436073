import re
from fractions import Fraction
from pathlib import Path
from textwrap import dedent

import pytest

from deltaphi.proofs.certificates.writing import certify
from deltaphi.proofs.kernel.rules import assume
from deltaphi.proofs.language import parse_outlines
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.prover.core.search import Fact
from deltaphi.proofs.prover.logic import parts
from deltaphi.proofs.prover.outlines import invariants
from deltaphi.proofs.prover.outlines.states import state_of
from deltaphi.proofs.prover.outlines.steps import prove_outline

POWER = """
    theorem timeout
      integer T, wake, timer
      given T >= 0
      given wake >= 1
      given timer[1] == 0 and on[1] == 0 and rival[1] == 0
      given forall t in 1..T: timer[t + 1] == (if busy[t] == 1 then wake else max(0, timer[t] - 1))
      given forall t in 1..T: on[t + 1] == 1 iff (busy[t] == 1 or timer[t] > 0)
      given forall t in 1..T: busy[t] == 1 implies rival[t + 1] == 1
      let paid[t] = if on[t + 1] == 1 then 1 + (if on[t] == 1 then 0 else wake) else 0
      let charged[t] = if rival[t + 1] == 1 then 1 + (if rival[t] == 1 then 0 else wake) else 0
      let Phi[t] = if rival[t] == 1 then 2*wake - timer[t] else timer[t]
      step amortised: forall t in 1..T: paid[t] + Phi[t + 1] - Phi[t] <= 2*charged[t]
      show sum(t in 1..T: paid[t]) <= 2*sum(t in 1..T: charged[t])
"""
SWAPPING = """
    theorem swapping
      integer T
      given T >= 0
      given x[0] == 1 and y[0] == 2
      given forall t in 1..T: x[t] == y[t - 1]
      given forall t in 1..T: y[t] == x[t - 1]
      show {}
"""


def prove(text, seconds=5):
    (outline,) = parse_outlines(dedent(text), Path("test.proof"))
    proof = prove_outline(outline, lambda _: None, seconds)
    if proof.certifiable:
        certify(proof.certifiable)
    return proof


def test_a_potential_argument_needs_no_step_for_the_range_of_its_state():
    assert prove(POWER).theorem


def test_a_claim_about_one_family_is_strengthened_by_one_about_the_other():
    assert prove(SWAPPING.format("x[T] > 0")).theorem


def test_a_bound_on_the_totals_gets_an_invariant_after_failing_without_it():
    assert prove(SWAPPING.format("sum(t in 1..T: x[t]) <= 2*T"), seconds=0.5).theorem


@pytest.mark.parametrize(
    "rule",
    [
        "define x[t] = if t <= 1 then 0 else next[t - 1]",
        "define x[t] = if t > 1 then next[t - 1] else 0",
        "given x[1] == 0 and forall integer t: t > 0 implies x[t + 1] == next[t]",
    ],
)
@pytest.mark.parametrize("times", ["t in 1..T:", "integer t: t >= 1 implies"])
def test_a_rule_for_all_times_has_invariants_as_long_as_the_requests_last(rule, times):
    rule = re.sub(r"next\[(.+?)\]", r"(if x[\1] + r[\1] > 1 then 0 else x[\1] + r[\1])", rule)
    text = f"theorem reset\ninteger T\ngiven forall {times} r[t] >= 0\n{rule}\nshow x[T] >= 0"
    (outline,) = parse_outlines(text, Path("test.proof"))
    facts = [Fact.of(part, 1) for given in outline.given for part in parts(assume(given.formula))]
    state = state_of([fact.proof.conclusion for fact in facts])
    assert str(invariants.likely_invariant(state, facts, Budget(2))).endswith(" x[t] >= 0 and x[t] <= 1")


@pytest.mark.parametrize(
    "claim",
    [
        "x[T] > 0 and y[T] > 0",
        "forall t in 0..T: x[t] + y[t] == 3",
        "forall t in 0..T: x[t] + y[t] == 3 and x[t] >= 1 and y[t] >= 1",
    ],
)
def test_induction_alone_keeps_a_claim_about_two_families_together(claim, monkeypatch):
    monkeypatch.setattr(invariants, "state_of", lambda _: None)
    assert prove(SWAPPING.format(claim)).theorem


def test_a_false_guess_proves_nothing(monkeypatch):
    def wishful(state, *_):
        return state.always(state.at(state.time)[0] <= 1)

    monkeypatch.setattr(invariants, "likely_invariant", wishful)
    assert prove(SWAPPING.format("x[T] <= 1"), seconds=0.3).theorem is None


def test_a_step_that_stays_open_names_a_state_from_which_it_fails():
    (step,) = prove(SWAPPING.format("forall t in 1..T: x[t] >= x[t - 1]"), seconds=0.3).steps
    assert not step.proved
    before, after = re.search(r"it can fail from x\[t - 1\] = (\S+), y\[t - 1\] = (\S+):", step.note).groups()
    assert 1 <= Fraction(after) < Fraction(before) <= 2
