"""Attacking an LP solver, on the instances of set cover."""

from collections.abc import Mapping
from typing import ClassVar

from deltaphi.adversaries.adversary import Adversary
from deltaphi.adversaries.problems.set_cover import SetCoverTactics
from deltaphi.reference.players import Algorithm


class CoveringTactics(SetCoverTactics):
    """The tactics of set cover without its adversary. Sets may have different costs if the solver allows."""

    adversaries: ClassVar[Mapping[str, Adversary]] = {}
    most_events = 12

    def has_unit_costs(self, algorithm: Algorithm) -> bool:
        return algorithm.unit_costs or algorithm.name == "covering-lp-feasibility"

    def nearest_reference(self, algorithm: Algorithm) -> str:
        return "covering-lp-feasibility" if "budget" in algorithm.options else "covering-lp"


TACTICS = CoveringTactics()
