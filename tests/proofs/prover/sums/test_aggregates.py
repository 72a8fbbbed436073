import pytest

from deltaphi.proofs import check
from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import normal
from deltaphi.proofs.language import parse_claim, parse_term
from deltaphi.proofs.prover import core
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.prover.core.atoms import atoms_of
from deltaphi.proofs.prover.sums.aggregates import facts_about


def follows(claim, *given):
    """Whether the small solver gets the claim from the laws alone."""
    statement = parse_claim(claim, given, ["n, k"], spare_integers=True)
    atoms = atoms_of(normal(statement.claim))
    laws = [law for atom in atoms for law in facts_about(atom, atoms)]
    assert laws and not any(law.hypotheses for law in laws)
    return core.prove([*laws, *map(rules.assume, statement.given)], statement.claim, Budget(1), 0) is not None


@pytest.mark.parametrize(
    ("claim", "needed"),
    [
        ("x[k] <= max(i in 1..n: x[i])", ["1 <= k <= n"]),
        ("min(i in 1..n: x[i]) >= 0", ["n >= 1", "forall i in 1..n: x[i] >= 0"]),
        ("x[k] <= max(i in 1..n if y[i] > 0: x[i])", ["1 <= k <= n", "y[k] > 0"]),
        ("prod(i in 1..n + 1: x[i]) == x[n + 1]*prod(i in 1..n: x[i])", ["n >= 0"]),
        ("prod(i in 1..n: x[i]) == 1", ["n <= 0"]),
    ],
)
def test_a_law_holds_under_its_conditions_only(claim, needed):
    assert follows(claim, *needed)
    assert not follows(claim, *needed[:-1])


def test_an_ordinary_sum_has_no_such_law():
    assert not list(
        facts_about(normal(parse_term("sum(i in 1..n: if x[i] > 0 then x[i] else 0)", ["n"])), [])
    )


@pytest.mark.parametrize(("bound", "verdict"), [("<= 1", "proved"), ("< 1", "proved"), ("<= 9", "refuted")])
def test_a_product_of_factors_with_a_sign_is_below_an_exponential(bound, verdict):
    claim = "prod(i in 1..n: 1 - x[i]) <= exp(-sum(i in 1..n: x[i]))"
    assert check(claim, [f"forall i in 1..n: x[i] {bound}"], ["n"]).verdict == verdict
