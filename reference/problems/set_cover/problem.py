"""The problem of online fractional set cover, and `OnlineCover`, the base class of its algorithms."""

from abc import abstractmethod
from collections.abc import Mapping

from deltaphi.reference.numbers import Rational
from deltaphi.reference.parts import Parts
from deltaphi.reference.players import Player
from deltaphi.reference.problem import Problem
from deltaphi.reference.problems.set_cover.events import Element
from deltaphi.reference.problems.set_cover.instance import SetCoverInstance
from deltaphi.reference.problems.set_cover.optimum.cover import CoverCertificate, solve_cover
from deltaphi.reference.problems.set_cover.reading import LAYOUTS
from deltaphi.reference.problems.set_cover.runner import SetCoverRunner


class SetCover(Problem):
    """Elements arrive, and each must be covered to 1 by raising its sets. The cost is that of the sets."""

    parts = Parts(SetCoverInstance, SetCoverRunner, CoverCertificate, solve_cover, LAYOUTS, sizes=(1,))


class OnlineCover(Player):
    """Covers elements fractionally as they arrive. Made as `Class(sets, **options)`."""

    problem = SetCover

    @abstractmethod
    def decide(self, event: Element) -> Mapping[int, Rational]:
        """Return the new x of each set that is raised. The element's sets must then add up to at least 1."""
