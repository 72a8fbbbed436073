from decimal import Decimal, localcontext
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deltaphi.reference import LoadBalancingInstance, load_algorithm, run

times = st.sampled_from([None, 0, 1, 1, 2, 5, Fraction(1, 2), Fraction(3, 2), Fraction(1, 3)])
rows = st.integers(1, 4).flatmap(
    lambda m: st.lists(
        st.tuples(*[times] * m).filter(lambda row: set(row) != {None}), min_size=1, max_size=12
    )
)
TIE = Decimal("1e-30")


def decimal(value):
    return Decimal(value.numerator) / value.denominator


def naive(rows, epsilon, target):
    """In 50-digit decimals, where the few times above are either tied or far apart."""
    c, doubling, machines = decimal(2 - epsilon), target is None, len(rows[0])
    loads, placed = [Fraction(0)] * machines, []
    for row in rows:
        least = min(time for time in row if time is not None)
        if not target and least == 0:
            placed.append(row.index(0))
            continue
        target = target or Fraction(least)
        while True:
            rises = {
                i: c ** decimal((loads[i] + time) / target) - c ** decimal(loads[i] / target)
                for i, time in enumerate(row)
                if time is not None and time <= target
            }
            best = next((i for i, rise in rises.items() if rise < min(rises.values()) + TIE), None)
            limit = c * (1 + (c - 1) * (machines - 1))
            if best is not None and c ** decimal((loads[best] + row[best]) / target) < limit + TIE:
                break
            if not doubling:
                return None
            target, loads = 2 * target, [Fraction(0)] * machines
        loads[best] += row[best]
        placed.append(best)
    return placed


@given(
    rows, st.sampled_from([Fraction(0), Fraction(1, 2), Fraction(2, 9)]), st.sampled_from([None, None, 2, 5])
)
def test_placements_are_those_of_a_naive_soft_maximum(rows, epsilon, target):
    with localcontext(prec=50):
        expected = naive(rows, epsilon, target and Fraction(target))
    result = run(
        load_algorithm("softmax-greedy", epsilon=epsilon, target=target),
        LoadBalancingInstance(rows),
        with_optimum=False,
    )
    assert result.decisions == expected
    if expected is not None:
        loads = [
            sum(row[i] for row, at in zip(rows, expected, strict=True) if at == i) for i in set(expected)
        ]
        assert result.cost.lower == max(loads)


@pytest.mark.parametrize(("nudge", "machine"), [(-1, 1), (0, 0), (1, 0)])
def test_a_difference_in_the_thousandth_digit_decides(nudge, machine):
    row = [Fraction(1, 3), Fraction(1, 3) + Fraction(nudge, 10**1000)]
    assert run(load_algorithm("softmax-greedy", target=1), LoadBalancingInstance([row])).decisions == [
        machine
    ]


@pytest.mark.parametrize("epsilon", [0, "1/2"])
def test_a_load_may_reach_the_limit_exactly_but_not_pass_it(epsilon):
    algorithm, forced = load_algorithm("softmax-greedy", epsilon=epsilon, target=1), [[1, None], [1, None]]
    assert run(algorithm, LoadBalancingInstance(forced)).cost.lower == 2
    refused = run(algorithm, LoadBalancingInstance([*forced, [Fraction(1, 10**100), None]]))
    assert refused.cost is None
    assert refused.too_small.startswith("step 3: machine 0 would reach")


def test_a_target_shown_too_small_doubles():
    seen = []
    rows = [[1, 1], [Fraction(3, 2), 5], [5, 5]]
    run("softmax-greedy", LoadBalancingInstance(rows), observer=lambda step: seen.append(step.state()))
    assert [state["target"] for state in seen] == [1, 2, 8]
    assert seen[-1]["phase_loads"] == (Fraction(5, 8), 0)


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ([[5, 4]], "step 1: the job takes at least 4 on every machine"),
        ([[3, None]] * 3, "step 3: machine 0 would reach 9, more than a feasible target allows"),
    ],
)
def test_a_refusal_gives_its_numbers_in_the_unit_of_the_times(rows, reason):
    assert run(load_algorithm("softmax-greedy", target=3), LoadBalancingInstance(rows)).too_small == reason
