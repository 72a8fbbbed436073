"""Closes `a + b >= 0` by proving `a >= 0` and `b >= 0`, for some grouping of the goal's terms.

For example, `x*log(1 + x) + exp(x) >= 1 + x` splits into `x*log(1 + x) >= 0` and `exp(x) >= 1 + x`.
"""

from functools import partial

from deltaphi.proofs.kernel.terms import Term
from deltaphi.proofs.prover.analysis.derived import added
from deltaphi.proofs.prover.analysis.goals import Goal, Move, Moves
from deltaphi.proofs.prover.analysis.ring import Simplifier
from deltaphi.proofs.prover.analysis.shapes import atoms, positive
from deltaphi.proofs.prover.analysis.slopes import groups


def _parts(goal: Goal, chosen: list[Term]) -> list[Term]:
    ring = Simplifier(goal.region, goal.term)
    return [ring.term(part) for part in groups(ring, ring.poly(goal.term), chosen).values()]


def _apart(goal: Goal, parts: list[Term], cost: int) -> Moves:
    region = goal.region
    if len(parts) > 1 and all(region.plausible(part >= 0) for part in parts):
        firm = [part for part in parts if goal.strict and region.plausible(part > 0)][-1:]
        if firm or not goal.strict:
            subgoals = [Goal(region, positive(part, part in firm)) for part in parts]
            yield Move(cost, subgoals, partial(added, goal.formula))


def termwise(goal: Goal) -> Moves:
    """Closes sums where each monomial, or each group with the same functions or variables, is not negative.

    Example: `x*exp(y) + log(1 + x) >= 0` given `x >= 0`.
    """
    everything = atoms(goal.term)
    functions = tuple(atom for atom in everything if atom.op != "symbol" and atom.symbols)
    kinds = [tuple(atom for atom in everything if atom.op == op and atom.symbols) for op in ("exp", "symbol")]
    for chosen in dict.fromkeys((everything, functions, *kinds)):
        yield from _apart(goal, _parts(goal, list(chosen)), 0)


def dropping(goal: Goal) -> Moves:
    """Closes sums in which the terms with one function are not negative, and nor is the rest.

    Example: `x*log(1 + x) + exp(x) >= 1 + x` given `x >= 0`.
    """
    for atom in atoms(goal.term):
        if atom.op != "symbol" and atom.symbols:
            rest = _parts(goal, [atom])[-1]
            yield from _apart(goal, [goal.term - rest, rest], 1)
