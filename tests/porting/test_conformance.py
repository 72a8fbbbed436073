from fractions import Fraction

import pytest

from deltaphi.porting import Case, Reply, Status, conform
from deltaphi.porting.cases import cases_of
from deltaphi.porting.comparison import REFUSED, Tolerance
from deltaphi.porting.conformance import margin_of
from deltaphi.porting.problems.losses import Picking
from deltaphi.porting.sampling import random_cases
from deltaphi.reference import (
    ExpertsInstance,
    FlowTimeInstance,
    InputError,
    LoadBalancingInstance,
    LossesInstance,
    Turn,
)

TOLERANCE = Fraction(1, 10**9)
FLIPPED_TIE = ("predictions) >= weightOf(0", "predictions) > weightOf(0")


def failure_of(port, algorithm, **options):
    (result,) = conform(port, [algorithm], **options).results
    assert result.status is Status.FAILED
    return result.failure


def test_round_robin_in_doubles_fails_by_default_and_passes_with_a_tolerance(doubles):
    failure = failure_of(doubles, "round-robin")
    assert "must be 1/3" in failure.cause
    assert len(failure.case.instance) == 3
    assert conform(doubles, ["round-robin", "set-cover"], tolerance=TOLERANCE, examples=10).passed
    assert not conform(doubles, ["round-robin"], tolerance=Fraction(1, 10**20)).passed


def test_a_tolerance_does_not_excuse_underflow(doubles):
    failure = failure_of(doubles, "weighted-majority", tolerance=TOLERANCE, allow_close_calls=True)
    assert (failure.case.name, failure.margin.exact, failure.close_call) == ("underflow", "1", False)


def test_a_close_call_fails_with_its_exact_margin_unless_it_is_allowed(doubles):
    cases = [case for case in cases_of("weighted-majority") if case.name == "tiny-weight"]
    (result,) = conform(doubles, cases=cases, tolerance=TOLERANCE).results
    assert result.status is Status.FAILED
    assert result.failure.close_call
    assert result.close_calls[0].margin.exact == f"1/{2**61 + 1}"
    assert conform(doubles, cases=cases, tolerance=TOLERANCE, allow_close_calls=True).passed


def test_a_failure_is_shrunk(edited):
    long = ExpertsInstance([[1, 1, 1, 0, 1, 1]] * 9 + [[1, 0, 0, 0, 1, 0], [1, 1, 1, 1, 0, 0]], [1] * 11)
    with edited(*FLIPPED_TIE) as port:
        failure = failure_of(port, "halving", cases=[Case("halving", "long", "", long)])
    assert (len(failure.case.instance), failure.case.instance.experts) == (1, 2)
    assert (failure.expected.vote, failure.actual.vote, failure.margin.exact) == (1, 0, "0")


def test_random_cases_catch_a_fault_that_the_vectors_miss(edited):
    with edited("vote: weightOf(1,", "vote: weights.length === 1 || weightOf(1,") as port:
        assert conform(port, ["halving"], examples=0).passed
        assert failure_of(port, "halving").case.name.startswith("random-")


def test_random_cases_follow_the_seed():
    assert random_cases("srpt", 8, 1) == random_cases("srpt", 8, 1)
    assert [case.instance for case in random_cases("srpt", 8, 1)] != [
        case.instance for case in random_cases("srpt", 8, 2)
    ]


def test_a_missing_algorithm_is_skipped_and_testing_nothing_fails(doubles):
    outcome = conform(doubles, ["srpt", "round-robin"], tolerance=TOLERANCE, examples=0)
    assert [result.status for result in outcome.results] == [Status.SKIPPED, Status.PASSED]
    assert outcome.passed
    assert not conform(doubles, ["srpt"]).passed
    assert not conform(doubles, cases=[]).passed


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ("{}", 'lacks "vote"'),
        ("[1]", "Expected `object`, got `array`"),
        ('{"vote":true}', "Expected `int | null`, got `bool`"),
        ('{"vot":1}', "unknown field `vot`"),
        ('{"vote":7}', ", not 7"),
        ('{"scale":"1/0"}', "divides by zero"),
        ('{"scale":1e999999}', "beyond the limit"),
        ('{"error":"no\\u001b[2J"}', "reports an error: no\\x1b[2J"),
        ('{"unsuitable":""}', "the instance is suitable"),
    ],
)
def test_a_reply_that_is_no_decision_is_a_failure_with_its_cause(scripted, reply, cause):
    with scripted(f"for line in sys.stdin: print({reply!r} if 'advice' in line else '{{}}')") as port:
        assert cause in failure_of(port, "halving").cause


def test_testing_stops_when_the_port_dies(scripted):
    with scripted("input(); print('{}'); input(); sys.exit('out of memory')") as port:
        first, second = conform(port, ["srpt", "halving"]).results
    assert (first.failure.fatal, first.failure.step, second.status) == (True, 1, Status.SKIPPED)
    assert first.failure.cause.endswith("| out of memory")


def test_a_large_shortfall_cannot_hide_wrong_odds():
    def check(weights, shortfall):
        expected = Reply(expert=0, weights=[Fraction(1), Fraction(2)])
        actual = Reply(expert=0, weights=list(map(Fraction, weights)), shortfall=shortfall)
        return Picking().compare(Tolerance(Fraction(0)), Turn(Fraction(0)), expected, actual)

    assert check([2**200 // 3, 2**201 // 3], 2) is None
    assert "probability" in check([2**200 // 3 + 9, 2**201 // 3], 2).cause
    assert "shortfall" in check([1, 1], 9).cause


@pytest.mark.parametrize(
    ("algorithm", "instance", "options", "step", "chosen", "exact"),
    [
        ("srpt", FlowTimeInstance([0, 1], [5, 2]), {}, 2, 0, "2"),
        ("halving", ExpertsInstance([[1, 1, 1, 0], [1, 1, 0, 0]], [1, 1]), {}, 3, 0, "1/3"),
        ("weighted-majority", ExpertsInstance([[1, 0]] * 2, [1, 1]), {}, 3, 0, "1/19"),
        ("randomized-weighted-majority", ExpertsInstance([[1, 1, 0]], [1]), {}, 1, 0, "5/12"),
        ("multiplicative-weights", LossesInstance([[0, 0, 0]]), {}, 1, 1, "1/12"),
        ("softmax-greedy", LoadBalancingInstance([[1, 2]]), {"target": 2}, 1, 1, "2 - 1*2^(1/2)"),
        ("softmax-greedy", LoadBalancingInstance([[1, 1]]), {"target": 3}, 1, 1, "0"),
        ("softmax-greedy", LoadBalancingInstance([[1, 3]]), {"target": 2}, 1, 1, "1/2"),
        ("softmax-greedy", LoadBalancingInstance([[0, 3]]), {}, 1, 1, "3"),
        ("softmax-greedy", LoadBalancingInstance([[1, None]] * 4), {"target": 2}, 4, REFUSED, "0"),
        ("softmax-greedy", LoadBalancingInstance([[1, None]] * 3), {"target": 1}, 3, 0, "2"),
    ],
)
def test_margins_are_exact(algorithm, instance, options, step, chosen, exact):
    margin = margin_of(Case(algorithm, "", "", instance, options, (Fraction(1, 4),)), step, chosen)
    assert margin.exact == exact
    if "^" in exact:
        assert (2 - margin.value.upper) ** 2 < 2 < (2 - margin.value.lower) ** 2 < 2 + Fraction(1, 10**100)
    else:
        assert margin.value.lower == margin.value.upper == Fraction(exact)


@pytest.mark.parametrize(
    "options", [{"algorithms": ["srtp"]}, {"tolerance": 1}, {"examples": -1}, {"allow_close_calls": True}]
)
def test_bad_options_are_refused(javascript, options):
    with pytest.raises(InputError):
        conform(javascript, **options)
