"""Cuts from z3, for a theorem whose rule goes by cases.

Random points seldom meet hypotheses such as `x[t] > 1 implies x[t + 1] == 0` at several times in a row.
"""

from collections.abc import Sequence
from fractions import Fraction

from deltaphi.proofs.evaluation.arithmetic import fraction
from deltaphi.proofs.finding.cuts import Cut, Gauge, Numbers
from deltaphi.proofs.finding.requirements import Requirement
from deltaphi.proofs.kernel.terms import BINDERS, Term, is_variable, make, substitute, subterms
from deltaphi.proofs.prover.budget import OutOfTime
from deltaphi.proofs.prover.outlines.probing import Probe
from deltaphi.proofs.refuter.problem import exact

_SECONDS = 0.8
_MARGINS = [Fraction(1, 4**power) for power in range(12)]
_MOST_DENOMINATOR = 10**6  # Values in floats are read as the fractions that they stand for.


def is_algebraic(term: Term) -> bool:
    """Whether a term or a formula has no sum, quantifier, derivative, exp, log or variable exponent."""
    return not any(
        node.op in (*BINDERS, "diff", "exp", "log", "log2")
        or (node.op == "^" and node.args[1].op != "number")
        for node in subterms(term)
    )


def _is_for_solver(need: Requirement) -> bool:
    given = need.region.given
    has_cases = any(it.op in ("or", "implies") and any(p.op == "==" for p in subterms(it)) for it in given)
    has_families = need.demand.source is not None or need.demand.is_hint
    return has_families and has_cases and all(map(is_algebraic, (need.gap, *given)))


class SolverCuts:
    """Asks z3 for points at which the values fail. `needs` are the requirements that are left to it.

    One on which z3 gives up is taken from them.
    """

    def __init__(self, needs: Sequence[Requirement], gauge: Gauge) -> None:
        self.needs, self._gauge = list(filter(_is_for_solver, needs)), gauge
        self._levels: dict[Requirement, int] = {}  # The place in `_MARGINS` that last gave a cut.

    def deep(self, need: Requirement, values: Numbers) -> Cut | None:
        """A cut that the values fail by a wide margin, which shrinks as they get better.

        Without a margin, each cut may rule out little more than the values themselves.
        """
        if (cut := self.failed(need, values)) is None:
            return None
        for level in range(max(0, self._levels.get(need, 0) - 1), len(_MARGINS)):
            self._levels[need] = level
            if -self._gauge.room(cut, values) > _MARGINS[level]:
                break
            if deeper := self.failed(need, values, _MARGINS[level]):
                return deeper
        return cut

    def failed(self, need: Requirement, values: Numbers, margin: Fraction = Fraction(0)) -> Cut | None:
        """A cut that the values fail, even if any one of them moves by the margin. None if z3 finds none."""
        self._gauge.budget.check()
        variables = list(filter(is_variable, subterms(make("and", need.gap >= 0, *need.region.given))))
        near = {
            it: fraction(values[it.value.name]).limit_denominator(_MOST_DENOMINATOR)
            for it in variables
            if it.value.name in values
        }
        moving = [it for it in near if margin and it.value.name in self._gauge.moving]
        moves = [{it: near[it] + side * margin} for it in moving for side in (1, -1)] or [{}]
        claim = need.gap > 0 if need.strict else need.gap >= 0
        passes = make("or", *[substitute(claim, near | move) for move in moves])
        given = [substitute(formula, near) for formula in need.region.given]
        free = [it for it in variables if it not in near]
        try:
            probe = Probe(given, [passes, *free], self._gauge.budget.part(_SECONDS))
            if probe.implies((), [passes]):
                return None
        except OutOfTime:
            self.needs = [other for other in self.needs if margin or other is not need]
            return None
        point = {it.value.name: exact(probe.value(it)) for it in free}
        return Cut(need, need.region.locate(point, values))
