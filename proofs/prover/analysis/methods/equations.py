"""Closes goals under an equation, by solving it for one variable and substituting the solution.

For example, given `x + y == 2`, the goal `log(x) + log(y) <= 0` becomes `log(x) + log(2 - x) <= 0`.
"""

from functools import partial

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import normal
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import Term, equal, substitute, unequal
from deltaphi.proofs.prover.analysis.goals import Goal, Move, Moves
from deltaphi.proofs.prover.analysis.shapes import linear_in, mentions, variables
from deltaphi.proofs.prover.core import routine
from deltaphi.proofs.prover.logic import axiom, congruent, use

_COMPARISONS = (">", ">=", "==", "!=")


def eliminate(goal: Goal) -> Moves:
    """Closes goals under an equation, or two opposite bounds, by solving for a variable and substituting it.

    Example: `log(x) + log(y) <= 0` given `x > 0`, `y > 0`, `x + y == 2`.
    """
    region = goal.region
    zeros = [
        fact.args[0]
        for fact in region.facts
        if fact.op == "==" or (fact.op == ">=" and normal(fact.args[0] <= 0) in region.facts)
    ]
    choices = [(zero, v, parts) for zero in zeros for v in variables(zero) if (parts := linear_in(zero, v))]
    for zero, variable, (slope, rest) in sorted(choices, key=lambda choice: choice[2][0].size):
        if slope.op == "number" or region.linear(normal(unequal(slope, 0))) or region.show(unequal(slope, 0)):
            values = {variable: normal(-rest / slope)}
            facts = {
                normal(substitute(fact, values)): fact for fact in region.facts if fact.op in _COMPARISONS
            }
            solved = normal(substitute(equal(zero, 0), values))
            nonzero = [unequal(slope, 0)] if slope.op != "number" else []
            smaller = region.search.region(
                [
                    *[
                        fact
                        for fact in facts
                        if solved is not fact and normal(substitute(zero, values) >= 0) is not fact
                    ],
                    *nonzero,
                ]
            )
            build = partial(_restore, goal, zero, variable, facts)
            yield Move(0, [Goal(smaller, substitute(goal.formula, values))], build, final=True)
            return


def _restore(goal: Goal, zero: Term, variable: Term, sources: dict[Term, Term], theorem: Theorem) -> Theorem:
    region = goal.region
    slope, rest = linear_in(zero, variable) or (zero, zero)
    vanishes = routine(equal(zero, 0), *[f for f in region.assumed if mentions(f.conclusion, variable)])
    summands = [(1 / slope, [vanishes])]
    if slope.op != "number":
        summands.append((-variable, [use(axiom("inverse", x=slope), region.need(unequal(slope, 0)))]))
    equation = rules.arithmetic(equal(variable, -rest / slope), summands)
    for hypothesis in sorted(theorem.hypotheses - set(region.facts), key=lambda formula: formula.serial):
        if hypothesis in sources:
            source = sources[hypothesis]
            theorem = rules.cut(
                routine(hypothesis, rules.assume(source), congruent(equation, variable, source.args[0])),
                theorem,
            )
        else:
            theorem = rules.cut(region.need(hypothesis), theorem)
    return routine(goal.formula, theorem, congruent(equation, variable, goal.term))
