"""The two analyses of the tutorial. The pytest plug-in verifies their proof files."""

from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deltaphi.adversaries.strategies import losses_instances
from deltaphi.proofs.audit import audit
from deltaphi.reference import LoadBalancingInstance, LossesInstance, load_algorithm


@pytest.fixture(scope="module")
def classes():
    with pytest.MonkeyPatch.context() as patch:
        for name in ("hedge", "graham"):
            patch.syspath_prepend(Path(__file__).parents[3] / "examples" / name)
        from graham import ListScheduling
        from hedge import Hedge
    return Hedge, ListScheduling


def passes(found):
    return found.holds and found.checks and not (found.violations or found.undecided or found.unchecked)


@settings(max_examples=30)
@given(losses=losses_instances(), eta=st.sampled_from(["1", "1/3", "1/100"]))
def test_hedge_passes_its_audit(classes, losses, eta):
    assert passes(audit(load_algorithm(classes[0], eta=eta), losses))


@settings(max_examples=30)
@given(sizes=st.lists(st.integers(0, 9), max_size=7), machines=st.integers(1, 4))
def test_list_scheduling_passes_its_audit(classes, sizes, machines):
    jobs = LoadBalancingInstance([[size] * machines for size in sizes], machines)
    assert passes(audit(load_algorithm(classes[1]), jobs))


def test_list_scheduling_meets_its_bound(classes):
    found = audit(load_algorithm(classes[1]), LoadBalancingInstance([[1] * 3] * 6 + [[3] * 3]))
    assert found.run.cost == found.guarantee
    assert found.guarantee.lower == 5


def test_list_scheduling_has_no_guarantee_on_unrelated_machines(classes):
    assert not audit(load_algorithm(classes[1]), LoadBalancingInstance([[1, 2]])).applies


def test_a_linear_update_is_not_hedge(classes):
    class Linear(classes[0]):
        def learn(self, event):
            self.weights = [w * (1 - self.eta * y) for w, y in zip(self.weights, event.losses, strict=True)]

    found = audit(load_algorithm(Linear, eta="1/2"), LossesInstance([[0, 0], [0, Fraction(1, 2)]]))
    assert (found.violations[0].step, found.violations[0].event) == ("update", 2)


def test_taking_turns_is_not_list_scheduling(classes):
    class InTurn(classes[1]):
        placed = -1

        def decide(self, event):
            self.placed += 1
            return self.placed % len(self.loads)

    found = audit(load_algorithm(InTurn), LoadBalancingInstance([[3, 3], [1, 1], [1, 1]]))
    assert (found.violations[0].step, found.violations[0].event) == ("least", 3)
