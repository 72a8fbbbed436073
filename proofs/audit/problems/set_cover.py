"""Runs of online set cover."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from deltaphi.proofs.audit.families import Column, History, Sparse, exact
from deltaphi.proofs.audit.recording import Recorder, Setting
from deltaphi.proofs.audit.scenes import Scene
from deltaphi.reference.instances import SetCoverInstance
from deltaphi.reference.numbers.rounding import GRID_ALLOWANCE
from deltaphi.reference.players import Algorithm
from deltaphi.reference.problems.set_cover.optimum.cover import CoverCertificate
from deltaphi.reference.runners import Step
from deltaphi.reference.running import Run

_WORK_PER_SET, _WORK_PER_ENTRY = 20, 8


class SetCoverRecorder(Recorder):
    """Adds `x[t, i]`, the solution before element t, and the optimum's `o[i]`."""

    noun = "element"
    # The state's growth is that of the last element, and the theorem's rule gives the next one's.
    reserved = ("x", "growth")
    of_rival = ("o",)
    claims = ("sum(i in 1..m: x[n + 1, i]) <= bound",)

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._x = History([0] * self.instance.sets if self.is_affordable else [])

    @classmethod
    def setting(cls, algorithm: Algorithm, instance: Any, rounded: bool = True) -> Setting:
        allowance = GRID_ALLOWANCE if rounded and not algorithm.exact else Fraction(0)
        point = {
            **algorithm.options,
            **sizes(instance),
            "member": incidence(instance),
            "allowance": allowance,
        }
        return Setting(point, instance.costs[0])

    @property
    def least_work(self) -> int:
        """The work of one element. Several lines go through all sets, however few elements are checked."""
        return _WORK_PER_SET * int(self.instance.sets)

    @property
    def whole_work(self) -> float:
        return max(self.spread.whole, self.least_work)

    def observe(self, step: Step) -> None:
        assert isinstance(step.decision, Mapping)
        self.keep_state(step)
        for index, value in step.decision.items():
            self._x.change(step.number + 1, index + 1, exact(value))
        bits = max((value.denominator.bit_length() for value in step.decision.values()), default=0)
        # The potential has a term for each set that the optimum uses.
        used = min(self.instance.sets, len(self.instance)) / 50
        raised = _WORK_PER_ENTRY * len(self.instance.elements[step.number - 1]) * (1 + bits / 8192)
        self.count(raised + used + self.least_work / len(self.instance))

    def scenes(self, run: Run) -> list[Scene]:
        found, shares = self.setting(self.algorithm, self.instance, run.rounded), optimal_cover(run)
        point = self.state_families() | found.point | {"x": self._x, "o": Column(shares)}
        first_use: dict[int, int] = {}
        for element, sets in enumerate(self.instance.elements, 1):
            for index in sets:
                first_use.setdefault(index, element)
        charged = [Fraction(0)] * (self.events + 1)
        for index, element in first_use.items():
            if shares[index]:
                charged[element] += shares[index] * self.instance.costs[index]
        booked = self.events + 1, {"charged": charged.__getitem__}, self.spread.sample
        return [Scene(self.theorem, point, {"n": int}, self.place, run.cost, found.unit, *booked)]


def sizes(instance: SetCoverInstance) -> dict[str, int]:
    """The sets `m`, the elements `n`, and the most sets of an element `f`."""
    return {"m": instance.sets, "n": len(instance), "f": max(map(len, instance.elements), default=1)}


def incidence(instance: SetCoverInstance) -> Sparse:
    """The family that is 1 at `[t, i]` if element t lies in set i, and otherwise 0."""
    return Sparse([dict.fromkeys(sets, 1) for sets in instance.elements])


def optimal_cover(run: Run) -> list[Fraction]:
    """The best solution known, with no set above 1."""
    assert run.optimum is not None and isinstance(run.optimum.certificate, CoverCertificate)
    return [min(share, Fraction(1)) for share in run.optimum.certificate.x]


RECORDER = SetCoverRecorder
