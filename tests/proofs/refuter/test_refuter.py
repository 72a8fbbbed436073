import pytest

from deltaphi.proofs.evaluation import Truth, evaluate
from deltaphi.proofs.language import parse_claim, parse_term
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.refuter import refute
from deltaphi.proofs.refuter.fuzzing import fuzz
from deltaphi.proofs.refuter.problem import Problem
from deltaphi.proofs.refuter.smt import models
from deltaphi.proofs.refuter.witnesses import point_meeting, texts

AMPLE = 600
HARMONIC = "forall integer k: H[k] == (if k <= 0 then 0 else H[k - 1] + 1/k)"


def read(text):
    claim, given, integers = (*text.split(" | "), "", "")[:3]
    return parse_claim(claim, filter(None, given.split("; ")), integers.split())


def shown(point):
    return ", ".join(f"{name} = {value}" for name, value in point.items())


@pytest.mark.parametrize(
    ("text", "verdict", "witness"),
    [
        ("x^2 >= x", "refuted", "x = 1/2"),
        ("sqrt(x^2) == x", "refuted", "x = -1"),
        ("2^n >= n^2 | n >= 0 | n", "refuted", "n = 3"),
        ("x/x == 1", "undefined", "x = 0"),
        ("1/(7*x - 22) != 0", "undefined", "x = 22/7"),
        ("1/(x^2 - 2) != 0", "undefined", "x = sqrt(2)"),
        ("diff(abs(x - 1/3), x) <= 1", "undefined", "x = 1/3"),
        ("log(x) < x/E | x > 0", "refuted", "x = E"),
        ("x^2 + 1/x > 3/2^(2/3) | x > 0", "refuted", "x = (1/2)^(1/3)"),
        ("x*y < x*log(x) - x + exp(y) | x > 5; y > 17/10", "refuted", "x = 6, y = log(6)"),
        ("x*y*z < 1/27 | x + y + z == 1; x > 0; y > 0; z > 0", "refuted", "x = 1/3, y = 1/3, z = 1/3"),
        ("eta <= 1 | eta == sqrt(L); 1 < L < 3", "refuted", "L = 2, eta = sqrt(2)"),
        ("(n - 12345)^2 + (m - 777)^2 > 0 | true | n m", "refuted", "m = 777, n = 12345"),
        ("log(log(x)) <= 10 | x > 3", "refuted", "x = 10^10000"),
        ("9^9^9^9 < 0", "refuted", ""),
        ("forall real x: x^2 >= x", "refuted", "x = 1/2"),
        ("sum(i in 1..n: w[i]) >= 0 | n >= 1 | n", "refuted", "n = 1, w[1] = -1"),
        ("sum(i in 1..n: 1/w[i]) >= 0 | forall i in 1..n: w[i] >= 0 | n", "undefined", "n = 1, w[1] = 0"),
        (f"H[n] <= 3/2 | {HARMONIC} | n", "refuted", "n = 3"),
    ],
)
def test_the_witness_is_the_simplest(text, verdict, witness):
    found = refute(read(text), Budget(AMPLE))
    assert (found.verdict, shown(found.witness)) == (verdict, witness)


@pytest.mark.parametrize(
    "text",
    [
        "(1 + 1/x)^x <= 2.718281828459045 | x > 0",
        "(exp(x) + exp(-x))/2 <= exp((1/2 - 1/10^150)*x^2)",
        "log(1 - p + p*exp(h)) <= p*h + (1/8 - 1/10^14)*h^2 | 0 <= p <= 1",
        "log(1 - p + p*exp(h)) <= p*h + 0.10820212*h^2 | 0 <= p <= 1/5",
        "(1 - exp(-x))^2/x <= 0.407264377589073750139292861052223247835 | x > 0",
        "x + y <= 1.414213 | x^2 + y^2 <= 1",
        "x + y < sqrt(2) | x^2 + y^2 == 1",
        "x <= a + b^2 + 0.999999*b*sqrt(a) | x >= 0; a >= 0; b >= 0; x <= a + b*sqrt(x)",
        "2^ceil(log2(n)) <= 1.9999*n | n >= 1 | n",
    ],
)
def test_a_fault_in_a_tiny_or_remote_region_is_found(text):
    statement = read(text)
    witness = refute(statement, Budget(AMPLE), effort=1).witness
    point = {name: parse_term(value) for name, value in witness.items()}
    assert evaluate(statement.claim, point) is Truth.FALSE
    assert all(evaluate(given, point) is Truth.TRUE for given in statement.given)


@pytest.mark.parametrize(
    "text",
    [
        "log(x) <= x/E | x > 0",
        "x^2 >= x | true | x",
        "x > 0 | log(x) < 1",
        "2*n != 1 | true | n",
        "false | 2*n == 1 | n",
        "diff(x*abs(x), x) == 2*abs(x)",
        "sum(i in 1..n: w[i]^2) >= 0 | true | n",
        "false | forall integer k: f[k] == f[k] + 1",
        "false | forall integer k: f[k] == 1/k",
        "false | forall integer k: f[k] == g[k] + 1; forall integer k: g[k] == f[k]",
    ],
)
def test_a_true_claim_has_no_witness(text):
    assert refute(read(text), Budget(AMPLE), effort=1) is None


def test_a_witness_of_a_recurrence_follows_it():
    rule = "forall t in 1..T: w[t + 1] == w[t]*(1 - y[t]/2)"
    found = refute(read(f"w[T + 1] <= 1 | T >= 1; w[1] == 1; {rule} | T"), Budget(AMPLE))
    assert shown(found.witness) == "T = 1, w[1] = 1, w[2] = 3/2, y[1] = -1"


def test_the_fault_is_named():
    assert refute(read("0*log(x) == 0"), Budget(AMPLE)).fault.startswith("log(x) has no value")
    assert (
        refute(read("0 <= x^2 <= x"), Budget(AMPLE)).fault
        == "in x^2 <= x, the left side is 1 and the right is -1"
    )


@pytest.mark.parametrize(
    ("claim", "fault"),
    [
        ("forall t in 1..9: 2^t <= 3*t", "at t = 4, the left side is 16 and the right is 12"),
        ("forall t in 1..9: t > 4 implies 2^t <= t^2", "at t = 5, the left side is 32 and the right is 25"),
        ("forall i in 1..3: forall j in 1..3: i*j < 6", "at i = 2, j = 3, both sides are 6"),
        ("forall t in 1..3: 0 < t < 3", "at t = 3, in t < 3, both sides are 3"),
    ],
)
def test_the_first_index_at_which_a_claim_fails_is_named(claim, fault):
    assert refute(read(claim), Budget(AMPLE)).fault == fault


def test_a_point_meets_the_assumptions_and_names_every_variable():
    assert texts(point_meeting(read("x + y > 0 | 3 < x < 4"), Budget(AMPLE), 0)) == {"x": "7/2"}
    assert point_meeting(read("x > 0 | x < 0; x > 1"), Budget(AMPLE), effort=1) is None


def test_z3_proposes_a_witness_that_is_then_confirmed():
    problem = Problem(read("abs(x) + sqrt(y) != 101/7 | x^3 + x == -130"), Budget(AMPLE))
    assert any(problem.fault(candidate) for candidate in models(problem, Budget(AMPLE)))
    assert not list(models(Problem(read("x^2 >= 0"), Budget(AMPLE)), Budget(AMPLE)))


def test_hypothesis_proposes_a_witness():
    problem = Problem(read("x < n | n > 1000 | n"), Budget(AMPLE))
    assert problem.fault(fuzz(problem, Budget(AMPLE))) == "refuted"


def test_a_term_without_a_value_under_a_sum_names_the_index():
    statement = parse_claim("sum(k in 1..n: 1/(k - 2)) >= -1", ["n >= 3"], ["n"])
    assert refute(statement, Budget(AMPLE)).fault == "1/(k - 2) has no value at k = 2: division by zero"
