import pytest

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import negation, normal
from deltaphi.proofs.language import parse_formula
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.prover.relevance import models
from deltaphi.proofs.prover.relevance.countermodels import Point, Walk
from deltaphi.proofs.prover.relevance.pruning import useful
from deltaphi.proofs.prover.relevance.solving import Substituted


def read(*texts):
    return [normal(parse_formula(text, ["n", "k"])) for text in texts]


def test_a_fact_is_dropped_if_an_unknown_of_its_own_can_meet_it():
    goal, *facts = read("x <= 1", "x <= y", "y <= 1", "x <= z", "u*u <= 1")
    assert useful(facts, goal) == facts[:2]


@pytest.mark.parametrize(("bound", "is_met"), [("x*y > 1/2", True), ("x*y > 1", False)])
def test_a_walk_ends_only_where_the_formulas_can_be_met(bound, is_met):
    assert Walk(Budget(1), Point()).meets(read("0 <= x <= 1", "0 <= y <= 1", bound), 100) is is_met


def test_members_at_equal_indices_are_one_unknown_to_a_walk():
    assert not Walk(Budget(1), Point()).meets(read("n == k", "w[n] > w[k]"), 50)


def test_a_proof_without_the_solved_unknowns_is_carried_back():
    goal, *facts = read("log(w[1]) >= 0", "w[1] == w[0] + 1", "w[0] == 2*y", "log(2*y + 1) >= 0")
    problem = Substituted(goal, facts, Budget(1))
    assert problem.remaining == [problem.goal]
    theorem = problem.restore(rules.assume(problem.goal), list(map(rules.assume, facts)))
    assert (normal(theorem.conclusion), theorem.hypotheses) == (goal, frozenset(facts))


def test_small_models_meet_a_recurrence_and_so_tell_a_true_guess_from_a_false_one():
    given = read("n >= 1", "w[0] == 0", "forall t in 1..n: w[t] == w[t - 1] + x[t] and x[t] > 0")
    cases = models.cases_of(frozenset(given), Budget(1))
    (total,) = read("w[n] >= sum(t in 1..n: x[t])/2")
    assert not models.fails(cases, total, Budget(1))
    assert models.fails(cases, negation(total), Budget(1))
