"""Arguments about sums that a paper leaves to the reader, each beside a false neighbour."""

from pathlib import Path

import pytest

from deltaphi.proofs.certificates.writing import certify
from deltaphi.proofs.language import parse_outlines
from deltaphi.proofs.prover.outlines.steps import prove_outline

STEPS = "forall t in 1..n: paid[t] + Phi[t + 1] - Phi[t] <= 2*o[t]"
SIGNS = "forall i in 1..n: x[i] >= 0"
ROWS = "forall j in 1..n: y[j] >= 0 and sum(i in 1..k: A[j, i]*x[i]) >= 1"
COLUMNS = "forall i in 1..k: x[i] >= 0 and sum(j in 1..n: A[j, i]*y[j]) <= c[i]"

# The hypotheses, a claim with a gap, what makes it true, and what makes it false.
CASES = {
    "telescope": ([STEPS], "sum(t in 1..n: paid[t] - 2*o[t]) <= Phi[1] - Phi[{}]", "n + 1", "n"),
    "telescope with weights": ([], "sum(t in 1..n: t*D[t + 1] - (t - 1)*D[t]) == {}*D[n + 1]", "n", "k"),
    "recurrence": (["forall t in 1..n: D[t] >= D[t - 1] + c"], "D[n] >= D[0] + {}*c", "n", "(n + 1)"),
    "shift": ([], "sum(i in 1..n: x[i + 1]) == sum(i in 2..{}: x[i])", "n + 1", "n"),
    "long shift": ([], "sum(i in 1..n: x[i + k]) == sum(i in k + 1..{}: x[i])", "n + k", "n"),
    "reverse": ([], "sum(i in 1..n: x[{} - i]) == sum(i in 1..n: x[i])", "n + 1", "n"),
    "stretch": (
        [],
        "sum(i in 0..2*n: if k < i {} n then x[i] else 0) == sum(i in k + 1..n: x[i])",
        "<=",
        "<",
    ),
    "count a stretch": ([], "sum(i in 1..n: if i {} k then 1 else 0) == k", "<=", "<"),
    "soft maximum": ([], "x[k] {} log(sum(i in 1..n: exp(x[i])))", "<=", "<"),
    "positive total": (
        ["sum(i in 1..n: exp(x[i])) <= n*exp(c)"],
        "log(sum(i in 1..n: exp(x[i]))) {} c + log(n)",
        "<=",
        "<",
    ),
    "first term": ([], "sum(i in 0..n: x[i]) == x[{}] + sum(i in 1..n: x[i])", "0", "1"),
    "cut": ([], "sum(i in 1..n: x[i]) == sum(i in 1..k: x[i]) + sum(i in {}..n: x[i])", "k + 1", "k"),
    "pick": (
        [],
        "sum(i in 1..n: x[i]*(if i == {0} then 2 else 1)) == sum(i in 1..n: x[i]) + x[{0}]",
        "k",
        "k + 1",
    ),
    "leave out": ([], "sum(i in 1..n: if i != {} then 1 else 0) == n - 1", "k", "0"),
    "conditionals": (
        ["sum(i in 1..n: if x[i] > 0 then 1 else 0) <= c"],
        "sum(i in 1..n: if x[i] <= 0 then 0 else 2) <= {}*c",
        "2",
        "1",
    ),
    "constant share": (["forall i in 1..n: -c <= x[i] <= c"], "sum(i in 1..n: x[i]^2) <= {}*c^2", "n", "k"),
    "closed form": ([], "sum(i in 1..n: i^2) == n*(n + 1)*(2*n + {})/6", "1", "2"),
    "closed bound": ([], "sum(t in 1..n: 1/sqrt(t)) <= {}*sqrt(n)", "2", "3/2"),
    "one term": ([SIGNS], "x[{}] <= sum(i in 1..n: x[i])", "k", "k + 1"),
    "one term in a logarithm": (
        ["forall i in 1..n: x[i] > 0"],
        "log(x[k]) {} log(sum(i in 1..n: x[i]))",
        "<=",
        "<",
    ),
    "a start": ([SIGNS], "sum(i in 1..{}: x[i]) <= sum(i in 1..n: x[i])", "k", "2*k"),
    "an end": ([SIGNS], "sum(i in {}..n: x[i]) <= sum(i in 1..n: x[i])", "k", "-k"),
    "average": (["sum(i in 1..n: x[i]) <= n*c"], "exists i in 1..n: x[i] {} c", "<=", "<"),
    "swap": ([], "sum(i in 1..n, j in 1..k: A[i, j]) == sum(j in 1..k, i in 1..n: A[{}])", "i, j", "j, i"),
    "assignment": (
        ["forall j in 1..n: 1 <= q[j] <= k"],
        "sum(i in 1..{}, j in 1..n: if q[j] == i then A[j, i] else 0) == sum(j in 1..n: A[j, q[j]])",
        "k",
        "k - 1",
    ),
    "weak duality": (
        [ROWS, COLUMNS],
        "sum(j in 1..n: y[j]*sum(i in 1..k: A[j, i]*x[i])) {} sum(i in 1..k: c[i]*x[i])",
        "<=",
        ">=",
    ),
    "weights": (
        ["forall i in 1..n: x[i] <= y[i]", "forall i in 1..n: p[i] >= {}", "sum(i in 1..n: p[i]*y[i]) <= c"],
        "sum(i in 1..n: p[i]*x[i]) <= c",
        "0",
        "-1",
    ),
}


def attempt(case, filling, seconds):
    given, claim, _, _ = CASES[case]
    lines = ["theorem t", "integer n, k", *["integer q"] * ("q[" in claim), "given 1 <= k <= n"]
    text = "\n".join([*lines, *[f"given {line}" for line in given], f"show {claim}"]).replace("{}", "{0}")
    (outline,) = parse_outlines(text.format(filling), Path("test.proof"))
    return prove_outline(outline, lambda _: None, seconds)


@pytest.mark.parametrize("case", CASES)
def test_an_argument_about_sums_needs_no_hint(case):
    proof = attempt(case, CASES[case][2], 20)
    assert proof.theorem is not None
    assert certify(proof.certifiable)


@pytest.mark.parametrize("case", CASES)
def test_its_false_neighbour_stays_open_and_no_rule_is_misapplied(case):
    (step,) = attempt(case, CASES[case][3], 0.2).steps
    assert not step.proved
    assert step.note in ("", "out of time")
