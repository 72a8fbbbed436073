"""Cases whose values have no closed form, as under `x[t + 1] + exp(x[t + 1]) == x[t]`.

The search solves the equations numerically. Each value is then put in a tiny interval, across which the two
sides of its equation change order, wherever the earlier values lie in theirs. By the intermediate value
theorem an exact solution lies in those intervals, and the other hypotheses are confirmed all over them.
"""

from collections.abc import Mapping
from fractions import Fraction

from deltaphi.proofs.evaluation import Evaluator, Truth, Undefined, sign
from deltaphi.proofs.evaluation.arithmetic import fraction
from deltaphi.proofs.kernel.calculus import expand
from deltaphi.proofs.kernel.statement import assumption
from deltaphi.proofs.kernel.terms import Term, make, number, subterms, symbol
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.refuter.families import Families
from deltaphi.proofs.refuter.problem import Candidate, conjuncts
from deltaphi.proofs.refuter.reducing import ROUGH_BITS, Reducer, unknowns, waiting
from deltaphi.reference.numbers import Enclosure

_RADII = [Fraction(1, 2**bits) for bits in range(ROUGH_BITS - 8, 48, -2)]
_PRECISION = 2 * ROUGH_BITS


def enclosed(families: Families, values: Candidate, budget: Budget) -> dict[str, Enclosure] | None:
    """Intervals for the rounded ones among some values, in which the hypotheses certainly have a solution.

    The values are in the order in which they were found. What they omit is 0.
    """
    if any(isinstance(value, Term) for value in values.values()):
        return None
    exact = {name: fraction(value) for name, value in values.items()}
    rounded = {name: value for name, value in exact.items() if value.denominator > 2**64}
    integers = {known.name for known in families.symbols if known.integer}
    reducer = Reducer(families.definitions, budget, strict=True)
    reducer.values = {
        symbol(name, integer=name.partition("[")[0] in integers): number(value)
        for name, value in exact.items()
        if name not in rounded
    }
    whole = reducer.reduce(expand(make("and", *map(assumption, families.given))))
    if waiting(whole):
        return None
    parts = list(dict.fromkeys(conjuncts(whole)))
    point: dict[str, Enclosure | Fraction] = {
        variable.value.name: Fraction(0) for variable in unknowns(whole) if variable.value.name not in rounded
    }
    intervals = {}
    for name, value in rounded.items():
        point[name] = value
        for part in parts:
            names = {known.name for known in part.symbols}
            if part.op == "==" and name in names and names <= point.keys():
                if (interval := _crossing(part.args[0] - part.args[1], name, value, point, budget)) is None:
                    return None
                point[name] = intervals[name] = interval
                parts.remove(part)
                break
    return intervals if Evaluator(point, _PRECISION).truth(make("and", *parts)) is Truth.TRUE else None


def _crossing(
    term: Term, name: str, near: Fraction, point: Mapping[str, Enclosure | Fraction], budget: Budget
) -> Enclosure | None:
    """An interval for one variable, in which a term is 0 somewhere, whatever the others are in theirs."""

    def sign_at(part: Term, value: Enclosure | Fraction) -> int:
        return sign(Evaluator({**point, name: value}, _PRECISION).value(part)) or 0

    moving = [node for node in subterms(term) if node.symbols]
    if any(node.op in ("floor", "ceil", "if") for node in moving):
        return None
    # Any other operation is continuous wherever it has a value, but for 0^x.
    positive = [term * 0 + 1, *[node.args[0] for node in moving if node.op == "^" and node.args[1].symbols]]
    try:
        for radius in _RADII:
            budget.spend("instance", term.size / 10)
            if sign_at(term, near - radius) * sign_at(term, near + radius) < 0:
                interval = Enclosure(near - radius, near + radius)
                return interval if all(sign_at(part, interval) > 0 for part in positive) else None
    except Undefined:
        pass
    return None
