from fractions import Fraction

import pytest

from deltaphi.adversaries import VictimError, falsify
from deltaphi.proofs.library.shelf import library
from deltaphi.reference.catalogue import ALGORITHMS
from deltaphi.reference.errors import InputError
from deltaphi.reference.instances import FlowTimeInstance, SetCoverInstance
from deltaphi.reference.registry import load_algorithm
from deltaphi.reference.running import run

# The searches end by their number of tries, so the machine's speed does not matter.
PATIENT = {"seconds": 600, "tries": 2000}
PRINTED_COVER_BOUND = "cost <= 2*log(m)*optimum"


@pytest.mark.parametrize("seed", range(3))
def test_the_printed_set_cover_theorem_fails_on_one_set_and_on_two(seed):
    found = falsify("set-cover", PRINTED_COVER_BOUND, seed=seed, **PATIENT).counterexample
    assert found.instance == SetCoverInstance(1, [[0]])
    found = falsify("set-cover", PRINTED_COVER_BOUND, given=["m >= 2"], seed=seed, **PATIENT).counterexample
    assert (found.instance.sets, len(found.instance), found.cost.lower) == (2, 2, Fraction(3, 2))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("logarithm", ["log", "log2"])
def test_the_printed_regret_corollary_fails_in_one_step(seed, logarithm):
    bound = f"cost <= optimum + sqrt(T*{logarithm}(n))"
    found = falsify("multiplicative-weights", bound, seed=seed, **PATIENT).counterexample
    assert len(found.instance) <= (1 if logarithm == "log" else 3)
    assert found.instance.experts <= 3


def test_a_bound_that_needs_a_delicate_instance_is_broken():
    found = falsify("round-robin", "ALG ≤ 3·OPT", **PATIENT).counterexample
    assert run("round-robin", found.instance).ratio.lower > 3
    assert len(found.instance) <= 12


@pytest.mark.parametrize(
    ("name", "options", "bound"),
    [
        ("round-robin", {"speed": 3}, "s == 3 and speed == 3 and n == jobs and s*alg <= n*opt"),
        ("set-cover", {}, "cost <= min(m, n) and m == sets and n == elements"),
        ("softmax-greedy", {"epsilon": "1/4", "target": 100}, "c == 7/4 and T == 100 and m == machines"),
        ("weighted-majority", {"epsilon": "1/4"}, "ε == 1/4 and ε == epsilon and M == OPT and cost <= T"),
        ("multiplicative-weights", {}, "η == 1/10 and abs(regret) <= 2*steps and N == experts"),
    ],
)
def test_each_name_has_its_documented_value(load, name, options, bound):
    result = falsify(load(name, **options), bound, seconds=600, tries=40)
    assert (result.counterexample, result.tried, result.undecided) == (None, 40, 0)


@pytest.mark.parametrize("name", ["k", "m", "T", "epsilon", "cost[1]"])
def test_an_unknown_name_is_refused_with_the_list(name):
    with pytest.raises(
        InputError, match=r"unknown name .* the names are cost, ALG, alg, optimum, OPT, opt, n,"
    ):
        falsify("srpt", f"optimum <= {name}")


def test_an_instance_where_the_bound_has_no_value_is_no_counterexample():
    result = falsify("srpt", "cost/optimum <= 1", seconds=600, tries=60)
    assert result.counterexample is None
    assert 0 < result.undecided < result.tried


def test_a_failing_victim_leaves_a_shrunk_instance(load):
    with pytest.raises(VictimError, match="no room") as caught:
        falsify(load("Crowded"), "cost >= 0", **PATIENT)
    assert caught.value.instance == FlowTimeInstance([0, 0, 0], [1, 1, 0])


def test_refusing_a_target_that_can_be_met_is_a_failure(load):
    with pytest.raises(VictimError, match="the target can be met") as caught:
        falsify(load("Timid", target=2), "cost >= 0", **PATIENT)
    assert len(caught.value.instance) == 2


def test_an_interruption_ends_the_search():
    def interrupt(tried, total):
        if tried == 7:
            raise KeyboardInterrupt

    assert falsify("srpt", "cost >= 0", seconds=600, progress=interrupt).tried == 7


@pytest.mark.parametrize(
    ("name", "options", "theorem"),
    [
        ("ShortestOriginalSize", {}, "srpt"),
        ("Fifo", {"speed": 3}, "round-robin"),
        ("JumpsAtFirst", {}, "set-cover"),
        ("ForgetsLoads", {"target": 1}, "softmax-greedy"),
        ("LastMachine", {}, "softmax-doubling"),
        ("LearnsOnlyFromYes", {}, "weighted-majority"),
        ("AlwaysYes", {}, "weighted-majority"),
        ("WrongSign", {}, "multiplicative-weights"),
    ],
)
def test_a_planted_bug_breaks_the_librarys_guarantee(load, name, options, theorem):
    result = falsify(load(name, **options), **PATIENT)
    assert result.claim.endswith(f"(theorem {theorem})")
    assert run(load(name, **options), result.counterexample.instance).cost == result.counterexample.cost


def test_the_claim_says_what_its_unit_and_its_abbreviations_stand_for(load):
    assert falsify(load("softmax-greedy", target=3), tries=1).claim.startswith("cost/target <= 1 + log(")
    assert falsify("softmax-greedy", tries=1).claim == (
        "cost <= 4*allowed*OPT, with allowed = 1 + log(1 + (c - 1)*(m - 1))/log(c), with c = 2 - epsilon "
        "(theorem softmax-doubling)"
    )


@pytest.mark.parametrize(
    "name", [name for name in ALGORITHMS if name in library().blocks and load_algorithm(name).problem.parts]
)
def test_the_reference_raises_no_alarm(load, name):
    options = {"speed": 3} if name == "round-robin" else {"delta": "1/2"} if "-lp" in name else {}
    result = falsify(load(name, **options), seconds=600, tries=170)
    assert (result.counterexample, result.tried) == (None, 170)
    assert result.undecided < 20


def test_an_algorithm_can_be_held_to_another_theorem():
    assert len(falsify("fifo", proof="srpt", **PATIENT).counterexample.instance) == 2


def test_options_outside_the_theorem_end_the_search_with_the_reason():
    result = falsify("round-robin", seconds=600)
    assert result.undecided == result.tried
    assert result.reason.startswith("round-robin needs")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "fifo has no guarantee"),
        ({"given": ["n > 1"]}, "conditions need a bound"),
        ({"bound": "cost >= 0", "proof": "srpt"}, "not both"),
    ],
)
def test_a_missing_or_doubled_claim_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        falsify("fifo", **options)


def test_an_instance_that_fails_the_bounds_premise_is_not_judged():
    result = falsify("srpt", "n > 1000 implies cost <= 0", seconds=600, tries=10)
    assert result.counterexample is None and result.undecided == result.tried == 10
