"""The problem of following experts who suffer losses, and `Picker`, the base class of its algorithms."""

from abc import abstractmethod
from typing import ClassVar

from deltaphi.reference.parts import Parts
from deltaphi.reference.players import Player, Sample
from deltaphi.reference.problem import Problem
from deltaphi.reference.problems.experts.optimum import ExpertCertificate, best_expert
from deltaphi.reference.problems.losses.events import Losses, Turn
from deltaphi.reference.problems.losses.instance import LossesInstance
from deltaphi.reference.problems.losses.reading import LAYOUTS
from deltaphi.reference.problems.losses.runner import LossesRunner


class ExpertLosses(Problem):
    """In each turn one expert is followed, and then all losses are shown. The cost is the loss suffered."""

    by_regret = True
    decides_first = True
    parts = Parts(LossesInstance, LossesRunner, ExpertCertificate, best_expert, LAYOUTS, sizes=(1,))


class Picker(Player):
    """Follows one expert in each turn, and suffers its loss. Made as `Class(experts, **options)`."""

    problem = ExpertLosses
    takes_scaled: ClassVar[bool] = False
    """Whether the losses may come as a `Scaled`, which spares a fraction each. It is not inherited."""

    @abstractmethod
    def decide(self, event: Turn) -> int | Sample:
        """Pick an expert. A randomised rule returns a sample with the weight of each expert."""

    @abstractmethod
    def learn(self, event: Losses) -> None:
        """Take in the losses."""
