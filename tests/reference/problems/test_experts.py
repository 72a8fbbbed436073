from fractions import Fraction
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deltaphi.reference import (
    ExpertsInstance,
    InputError,
    LossesInstance,
    UnsuitableInstanceError,
    load_algorithm,
    play,
    run,
)

rates = st.sampled_from([Fraction(1, 2), Fraction(1, 3), Fraction(1, 10), Fraction(1, 10**30)])
seeds = st.integers(0, 5)


def tables(cells):
    return st.integers(1, 6).flatmap(lambda n: st.lists(st.tuples(*[cells] * n), min_size=1, max_size=25))


@st.composite
def votes(draw):
    rows = draw(tables(st.integers(0, 1)))
    return ExpertsInstance(rows, [draw(st.integers(0, 1)) for _ in rows])


def naive_majority(instance, penalty):
    weights, made = [Fraction(1)] * instance.experts, []
    for row, outcome in zip(instance.predictions, instance.outcomes, strict=True):
        made.append(int(2 * sum(w for w, vote in zip(weights, row, strict=True) if vote) >= sum(weights)))
        weights = [
            w if vote == outcome else penalty(w, weights) for w, vote in zip(weights, row, strict=True)
        ]
    return made, weights


def naive_sampling(losses, rate, seed):
    random, weights, picks, expected = Random(seed), [Fraction(1)] * len(losses[0]), [], 0
    for row in losses:
        mark = Fraction(random.getrandbits(64), 2**64) * sum(weights)
        picks.append(next(i for i in range(len(row)) if sum(weights[: i + 1]) > mark))
        expected += sum(w * loss for w, loss in zip(weights, row, strict=True)) / sum(weights)
        weights = [w * (1 - rate * loss) for w, loss in zip(weights, row, strict=True)]
    return picks, expected


def assert_votes(runner, instance, expected):
    assert runner.decisions == expected
    assert runner.cost.lower == sum(a != b for a, b in zip(expected, instance.outcomes, strict=True))


@given(votes(), rates)
def test_weighted_majority_votes_as_fraction_weights_do(instance, epsilon):
    expected, weights = naive_majority(instance, lambda weight, _: weight * (1 - epsilon))
    runner = play(load_algorithm("weighted-majority", epsilon=epsilon), instance)
    assert_votes(runner, instance, expected)
    assert list(runner.state()["weights"]) == weights


@given(votes())
def test_adaptive_majority_spares_weights_below_a_quarter_of_the_average(instance):
    expected, weights = naive_majority(
        instance, lambda w, every: w / 2 if w >= sum(every) / len(every) / 4 else w
    )
    runner = play(load_algorithm("adaptive-weighted-majority"), instance)
    assert_votes(runner, instance, expected)
    assert list(runner.state()["weights"]) == weights


@given(votes(), st.integers(0, 5))
def test_halving_follows_the_experts_that_never_erred(instance, perfect):
    instance = ExpertsInstance(
        instance.predictions, [row[perfect % len(row)] for row in instance.predictions]
    )
    expected, weights = naive_majority(instance, lambda *_: 0)
    runner = play(load_algorithm("halving"), instance)
    assert_votes(runner, instance, expected)
    assert list(runner.state()["weights"]) == weights


def test_halving_names_the_step_at_which_the_last_perfect_expert_erred():
    with pytest.raises(UnsuitableInstanceError, match="step 3: the last perfect expert erred"):
        run("halving", ExpertsInstance([[1, 0], [1, 0], [1, 0], [1, 1]], [1, 1, 0, 1]))


@pytest.mark.parametrize("leader", [0, 1])
def test_a_lead_of_one_mistake_decides_after_doubles_have_underflowed(leader):
    both_wrong = 8_000
    assert 0.9**both_wrong == 0
    rows = [[leader == 0, leader == 1], *[[0, 0]] * both_wrong, [1, 0]]
    assert run("weighted-majority", ExpertsInstance(rows, [1] * len(rows))).decisions[-1] == 1 - leader


@pytest.mark.parametrize("vote", [0, 1])
def test_an_expert_thousands_of_mistakes_behind_breaks_a_tie_of_the_leaders(vote):
    rows = [*[[1, 1, 0]] * 8_000, [1, 0, vote]]
    assert run("weighted-majority", ExpertsInstance(rows, [1] * len(rows))).decisions[-1] == vote


@given(votes(), rates, seeds)
def test_randomised_majority_draws_and_expects_as_fraction_weights_do(instance, epsilon, seed):
    steps = zip(instance.predictions, instance.outcomes, strict=True)
    picks, expected = naive_sampling([[vote != truth for vote in row] for row, truth in steps], epsilon, seed)
    runner = play(load_algorithm("randomized-weighted-majority", epsilon=epsilon, seed=seed), instance)
    assert runner.decisions == [row[pick] for row, pick in zip(instance.predictions, picks, strict=True)]
    assert expected in runner.cost
    assert runner.cost.is_exact or epsilon.denominator > 10


@given(tables(st.sampled_from([-1, 0, 1, Fraction(1, 2), Fraction(-1, 3)])), rates, seeds)
def test_multiplicative_weights_draws_and_expects_as_fraction_weights_do(losses, eta, seed):
    picks, expected = naive_sampling(losses, eta, seed)
    runner = play(load_algorithm("multiplicative-weights", eta=eta, seed=seed), LossesInstance(losses))
    assert runner.decisions == picks
    assert expected in runner.cost
    assert runner.cost.is_exact or eta.denominator > 10


def long_losses(steps, bits):
    random = Random(0)
    return [[Fraction(random.randint(-(2**bits), 2**bits), 2**bits) for _ in range(3)] for _ in range(steps)]


def test_a_long_run_is_enclosed_narrowly_and_says_so_unless_it_must_be_exact():
    losses = long_losses(50, 120)
    picks, expected = naive_sampling(losses, Fraction(1, 10), 0)
    rounded = run("multiplicative-weights", LossesInstance(losses))
    exact = run(load_algorithm("multiplicative-weights", exact=True), LossesInstance(losses))
    assert rounded.decisions == exact.decisions == picks
    assert (rounded.rounded, exact.rounded) == (True, False)
    assert expected in rounded.cost
    assert 0 < rounded.cost.upper - rounded.cost.lower < Fraction(1, 10**30)
    assert exact.cost.lower == exact.cost.upper == expected


def test_an_exact_run_stops_at_the_stated_size():
    with pytest.raises(InputError, match=r"step \d+: .* 524,288 bits"):
        run(
            load_algorithm("multiplicative-weights", exact=True),
            LossesInstance([[Fraction(1, 2**300_000), 0]] * 3),
        )
