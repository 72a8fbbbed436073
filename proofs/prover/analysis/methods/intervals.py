"""Closes inequalities that hold with a margin, by interval arithmetic.

It applies to constants, as in `log(2) > 0.693`, to variables with numbers for both bounds, and to a short
interval around a root of the derivative, as in `exp(x) - log(x) > 2.33` for `x > 0`.
"""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import partial
from itertools import pairwise

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import negation
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import Term
from deltaphi.proofs.prover.analysis.derived import added, as_sign
from deltaphi.proofs.prover.analysis.enclosures import PRECISIONS, Encloser, Enclosure, bounded, simplest
from deltaphi.proofs.prover.analysis.goals import Goal, Move, Moves
from deltaphi.proofs.prover.analysis.methods.cases import split
from deltaphi.proofs.prover.analysis.roots import roots
from deltaphi.proofs.prover.analysis.samples import ball, sign_of
from deltaphi.proofs.prover.analysis.shapes import variables
from deltaphi.proofs.prover.analysis.slopes import Slope, slopes
from deltaphi.proofs.prover.failures import Unproved
from deltaphi.reference.numbers.powers import midpoint

Box = Mapping[Term, tuple[Fraction, Fraction]]

_BISECTIONS = 110
_SIMPLE_DENOMINATOR = 10**9
_MOST_BOXES = 120


def _assumed(variable: Term, low: Fraction, high: Fraction) -> Enclosure:
    return Enclosure(
        variable, low, high, lambda d: rules.assume(bounded(variable, low if d > 0 else high, d))
    )


def _positive_on(goal: Goal, box: Box, precisions: tuple[int, ...]) -> Callable[[], Theorem] | None:
    """If interval arithmetic shows the goal on the box, a function that builds the proof.

    The proof has the box's bounds as hypotheses.
    """
    ranges = {variable: _assumed(variable, *ends) for variable, ends in box.items()}
    for bits in precisions:
        try:
            enclosure = Encloser(ranges, bits, goal.region.budget).of(goal.term)
        except Unproved:
            continue
        if enclosure.low > 0:
            return lambda: as_sign(enclosure.exceeds_zero(), goal.term, goal.strict)
    return None


def constant(goal: Goal) -> Moves:
    """Closes strict inequalities between constants, by interval arithmetic.

    Example: `log(2) > 0.693`.
    """
    hopeful = not goal.term.symbols and goal.region.search.region([]).plausible(goal.term > 0)
    if hopeful and (prove := _positive_on(goal, {}, PRECISIONS)):
        yield Move(0, [], prove)


def turning(goal: Goal, simpler: bool) -> Moves:
    """Closes goals in one variable by cases on either side of a root of the derivative.

    If the root has no closed form, interval arithmetic covers a short interval around it.
    Example: `exp(x) - log(x) > 2.33` given `x > 0`.
    """
    region = goal.region
    if len(region.variables.union(variables(goal.term))) != 1:
        return
    for slope in [slope for slope in slopes(goal) if slope.simpler == simpler][:2]:
        if region.plausible(slope.divisor > 0) and (found := _first_turn(goal, slope)):
            yield from _around(goal, slope, *found, cost=0 if simpler else 2)


def _first_turn(goal: Goal, slope: Slope) -> tuple[Fraction, Fraction] | None:
    """A very short interval in which the derivative changes sign."""
    samples = goal.region.samples(goal.term)
    signed = [
        (x, sign_of(rate)) for x, rate in zip(samples.of(slope.variable), samples.of(slope.rate), strict=True)
    ]
    signed = [point for point in signed if point[1]]
    for (low, before), (high, after) in pairwise(signed):
        if before != after:
            for _ in range(_BISECTIONS):
                middle = ((low + high) / 2).mid()
                sign = sign_of(samples.at(slope.variable, middle).of(slope.rate)[0])
                if not sign:
                    return midpoint(middle), midpoint(middle)
                low, high = (middle, high) if sign == before else (low, middle)
            return midpoint(low), midpoint(high)
    return None


def _around(goal: Goal, slope: Slope, low: Fraction, high: Fraction, cost: int) -> Moves:
    """Moves that split the range at a root of the derivative, which lies between `low` and `high`."""
    region, variable = goal.region, slope.variable
    simple = simplest(low - (high - low), high + (high - low))
    if simple.denominator < _SIMPLE_DENOMINATOR:
        yield split(goal, variable >= simple, cost)
        return
    near = ball(low).union(ball(high))
    turn = region.samples().at(variable, near)
    if not turn.of(goal.term)[0] > 0:
        for root in roots(region, slope.rate, variable):
            if turn.of(root)[0].overlaps(near):
                yield split(goal, variable >= root, cost)
        return
    for halvings in range(2, _BISECTIONS - 10, 2):
        width = abs(low) / 2**halvings
        left, right = simplest(low - 2 * width, low - width), simplest(high + width, high + 2 * width)
        if prove := _positive_on(goal, {variable: (left, right)}, (halvings + 10,)):
            subgoals = [
                Goal(region.given(part), goal.formula) for part in (variable <= left, variable >= right)
            ]
            subgoals = [part for part in subgoals if part.region.samples()]
            yield Move(cost, subgoals, partial(_join, goal, variable, left, right, prove))
            return


def _join(
    goal: Goal,
    variable: Term,
    left: Fraction,
    right: Fraction,
    middle: Callable[[], Theorem],
    *outer: Theorem,
) -> Theorem:
    theorem, remaining = middle(), list(outer)
    for outside, inside in ((variable <= left, variable >= left), (variable >= right, variable <= right)):
        part = goal.region.given(outside)
        if part.samples():
            theorem = rules.cases(
                inside, theorem, goal.region.given(negation(inside)).adopt(remaining.pop(0))
            )
        else:
            theorem = rules.cut(goal.region.need(inside), theorem)
    return theorem


def boxes(goal: Goal) -> Moves:
    """Closes goals that hold with a margin on a box, by halving it until interval arithmetic suffices.

    Example: `log(1 + x)*log(2 - x) < 1/5` given `0 <= x <= 1`.
    """
    region, box = goal.region, {}
    for variable in variables(goal.term):
        ends = {b.direction: b.term.value for b in region.bounds(variable) if b.term.op == "number"}
        if len(ends) < 2 or ends[1] >= ends[-1]:
            return
        box[variable] = ends[1], ends[-1]
    if box and region.plausible(goal.term > 0):
        yield Move(2, [], lambda: region.adopt(_cover(goal, box, iter(range(_MOST_BOXES)))()))


def _cover(goal: Goal, box: Box, allowed: Iterator[int], depth: int = 0) -> Callable[[], Theorem]:
    goal.region.budget.check()
    if prove := _positive_on(goal, box, (16,)):
        return prove
    if next(allowed, None) is None or depth > 10 * len(box):
        raise Unproved
    variable = list(box)[depth % len(box)]
    (low, high), middle = box[variable], sum(box[variable], Fraction(0)) / 2
    below, above = (
        _cover(goal, {**box, variable: ends}, allowed, depth + 1) for ends in ((low, middle), (middle, high))
    )

    def joined() -> Theorem:
        weaker = added(variable >= middle, rules.assume(variable > middle))
        return rules.cases(variable <= middle, below(), rules.cut(weaker, above()))

    return joined
