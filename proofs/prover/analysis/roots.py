"""Guesses at where a term vanishes. A wrong guess costs only time."""

from deltaphi.proofs.kernel.normal import normal
from deltaphi.proofs.kernel.terms import ONE, ZERO, Term
from deltaphi.proofs.prover.analysis.region import Region
from deltaphi.proofs.prover.analysis.shapes import (
    atoms,
    by_power,
    exp,
    is_constant,
    log,
    mentions,
    signed,
    sqrt,
)

_DEEPEST = 3


def roots(region: Region, term: Term, variable: Term, depth: int = _DEEPEST) -> list[Term]:
    """Values of the variable, in closed form, at which a factor of the term may be 0."""
    factors = [
        factor for factor, times in region.form(term).factors if times > 0 and mentions(factor, variable)
    ]
    return (
        [normal(root) for factor in factors for root in _solve(region, factor, variable, depth)]
        if depth
        else []
    )


def _solve(region: Region, factor: Term, variable: Term, depth: int) -> list[Term]:
    moving = [atom for atom in atoms(factor) if mentions(atom, variable)]
    parts = by_power(factor, moving[-1])
    if len(moving) == 1:
        return [
            root for value in _values(parts) for root in _invert(region, moving[0], value, variable, depth)
        ]
    for atom in moving:
        parts = by_power(factor, atom)
        if atom.op == "exp" and len(parts) == 2:
            (low, first), (high, second) = parts.items()
            ratio = -first / second
            if region.plausible(ratio > 0):
                return roots(region, (high - low) * atom.args[0] - log(ratio), variable, depth - 1)
    slopes = [by_power(factor, atom).get(1, ZERO) for atom in moving]
    if (
        all(atom.op == "log" for atom in moving)
        and ZERO not in slopes
        and all(is_constant(region.simplified(s / slopes[0])) for s in slopes)
    ):
        return roots(region, exp(factor / slopes[0]) - 1, variable, depth - 1)
    return []


def _values(parts: dict[int, Term]) -> list[Term]:
    """The roots of a polynomial, given by its coefficients, that is linear, quadratic or has two terms."""
    degree = max(parts)
    if degree == 1:
        return [-parts.get(0, ZERO) / parts[1]]
    if degree == 2:
        a, b, c = (parts.get(k, ZERO) for k in (2, 1, 0))
        return [(signed(sqrt(b**2 - 4 * a * c), sign) - b) / (2 * a) for sign in (1, -1)]
    return [exp(log(-parts[0] / parts[degree]) / degree)] if parts.keys() == {0, degree} else []


def _invert(region: Region, atom: Term, value: Term, variable: Term, depth: int) -> list[Term]:
    if atom is variable:
        return [value]
    inverses = {"exp": log(value), "log": exp(value) if normal(value) is not ZERO else ONE, "sqrt": value**2}
    if atom.op not in inverses or not region.samples(value).finite(inverses[atom.op]):
        return []
    return roots(region, atom.args[0] - inverses[atom.op], variable, depth - 1)
