"""Cuts: the conditions that single points put on the unknowns, and the search for stricter ones.

A cut is a requirement `gap >= 0` at one point of its region. For `x^2 <= c*x`, the point x = 2 gives the cut
`2*c - 4 >= 0`. A cut's room is its gap divided by the length of the gap's gradient in the unknowns: about how
far they can move before the cut fails. It is negative if the cut fails already. A cut with less room is
called deeper. `regions.py` explains marks, slots and shares.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from flint import fmpq
from scipy.optimize import minimize

from deltaphi.proofs.evaluation import Undefined, as_ball
from deltaphi.proofs.evaluation.arithmetic import fraction, is_exact
from deltaphi.proofs.finding.regions import REACH, Place, Slot
from deltaphi.proofs.finding.requirements import Requirement
from deltaphi.proofs.kernel.terms import Term
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.refuter.problem import exact, nearby

Numbers: TypeAlias = Mapping[str, Any]
"""Exact values of the unknowns and the parameters, by name."""

FAR = 1e100  # The room of a cut that no small change of the unknowns bears on.
EXTREME = 11.0  # Past this coordinate, a point stands for a limit.
_NUDGE, _VAST = fmpq(1, 2**100), fmpq(10**200)


class Cut(NamedTuple):
    """A requirement at one point of its region. `place` gives the point, with one slot for each variable."""

    requirement: Requirement
    place: Place

    @property
    def free(self) -> list[int]:
        """The positions of the variables that do not lie exactly at a mark, and so can be moved smoothly."""
        return [position for position, slot in enumerate(self.place) if slot.share]

    @property
    def extreme(self) -> list[int]:
        """The axes on which the point is very near a mark or very far out, and so stands for a limit."""
        return [position for position in self.free if abs(self.place[position].coordinate) > EXTREME]

    def is_whole(self, position: int) -> bool:
        """Whether an axis is that of an integer."""
        return self.requirement.region.axes[position].variable.integer

    def approach(self, small: Term) -> dict[int, Term]:
        """Shares for the extreme axes, which reach their limits as a small positive term goes to 0."""
        slots = {position: self.place[position] for position in self.extreme}
        return {
            position: small if slot.coordinate < 0 else 1 - small if slot.is_between else 1 / small
            for position, slot in slots.items()
        }

    def with_slot(self, position: int, slot: Slot) -> "Cut":
        """The cut with one variable placed elsewhere."""
        return self._replace(place=(*self.place[:position], slot, *self.place[position + 1 :]))


class Gauge:
    """Computes the gap, slopes and room of cuts. `moving` names the real unknowns that may vary."""

    def __init__(self, moving: Sequence[str], budget: Budget) -> None:
        self.moving, self.budget = moving, budget

    def gap(self, cut: Cut, values: Numbers) -> fmpq | None:
        """The cut's gap at these values. None if the point is outside its region, or the ball too wide.

        A gap that is undefined counts as a huge negative number.
        """
        region, term = cut.requirement.region, cut.requirement.gap
        self.budget.spend("candidate", len(cut.place) / 2)
        self.budget.spend("node", region.size + term.size)
        self.budget.check()
        if (at := region.evaluator(cut.place, values)) is None:
            return None
        try:
            value = at.value(term)
        except Undefined:
            return -_VAST
        if is_exact(value):
            return max(-_VAST, min(_VAST, fmpq(value)))
        ball = as_ball(value)
        if not (ball > 0 or ball < 0):
            return fmpq(0) if abs(ball) < 1 else None
        return fmpq(nearby(ball) or 0) if abs(ball) < _VAST else _VAST if ball > 0 else -_VAST

    def passes(self, cut: Cut, values: Numbers) -> bool:
        """Whether the values meet the cut."""
        gap = self.gap(cut, values)
        return gap is None or gap > 0 or (gap == 0 and not cut.requirement.strict)

    def nearly_passes(self, cut: Cut, values: Numbers, slack: float) -> bool:
        """Whether the values meet the cut, or would after a move of about `slack` at most.

        The moved values are tested too, since the room is a linear estimate and misleads near a pole.
        """
        if self.passes(cut, values):
            return True
        room, direction = self.line(cut, values)
        moves = zip(self.moving, direction, strict=True)
        moved = {name: values[name] + exact((1e-30 - 2 * room) * part) for name, part in moves}
        # Just past a strict limit, such as r > 1, the other cuts may pass for no good reason.
        return room >= (0 if cut.requirement.strict else -slack) and self.passes(cut, {**values, **moved})

    def slopes(self, cut: Cut, values: Numbers, gap: fmpq) -> list[fmpq]:
        """The rate at which the gap changes with each moving unknown."""
        rates = []
        for name in self.moving:
            moved = self.gap(cut, {**values, name: values[name] + _NUDGE})
            rates.append(fmpq(0) if moved is None or abs(moved) == _VAST else (moved - gap) / _NUDGE)
        return rates

    def line(self, cut: Cut, values: Numbers) -> tuple[float, list[float]]:
        """The cut linearised at the values: its room, and the unit direction in which the room grows.

        Unlike the gap, the room does not vanish at a point where the inequality is tight whatever the values.
        """
        gap = self.gap(cut, values)
        rates = [] if gap is None or abs(gap) == _VAST else self.slopes(cut, values, gap)
        steepest = max(map(abs, rates), default=0)
        if gap is None or abs(gap) >= steepest * exact(FAR):
            fails = gap is not None and (gap < 0 or (gap == 0 and cut.requirement.strict))
            return -FAR if fails else FAR, [0.0] * len(self.moving)
        direction = [float(rate / steepest) for rate in rates]
        length = math.hypot(*direction)
        return float(gap / steepest) / length, [part / length for part in direction]

    def room(self, cut: Cut, values: Numbers) -> float:
        """About how far the unknowns can move before the cut fails. Negative if it fails already."""
        return self.line(cut, values)[0]

    def descend(self, cut: Cut, values: Numbers, held: Sequence[int] = (), stride: float = 0.5) -> Cut:
        """A cut nearby with as little room as a local search finds. The `held` axes stay as they are."""
        free = [position for position in cut.free if position not in held]

        def moved(coordinates: Sequence[float]) -> Cut:
            place = list(cut.place)
            for position, coordinate in zip(free, coordinates, strict=True):
                place[position] = place[position].moved(coordinate)
            return cut._replace(place=tuple(place))

        room = self.room(cut, values)
        if not free or abs(room) == FAR:
            return cut
        start = [cut.place[position].coordinate for position in free]
        corners = [
            [at + stride if axis == moving else at for axis, at in enumerate(start)]
            for moving in range(len(free))
        ]
        found = minimize(
            lambda coordinates: self.room(moved(coordinates), values),
            start,
            method="Nelder-Mead",
            options={
                "initial_simplex": [start, *corners],
                "xatol": math.inf if len(free) > 1 else 1e-3,
                "fatol": min(abs(room), 1) * 1e-7,
                "maxfev": 40 + 40 * min(len(free), 6),
            },
        )
        return moved(found.x) if found.fun < room else cut

    def climb(self, cut: Cut, values: Numbers) -> Cut:
        """Move single variables to marks, to limits or to the next integer, while that leaves less room."""
        room = self.room(cut, values)
        for _ in range(4):
            before = cut
            for position in cut.free:
                for slot in _neighbours(cut, position):
                    other = cut.with_slot(position, slot)
                    if (less := self.room(other, values)) < room or (less == room and not slot.share):
                        cut, room = other, less
                        break
            if cut is before:
                break
        return cut

    def tidy(self, cut: Cut, values: Numbers, tolerance: float) -> Cut:
        """Move the point to marks or simple fractions, wherever that adds at most `tolerance` to the room."""
        room, held = self.room(cut, values) + tolerance, list[int]()
        # The largest comes first. If only ratios matter, it becomes 1, and no other is then infinite.
        for position in sorted(cut.free, key=lambda position: -cut.place[position].share):
            slot = cut.place[position]
            plain = [slot._replace(share=share) for share in simple_shares(slot)]
            for option in (*_ends(slot), *plain):
                other = cut.with_slot(position, option)
                if self.room(other, values) > room and option in plain[:1] and len(cut.free) > len(held) + 1:
                    # Where only ratios matter, the other variables can make up for this one.
                    other = self._follow(other, cut, position, values, [*held, position])
                if self.room(other, values) <= room:
                    cut = other
                    held.append(position)
                    break
        return cut

    def _follow(self, cut: Cut, former: Cut, position: int, values: Numbers, held: Sequence[int]) -> Cut:
        shift = cut.place[position].coordinate - former.place[position].coordinate
        scaled = cut
        for other in cut.free:
            if other not in held and not (slot := cut.place[other]).is_between:
                scaled = scaled.with_slot(other, slot.moved(slot.coordinate + shift))
        cut = min((cut, scaled), key=lambda it: self.room(it, values))
        return self.descend(self.descend(cut, values, held), values, held, 1e-3)


def _ends(slot: Slot) -> list[Slot]:
    """The marks beside a slot, the nearer first."""
    ends = [Slot(end) for end in slot[:2] if end is not None]
    return ends[::-1] if slot.share > fmpq(1, 2) else ends


def _neighbours(cut: Cut, position: int) -> Iterator[Slot]:
    slot = cut.place[position]
    if not slot.share:
        return
    yield from _ends(slot)
    if abs(slot.coordinate) > 3:
        yield slot.moved(math.copysign(REACH, slot.coordinate))
    if cut.is_whole(position) and not slot.is_between:
        yield from (slot._replace(share=slot.share + step) for step in (1, -1) if slot.share + step > 0)


def simple_shares(slot: Slot) -> list[fmpq]:
    """Simple shares to try for a slot: 1/2 between two marks or else 1, then fractions near its own."""
    share = fraction(slot.share)
    plainest = Fraction(1, 2) if slot.is_between else Fraction(1)
    options = [plainest, *[share.limit_denominator(most) for most in (1, 4, 12, 60)]]
    most = 1 if slot.is_between else 10**4
    return [fmpq(exact(option)) for option in dict.fromkeys(options) if 0 < option < most]
