"""Closes goals by handing them to the solvers for linear and polynomial arithmetic.

This ends a chain of reductions, as when derivatives have left only `x^2 >= 0` to prove.
"""

from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.prover.analysis.goals import Goal, Move, Moves
from deltaphi.proofs.prover.analysis.shapes import transcendental
from deltaphi.proofs.prover.method import Prove


def linear(goal: Goal) -> Moves:
    """Closes goals that follow by linear arithmetic, with each function as an unknown.

    The core solver is spared a goal with a logarithm that no fact mentions.
    Example: `x*exp(x) >= 0` given `x >= y`, `y >= 0`.
    """
    region = goal.region
    known = {atom for fact in region.facts for atom in transcendental(fact)}
    worthwhile = all(atom in known or atom.op == "exp" for atom in transcendental(goal.formula))

    def build() -> Theorem | None:
        if worthwhile or not region.samples():
            return region.linear(goal.formula)
        return region.shifted(goal.formula)

    yield Move(0, [], build)


def polynomial(goal: Goal, prove: Prove, seconds: float) -> Moves:
    """Closes goals that have no exp, log or real power left, by the prover for algebraic claims.

    Example: `exp(-x) <= 1 - x + x^2/2` given `x >= 0`.
    """
    region = goal.region
    if not transcendental(goal.formula):
        yield Move(0, [], lambda: prove(region.assumed, goal.formula, region.budget.part(seconds)))
