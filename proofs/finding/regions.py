"""The points that meet some hypotheses, built one variable at a time.

Each variable is an axis with marks: the values at which a hypothesis or the claim changes, as terms in the
variables before it. A slot puts the variable at a mark, between two, or beyond the outermost. Its share is
the fraction of the way between the two marks, or the distance beyond the one. A place has a slot for each
variable.

So a point is made of terms, and moves with the unknowns: under `0 <= x <= b`, the points include x = b and x
= b/2.
"""

import math
import random
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import combinations, pairwise
from typing import Any, NamedTuple, TypeAlias

from flint import fmpq

from deltaphi.proofs.evaluation import Evaluator, Undefined
from deltaphi.proofs.evaluation.arithmetic import fraction
from deltaphi.proofs.kernel.calculus import expand
from deltaphi.proofs.kernel.normal import normal
from deltaphi.proofs.kernel.terms import (
    COMPARISONS,
    ZERO,
    Symbol,
    Term,
    is_variable,
    make,
    number,
    substitute,
    subterms,
)
from deltaphi.proofs.refuter.landmarks import edges, roots
from deltaphi.proofs.refuter.problem import exact, nearby

BITS = 640  # Enough for a gap that vanishes to the fourth order, within 10^-30 of a mark.
REACH = 69.0  # At this coordinate, a variable is within 10^-30 of a mark, or 10^30 beyond it.
_MOST_MARKS, _MOST_MARK_SIZE = 12, 120
_SHARES = tuple(fmpq(*pair) for pair in ((1, 2), (1, 2), (1, 4), (3, 4), (1, 3), (2, 3)))
_STRIDES = (*map(fmpq, (1, 1, 1, 2, 2, 3, 4, 5, 10)), fmpq(1, 2))


class Slot(NamedTuple):
    """The value `low + share*(high - low)`, or `low + share`, or `high - share`. With share 0 it is `low`."""

    low: Term | None
    high: Term | None = None
    share: Any = fmpq(0)

    @property
    def is_between(self) -> bool:
        """Whether it has a mark on each side."""
        return self.low is not None and self.high is not None

    @property
    def coordinate(self) -> float:
        """The share on a logarithmic scale, on which both ends are infinitely far."""
        odds = self.share / (1 - self.share) if self.is_between else self.share
        return math.log(int(odds.p)) - math.log(int(odds.q))

    def moved(self, coordinate: float) -> "Slot":
        """The slot at another coordinate."""
        odds = fmpq(exact(math.exp(max(-REACH, min(REACH, coordinate)))))
        return self._replace(share=odds / (1 + odds) if self.is_between else odds)

    def at(self, low: Any, high: Any, share: Any) -> Any:
        """The value, from those of the marks and the share. They may be numbers or terms."""
        if low is None:
            return high - share
        return low + share if high is None else low + share * (high - low)


Place: TypeAlias = tuple[Slot, ...]


class Axis(NamedTuple):
    """A variable, its marks, and the hypotheses that can be tested once it has a value."""

    variable: Term
    marks: tuple[Term, ...]
    given: tuple[Term, ...]
    is_solved: bool  # An equation leaves it only its marks.


class Region:
    """The points that meet the hypotheses. The `constants` have values already."""

    def __init__(
        self, given: Sequence[Term], claim: Term, constants: frozenset[Symbol], unknowns: frozenset[Symbol]
    ) -> None:
        self.given = [expand(formula) for formula in given]
        self.size = sum(formula.size for formula in self.given)
        self.fixed = [formula for formula in self.given if formula.symbols <= constants]
        self.axes: list[Axis] = []
        bounds = [edge for formula in self.given for edge in edges(formula)]
        # A kink that moves with an unknown would bend each cut for no gain. A jump has to be followed.
        tests = [edge for node in subterms(expand(claim)) if node.op == "if" for edge in edges(node.args[0])]
        kinks = [edge for edge in edges(claim) if unknowns.isdisjoint(edge.symbols)] + tests
        order = _ordered(self.given, claim, constants)
        while order:
            last = order.pop()
            known = constants.union(last.symbols, *[earlier.symbols for earlier in order])
            own = [it for it in self.given if last.value in it.symbols and it.symbols <= known]
            solved = [root for it in own if it.op == "==" for root in _solutions(it, last)]
            ends = solved or _marks(bounds, last, known)
            # Where two ends meet, the variables before this one have an end.
            bounds += [low - high for low, high in combinations(ends[:4], 2)]
            # Many inequalities are tight where two variables are equal.
            alike = [earlier for earlier in order[-2:] if {earlier.value, last.value} <= claim.symbols]
            marks = solved or list(dict.fromkeys([*ends, ZERO, *_marks(kinks, last, known), *alike]))
            if last.integer:
                marks = [it if it.integer else make(op, it) for it in marks for op in ("floor", "ceil")]
            self.axes.insert(
                0, Axis(last, tuple(dict.fromkeys(marks))[:_MOST_MARKS], tuple(own), bool(solved))
            )

    def evaluator(self, place: Place, values: Mapping[str, Any]) -> Evaluator | None:
        """An evaluator at a point, unless the point is outside the region at these values."""
        at = Evaluator(values, BITS)
        inside = all(map(at.allows, self.fixed)) and all(
            _admits(axis, slot, at) for axis, slot in zip(self.axes, place, strict=True)
        )
        return at if inside else None

    def draw(self, values: Mapping[str, Any], chance: random.Random) -> Place | None:
        """A random point. Many have simple values at or near marks, and some lie at extreme scales."""
        at, place = Evaluator(values, BITS), []
        spread, at_marks = chance.choice((0, 0, 0, 1, 2, 4, 20)), chance.choice((0.1, 0.5, 0.8))
        if not all(map(at.allows, self.fixed)):
            return None
        for axis in self.axes:
            # Of marks that coincide at these values, each gets its turn.
            marks = [mark for _, mark in _sorted_marks(chance.sample(axis.marks, len(axis.marks)), at)]
            points = [Slot(mark) for mark in marks]
            spans = [] if axis.is_solved else list(pairwise([None, *marks, None]))
            while points or spans:
                if points and (not spans or chance.random() < at_marks):
                    slot = points.pop(chance.randrange(len(points)))
                else:
                    slot = Slot(*spans.pop(chance.randrange(len(spans))))
                    slot = slot._replace(share=chance.choice(_SHARES if slot.is_between else _STRIDES))
                    slot = slot.moved(chance.gauss(0, spread)) if spread else slot
                if _admits(axis, slot, at):
                    place.append(slot)
                    break
            else:
                return None
        return tuple(place)

    def locate(self, point: Mapping[str, Any], values: Mapping[str, Any]) -> Place:
        """The place of a point that is given by its values. Those that it lacks are 0."""
        at, place = Evaluator(values, BITS), []
        for axis in self.axes:
            value = fmpq(nearby(at.number(point.get(axis.variable.value.name, 0))) or 0)
            marks = _sorted_marks(axis.marks, at)
            below = [mark for mark in marks if mark[0] <= value][-1:]
            above = [mark for mark in marks if mark[0] > value][:1]
            if not below:
                slot = (
                    Slot(None, above[0][1], above[0][0] - value) if above else Slot(number(fraction(value)))
                )
            elif not above or value == below[0][0]:
                slot = Slot(below[0][1], None, value - below[0][0])
            else:
                slot = Slot(below[0][1], above[0][1], (value - below[0][0]) / (above[0][0] - below[0][0]))
            _admits(axis, slot, at)
            place.append(slot)
        return tuple(place)

    def terms(self, place: Place, shares: Mapping[int, Term]) -> dict[Term, Term]:
        """Each variable as a term in the constants. `shares` replaces the shares of some axes."""
        point: dict[Term, Term] = {}
        for position, (axis, slot) in enumerate(zip(self.axes, place, strict=True)):
            low, high = (None if end is None else substitute(end, point) for end in slot[:2])
            share: Fraction = fraction(slot.share)
            value: Any = slot.at(low, high, shares.get(position, number(share))) if share else low
            needs_rounding = axis.variable.integer and not value.integer
            point[axis.variable] = make("floor", value) if needs_rounding else value
        return point


def _admits(axis: Axis, slot: Slot, at: Evaluator) -> bool:
    """Give a variable its value, and tell whether its hypotheses may hold there."""
    try:
        low, high = (None if end is None else at.value(end) for end in slot[:2])
    except Undefined:
        return False
    value = slot.at(low, high, slot.share) if slot.share else low
    if (near := nearby(value)) is None:
        return False
    at.values[axis.variable.value.name] = int(fmpq(near).floor()) if axis.variable.integer else value
    return all(map(at.allows, axis.given))


def _sorted_marks(terms: Sequence[Term], at: Evaluator) -> list[tuple[fmpq, Term]]:
    marks: dict[fmpq, Term] = {}
    for mark in terms:
        try:
            if (near := nearby(at.value(mark))) is not None:
                marks.setdefault(fmpq(near), mark)
        except Undefined:
            continue
    return sorted(marks.items(), key=lambda item: item[0])


def _marks(changes: Iterable[Term], last: Term, known: frozenset[Symbol]) -> list[Term]:
    found = [normal(root) for edge in changes if edge.symbols <= known for root in roots(edge, last)]
    return [mark for mark in dict.fromkeys(found) if mark.size <= _MOST_MARK_SIZE]


def _solutions(equation: Term, last: Term) -> tuple[Term, ...]:
    for side, other in (equation.args, equation.args[::-1]):
        if side is last and last.value not in other.symbols:
            return (other,)
    return roots(equation.args[0] - equation.args[1], last)


def _ordered(given: Sequence[Term], claim: Term, constants: frozenset[Symbol]) -> list[Term]:
    """The variables as they first appear. One that an equation states comes after those of its value."""
    nodes = [node for formula in (*given, claim) for node in subterms(formula)]
    waiting = list(dict.fromkeys(it for it in nodes if is_variable(it) and it.value not in constants))
    waiting.sort(key=lambda it: not it.integer)
    needs: dict[Term, frozenset[Symbol]] = {}
    for node in (node for formula in given for node in subterms(formula) if node.op in COMPARISONS):
        stated = [side for side in node.args if side in waiting and side not in needs]
        if stated and node.op == "==":
            needs[stated[0]] = node.symbols - stated[0].symbols
    order = []
    while waiting:
        missing = {it.value for it in waiting}
        order.append(next((it for it in waiting if missing.isdisjoint(needs.get(it, ()))), waiting[0]))
        waiting.remove(order[-1])
    return order
