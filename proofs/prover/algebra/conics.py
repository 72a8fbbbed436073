"""Closes inequalities with the square root of a quadratic in one variable, by Euler's substitution.

The variable and the root lie on a conic. Lines through a rational point of it meet it once more, so both are
rational functions of the line's slope. For example, with `r = sqrt(1 - x^2)` and `t = r/(1 + x)`, x is
`(1 - t^2)/(1 + t^2)` and r is `2*t/(1 + t^2)`.
"""

from collections.abc import Iterator

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.prover.algebra.atoms import inverse
from deltaphi.proofs.prover.algebra.context import Context, Inequality
from deltaphi.proofs.prover.algebra.points import complex_roots
from deltaphi.proofs.prover.algebra.polynomials import Poly, dense, variables
from deltaphi.proofs.prover.algebra.roots import root_of
from deltaphi.proofs.prover.algebra.signs import Sign
from deltaphi.proofs.prover.logic import instance, use

ROOT_BITS = 53


def _slopes(context: Context, poly: Poly) -> Iterator[tuple[Poly, Sign]]:
    """Slopes that can stand for the points of a conic, each as its rise and a proof that its run is positive.

    For `x^2 + y^2 == 1`, one is `y/(x + 1)`: the slope of the line from the rational point (-1, 0).
    """
    ring = context.ring
    for variable in reversed(variables(poly)):
        root = root_of(context, variable)
        if root and len(root.equation.variables) == 2 and root.equation.poly.total_degree() == 2:
            other = min(root.equation.variables)
            for place in () if ring.atoms[other].integer else (0, -1, 1):
                for height, _, factor in complex_roots(
                    dense(root.equation.poly.subs({other: place}), variable), ROOT_BITS
                ):
                    steps = [ring.generators[other] - place, ring.generators[variable] - height]
                    for rise, run in (steps, steps[::-1]) if factor.degree() == 1 else ():
                        if positive := context.sign(run, True):
                            yield rise, positive


def by_slope(context: Context, goal: Inequality) -> Sign | None:
    """Closes goals with the root of a quadratic, by Euler's substitution.

    A spare variable names the slope of the line. Its equation lets the context solve for the other two.
    Example: `(sqrt(p) - sqrt(q))^2 + (sqrt(1 - p) - sqrt(1 - q))^2 <= (p - q)^2/q/(1 - q)` given `0 < p < 1`,
    `0 < q < 1`.
    """
    ring = context.ring
    used = {
        v for fact in (*context.facts, *[rule.equation for rule in context.solved]) for v in fact.variables
    }
    spare = min(set(range(context.workspace.spare_variables)) - used, default=None)
    if spare is None or not (choice := next(_slopes(context, goal.poly), None)):
        return None
    rise, run = choice
    line = ring.generators[spare] * run.poly - rise
    named = Sign(line, "==", lambda: rules.assume(ring.formula(line, "==")))
    found = context.given(named).prove(*goal)
    if not found:
        return None

    def build() -> rules.Theorem:
        general = rules.discharge(named.theorem.conclusion, found.theorem)
        special = instance(general, {ring.atoms[spare]: ring.term(rise) / ring.term(run.poly)})
        premise = special.conclusion.args[0]
        return use(special, rules.arithmetic(premise, [(ring.term(rise), [inverse(ring, run.poly, run)])]))

    return Sign(goal.poly, found.relation, build)
