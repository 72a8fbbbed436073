"""The covering LP as a problem, and `CoverSolver`, the base class of its algorithms."""

from abc import abstractmethod
from collections.abc import Callable

from deltaphi.reference.parts import Parts
from deltaphi.reference.players import Player, Refusal
from deltaphi.reference.problem import Problem
from deltaphi.reference.problems.covering_lp.events import Cover, Program
from deltaphi.reference.problems.covering_lp.runner import CoveringRunner
from deltaphi.reference.problems.set_cover.instance import SetCoverInstance
from deltaphi.reference.problems.set_cover.optimum.cover import CoverCertificate, solve_cover


class OfflineCover(Problem):
    """Fractional set cover with all the elements known at once."""

    parts = Parts(SetCoverInstance, CoveringRunner, CoverCertificate, solve_cover, sizes=())


class CoverSolver(Player):
    """Solves a covering LP approximately, in rounds."""

    problem = OfflineCover
    on_round: Callable[[], None] = staticmethod(lambda: None)
    """To be called after each round. The runner sets it, for progress and observers."""

    @abstractmethod
    def decide(self, event: Program) -> Cover | Refusal:
        """Cover every element. Under a budget, cover each to 1 − delta within it, or refuse."""

    def so_far(self, event: Program) -> Cover | None:
        """A cover with prices from the rounds so far, if the solver can be stopped early."""
        return None
