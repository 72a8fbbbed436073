"""Closes goals by eliminating from the facts the variables that the goal does not mention.

For example, for the goal `log(x) <= x - 1`, the facts `x > y` and `y > 0` become `x > 0`.
"""

from itertools import product

from deltaphi.proofs.kernel.terms import Term
from deltaphi.proofs.prover.analysis.goals import Goal, Move, Moves
from deltaphi.proofs.prover.analysis.region import Region
from deltaphi.proofs.prover.analysis.shapes import mentions, positive, variables

_MOST_PAIRS = 6


def project(goal: Goal) -> Moves:
    """Closes goals that lack a variable of the facts, by keeping only what those say of the other variables.

    Example: `log(x) <= x - 1` given `x > y`, `y > 0`.
    """
    region, wanted = goal.region, set(variables(goal.formula))
    if region.variables <= wanted:
        return
    plain = region.search.region(fact for fact in region.facts if wanted.issuperset(variables(fact)))
    if not plain.plausible(goal.formula):
        plain = region
        for variable in sorted(region.variables - wanted, key=lambda variable: variable.value.name):
            plain = _without(plain, variable)
    yield Move(0, [Goal(plain, goal.formula)], region.adopt)


def _without(region: Region, variable: Term) -> Region:
    bounds = region.bounds(variable)
    pairs = product(*[[bound for bound in bounds if bound.direction == direction] for direction in (1, -1)])
    implied = [positive(high.term - low.term, low.strict or high.strict) for low, high in pairs]
    kept = [fact for fact in region.facts if not mentions(fact, variable)]
    return region.search.region([*kept, *implied[:_MOST_PAIRS]])
