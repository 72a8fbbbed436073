"""What a reader does in their head, each beside a false neighbour."""

import pytest

from deltaphi.proofs.certificates.writing import certify
from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.statement import assumption, obligation
from deltaphi.proofs.language import parse_claim
from deltaphi.proofs.prover import goals
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.prover.core.search import Fact

P = ["forall i in 1..n: p[i] > 0", "sum(i in 1..n: p[i]) == 1"]
Q = ["forall i in 1..n: q[i] > 0", "sum(i in 1..n: q[i]) == 1"]
SIGNS = "forall i in 1..n: x[i] >= 0"

# The hypotheses, a claim with a gap, what makes it true, and what makes it false.
CASES = {
    "two steps back": (
        ["F[0] == 1", "F[1] == 1", "forall k in 2..n: F[k] == F[k - 1] + F[k - 2]"],
        "F[n] <= {}^n",
        "2",
        "1",
    ),
    "running total": (
        [SIGNS],
        "sum(t in 1..n: x[t]/(1 + sum(s in 1..t: x[s]))^2) <= {}",
        "1",
        "1/5",
    ),
    "weighted by a running total": (
        [
            "w[n] >= 0",
            "forall i in 1..n - 1: w[i] >= w[i + 1]",
            "forall k in 1..n: sum(i in 1..k: a[i]) >= 0",
        ],
        "sum(i in 1..n: w[i]*a[i]) {} 0",
        ">=",
        "<=",
    ),
    "Gibbs": ([*P, *Q], "sum(i in 1..n: p[i]*log(p[i]/q[i])) {} 0", ">=", ">"),
    "Jensen": (P, "exp(sum(i in 1..n: p[i]*x[i])) {} sum(i in 1..n: p[i]*exp(x[i]))", "<=", ">="),
    "Cauchy-Schwarz": ([], "sum(i in 1..n: abs(x[i])) <= sqrt({}*sum(i in 1..n: x[i]^2))", "n", "1"),
    "geometric with a weight": ([], "sum(k in 1..n: k/2^k) <= {}", "2", "1"),
    "power sum": ([], "sum(k in 1..n: 1/k^2) <= {}", "2", "5/4"),
    "triangle": ([], "sum(k in 1..n: sum(i in k..n: x[i])) == sum(i in 1..n: {}*x[i])", "i", "(n - i)"),
    "window": (
        [SIGNS],
        "sum(t in 1..n: sum(s in max(1, t - 20)..t: x[s])) <= {}*sum(t in 1..n: x[t])",
        "21",
        "1",
    ),
    "blocks": ([], "sum(j in 0..n - 1: sum(i in 1..n: x[j*n + i])) == sum(t in {}..n*n: x[t])", "1", "0"),
    "permutation": (
        ["s is a permutation of 1..n"],
        "sum(i in 1..n: x[s[i]]) == sum(i in {}..n: x[i])",
        "1",
        "2",
    ),
    "mediant": (
        ["forall i in 1..n: b[i] > 0"],
        "exists i in 1..n: a[i]/b[i] {} sum(j in 1..n: a[j])/sum(j in 1..n: b[j])",
        "<=",
        "<",
    ),
    "triangle inequality": (
        ["forall i, j in 1..n: A[i, j] >= 0", "forall i in 1..n: sum(j in 1..n: A[i, j]) == 1"],
        "sum(j in 1..n: abs(sum(i in 1..n: x[i]*A[i, j]))) <= sum(i in 1..n: {})",
        "abs(x[i])",
        "x[i]",
    ),
    "product": ([], "prod(i in 1..n: 1 + 1/i) == n + {}", "1", "2"),
}


def attempt(given, claim, budget):
    statement = parse_claim(claim, ["n >= 1", *given], ["n"])
    facts = [Fact.of(rules.assume(assumption(formula)), 1) for formula in statement.given]
    return statement, goals.Prover(budget).prove(obligation(statement.claim), [], facts)


@pytest.fixture(autouse=True)
def reasoning_alone(monkeypatch):
    monkeypatch.setattr(goals, "_WITHOUT_HINTS", goals._REASONING)


@pytest.mark.parametrize("case", CASES)
def test_the_argument_needs_no_hint(case):
    given, claim, right, _ = CASES[case]
    statement, theorem = attempt(given, claim.format(right), Budget(5))
    assert theorem is not None
    assert certify([(statement, theorem)])


@pytest.mark.parametrize("case", CASES)
def test_its_false_neighbour_stays_open(case):
    given, claim, _, wrong = CASES[case]
    assert attempt(given, claim.format(wrong), Budget(0.2))[1] is None


def test_facts_about_other_families_add_little_work_and_the_count_repeats():
    def work(*others):
        budget = Budget(5)
        assert attempt([*P, *Q, *others], "sum(i in 1..n: p[i]*log(p[i]/q[i])) >= 0", budget)[1]
        return 5 - budget.left

    alone = work()
    assert work(*[f"forall i in 1..n: y{k}[i + 1] <= y{k}[i] + 1" for k in range(15)]) < 2 * alone
    assert work() == alone


def test_a_search_leaves_the_names_of_bound_variables_as_they_were_written():
    statement, _ = attempt(P, "sum(coin in 1..n: p[coin]*coin) >= 1", Budget(5))
    assert "coin" in str(statement.claim)
