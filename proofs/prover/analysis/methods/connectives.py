"""Closes goals with `and`, `or`, `==` and `!=`, mostly by reducing them to inequalities.

For example, `exp(x) != x` is reduced to `exp(x) > x`.
"""

from functools import partial

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import negation
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import ZERO, Term, unequal
from deltaphi.proofs.prover.analysis.derived import closed
from deltaphi.proofs.prover.analysis.goals import Goal, Move, Moves
from deltaphi.proofs.prover.analysis.methods.cases import split
from deltaphi.proofs.prover.analysis.shapes import transcendental
from deltaphi.proofs.prover.core import routine
from deltaphi.proofs.prover.logic import axiom, use


def conjunction(goal: Goal) -> Moves:
    """Closes `A and B` by proving each part.

    Example: `x <= 0 or (log(x) < x and x < exp(x))`.
    """
    yield Move(
        0, [Goal(goal.region, part) for part in goal.formula.args], lambda *parts: rules.conjoin(parts), True
    )


def disjunction(goal: Goal) -> Moves:
    """Closes `A or B` by proving one part: first outright, and then assuming that the others fail.

    Example: `x <= 0 or log(x) < x`.
    """
    parts = sorted(goal.formula.args, key=lambda part: -len(transcendental(part)))

    def build(denials: list[Term], theorem: Theorem) -> Theorem:
        return closed(theorem, *denials)

    for narrow in (False, True):
        for part in parts:
            denials = [negation(other) for other in parts if other is not part]
            region = goal.region.given(*denials) if narrow else goal.region
            yield Move(0, [Goal(region, part)], partial(build, denials))


def identity(goal: Goal) -> Moves:
    """Closes equations whose sides simplify to the same term.

    Example: `log(a*b) == log(a) + log(b)` given `a > 0`, `b > 0`.
    """
    if not goal.region.form(goal.term).scale:
        yield Move(0, [], lambda: goal.region.identity(goal.term, ZERO))


def both_ways(goal: Goal) -> Moves:
    """Closes equations by proving both inequalities.

    Example: `x == 0` given `exp(x) <= 1 + x`.
    """
    subgoals = [Goal(goal.region, goal.term <= 0), Goal(goal.region, goal.term >= 0)]
    yield Move(1, subgoals, partial(use, axiom("antisymmetry", x=goal.term, y=0)))


def nonzero(goal: Goal) -> Moves:
    """Closes `t != 0` where t has a sign, or none of its factors is 0.

    Example: `exp(x) != x`.
    """
    region, term = goal.region, goal.term
    for sign in (term > 0, term < 0):
        yield Move(0, [Goal(region, sign)], partial(routine, goal.formula))
    if not region.samples(term).sign(term):
        yield from (split(goal, fact.args[0] > 0, 1) for fact in region.facts if fact.op == "!=")
    form = region.form(term)
    if len(form.factors) != 1 or form.factors[0][1] != 1:
        yield Move(1, [Goal(region, term**2 > 0)], partial(routine, goal.formula, effort=1))
    elif form.factors[0][0] is not term:
        yield Move(1, [Goal(region, unequal(form.term, 0))], partial(_same_value, goal, form.term))


def _same_value(goal: Goal, value: Term, theorem: Theorem) -> Theorem:
    return routine(goal.formula, theorem, goal.region.identity(goal.term, value))
