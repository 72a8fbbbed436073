from fractions import Fraction

import pytest

from deltaphi.proofs.evaluation import Truth, evaluate
from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.axioms import AXIOMS
from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.language import parse_formula

# What a careless proof might want from each axiom, and a point where that fails.
MISUSES = {
    "square": ("x^2 > 0", {"x": 0}),
    "antisymmetry": ("x <= y implies x == y", {"x": 0, "y": 1}),
    "congruence": ("f[floor(x)] == f[floor(y)]", {"x": 0, "y": 1}),
    "inverse": ("x*(1/x) == 1", {"x": 0}),
    "integer-gap": ("m + 1 <= n", {"m": 0, "n": 0}),
    "floor": ("floor(x) < x", {"x": 1}),
    "ceil": ("x < ceil(x)", {"x": 1}),
    "abs": ("abs(x) == x", {"x": -1}),
    "min": ("min(x, y) == x", {"x": 1, "y": 0}),
    "max": ("max(x, y) == x", {"x": 0, "y": 1}),
    "sqrt": ("sqrt(x) >= 0 and sqrt(x)^2 == x", {"x": -1}),
    "exp-positive": ("exp(x) > 1", {"x": 0}),
    "exp-sum": ("exp(x + y) == exp(x) + exp(y)", {"x": 0, "y": 0}),
    "log": ("exp(log(x)) == x", {"x": 0}),
    "log2": ("log2(x) == log(x)/log(2)", {"x": 0}),
    "power": ("x^y == exp(y*log(x))", {"x": 0, "y": Fraction(1, 2)}),
    "power-of-zero": ("0^y == 0", {"y": 0}),
    "power-step": ("x^(n + 1) == x*x^n", {"x": 0, "n": -1}),
    "sum-empty": ("sum(i in m..n: f[i]) == 0", {"m": 1, "n": 1}),
    "sum-step": ("sum(i in m..n: f[i]) == sum(i in m..n - 1: f[i]) + f[n]", {"m": 1, "n": 0}),
}


@pytest.mark.parametrize("name", AXIOMS)
def test_an_axiom_holds_where_its_misuse_fails(name):
    text, values = MISUSES[name]
    misuse, point = parse_formula(text, "m, n"), values | {"f": lambda index: index + 2}
    assert Truth.TRUE not in evaluate(misuse, point)
    assert evaluate(AXIOMS[name], point) is Truth.TRUE
    with pytest.raises(Rejected):
        rules.restate(rules.axiom(name), misuse)
