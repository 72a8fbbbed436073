"""For each algorithm, a bug makes the audit fail at the event where it first acts."""

from fractions import Fraction

import pytest

from deltaphi.proofs.audit import audit, walking
from deltaphi.reference import (
    Arrival,
    Enclosure,
    ExpertsInstance,
    FlowTimeInstance,
    LoadBalancingInstance,
    LossesInstance,
    Refusal,
    Sample,
    SetCoverInstance,
    Shares,
    load_algorithm,
)
from deltaphi.reference.numbers.cover_weights import CoverWeights
from deltaphi.reference.problems.experts.algorithms.adaptive_weighted_majority import AdaptiveWeightedMajority
from deltaphi.reference.problems.experts.algorithms.halving import Halving
from deltaphi.reference.problems.experts.algorithms.randomized_weighted_majority import (
    RandomizedWeightedMajority,
)
from deltaphi.reference.problems.experts.algorithms.weighted_majority import WeightedMajority
from deltaphi.reference.problems.flow_time.algorithms.round_robin import RoundRobin
from deltaphi.reference.problems.flow_time.algorithms.srpt import ShortestRemainingTime
from deltaphi.reference.problems.load_balancing.algorithms.softmax_greedy import SoftmaxGreedy
from deltaphi.reference.problems.losses.algorithms.multiplicative_weights import MultiplicativeWeights
from deltaphi.reference.problems.set_cover.algorithms.set_cover import FractionalSetCover


class NeverPreempts(ShortestRemainingTime):
    def decide(self, event):
        if isinstance(event, Arrival):
            self.active.append((event.size, event.job))
        else:
            self.active.pop(0)
            self.active.sort()
        return Shares({self.active[0][1]: 1} if self.active else {})


class FavoursTheThird(RoundRobin):
    def decide(self, event):
        return Shares({event.job: 1 + (event.job == 2)} if isinstance(event, Arrival) else {})


class BuysWholeSets(FractionalSetCover):
    def decide(self, event):
        raised = super().decide(event)
        if self.arrived == 2:
            raised = dict.fromkeys(raised, 1)
            self.x = [raised.get(index, value) for index, value in enumerate(self.x)]
        return raised


class BuysOneSet(FractionalSetCover):
    def decide(self, event):
        return {event.sets[0]: 1} if self.arrived == 1 else super().decide(event)


class IgnoresLoads(SoftmaxGreedy):
    def decide(self, event):
        super().decide(event)
        return 0


class KeepsLoadsOnDoubling(SoftmaxGreedy):
    def decide(self, event):
        kept, target = [load * self.target for load in self.loads], self.target
        if 0 < target < min(event.times):
            self.target *= 2
            self.loads = [load / self.target for load in kept]
        return super().decide(event)


class Triples(SoftmaxGreedy):
    def decide(self, event):
        if 0 < self.target < min(event.times):
            self.target *= 3
            self.loads = [Fraction(0)] * len(self.loads)
        return super().decide(event)


class GivesUp(SoftmaxGreedy):
    def decide(self, event):
        return Refusal("too full") if any(self.loads) else super().decide(event)


class TieIsNo(Halving):
    def decide(self, event):
        super().decide(event)
        return int(2 * sum(event.predictions[expert] for expert in self.remaining) > len(self.remaining))


class LearnsOnlyFromMistakes(WeightedMajority):
    def learn(self, event):
        if self.weights.at_least_half(self.predictions) != event.outcome:
            super().learn(event)


class HasNoFloor(AdaptiveWeightedMajority):
    def learn(self, event):
        self.weights.shrink([prediction != event.outcome for prediction in self.predictions])


class CountsHeads(RandomizedWeightedMajority):
    def decide(self, event):
        yes = sum(event.predictions)
        return Sample(super().decide(event).choice, (len(event.predictions) - yes, yes))


class IgnoresGains(MultiplicativeWeights):
    def learn(self, event):
        self.weights.shrink([max(loss, 0) for loss in event.losses], self.eta)


class UsesDoubles(WeightedMajority):
    def __init__(self, experts, epsilon):
        super().__init__(experts, epsilon)
        self.doubles = [1.0] * experts

    def learn(self, event):
        super().learn(event)
        pairs = zip(self.doubles, self.predictions, strict=True)
        self.doubles = [weight if vote == event.outcome else weight / 2 for weight, vote in pairs]

    def state(self):
        return {"weights": self.doubles}


VOTES = ExpertsInstance([[1, 0, 0], [1, 1, 0], [0, 1, 1]], [1, 1, 0])
CHAIN = SetCoverInstance(4, [[0, 1], [1, 2], [2, 3]])
BUGS = [
    (NeverPreempts, {}, FlowTimeInstance([0, 1, 2], [5, 9, 1]), "shortest", 3),
    (FavoursTheThird, {"speed": 3}, FlowTimeInstance([0, 1, 2], [9, 9, 9]), "runs", 3),
    (BuysWholeSets, {}, CHAIN, "slight", 2),
    (BuysOneSet, {}, CHAIN, "rounding", 2),
    (IgnoresLoads, {"target": 4}, LoadBalancingInstance([[1, 3], [1, 3], [2, 2]]), "greedy", 3),
    (GivesUp, {"target": 4}, LoadBalancingInstance([[1, 3], [1, 3], [2, 2]]), "greedy", 2),
    (KeepsLoadsOnDoubling, {}, LoadBalancingInstance([[4, 10], [6, 7]]), "greedy", 2),
    (Triples, {}, LoadBalancingInstance([[2, 5], [5, 2], [3, 3]]), "doubling", 3),
    (TieIsNo, {}, ExpertsInstance([[1, 1, 0], [1, 0, 0]], [1, 1]), "majority", 2),
    (LearnsOnlyFromMistakes, {}, VOTES, "update", 2),
    (HasNoFloor, {}, ExpertsInstance([[1, 0]] * 6, [1] * 6), "update", 4),
    (CountsHeads, {}, VOTES, "expectation", 2),
    (IgnoresGains, {}, LossesInstance([[0, 1], [1, 0], [1, -1]]), "update", 3),
    (UsesDoubles, {"epsilon": "1/2"}, ExpertsInstance([[1, 0]] * 1100, [1] * 1100), "update", 1075),
]


@pytest.mark.parametrize(("player", "options", "instance", "step", "event"), BUGS)
@pytest.mark.parametrize("trial", [walking._TRIAL_WORK, 0], ids=["singly", "in rows"])
def test_a_planted_bug_fails_at_its_event(monkeypatch, trial, player, options, instance, step, event):
    monkeypatch.setattr(walking, "_TRIAL_WORK", trial)
    first = audit(load_algorithm(player, **options), instance).violations[0]
    assert (first.step, first.event) == (step, event)
    assert first.left is not None and first.right is not None


@pytest.mark.parametrize(
    ("name", "options"), [("covering-lp", {}), ("covering-lp-feasibility", {"budget": 3})]
)
@pytest.mark.parametrize(("factor", "step"), [(0, "rounding"), (2, "update")])
def test_a_solver_that_updates_wrongly_fails_at_that_round(monkeypatch, name, options, factor, step):
    shrink, calls = CoverWeights.shrink, []

    def wrong_once(weights, losses, rate):
        calls.append(None)
        shrink(weights, losses, rate * (factor if len(calls) == 2 else 1))

    monkeypatch.setattr(CoverWeights, "shrink", wrong_once)
    cycle = SetCoverInstance(5, [[index, (index + 1) % 5] for index in range(5)])
    first = audit(load_algorithm(name, delta="1/4", **options), cycle).violations[0]
    assert (first.step, first.event) == (step, 2)


def test_a_violation_names_the_line_the_indices_and_both_sides():
    first = audit(load_algorithm(LearnsOnlyFromMistakes), VOTES).violations[0]
    assert first.text in first.path.read_text().splitlines()[first.line - 1]
    assert (first.place, first.indices, first.relation) == ("step 2", {"t": 2, "i": 3}, "==")
    assert (first.left, first.right) == (
        Enclosure.exactly(Fraction(9, 10)),
        Enclosure.exactly(Fraction(81, 100)),
    )


def test_the_step_inequality_and_the_conclusion_can_fail_too():
    jobs = FlowTimeInstance([0, 1], [5, 1])
    found = audit("fifo", jobs, proof="srpt")
    assert [violation.step for violation in found.violations] == ["shortest", "amortised", "show"]
    assert found.holds is False
