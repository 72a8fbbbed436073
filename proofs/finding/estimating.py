"""Estimating the best values numerically, by a cutting-plane method.

Each round chooses the best values that pass the cuts found so far, and then searches for points at which
those values fail. These points become new cuts.
"""

import math
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from fractions import Fraction
from functools import cached_property
from itertools import islice

from deltaphi.proofs.evaluation.arithmetic import fraction
from deltaphi.proofs.finding.choosing import Chooser
from deltaphi.proofs.finding.cuts import FAR, Cut, Gauge, Numbers
from deltaphi.proofs.finding.regions import REACH, Region
from deltaphi.proofs.finding.requirements import Requirement, gap_of
from deltaphi.proofs.finding.solver_cuts import SolverCuts
from deltaphi.proofs.finding.task import Demand, Task
from deltaphi.proofs.kernel.terms import TRUE, substitute
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.refuter.problem import exact

_BOXES = (8, 256, 10**5, 10**9)
_ROUNDS, _MOST_NEW, _MOST_KEPT, _STARTS = 80, 10, 4, 4
_POINTS_PER_AXIS, _MOST_POINTS, _POOLED = 80, 1200, 160
_NEAR = Fraction(1, 50)
TIGHT = 1e-7  # The room below which a cut counts as binding.


class Ending(Enum):
    """Why the search stopped."""

    SETTLED = auto()  # No cut is found that the values fail.
    UNSETTLED = auto()
    UNBOUNDED = auto()  # It settled at the edge of the largest box.
    IMPOSSIBLE = auto()  # No values in the largest box pass the cuts.


@dataclass(frozen=True)
class Estimate:
    """Values of the unknowns and the parameters, with the cuts that led to them, the newest last."""

    values: Numbers
    cuts: Sequence[Cut]
    ending: Ending
    gauge: Gauge
    error: float  # About how far the objective may be from the best.
    marked: Sequence[Cut] = ()  # More cuts with little room, whose points lie at marks.

    @property
    def runs_away(self) -> bool:
        """Whether a real unknown is so large that the best objective may only be approached in a limit."""
        return any(abs(self.values[name]) >= _BOXES[2] for name in self.gauge.moving)

    @property
    def creeps(self) -> bool:
        """Whether a binding cut is still getting stricter at the farthest point that the search can reach."""
        for cut in self.tight:
            nearer = cut
            for axis in cut.extreme:
                nearer = nearer.with_slot(axis, cut.place[axis].moved(cut.place[axis].coordinate * 0.9))
            gain = self.gauge.room(nearer, self.values) - self.gauge.room(cut, self.values)
            at_the_end = any(abs(cut.place[axis].coordinate) > REACH - 1 for axis in cut.extreme)
            if at_the_end and self.error < gain < FAR / 2:
                return True
        return False

    def at(self, values: Numbers) -> "Estimate":
        """The estimate at values that are known to very many digits, with its binding cuts refined there."""
        cuts = [self.gauge.descend(cut, values, cut.extreme, 1e-3) for cut in self.tight]
        return replace(
            self, values=values, cuts=[*[cut for cut in self.cuts if not cut.place], *cuts], error=1e-30
        )

    @cached_property
    def tight(self) -> list[Cut]:
        """The cuts that bind, moved to simple points. Of several with one direction, only the deepest."""
        lines = sorted(((*self.gauge.line(cut, self.values), cut) for cut in self.cuts), key=lambda it: it[0])
        kept: list[tuple[list[float], Cut]] = []
        for room, direction, cut in lines:
            alike = (
                max(abs(a - b) for a, b in zip(direction, other, strict=True)) < 1e-3 for other, _ in kept
            )
            if abs(room) < TIGHT and not any(alike):
                kept.append((direction, cut))
        return [self.gauge.tidy(cut, self.values, self.error) for _, cut in kept]


def estimate(
    task: Task,
    needs: Sequence[Requirement],
    fixed: Numbers,
    budget: Budget,
    earlier: Estimate | None = None,
    more: Iterable[Cut] = (),
    hasty: bool = False,
) -> Estimate:
    """The best values, where the parameters and perhaps some unknowns are `fixed`.

    It starts from the `earlier` estimate and `more` cuts. If `hasty`, it stops once it is worse than that.
    """
    search = _Search(task, needs, fixed, budget, earlier, more)
    return search.run(search.chooser.cost(earlier.values) + 1e-9 if hasty and earlier else math.inf)


def _bearing(cut: Cut, direction: Sequence[float], digits: int) -> object:
    """A key that is equal for cuts of one requirement whose directions agree to so many digits."""
    return cut.requirement, *[round(part, digits) for part in direction]


def _simplest_near(value: Fraction) -> Fraction:
    """The first fraction p/q that is within `_NEAR`/q^2 of a value: 3 for 2.99, and 10/3 for 3.3331."""
    options = (value.limit_denominator(most) for most in (1, 2, 4, 12, 100))
    return next((it for it in options if abs(it - value) < _NEAR / it.denominator**2), value)


def _of(need: Requirement, cuts: Iterable[Cut]) -> Iterable[Cut]:
    return (cut for cut in cuts if cut.requirement is need)


class _Search:
    def __init__(
        self,
        task: Task,
        needs: Sequence[Requirement],
        fixed: Numbers,
        budget: Budget,
        earlier: Estimate | None,
        more: Iterable[Cut],
    ) -> None:
        names = {unknown.value.name: unknown for unknown in task.aim.unknowns}
        moving = [name for name, unknown in names.items() if name not in fixed and not unknown.integer]
        self.task, self.needs, self.chance = task, needs, random.Random(0)
        self.gauge = Gauge(moving, budget)
        self.chooser = Chooser(task, fixed, self.gauge)
        self.solver = SolverCuts(needs, self.gauge)
        self.tolerance = 1e-24 if moving == [self.chooser.objective] else 1e-12
        self.values: Numbers = {**dict.fromkeys(names, 1), **(earlier.values if earlier else {}), **fixed}
        self.standing = [Cut(need, ()) for need in needs if not need.region.axes]
        self.cuts = list(dict.fromkeys([*self.standing, *(earlier.cuts if earlier else ()), *more]))
        self.pool: list[Cut] = []  # The points of the last survey that had the least room.
        self.surveyed: Numbers = self.values
        self.inhabitant: Cut | None = None
        self.refused: Numbers = {}  # The simple values that were last tried.

    def run(self, ceiling: float) -> Estimate:
        chooser, boxes = self.chooser, list(_BOXES)
        restarted = math.inf  # The cost at which other starts were last tried.
        while boxes[1:] and self._size() > boxes[0]:
            boxes.pop(0)
        if ceiling == math.inf:
            self.cuts += self._surveyed(descents=0)
        for _ in range(_ROUNDS):
            chooser.box = boxes[0]
            chosen = chooser.choose(self.cuts, self.values)
            if chooser.cost(chosen) > ceiling:
                break
            if chosen is None:
                if not boxes[1:]:
                    return self._result(Ending.IMPOSSIBLE)
                boxes.pop(0)
                continue
            self.values = chosen
            if (simple := self._simple_limit()) is not None:
                self.values = simple
                return self._result(Ending.SETTLED)
            # Far from the last survey, the values may be plainly wrong, and not worth polishing.
            stale = any(
                abs(chosen[name] - self.surveyed[name]) * 2 > 1 + abs(chosen[name]) for name in chooser.reals
            )
            if found := (
                self._pooled()
                or self._solved()
                or (self._surveyed(0) if stale else [])
                or self._nearby()
                or self._surveyed(_STARTS)
            ):
                self._add(found)
                continue
            other = None
            if chooser.was_local and abs(chooser.cost(chosen) - restarted) > 1e-6:
                other, restarted = chooser.afresh(self.cuts, chosen), chooser.cost(chosen)
            if other is not None and chooser.cost(other) < chooser.cost(chosen) - 1e-6:
                self.values = other
                continue
            if self._size() < 0.999 * boxes[0]:
                return self._result(Ending.SETTLED)
            if not boxes[1:]:
                unbounded = chooser.cost(chosen) < -0.999 * boxes[0]
                return self._result(Ending.UNBOUNDED if unbounded else Ending.SETTLED)
            # A helper may lie at the box's edge just because its value does not matter.
            chooser.box = boxes[1]
            wider = chooser.choose(self.cuts, chosen)
            if chooser.cost(wider) <= chooser.cost(chosen) - 1e-12:
                boxes.pop(0)
            elif chooser.shrinks or chooser.was_local:
                return self._result(Ending.SETTLED)
            else:
                chooser.shrinks = True
        return self._result(Ending.UNSETTLED)

    def _size(self) -> float:
        names = (*self.chooser.reals, *self.chooser.integers)
        return max((abs(float(self.values[name])) for name in names), default=0)

    def _result(self, ending: Ending) -> Estimate:
        scale = 1 + abs(float(self.values[self.chooser.objective]))
        marked = [cut for cut in self.pool if not cut.free][:_MOST_NEW]
        return Estimate(self.values, self.cuts, ending, self.gauge, 10 * self.tolerance * scale, marked)

    def _add(self, found: Sequence[Cut]) -> None:
        """Keep the new cuts, the old that have the least room, and the deepest in each direction."""
        old = [cut for cut in self.cuts if cut not in self.standing]
        if len(old) > (most := _MOST_KEPT * len(self.task.aim.unknowns)) and not self.chooser.integers:
            lines = {cut: self.gauge.line(cut, self.values) for cut in old}
            ranked = sorted(old, key=lambda cut: lines[cut][0])
            # A cut that is far from these values may be all that keeps the next choice from others.
            leaders: dict[object, Cut] = {}
            for cut in ranked:
                room, direction = lines[cut]
                leaders.setdefault(cut if abs(room) == FAR else _bearing(cut, direction, 1), cut)
            kept = {*ranked[:most], *leaders.values()}
            old = [cut for cut in old if cut in kept]
        self.cuts = list(dict.fromkeys([*self.standing, *old, *found]))

    def _failing(self, cuts: Iterable[Cut]) -> list[Cut]:
        """The deepest cuts that the values fail, but only one in each direction."""
        lines = sorted(((*self.gauge.line(cut, self.values), cut) for cut in cuts), key=lambda it: it[0])
        chosen: dict[object, Cut] = {}
        for room, direction, cut in lines:
            if room < -self.tolerance * (1 + self._size()) and cut not in self.cuts:
                key = cut if room == -FAR else _bearing(cut, direction, 2)
                chosen.setdefault(key, cut)
        return list(chosen.values())[:_MOST_NEW]

    def _deepened(self, cuts: Sequence[Cut], count: int, stride: float = 0.5) -> list[Cut]:
        """Descend from the first `count` cuts that can move, of which no two lie between the same marks."""
        starts: dict[object, Cut] = {}
        for cut in cuts:
            starts.setdefault((cut.requirement, *[(*slot[:2], bool(slot.share)) for slot in cut.place]), cut)
        gauge, values = self.gauge, self.values
        chosen = [cut for cut in starts.values() if cut.free][:count]
        return [
            gauge.climb(gauge.descend(gauge.climb(cut, values), values, (), stride), values) for cut in chosen
        ]

    def _pooled(self) -> list[Cut]:
        """The cuts kept from the last random sample that the current values fail."""
        return self._failing(cut for cut in self.pool if not self.gauge.passes(cut, self.values))

    def _solved(self) -> list[Cut]:
        """Cuts from z3 that the current values fail. The steps that are written out are asked last."""
        cuts = [self.solver.deep(need, self.values) for need in self.solver.needs if not need.demand.source]
        if found := self._failing(filter(None, cuts)):
            return [*found, *self._failing(self.gauge.climb(cut, self.values) for cut in found)]
        cuts = [self.solver.failed(need, self.values) for need in self.solver.needs if need.demand.source]
        found = self._failing(filter(None, cuts))
        return self._failing([*self._deepened(found, _STARTS), *found])

    def _simple_limit(self) -> Numbers | None:
        """Simple fractions just past the current values that z3 finds to work, if there are single steps.

        Where the hardest case is a limit, as at a strict inequality, the cuts only ever come near it.
        """
        name = self.chooser.objective
        simple = {it: _simplest_near(fraction(self.values[it])) for it in self.gauge.moving}
        values = {**self.values, **{it: exact(value) for it, value in simple.items()}}
        if not self.task.single_steps or name not in simple or values == self.refused:
            return None
        loss = self.chooser.cost(values) - self.chooser.cost(self.values)
        if not 0 < loss < _NEAR / simple[name].denominator ** 2:
            return None
        self.refused = values
        fails = not all(self.gauge.passes(cut, values) for cut in self.cuts) or any(
            self.solver.failed(need, values) for need in self.solver.needs
        )
        return None if fails else values

    def _nearby(self) -> list[Cut]:
        """Cuts that the current values fail, found by local search from the binding ones."""
        rooms = {cut: self.gauge.room(cut, self.values) for cut in self.cuts}
        binding = sorted((cut for cut in self.cuts if rooms[cut] < TIGHT), key=rooms.__getitem__)
        return self._failing(self._deepened(binding, 1 + len(self.gauge.moving), 0.05))

    def _surveyed(self, descents: int) -> list[Cut]:
        """Cuts that the current values fail, found at fresh random points or by local search from them."""
        regions: dict[Region, list[Requirement]] = {}
        for need in self.needs:
            if need.region.axes and need not in self.solver.needs:
                regions.setdefault(need.region, []).append(need)
        cuts, self.surveyed = [], self.values
        for region, needs in regions.items():
            count = min(_POINTS_PER_AXIS * len(region.axes), max(20, _MOST_POINTS // len(regions)))
            self.gauge.budget.spend("candidate", 4 * count * len(region.axes))
            places = dict.fromkeys(region.draw(self.values, self.chance) for _ in range(count))
            cuts += [Cut(need, place) for place in places if place is not None for need in needs]
        if not cuts:
            return self._inhabiting()
        self.inhabitant = min(cuts, key=lambda cut: len(cut.free))
        rooms = {cut: self.gauge.room(cut, self.values) for cut in cuts}
        ranked = sorted((cut for cut in cuts if rooms[cut] < FAR), key=rooms.__getitem__)
        self.pool = [
            cut for need in self.needs for cut in islice(_of(need, ranked), _POOLED // len(self.needs) + 5)
        ]
        return self._failing(ranked[:200]) or self._failing(self._deepened(ranked, descents))

    def _inhabiting(self) -> list[Cut]:
        """If no sampled point meets the hypotheses: cuts that require an earlier point to meet them."""
        if self.inhabitant is None:
            return []
        region, unknowns = self.inhabitant.requirement.region, {it.value for it in self.task.aim.unknowns}
        point, cuts = region.terms(self.inhabitant.place, {}), []
        nowhere = Region((), TRUE, frozenset(), frozenset())
        for given in region.given:
            met = substitute(given, point)
            if not unknowns.isdisjoint(met.symbols):
                need = Requirement(nowhere, gap_of(met), met.op in ("<", ">"), Demand((), TRUE), TRUE)
                cuts.append(Cut(need, ()))
        self.inhabitant = None
        return [cut for cut in cuts if not self.gauge.passes(cut, self.values)]
