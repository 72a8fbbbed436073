"""The problem of voting with experts' advice, and `Voter`, the base class of its algorithms."""

from abc import abstractmethod

from deltaphi.reference.parts import Parts
from deltaphi.reference.players import Player, Sample
from deltaphi.reference.problem import Problem
from deltaphi.reference.problems.experts.events import Advice, Outcome
from deltaphi.reference.problems.experts.instance import ExpertsInstance
from deltaphi.reference.problems.experts.optimum import ExpertCertificate, best_expert
from deltaphi.reference.problems.experts.reading import LAYOUTS
from deltaphi.reference.problems.experts.runner import ExpertsRunner


class Experts(Problem):
    """Yes-or-no questions come with the predictions of experts. The cost is the number of mistakes."""

    by_regret = True
    parts = Parts(ExpertsInstance, ExpertsRunner, ExpertCertificate, best_expert, LAYOUTS, sizes=(1,))


class Voter(Player):
    """Answers yes-or-no questions with experts' advice. Made as `Class(experts, **options)`."""

    problem = Experts

    @abstractmethod
    def decide(self, event: Advice) -> int | Sample:
        """Vote 1 or 0. A randomised rule returns a sample with the weights of 0 and of 1."""

    @abstractmethod
    def learn(self, event: Outcome) -> None:
        """Take in the outcome."""
