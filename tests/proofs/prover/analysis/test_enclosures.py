from fractions import Fraction

import pytest

from deltaphi.proofs.kernel.normal import normal
from deltaphi.proofs.language import parse_term
from deltaphi.proofs.prover.analysis.enclosures import Encloser, simplest
from deltaphi.proofs.prover.analysis.samples import PRECISION
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.prover.failures import Unproved
from deltaphi.reference.numbers.precision import precision


@pytest.fixture(autouse=True)
def working_precision():
    with precision(PRECISION):
        yield


@pytest.mark.parametrize("bits", [10, 64, 160])
@pytest.mark.parametrize(
    "text", ["exp(-30)", "log(1000)*log(1/3)", "1/(1 - E)", "sqrt(1 + log2(5))", "3^sqrt(2)", "exp(exp(3))"]
)
def test_both_ends_of_an_enclosure_are_theorems_and_lie_close(text, bits):
    term = parse_term(text)
    enclosure = Encloser({}, bits, Budget(1)).of(term)
    assert normal(enclosure.side(1).conclusion) is normal(term >= enclosure.low)
    assert normal(enclosure.side(-1).conclusion) is normal(term <= enclosure.high)
    assert not enclosure.side(1).hypotheses | enclosure.side(-1).hypotheses
    assert enclosure.high - enclosure.low < abs(enclosure.low) * Fraction(2) ** (8 - bits)


@pytest.mark.parametrize("text", ["log(1 - E)", "1/(log(E) - 1)", "exp(10^9)"])
def test_a_term_that_may_be_undefined_or_is_huge_has_no_enclosure(text):
    with pytest.raises(Unproved):
        Encloser({}, 40, Budget(1)).of(parse_term(text))


def test_the_simplest_rational_has_the_least_denominator():
    assert simplest(Fraction("3.14"), Fraction("3.15")) == Fraction(22, 7)
    assert simplest(Fraction("-0.4"), Fraction("-0.3")) == Fraction(-1, 3)
    assert simplest(Fraction(-1), Fraction(5)) == 0
