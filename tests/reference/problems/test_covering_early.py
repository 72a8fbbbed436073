import json
import random
from fractions import Fraction

import pytest

from deltaphi.proofs.audit.auditing import audit
from deltaphi.reference import SetCoverInstance, load_algorithm, run
from deltaphi.reference.numbers.cover_weights import CoverWeights
from deltaphi.reference.problems.covering_lp import runner
from deltaphi.reference.runners.base import Early


def program(costs, elements=30, sets=300):
    draws = random.Random(1)
    rows = [draws.sample(range(sets), 25) for _ in range(elements)]
    return SetCoverInstance(sets, rows, draws.choices(costs, k=sets))


def interrupt_at(step):
    def progress(done, total):
        if done == step:
            raise KeyboardInterrupt

    return progress


@pytest.mark.parametrize("costs", [[1], [1, 2, 3], [0, 1, 10**30, 10**30 + 1]])
def test_the_shortlist_gives_the_sets_that_sorting_all_of_them_gives(costs):
    instance = program(costs)
    costs = list(map(int, instance.costs))
    weights = CoverWeights(instance.elements, costs, Fraction(1, 1000), exact=False)
    members = {index: found for index in range(300) if (found := weights.members(index).tolist())}
    shortlisted = 0
    for _ in range(120):
        of_element = weights.values().numerators
        of_set = {index: sum(of_element[element] for element in members[index]) for index in members}
        order = sorted(members, key=lambda index: Fraction(costs[index], of_set[index]))
        found = weights.cheapest(weights.total)
        assert [*found.before, found.last] == order[: len(found.before) + 1]
        assert 0 < weights.total - sum(of_set[index] for index in found.before) <= of_set[found.last]
        shortlisted += len(weights._shortlist.indices) < len(members)
        weights.shrink(found.covered, Fraction(1, 100))
    assert shortlisted


@pytest.mark.parametrize("step", [1, 2, 40])
def test_ctrl_c_gives_a_cover_and_prices_that_enclose_the_optimum(step):
    instance = program([1, 2, Fraction(7, 3)])
    result = run("covering-lp", instance, early=Early(), progress=interrupt_at(step))
    assert all(sum(result.decisions[index] for index in row) >= 1 for row in instance.elements)
    assert (result.to_json()["stopped"], result.optimum) == ("interrupt", None)
    whole = run(load_algorithm("covering-lp", delta="1/2"), instance, with_optimum=False)
    assert 0 < result.runner.lower_bound <= whole.cost.lower
    assert whole.runner.lower_bound <= result.cost.lower


def test_ctrl_c_passes_through_unless_an_early_answer_is_wanted_and_there():
    with pytest.raises(KeyboardInterrupt):
        run("covering-lp", program([1]), progress=interrupt_at(2))
    with pytest.raises(KeyboardInterrupt):
        run("covering-lp-feasibility", program([1]), early=Early(), progress=interrupt_at(2))


def test_a_run_that_is_out_of_time_does_not_pass_its_audit():
    found = audit("covering-lp", program([1, 2], elements=8), early=Early(1e-9))
    assert (found.status, found.guarantee, found.run.runner.stopped) == ("incomplete", None, "timeout")
    assert found.run.ratio.lower >= 1
    json.dumps(found.to_json())


def test_telling_the_gap_does_not_change_the_answer(monkeypatch):
    monkeypatch.setattr(runner, "_FIRST_LOOK_SECONDS", -1)
    algorithm, instance, told = load_algorithm("covering-lp", delta="1/2"), program([1, 2]), []
    watched = run(algorithm, instance, with_optimum=False, early=Early(tell=told.append))
    assert "certified gap of" in told[0]
    assert watched.to_json(True) == run(algorithm, instance, with_optimum=False).to_json(True)
