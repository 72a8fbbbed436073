"""Closes goals by first restating a fact so that it is linear in a variable.

For example, `log(x) >= 1` becomes `x >= E`. Drawing samples and finding the ends of a range need that form.
"""

from functools import partial

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import negation, normal
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import ONE, Term, equal, unequal
from deltaphi.proofs.prover.analysis.goals import Goal, Move, Moves
from deltaphi.proofs.prover.analysis.region import Region
from deltaphi.proofs.prover.analysis.roots import roots
from deltaphi.proofs.prover.analysis.shapes import linear_in, positive, product, signed, variables
from deltaphi.proofs.prover.logic import clash


def _is_solved(fact: Term) -> bool:
    return any(linear_in(fact.args[0], variable) for variable in variables(fact))


def _replaced(goal: Goal, fact: Term, better: list[Term]) -> Goal:
    others = [other for other in goal.region.facts if other is not fact]
    return Goal(goal.region.search.region([*others, *better]), goal.formula)


def clear_equations(goal: Goal) -> Moves:
    """Closes goals under an equation of quotients, by replacing it with its numerator, which can be solved.

    Example: `log(p) + log(q) >= log(4)` given `p > 1`, `1/p + 1/q == 1`.
    """
    region = goal.region
    for fact in [fact for fact in region.facts if fact.op == "==" and not _is_solved(fact)]:
        form = region.form(fact.args[0])
        top = [factor for factor, times in form.factors if times > 0 and not region.show(unequal(factor, 0))]
        cleared = normal(equal(product(top), 0))
        if len(top) == 1 and _is_solved(cleared):
            build = partial(_cleared, region, fact, top[0])
            yield Move(0, [_replaced(goal, fact, [cleared])], build, final=True)
            return


def _cleared(region: Region, fact: Term, zero: Term, theorem: Theorem) -> Theorem:
    multiplier = region.form(zero / fact.args[0]).term
    same = region.identity(zero, multiplier * fact.args[0])
    vanishes = rules.arithmetic(equal(zero, 0), [(ONE, [same]), (multiplier, [rules.assume(fact)])])
    return rules.cut(vanishes, theorem)


def isolate(goal: Goal) -> Moves:
    """Closes goals under an inequality in one variable, by replacing it with the bounds that it implies.

    Example: `x >= E` given `log(x) >= 1`, `x > 0`.
    """
    region = goal.region
    for fact in region.facts:
        if fact.op in (">", ">=") and len(variables(fact)) == 1 and not _is_solved(fact) and region.samples():
            (variable,) = variables(fact)
            ends = [end for end in roots(region, fact.args[0], variable) if region.samples().finite(end)]
            options = [
                positive(signed(variable - end, side), fact.op == ">") for end in ends for side in (1, -1)
            ]
            bounds = [bound for bound in options if region.plausible(bound)]
            if bounds:
                denials = [Goal(_replaced(goal, fact, [negation(b)]).region, negation(fact)) for b in bounds]
                yield Move(0, [*denials, _replaced(goal, fact, bounds)], partial(_bounded, fact, bounds))
                return


def _bounded(fact: Term, bounds: list[Term], *proved: Theorem) -> Theorem:
    *denials, theorem = proved
    for bound, denial in zip(bounds, denials, strict=True):
        theorem = rules.cut(rules.contradiction(bound, clash(rules.assume(fact), denial)), theorem)
    return theorem
