"""Exercise 1 of "The weighted majority algorithm": solving one sampled constraint per round does not work."""

from fractions import Fraction
from itertools import product

import pytest

from deltaphi.reference import SetCoverInstance, load_algorithm, optimum, play


def star(constraints):
    """Constraint i holds its own variable, at cost 1, and the last one, at cost 3/2."""
    elements = [[index, constraints] for index in range(constraints)]
    return SetCoverInstance(constraints + 1, elements, [1] * constraints + [Fraction(3, 2)])


@pytest.mark.parametrize(("constraints", "rounds"), [(2, 8), (3, 6), (4, 5)])
def test_every_sample_path_leaves_a_constraint_uncovered(constraints, rounds):
    program = star(constraints)
    budget = optimum(program).value.upper
    assert budget == Fraction(3, 2)
    best = 0
    for path in product(program.elements, repeat=rounds):
        x = [Fraction(0)] * program.sets
        for sampled in path:
            # Spending the whole budget is the most that the cheapest variable can get.
            cheapest = min(sampled, key=program.costs.__getitem__)
            x[cheapest] += budget / program.costs[cheapest] / rounds
        best = max(best, min(sum(x[index] for index in sets) for sets in program.elements))
    assert 0 < best <= Fraction(3, 2 * constraints)


def test_the_weighted_sum_of_the_constraints_finds_the_shared_variable():
    assert play(load_algorithm("covering-lp"), star(4)).decisions == [0, 0, 0, 0, 1]
