"""Closes goals by a case split: on the branch of an `abs`, `min`, `max` or `if`, or on a sign.

For example, `log(1 + exp(x)) <= max(x, 0) + log(2)` is proved on each side of `x == 0`.
"""

from collections.abc import Iterator
from functools import partial
from itertools import combinations

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import negation, normal
from deltaphi.proofs.kernel.terms import Term, subterms
from deltaphi.proofs.prover.analysis.goals import Goal, Move, Moves
from deltaphi.proofs.prover.analysis.laws import branches
from deltaphi.proofs.prover.analysis.region import Region
from deltaphi.proofs.prover.analysis.shapes import transcendental, variables
from deltaphi.proofs.prover.analysis.slopes import Slope, slopes, weight


def split(goal: Goal, condition: Term, cost: int) -> Move:
    """Prove the goal where the condition holds, and where it fails."""
    subgoals = [Goal(goal.region.given(case), goal.formula) for case in (condition, negation(condition))]
    return Move(cost, subgoals, partial(rules.cases, condition))


def _is_open(region: Region, condition: Term) -> bool:
    return not region.show(condition) and not region.show(negation(condition))


def _piecewise_conditions(region: Region, formula: Term) -> Iterator[Term]:
    powers = transcendental(formula)
    for part in sorted(subterms(formula), key=lambda part: part.size):
        if branches(part) and region.law(part) is None:
            yield normal(branches(part)[0][0])
        elif part.op == "^" and part in powers and region.law(part) is None:
            yield from (part.args[0] > 0, part.args[0] >= 0, part.args[1] > 0)


def piecewise(goal: Goal) -> Moves:
    """Closes goals with `abs`, `min`, `max` or `if`, or a power whose base may be 0, by cases on which holds.

    Example: `log(1 + exp(x)) <= max(x, 0) + log(2)`.
    """
    for formula in (goal.formula, *goal.region.facts):
        for condition in _piecewise_conditions(goal.region, formula):
            if _is_open(goal.region, condition):
                yield split(goal, condition, 0)._replace(final=formula is goal.formula)
                return


def _sign_change(region: Region, factor: Term) -> Term | None:
    """A condition that settles the sign of a factor which changes sign or reaches 0."""
    sign = region.samples(factor).sign(factor)
    condition = factor > 0 if sign >= 0 else factor < 0
    return None if region.plausible(condition) else condition


def _rival_ends(region: Region, slope: Slope) -> list[Term]:
    """At most one condition, which decides which of two bounds on one side of the variable is tighter."""
    pairs = combinations(region.bounds(slope.variable), 2)
    gaps = [first.term - second.term for first, second in pairs if first.direction == second.direction]
    return [gap >= 0 for gap in gaps if not region.samples(gap).sign(gap)][-1:]


def signs(goal: Goal) -> Moves:
    """Closes goals by cases on the sign of a divisor, or of a factor of a derivative.

    If a derivative changes sign once, from plus to minus, this reduces the goal to the ends of the range.
    Example: `exp(x) <= x + exp(x^2)`.
    """
    region, conditions = goal.region, []
    several = len(region.variables.union(variables(goal.term))) > 1
    for slope in [slope for slope in slopes(goal) if slope.simpler][:3]:
        dividing = [_sign_change(region, factor) for factor, _ in region.form(slope.divisor).factors]
        conditions += dividing
        if several and not any(condition is not None for condition in dividing):
            factors = [factor for factor, times in region.form(slope.rate).factors if times % 2]
            changing = [factor for factor in factors if not region.samples(factor).sign(factor)]
            conditions += _rival_ends(region, slope)
            conditions += [factor >= 0 for factor in sorted(changing, key=weight)[:1]]
    conditions += [
        fact.args[0] > 0
        for fact in region.facts
        if fact.op == "!=" and _sign_change(region, fact.args[0]) is not None
    ]
    for condition in dict.fromkeys(normal(condition) for condition in conditions if condition is not None):
        yield split(goal, condition, 1)
