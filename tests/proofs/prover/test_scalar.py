import pytest

from deltaphi.proofs.certificates.explaining import explain
from deltaphi.proofs.certificates.writing import certify
from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.kernel.printing import show
from deltaphi.proofs.kernel.statement import assumption, obligation
from deltaphi.proofs.language import parse_claim
from deltaphi.proofs.prover import scalar
from deltaphi.proofs.prover.budget import Budget

AMPLE = 60  # Seconds. A true claim below takes a fraction of one.


def read(line):
    """A line is `claim | given; given | integers`."""
    claim, given, integers = [*line.split("|"), "", ""][:3]
    statement = parse_claim(claim, [part for part in given.split(";") if part.strip()], integers.split())
    return statement, [rules.assume(assumption(part)) for part in statement.given]


def certificate(line, seconds=AMPLE):
    statement, facts = read(line)
    theorem = scalar.prove(facts, obligation(statement.claim), Budget(seconds))
    return theorem and certify([(statement, theorem)])


TRUE = {
    "laws": [
        "log(a*b) == log(a) + log(b) | a > 0; b > 0; z >= a + u; u*v <= 3; v > b; w == exp(z)",
        "c^(L + p) == c^L*c^p | c > 1",
        "(a^x)^y == a^(x*y) | a > 0",
        "n^(1/log(n)) == E | n > 1",
        "log2(8*x) == 3 + log2(x) | x > 0",
        "sqrt(log(n)/T)*T == sqrt(T*log(n)) | n >= 2; T >= 1",
        "x^(n + 1) == x*x^n | n >= 0 | n",
        "log(f[i]*g[i]) == log(f[i]) + log(g[i]) | f[i] > 0; g[i] > 0 | i",
    ],
    "constants": [
        "log(2) > 0.693147180559945",
        "2^(1/3) + sqrt(3) < 3",
        "exp(-100) < 1/10^43",
        "(1 - 1/10^9)^(10^9) < 1/E",
    ],
    "one variable": [
        "log(1 + x) >= 3*x*(2 + x)/(6 + 6*x + x^2) | x >= 0",
        "log(1 + x) < x | x > -1; x != 0",
        "exp(x) - log(x) > 2.33 | x > 0",
        "exp(x) <= 1 + x + x^2 | x <= 1.79",
        "x*log(x) >= -1/E | x > 0",
        "(1 + 1/x)^(x + 1/2) >= E | x > 0",
        "log(1 + x) <= x/sqrt(1 + x) | x >= 0",
        "-p*log2(p) - (1 - p)*log2(1 - p) >= 4*p*(1 - p) | 0 < p < 1",
        "log(1 + exp(x)) <= max(x, 0) + log(2)",
        "abs(log(1 + x) - x) <= x^2 | abs(x) <= 1/2",
    ],
    "several variables": [
        "(1 + x)^r <= 1 + r*x | x >= -1; 0 <= r <= 1",
        "a*b <= a^p/p + b^q/q | a >= 0; b >= 0; p > 1; 1/p + 1/q == 1",
        "(a - b)/(log(a) - log(b)) <= (a + b)/2 | a > 0; b > 0; a != b",
        "p*log(p/q) + (1 - p)*log((1 - p)/(1 - q)) >= (p - q)^2/(2*q) | 0 < p <= q < 1",
        "p*exp(l*(1 - p)) + (1 - p)*exp(-l*p) <= exp(l^2/8) | 0 <= p <= 1",
        "(a + b)^p <= a^p + b^p | a >= 0; b >= 0; 0 < p <= 1",
        "log(1 - eta*y) >= -eta*y - (eta*y)^2 | 0 < eta <= 1/2; -1 <= y <= 1",
        "log(log(z/w)) <= log(z/w)/E | z/w > 1; w > 0",
        "(1 - 1/k)^t*n < 1 | k > 1; n >= 1; t >= k*log(n); t > 0",
    ],
    "hypotheses": [
        "c^a <= c^b | c > 1; a <= m; m <= b",
        "L <= log(m)/log(c) + k | c > 1; m >= 1; c^L <= P; P <= m*c^k",
        "x <= 2*a*log(a) | a > 0; x > 0; x <= a*log(x)",
        "x >= E | log(x) >= 1; x > 0",
        "x == y | 2^x == 2^y",
        "log(x)^2 >= log(2)^2 | x > 0; x >= 2 or x <= 1/2",
        "false | log(x) > x; x > 0",
        "false | log(3) > 2*x; x >= 3",
        "false | exp(3/2) == sqrt(3/2)",
    ],
    "integers": [
        "n^(1/n) <= 3^(1/3) | n >= 1 | n",
        "n^2 <= 2^n + 1 | n >= 0 | n",
        "(1 + x)^n >= 1 + n*x | x >= -1; n >= 0 | n",
        "(1 + x)^n >= 1 + n*x | x >= -2; n >= 0 | n",
        "abs(x^n) <= 1 | abs(x) <= 1; n > 1/2 | n",
        "(-1)^(2*n) == 1 | n >= 0 | n",
        "2^ceil(log2(x)) < 2*x | x > 0",
    ],
}

# Each is tight, and holds with the margin 0. Some fail with a margin only where no point is sampled.
TIGHT = [
    "log(x) <= x/E - {margin} | x > 0",
    "exp(x) >= 3*x - 3*log(3) + 3 + {margin}",
    "(1 + 1/x)^x <= E - {margin} | x > 0",
    "c^x <= 1 + (c - 1)*x | c > 1; 0 <= x <= 1 + {margin}",
    "x*log(x/y) >= x - y + {margin} | x > 0; y > 0",
]


@pytest.mark.parametrize("line", [line for lines in TRUE.values() for line in lines])
def test_a_true_claim_gets_a_certificate_and_an_explanation(line):
    lines = explain(certificate(line))
    assert lines[-1].startswith(("Hence", "By", "So the assumptions contradict"))


@pytest.mark.parametrize("line", TIGHT)
def test_a_tight_claim_is_proved_but_not_once_it_is_pushed_over_its_edge(line):
    assert certificate(line.format(margin=0))
    assert certificate(line.format(margin="1/10^9"), seconds=0.4) is None


@pytest.mark.parametrize(
    "line",
    [
        "0*log(x) == 0",
        "log(x^2) == 2*log(x) | x != 0",
        "(x^2)^(1/2) == x",
        "1/x <= 1/y | x >= y; x != 0; y != 0",
        "2^x >= x^2 | x >= 0",
        "0^x == 0 | x >= 0",
        "x^n >= 0 | n >= 0 | n",
    ],
)
def test_a_law_is_not_used_outside_its_domain(line):
    assert certificate(line, seconds=0.4) is None


@pytest.mark.parametrize("value", ["(3*t)", "(1 - t)", "(t/y)", "(hole + 1/7)"])
def test_a_substitution_keeps_a_claim_provable(value):
    assert certificate("(1 + d)*log(1 + d) - d >= d^2/(2 + d) | d >= 0; y > 0".replace("d", value))


@pytest.mark.parametrize(
    "line",
    [
        "(1 + x)^r >= 1 + r*x | x >= -1; r >= 1",
        "d - d^2 <= log(1 + d) <= d | -1/2 < d < 1/2",
        "c^x <= 1 + (c - 1)*x | c > 1; 0 <= x <= 1",
    ],
)
def test_a_classic_is_explained_by_a_derivative_in_at_most_fifteen_lines(line):
    lines = explain(certificate(line))
    assert len(lines) <= 15
    assert any(text.startswith("Let f(t) = ") for text in lines)
    assert any("f'(t) >= 0 for" in text for text in lines)


def test_an_explanation_names_the_bound_that_the_certificate_uses():
    assert (
        "log(1/x) <= 1/x - 1, since log(u) <= u - 1" in explain(certificate("1 - 1/x <= log(x) | x > 0"))[0]
    )


def test_a_forged_certificate_is_not_explained():
    with pytest.raises(Rejected):
        explain(certificate("exp(x) >= 1 + x").replace('"exp-positive"', '"square"'))


def test_the_open_subgoal_is_the_part_that_is_not_proved():
    statement, facts = read("log(x) <= x and exp(x) <= 5 | x > 0")
    assert show(scalar.open_subgoal(facts, obligation(statement.claim), Budget(AMPLE))) == "exp(x) <= 5"


def test_a_claim_past_the_limits_of_the_kernel_is_left_open():
    statement, facts = read("x^500*x^400 <= exp(900*x) | x > 0")
    assert scalar.prove(facts, statement.claim, Budget(AMPLE)) is None
    assert scalar.open_subgoal(facts, statement.claim, Budget(AMPLE)) is None
