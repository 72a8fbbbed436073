"""Goals that the solvers for linear and polynomial arithmetic can finish."""

from deltaphi.proofs.prover import algebra
from deltaphi.proofs.prover.analysis.goals import Goal, Move, Moves
from deltaphi.proofs.prover.analysis.shapes import transcendental

_QUICK, _THOROUGH = 0.15, 0.6  # Seconds.


def linear(goal: Goal) -> Moves:
    """By linear arithmetic. It knows nothing of an exponential or a logarithm that no fact mentions."""
    region = goal.region
    known = {atom for fact in region.facts for atom in transcendental(fact)}
    worthwhile = all(atom in known or atom.op == "exp" for atom in transcendental(goal.formula))
    yield Move(
        0, [], lambda: (region.linear if worthwhile or not region.samples() else region.shifted)(goal.formula)
    )


def polynomial(goal: Goal, effort: int) -> Moves:
    """By the prover for algebraic claims."""
    region = goal.region
    if not transcendental(goal.formula):
        seconds = _THOROUGH if effort == algebra.FULL else _QUICK
        yield Move(
            0,
            [],
            lambda: algebra.prove(region.assumed, goal.formula, region.budget.part(seconds), effort),
        )
