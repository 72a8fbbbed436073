from random import Random

from flint import fmpq

from deltaphi.proofs.kernel.normal import normal
from deltaphi.proofs.kernel.terms import symbol
from deltaphi.proofs.language import parse_formula
from deltaphi.proofs.prover.analysis.samples import draw
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.prover.sampling import Choices, points


def drawn(variables, choices):
    return list(points(variables, choices, [fmpq(0), fmpq(1, 3), fmpq(100)], 40, Random(0)))


def test_values_are_accepted_ones_and_reach_the_ends_of_a_range():
    found = drawn("n", lambda *_: Choices(fmpq(1), fmpq(4), lambda value: value != 2, integer=True))
    assert {int(point["n"]) for point in found} == {1, 3, 4}


def test_the_order_changes_when_a_variable_is_left_with_no_value():
    def choices(variable, values):  # For y == x^2, which can be solved only for y.
        if variable == "y" and "x" in values:
            return Choices(None, None, lambda _: True, roots=[values["x"] ** 2])
        return Choices(None, None, lambda _: "y" not in values)

    found = drawn("yx", choices)
    assert len(found) > 30
    assert all(point["y"] == point["x"] ** 2 for point in found)


def test_samples_rule_out_a_goal_that_fails_only_at_an_end_or_far_out():
    facts = [normal(parse_formula(text)) for text in ("x > 0", "y >= log(x)")]
    samples = draw(facts, [symbol("x"), symbol("y")], Budget(1))
    goals = ("exp(y) >= x", "exp(y) > x", "x + y < 100")
    assert [samples.holds(normal(parse_formula(goal))) for goal in goals] == [True, False, False]
