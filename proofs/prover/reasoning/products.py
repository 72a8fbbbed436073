"""Closes an inequality by factoring it and proving the sign of each factor as a goal of its own.

For example, `x[1]*y[2] + x[2]*y[1] <= x[1]*y[1] + x[2]*y[2]` is `(x[2] - x[1])*(y[2] - y[1]) >= 0`.
"""

from deltaphi.proofs.evaluation.arithmetic import fraction
from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import normal
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import number
from deltaphi.proofs.prover.analysis.derived import side
from deltaphi.proofs.prover.logic import axiom
from deltaphi.proofs.prover.polynomials import Ring
from deltaphi.proofs.prover.reasoning.tasks import Task
from deltaphi.proofs.prover.relevance.universals import is_compound
from deltaphi.proofs.prover.sums.rewriting import outer_atoms, relation


def by_factors(task: Task) -> Theorem | None:
    """Closes an inequality that is a product of two differences or more, by the sign of each.

    Example: `x[1]*y[2] + x[2]*y[1] <= x[1]*y[1] + x[2]*y[2]` given
    `forall i in 1..2: x[i] <= x[i + 1] and y[i + 1] >= y[i]`.
    """
    if not task.is_comparison or relation(task.formula) != ">=" or not is_compound(normal(task.formula)):
        return None
    ring = Ring(outer_atoms(side(task.formula)), task.budget)
    scale, factors = ring.poly(side(task.formula)).factor()
    if sum(times for factor, times in factors if len(factor) > 1) < 2:
        return None
    signs: list[Theorem] = []
    for factor, times in factors:
        term = ring.term(factor)
        signs += [axiom("square", x=term)] * (times // 2)
        if times % 2:
            options = (task.then(direction * term >= 0).doubtful().scalar().prove() for direction in (1, -1))
            if (found := next(filter(None, options), None)) is None:
                return None
            signs.append(found)
            scale *= 1 if side(found.conclusion) is term else -1
    return rules.arithmetic(task.formula, [(number(fraction(scale)), signs)]) if scale > 0 else None
