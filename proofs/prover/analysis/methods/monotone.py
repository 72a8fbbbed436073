"""Closes `f(x) >= 0` by finding a point a, the anchor, with `f(a) >= 0` and f growing away from a.

For example, `log(1 + x) - x + x^2/2` is 0 at 0, and its derivative `x^2/(1 + x)` is `>= 0` for `x >= 0`.
"""

from collections.abc import Iterator
from functools import partial
from itertools import islice

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import normal
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import ONE, ZERO, Term, fresh, number, substitute, unequal
from deltaphi.proofs.prover.analysis.derived import added, same_sign
from deltaphi.proofs.prover.analysis.goals import Goal, Move, Moves
from deltaphi.proofs.prover.analysis.mean_value import change
from deltaphi.proofs.prover.analysis.methods.cases import split
from deltaphi.proofs.prover.analysis.region import Region
from deltaphi.proofs.prover.analysis.roots import roots
from deltaphi.proofs.prover.analysis.samples import sign_of
from deltaphi.proofs.prover.analysis.shapes import mentions, positive, signed, transcendental, variables
from deltaphi.proofs.prover.analysis.slopes import Slope, slopes
from deltaphi.proofs.prover.logic import axiom, clash, congruent, use

_ANCHORS_PER_SLOPE = 2
_STEPS_FROM_ANCHOR = (2**-24, 1 / 2)


def monotone(goal: Goal, simpler: bool) -> Moves:
    """Closes goals that hold at one point, the anchor, and whose term grows with the distance from it.

    `simpler` chooses the derivatives that are simpler than the goal, or the others.

    Example: `log(1 + x) >= x - x^2/2` given `x >= 0`.
    """
    for slope in slopes(goal):
        if slope.simpler == simpler and goal.region.plausible(slope.divisor > 0):
            moves = (_move(goal, slope, anchor) for anchor in _distinct(_anchors(goal, slope)))
            yield from islice(filter(None, moves), _ANCHORS_PER_SLOPE)


def _distinct(terms: Iterator[Term]) -> Iterator[Term]:
    seen = set()
    for term in terms:
        if term not in seen:
            seen.add(term)
            yield term


def _anchors(goal: Goal, slope: Slope) -> Iterator[Term]:
    """The ends of the variable's range, and the points at which the goal is likely to be tight."""
    region, variable = goal.region, slope.variable
    yield from (bound.term for bound in region.bounds(variable))
    yield from (ZERO, ONE)
    yield from (other for other in variables(goal.term) if other is not variable)
    yield from roots(region, slope.rate, variable)
    arguments = [(part.op, part.args[0]) for part in transcendental(goal.term) if mentions(part, variable)]
    for position, (op, argument) in enumerate(arguments):
        neutral = ZERO if op == "exp" else ONE
        for point in (neutral, *[other for kind, other in arguments[:position] if kind == op]):
            yield from roots(region, argument - point, variable)
    yield from (number(-1), normal(ONE / 2))


def _move(goal: Goal, slope: Slope, anchor: Term) -> Move | None:
    """The move that proves the goal at the anchor, and the derivative's sign on each side of it.

    None if the samples speak against that.
    """
    region, variable = goal.region, slope.variable
    samples = region.samples(goal.term)
    sides = list(map(sign_of, samples.of(variable - anchor)))
    if any(side * sign_of(rate) < 0 for side, rate in zip(sides, samples.of(slope.rate), strict=True)):
        return None
    start = substitute(slope.function, {variable: anchor})
    if not samples or not samples.finite(anchor) or not samples.finite(start) or samples.sign(start) < 1:
        return None
    steep = goal.strict and not region.plausible(start > 0)
    subgoals = [Goal(region, slope.divisor > 0), Goal(region, positive(start, goal.strict and not steep))]
    if steep and not region.plausible(unequal(variable, anchor)) and len(set(sides)) == 2:
        # Off the anchor the slope gives the strict inequality, and on it the other facts may.
        return split(goal, signed(variable - anchor, sum(set(sides))) > 0, 1) if 0 in sides else None
    if steep:
        subgoals.append(Goal(region, unequal(variable, anchor)))
    for side in (1, -1):
        if side in sides:
            subgoals.append(
                Goal(_on_the_way(goal, variable, anchor, side), positive(signed(slope.rate, side), steep))
            )
        else:
            subgoals.append(Goal(region, signed(variable - anchor, side) <= 0))
    if not all(part.plausible(formula) for part, formula in subgoals):
        return None
    return Move(1 if slope.simpler else 2, subgoals, partial(_build, goal, slope, anchor, set(sides)))


def _on_the_way(goal: Goal, variable: Term, anchor: Term, side: int) -> Region:
    """The region in which a derivative must have its sign, as the variable moves away from the anchor.

    It keeps the facts that seem to hold all the way from the anchor to each point on this side of it.
    """
    region, beyond = goal.region, signed(variable - anchor, side) > 0
    samples = region.samples(goal.term)
    samples = samples.where(samples.truth(beyond))
    ends = list(zip(samples.of(anchor), samples.of(variable), strict=True))
    between = [samples.moved(variable, [a + (x - a) * step for a, x in ends]) for step in _STEPS_FROM_ANCHOR]
    facts = [beyond]
    for fact in region.facts:
        if not mentions(fact, variable):
            facts.append(fact)
        elif fact.op in (">", ">="):
            options = [fact.args[0] >= 0]
            if fact.op == ">" or not transcendental(fact):
                options.insert(0, fact.args[0] > 0)
            facts += [option for option in options if all(points.holds(option) for points in between)][:1]
    return region.search.region(facts)


def _build(goal: Goal, slope: Slope, anchor: Term, sides: set[int], *proved: Theorem) -> Theorem:
    divisor, start, *apart, upward, downward = proved
    region, variable, function = goal.region, slope.variable, slope.function
    wanted = positive(function, goal.strict)
    same = use(
        axiom("antisymmetry", x=variable, y=anchor),
        rules.assume(variable <= anchor),
        rules.assume(anchor <= variable),
    )
    if apart:
        theorem = rules.contradiction(wanted, clash(same, apart[0]))
    else:
        theorem = added(wanted, congruent(same, variable, function), start)
    for side, known in ((-1, downward), (1, upward)):
        if side in sides:
            grown = added(wanted, _growth(goal, slope, anchor, side, known), start)
            theorem = rules.cases(signed(variable - anchor, side) > 0, grown, theorem)
        else:
            theorem = rules.cut(known, theorem)
    product = slope.divisor * function
    sign = rules.arithmetic(positive(product, goal.strict), [(ONE, [divisor, theorem])])
    return same_sign(region.identity(goal.term, product), sign)


def _growth(goal: Goal, slope: Slope, anchor: Term, side: int, rate: Theorem) -> Theorem:
    """That the function is larger at the variable than at the anchor, if the variable is on this side."""
    region, variable = goal.region, slope.variable
    point = fresh("t", False, goal.formula, anchor, *region.facts)
    ends = (anchor, variable) if side > 0 else (variable, anchor)
    function = substitute(slope.function, {variable: point})
    rate = region.given(ends[0] < point, point < ends[1]).adopt(rate, {variable: point})
    return change(function, point, ends, rate, side, lambda bounds, need: region.given(*bounds).need(need))
