"""Users' classes: sound rivals, rules with a planted bug, and rules that fail."""

import os
import time
from bisect import bisect
from fractions import Fraction
from itertools import accumulate

from deltaphi.reference import FlowTimeInstance, load_algorithm, play
from deltaphi.reference.players import Refusal, Sample
from deltaphi.reference.problems.covering_lp.problem import CoverSolver
from deltaphi.reference.problems.experts.algorithms.weighted_majority import WeightedMajority
from deltaphi.reference.problems.experts.problem import Voter
from deltaphi.reference.problems.flow_time.events import Arrival, Completion, Shares
from deltaphi.reference.problems.flow_time.problem import Scheduler
from deltaphi.reference.problems.load_balancing.algorithms.softmax_greedy import SoftmaxGreedy
from deltaphi.reference.problems.load_balancing.problem import Balancer
from deltaphi.reference.problems.losses.problem import Picker
from deltaphi.reference.problems.set_cover.algorithms.set_cover import FractionalSetCover
from deltaphi.reference.problems.set_cover.problem import OnlineCover


class Fifo(Scheduler):
    pick = 0

    def __init__(self):
        self.jobs = []

    def decide(self, event):
        stopped = dict.fromkeys(self.jobs, 0)
        if isinstance(event, Arrival):
            self.jobs.append(event.job)
        elif isinstance(event, Completion):
            self.jobs.remove(event.job)
        return Shares(stopped | ({self.jobs[self.pick]: 1} if self.jobs else {}))


class Lifo(Fifo):
    pick = -1


class ShortestOriginalSize(Fifo):
    """SRPT that forgets to subtract the work done."""

    clairvoyant = True

    def __init__(self):
        super().__init__()
        self.sizes = {}

    def decide(self, event):
        decision = super().decide(event)
        if isinstance(event, Arrival):
            self.sizes[event.job] = event.size
        best = {min(self.jobs, key=self.sizes.get): 1} if self.jobs else {}
        return Shares(dict.fromkeys(decision.changes, 0) | best)


class Crowded(Fifo):
    def decide(self, event):
        if len(self.jobs) == 2 and isinstance(event, Arrival):
            raise OverflowError("no room for a third job")
        return super().decide(event)


class Exits(Fifo):
    def decide(self, event):
        os._exit(1)


class Hangs(Fifo):
    step_seconds = 0.3

    def decide(self, event):
        while len(self.jobs) == 2:
            pass
        return super().decide(event)


class HangsInASimulation(Hangs):
    def decide(self, event):
        while len(self.jobs) == 2:
            play(load_algorithm("srpt"), FlowTimeInstance([0] * 50, [1] * 50))
        return super().decide(event)


class Sleeps(Fifo):
    step_seconds = 600

    def decide(self, event):
        print("asleep", flush=True)
        time.sleep(60)


class NeverStops(CoverSolver):
    def decide(self, event):
        while True:
            self.on_round()


class Chatty(Fifo):
    def decide(self, event):
        print("thinking")
        return super().decide(event)


class FollowTheLeader(Voter):
    def __init__(self, experts):
        self.mistakes = [0] * experts

    def decide(self, event):
        self.predictions = event.predictions
        return event.predictions[self.mistakes.index(min(self.mistakes))]

    def learn(self, event):
        self.mistakes = [
            m + (p != event.outcome) for m, p in zip(self.mistakes, self.predictions, strict=True)
        ]


class AlwaysYes(FollowTheLeader):
    def decide(self, event):
        super().decide(event)
        return 1


class VotesTwo(FollowTheLeader):
    def decide(self, event):
        return super().decide(event) if sum(self.mistakes) < 2 else 2


class LearnsOnlyFromYes(WeightedMajority):
    def learn(self, event):
        if event.outcome:
            super().learn(event)


class WrongSign(Picker):
    randomized = True

    def __init__(self, experts, eta):
        self.weights, self.eta = [Fraction(1)] * experts, eta

    def decide(self, event):
        return Sample(bisect(list(accumulate(self.weights)), event.draw * sum(self.weights)), self.weights)

    def learn(self, event):
        self.weights = [w * (1 + self.eta * y) for w, y in zip(self.weights, event.losses, strict=True)]


class LeastLoaded(Balancer):
    def __init__(self, machines):
        self.loads = [0] * machines

    def decide(self, event):
        machine = self.choose([at for at, time in enumerate(event.times) if time is not None], event)
        self.loads[machine] += event.times[machine]
        return machine

    def choose(self, allowed, event):
        return min(allowed, key=self.loads.__getitem__)


class LastMachine(LeastLoaded):
    def choose(self, allowed, event):
        return allowed[-1]


class RandomMachine(LeastLoaded):
    randomized = True

    def choose(self, allowed, event):
        return allowed[int(event.draw * len(allowed))]


class RemembersRuns(OnlineCover):
    """Buys more in each run than in the one before."""

    runs = 0

    def __init__(self, sets):
        RemembersRuns.runs += 1

    def decide(self, event):
        return dict.fromkeys(event.sets, self.runs)


class ForgetsLoads(SoftmaxGreedy):
    def decide(self, event):
        self.loads = [Fraction(0)] * len(self.loads)
        return super().decide(event)


class Timid(SoftmaxGreedy):
    def decide(self, event):
        return Refusal("it looks full") if any(self.loads) else super().decide(event)


class BuysTheFirst(OnlineCover):
    def __init__(self, sets):
        self.bought = set()

    def decide(self, event):
        if self.bought & set(event.sets):
            return {}
        self.bought.add(event.sets[0])
        return {event.sets[0]: 1}


class JumpsAtFirst(FractionalSetCover):
    """Buys one set outright when none of the element's sets has been raised yet."""

    def decide(self, event):
        if not any(self.x[index] for index in event.sets):
            self.x[event.sets[0]] = Fraction(1)
            return {event.sets[0]: 1}
        return super().decide(event)
