"""The ways to differentiate a goal: in which variable, and after dividing by what.

A good divisor makes the derivative lose a function. For example, `x*log(x) - x + 1` divided by x has the
derivative `1/x - 1/x^2`, with no logarithm.
"""

from __future__ import annotations

from typing import NamedTuple

from flint import fmpq, fmpq_mpoly

from deltaphi.proofs.kernel.calculus import derivative
from deltaphi.proofs.kernel.normal import normal
from deltaphi.proofs.kernel.terms import ONE, Term
from deltaphi.proofs.prover.analysis.goals import Goal
from deltaphi.proofs.prover.analysis.laws import merged
from deltaphi.proofs.prover.analysis.ring import Simplifier
from deltaphi.proofs.prover.analysis.shapes import (
    atoms,
    mentions,
    power,
    product,
    signed,
    total,
    transcendental,
    variables,
)

_MOST_DIVISORS = 6


class Slope(NamedTuple):
    """One way to differentiate a goal whose term is `divisor*function`.

    `rate` is the derivative of `function` in `variable`. It is `simpler` if each of its factors that can
    change sign has a lower `weight` than the goal's term.
    """

    variable: Term
    divisor: Term
    function: Term
    rate: Term
    simpler: bool


def groups(ring: Simplifier, value: fmpq_mpoly, chosen: list[Term]) -> dict[tuple[int, ...], fmpq_mpoly]:
    """The terms of a polynomial, gathered by their degrees in the chosen atoms."""
    places = [ring.atoms.index(atom) for atom in chosen]
    gathered: dict[tuple[int, ...], dict[tuple[int, ...], fmpq]] = {}
    for degrees, coefficient in value.terms():
        gathered.setdefault(tuple(int(degrees[place]) for place in places), {})[degrees] = coefficient
    return {key: ring.context.from_dict(terms) for key, terms in sorted(gathered.items(), reverse=True)}


def weight(term: Term) -> tuple[int, ...]:
    """A key that orders simplified polynomials by how hard their sign is to prove. A monomial is easiest.

    It counts first the exponentials, logarithms and real powers of variables, and last the summands.
    """
    hard = [atom for atom in atoms(term) if atom.op != "symbol" and atom.symbols]
    inner = sum(bool(part.symbols) for part in transcendental(term))
    summands = term.args if term.op == "+" else (term,)
    if len(summands) == 1:
        return 0, 0, 0, 0
    kinds = {tuple(atom for atom in atoms(summand) if atom in hard) for summand in summands}
    return inner, len(kinds) if inner else len(hard), len(variables(term)), len(summands)


def _divisors(ring: Simplifier, value: fmpq_mpoly, variable: Term) -> list[fmpq_mpoly]:
    """What a polynomial may be divided by before it is differentiated, such as a logarithm's coefficient."""
    moving = [
        atom
        for atom in ring.atoms
        if mentions(atom, variable) and value.degrees()[ring.atoms.index(atom)] > 0
    ]
    exponentials = [atom for atom in moving if atom.op == "exp"]
    found = [ring.one]
    for atom in moving:
        if atom.op != "exp":
            (degree,), leading = next(iter(groups(ring, value, [atom]).items()))
            found.append(leading / ring.poly(atom) ** degree)
    if exponentials:
        found += groups(ring, value, exponentials).values()
    elif moving == [variable] and len(value) > 1:
        found.append(ring.poly(variable) ** (value.degrees()[ring.atoms.index(variable)] // 2))
    return found


def _varying_part(ring: Simplifier, value: fmpq_mpoly, variable: Term) -> fmpq_mpoly:
    kept = ring.one
    for factor, times in value.factor()[1]:
        if mentions(ring.term(factor), variable):
            kept *= factor**times
    return kept


def _divided(ring: Simplifier, value: fmpq_mpoly, divisor: fmpq_mpoly, variable: Term) -> Term:
    """The quotient as a sum, each part in lowest terms, so that it has as few poles as can be."""
    moving = [atom for atom in ring.atoms if atom.op == "log" and mentions(atom, variable)]
    if variable in ring.atoms and not divisor.degrees()[ring.atoms.index(variable)] and len(divisor) > 1:
        moving.append(variable)
    parts = []
    for part in groups(ring, value, moving).values():
        common = part.gcd(divisor)
        scale, factors = (divisor / common).factor()
        below = [power(1 / ring.term(factor), int(times)) for factor, times in factors]
        parts.append(product([merged(ring.term(part / common / scale)), *below]))
    return total(parts)


def slopes(goal: Goal) -> list[Slope]:
    """The ways to differentiate a goal whose term is simplified, with the simplest derivative first."""
    if goal.term not in goal.region.slopes:
        goal.region.slopes[goal.term] = _ranked(goal)
    return goal.region.slopes[goal.term]


def _ranked(goal: Goal) -> list[Slope]:
    region, ring = goal.region, Simplifier(goal.region, goal.term)
    value, samples = ring.poly(goal.term), region.samples(goal.term)
    ranked: list[tuple[tuple[int, ...], int, Slope]] = []
    for variable in variables(goal.term):
        parts = [_varying_part(ring, divisor, variable) for divisor in _divisors(ring, value, variable)]
        for divisor, part in list({ring.term(part): part for part in parts}.items())[:_MOST_DIVISORS]:
            sign = samples.sign(divisor) or 1
            function = goal.term if divisor is ONE else _divided(ring, value, sign * part, variable)
            rate = derivative(function, variable)
            hardest = max(
                [weight(factor) for factor, times in region.form(rate).factors if times % 2], default=()
            )
            slope = Slope(
                variable, normal(signed(divisor, sign)), function, rate, hardest < weight(goal.term)
            )
            ranked.append((hardest, len(ranked), slope))
    return [slope for _, _, slope in sorted(ranked)]
