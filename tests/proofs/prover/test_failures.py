import logging
from fractions import Fraction

import pytest

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import normal
from deltaphi.proofs.language import parse_claim, parse_term
from deltaphi.proofs.prover import scalar
from deltaphi.proofs.prover.algebra import quadratic
from deltaphi.proofs.prover.analysis.methods import substitution
from deltaphi.proofs.prover.analysis.ring import rate_of
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.prover.core import search
from deltaphi.proofs.prover.failures import RAISE_CRASHES

# A helper of one method, and a claim that reaches it but that a later method can prove too.
PLANTED = [
    (substitution, "_functions", "log(1 + x) <= x", ["x > -1"]),
    (quadratic, "coefficients", "x^2 - x + 1 > 0", []),
    (search, "row_of", "x + y > 0", ["x > 0", "y > 0"]),
]


def prove(claim, given):
    statement = parse_claim(claim, given)
    return scalar.prove([rules.assume(formula) for formula in statement.given], statement.claim, Budget(5))


def crash(*_):
    raise KeyError("planted")


@pytest.mark.parametrize(("module", "name", "claim", "given"), PLANTED)
def test_other_methods_go_on_after_a_crash_which_is_logged(module, name, claim, given, monkeypatch, caplog):
    monkeypatch.setattr(module, name, crash)
    monkeypatch.delenv(RAISE_CRASHES)
    with caplog.at_level(logging.INFO):
        assert prove(claim, given) is not None
    assert "KeyError: 'planted'" in caplog.text


@pytest.mark.parametrize(("module", "name", "claim", "given"), PLANTED)
def test_a_crash_fails_a_test(module, name, claim, given, monkeypatch):
    monkeypatch.setattr(module, name, crash)
    with pytest.raises(KeyError, match="planted"):
        prove(claim, given)


@pytest.mark.parametrize(
    ("atom", "rate", "rest"),
    [("exp(3*x*y/2)", Fraction(3, 2), "x*y"), ("exp(2*x + y)", 1, "2*x + y"), ("exp(0)", 1, "0")],
)
def test_every_exponential_has_a_rate(atom, rate, rest):
    assert rate_of(normal(parse_term(atom))) == (rate, normal(parse_term(rest)))
