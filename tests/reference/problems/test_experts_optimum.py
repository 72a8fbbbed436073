from fractions import Fraction

import pytest

from deltaphi.reference.instances import ExpertsInstance, LossesInstance
from deltaphi.reference.numbers import Enclosure
from deltaphi.reference.optima import CertificateError, check_optimum, optimum
from deltaphi.reference.problems.experts.optimum import ExpertCertificate

VOTES = ExpertsInstance([[0, 1, 1], [1, 1, 0], [0, 0, 1]], [1, 0, 0])


def test_the_first_of_the_best_experts_is_chosen():
    best = optimum(ExpertsInstance([[0, 1, 1], [1, 1, 1]], [1, 0]))
    assert (best.value, best.certificate) == (Enclosure.exactly(1), ExpertCertificate(1, (2, 1, 1)))


def test_losses_add_up_exactly_and_may_be_negative():
    best = optimum(LossesInstance([[Fraction(-1, 3), 0], [Fraction(1, 7), 0]]))
    assert best.value == Enclosure.exactly(Fraction(-4, 21))


def test_no_steps_cost_nothing():
    assert optimum(ExpertsInstance([], [], 2)).certificate == ExpertCertificate(0, (0, 0))


@pytest.mark.parametrize(
    ("expert", "totals", "message"),
    [(0, (2, 1, 1), "does better"), (0, (0, 1, 1), "totals"), (-1, (2, 1, 1), "no such expert")],
)
def test_the_checker_refuses_a_wrong_certificate(expert, totals, message):
    with pytest.raises(CertificateError, match=message):
        check_optimum(VOTES, ExpertCertificate(expert, totals))
