"""A bound is called a guarantee only if a proved `show` gives it."""

import pytest

from deltaphi.proofs.audit import audit, guarantee
from deltaphi.proofs.audit.proving import cost_claims
from deltaphi.proofs.audit.shapes import clauses
from deltaphi.reference import Balancer, LoadBalancingInstance, load_algorithm
from deltaphi.reference.catalogue import ALGORITHMS


class First(Balancer):
    def __init__(self, machines):
        pass

    def decide(self, event):
        return 0


JOBS = LoadBalancingInstance([[2, 2], [1, 1], [1, 1]])
# The optimum is 2, and the cost 4.
HYPOTHESES = """theorem own
  integer m, n
  given m >= 1 and n >= 0 and OPT >= 0
  given within: forall i in 1..m: L[n + 1, i] <= 2*OPT
"""


def held_to(folder, *lines, hypotheses=HYPOTHESES):
    (proof := folder / "own.proof").write_text(hypotheses + "".join(f"  {line}\n" for line in lines))
    return audit(load_algorithm(First), JOBS, proof=proof)


@pytest.mark.parametrize(
    "lines",
    [
        ["let bound = 3*OPT", "show forall i in 1..m: L[n + 1, i] <= bound"],
        ["let bound = 3*OPT", "show forall i in 1..m: 2*OPT >= L[n + 1, i]", "  by within"],
        ["let bound = 3*OPT", "let ALG = L[n + 1, 1]", "show ALG <= bound"],
    ],
)
def test_a_bound_that_a_proved_show_gives_is_a_guarantee(tmp_path, lines):
    found = held_to(tmp_path, *lines)
    assert (found.guarantee.lower, found.holds, found.conjecture, found.proved) == (6, True, None, True)


@pytest.mark.parametrize(
    ("lines", "proved", "reason"),
    [
        (["let bound = 5", "show forall i in 1..m: L[n + 1, i] <= 2*OPT"], True, "does not give forall i"),
        (["let bound = 5", "show forall i in 1..m: L[n + 1, i] <= bound"], False, "own is not proved"),
    ],
)
def test_any_other_bound_is_a_conjecture_and_still_audited(tmp_path, lines, proved, reason):
    found = held_to(tmp_path, *lines)
    printed = found.to_json()
    assert (printed["guarantee"], printed["holds"], printed["conjecture"]["holds"]) == (None, None, True)
    assert (printed["audit"]["proved"], found.status) == (proved, "passed")
    assert reason in found.reason


def test_a_conjecture_that_the_run_breaks_fails(tmp_path):
    found = held_to(tmp_path, "let bound = OPT", "show forall i in 1..m: L[n + 1, i] <= 2*OPT")
    assert (found.guarantee, found.conjecture.lower, found.holds, found.status) == (None, 2, False, "failed")


def test_a_run_that_meets_the_hypotheses_and_breaks_show_refutes_the_theorem(tmp_path):
    found = held_to(tmp_path, "let bound = OPT", "show forall i in 1..m: L[n + 1, i] <= bound")
    assert (found.proved, found.reason) == (False, "this run refutes the line show of own")


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        (["let ALG = L[n + 1, 1]", "let OPT = ALG", "let bound = OPT"], "the OPT of own is not the optimum"),
        (["let ALG = 0*n", "let bound = 9"], "the ALG of own is not the cost"),
    ],
)
def test_a_theorem_that_gives_other_meanings_to_the_names_has_no_guarantee(tmp_path, lines, reason):
    found = held_to(tmp_path, *lines, "show ALG <= bound", hypotheses="theorem own\n  integer n\n")
    assert (found.guarantee, found.proved, found.reason) == (None, True, reason)


@pytest.mark.parametrize("name", [name for name in ALGORITHMS if "covering-lp" not in name])
def test_the_show_of_each_online_algorithms_theorem_gives_its_bound(name):
    """The audit takes this on trust. An LP solver's `show` gives it once the solver has stopped."""
    algorithm = load_algorithm(name)
    for promised in filter(None, [guarantee(algorithm)]):
        claims = dict(cost_claims(promised.theorem, algorithm))
        assert set(claims.values()) & set(clauses(promised.theorem.steps[-1].formula))
