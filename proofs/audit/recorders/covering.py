"""Runs of online set cover."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from deltaphi.proofs.audit.families import History, column, exact
from deltaphi.proofs.audit.recorders.base import Recorder, effort
from deltaphi.proofs.audit.scenes import Scene
from deltaphi.proofs.audit.settings import setting
from deltaphi.reference.problems.set_cover.optimum.cover import CoverCertificate
from deltaphi.reference.runners import Step
from deltaphi.reference.running import Run


class SetCoverRecorder(Recorder):
    """Adds `x[t, i]`, the solution before element t, and the optimum's `o[i]`."""

    noun = "element"
    # The state's growth is that of the last element, and the theorem's rule gives the next one's.
    reserved = ("x", "growth")

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._x = History([0] * self.instance.sets * self.is_affordable)

    @property
    def least_work(self) -> int:
        return 4 * int(self.instance.sets)

    def observe(self, step: Step) -> None:
        if self.has_room:
            assert isinstance(step.decision, Mapping)
            self.audited += 1
            self.keep_state(step)
            for index, value in step.decision.items():
                self._x.change(self.audited + 1, index + 1, exact(value))
            bits = max((value.denominator.bit_length() for value in step.decision.values()), default=0)
            # The potential has a term for each set that the optimum uses.
            used = min(self.instance.sets, self.events) / 50
            self.work += 3 * len(self.instance.elements[self.audited - 1]) * effort(bits) + used

    def scenes(self, run: Run) -> list[Scene]:
        found, shares = setting(self.algorithm, self.instance, run.rounded), optimal_cover(run)
        point = self.state_families() | found.point | {"n": self.audited, "x": self._x, "o": column(shares)}
        first_use: dict[int, int] = {}
        for element, sets in enumerate(self.instance.elements[: self.audited], 1):
            first_use = dict.fromkeys([index for index in sets if shares[index]], element) | first_use
        charged = [Fraction(0)] * (self.audited + 1)
        for index, element in first_use.items():
            charged[element] += shares[index] * self.instance.costs[index]
        cost = run.cost if self.audited == self.events else None
        ledger = {"charged": charged.__getitem__}
        return [
            Scene(self.theorem, point, {"n": int}, self.place, cost, found.unit, self.audited + 1, ledger)
        ]


def optimal_cover(run: Run) -> list[Fraction]:
    """The best solution known, with no set above 1."""
    assert run.optimum is not None and isinstance(run.optimum.certificate, CoverCertificate)
    return [min(share, Fraction(1)) for share in run.optimum.certificate.x]
