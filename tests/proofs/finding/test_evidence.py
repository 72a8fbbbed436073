from fractions import Fraction

import pytest

from deltaphi.proofs.evaluation import Evaluator
from deltaphi.proofs.finding.evidence import Facts, Witness
from deltaphi.proofs.finding.task import Demand
from deltaphi.proofs.kernel.terms import symbol
from deltaphi.proofs.language import parse_formula, parse_term
from deltaphi.proofs.prover.budget import Budget


def rules_out(task, supposed, point, *, limit=False, hint=False):
    demand = Demand(task.statement.given, task.statement.claim, is_hint=hint)
    witness = Witness(demand, demand.claim, {symbol("x"): parse_term(point)})
    facts = Facts(task, [parse_formula(supposed)], Budget(1))
    if limit:
        facts.add_limit(witness, symbol("small"), Evaluator({"c": Fraction(1, 7)}))
    else:
        facts.add(witness)
    return facts.contradiction(Budget(0.3)) is not None


@pytest.mark.parametrize(
    ("supposed", "point", "excluded"),
    [("c < 1", "1", True), ("c <= 1", "1", False), ("c < 2", "2", False), ("c < 1", "1/0", False)],
)
def test_a_witness_counts_only_inside_the_domain(task, supposed, point, excluded):
    assert rules_out(task("x <= c", ["x <= 1"], "least c"), supposed, point) is excluded


def test_a_witness_at_which_a_hypothesis_has_no_value_does_not_count(task):
    assert not rules_out(task("x <= c", ["1/(2 - x) >= 1 or x == 2"], "least c"), "c < 3", "3")
    assert not rules_out(task("x <= c", ["x <= 1 or 0*log(2 - x) == 1 or x == 2"], "least c"), "c < 2", "2")


def test_a_hint_is_no_evidence(task):
    assert not rules_out(task("x <= c", ["x <= 1"], "least c"), "c < 1", "1", hint=True)


@pytest.mark.parametrize(
    ("claim", "given", "supposed", "excluded"),
    [
        ("log(1 + x) >= x - c*x^2", "x >= 0", "c < 1/2", True),
        ("log(1 + x) >= x - c*x^2", "x >= 0", "c <= 1/2", False),
        ("x <= c*x", "x <= 0", "c < 1", False),  # The limit is approached from outside the domain.
        ("x <= c*x + sqrt(x)", "0 <= x <= 1", "c < 1", False),  # It is not smooth there.
    ],
)
def test_a_limit_counts_only_where_taylors_theorem_holds(task, claim, given, supposed, excluded):
    assert rules_out(task(claim, [given], "least c"), supposed, "small", limit=True) is excluded
