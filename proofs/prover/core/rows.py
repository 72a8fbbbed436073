"""Polynomial facts whose proofs are built only if they turn out to be needed."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, cached_property
from math import gcd, lcm
from typing import NamedTuple, TypeAlias

from flint import fmpq

from deltaphi.proofs.evaluation.arithmetic import fraction
from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import ATOMS, Monomial, comparison, polynomial, term_of
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import ZERO, Term, make, number
from deltaphi.proofs.prover.logic import axiom

Terms: TypeAlias = dict[Monomial, fmpq]
Summand: TypeAlias = tuple[Terms, tuple["Row", ...]]
Conflict: TypeAlias = list[tuple[fmpq, "Row"]]  # Multiples of rows that add up to something false.
Value: TypeAlias = tuple[fmpq, fmpq]  # A rational, plus a multiple of an infinitesimal for strict bounds.

UNIT: Terms = {(): fmpq(1)}


@cache
def terms_of(term: Term) -> Terms:
    """A term's polynomial, with fast coefficients."""
    return {monomial: fmpq(c.numerator, c.denominator) for monomial, c in polynomial(term).items()}


def to_term(terms: Terms) -> Term:
    """The term for a polynomial."""
    return term_of({monomial: fraction(c) for monomial, c in terms.items()})


def times(left: Terms, right: Terms, total: Terms | None = None) -> Terms:
    """The product of two polynomials, added into `total` if there is one."""
    total = {} if total is None else total
    for first, factor in left.items():
        for second, coefficient in right.items():
            monomial = tuple(sorted(first + second)) if first and second else first or second
            value = factor * coefficient
            if monomial in total:
                value += total.pop(monomial)
            if value:
                total[monomial] = value
    return total


class Line(NamedTuple):
    """A row as bounds on its varying `terms`, which are multiplied by `scale` so that the first has factor 1.

    `6 - 2*x - 4*y >= 0` has the terms `x + 2*y`, the scale -1/2 and the upper bound 3. Rows with the same
    terms have the same `key`.
    """

    terms: Terms
    key: object
    scale: fmpq
    lower: Value | None
    upper: Value | None


def _line(terms: Terms, relation: str) -> Line:
    monomials = sorted(filter(None, terms))
    scale = 1 / terms[monomials[0]] if monomials else fmpq(1)
    scaled = {monomial: terms[monomial] * scale for monomial in monomials}
    edge, strict = -terms.get((), 0) * scale, fmpq(int(relation == ">"))
    lower = (edge, strict) if relation == "==" or scale > 0 else None
    upper = (edge, -strict) if relation == "==" or scale < 0 else None
    # Text is several times faster to hash than an fmpq.
    return Line(scaled, (*monomials, *map(str, scaled.values())), scale, lower, upper)


class Row:
    """The fact `terms relation 0`, where the relation is `>`, `>=` or `==`."""

    def __init__(
        self,
        terms: Terms,
        relation: str,
        source: Callable[[], Theorem] | Sequence[Summand],
        line: Line | None = None,
    ) -> None:
        self.terms, self.relation, self.source, self._line = terms, relation, source, line

    @property
    def line(self) -> Line:
        """The form in which the simplex takes it."""
        if self._line is None:
            self._line = _line(self.terms, self.relation)
        return self._line

    @cached_property
    def theorem(self) -> Theorem:
        """Its proof. The kernel reads the conclusion as exactly this polynomial."""
        if callable(self.source):
            return self.source()
        return _arithmetic(make(self.relation, to_term(self.terms), ZERO), self.source)


def _arithmetic(goal: Term, summands: Sequence[Summand]) -> Theorem:
    written = [(to_term(multiplier), tuple(row.theorem for row in rows)) for multiplier, rows in summands]
    return rules.arithmetic(goal, written)


def combination(*summands: Summand) -> Row:
    """The sum of products of rows, each with a multiplier that the kernel's rule of arithmetic allows."""
    total: Terms = {}
    signs = set()
    for multiplier, rows in summands:
        product = multiplier
        for row in rows[:-1]:
            product = row.terms if product is UNIT else times(product, row.terms)
        times(product, rows[-1].terms if rows else UNIT, total)
        relations = {row.relation for row in rows}
        signs.add("==" if "==" in relations else ">=" if ">=" in relations else ">")
    return Row(total, ">" if ">" in signs else ">=" if ">=" in signs else "==", summands)


def square(terms: Terms) -> Row:
    """The fact that a square is not negative."""
    return Row(times(terms, terms), ">=", lambda: axiom("square", x=to_term(terms)))


def absurdity(conflict: Conflict) -> Theorem:
    """A proof of `0 > 0` from a conflict: multiples of rows that add up to a false constant."""
    summands: list[Summand] = []
    excess = fmpq(0)
    for scale, row in conflict:
        excess -= scale * row.terms.get((), 0)
        parts = [(UNIT, (row,))] if callable(row.source) else row.source
        summands += [(times({(): scale}, multiplier), rows) for multiplier, rows in parts]
    if excess:
        summands.append(({(): excess}, ()))
    return _arithmetic(ZERO > ZERO, summands)


def row_of(literal: Term, prove: Callable[[], Theorem]) -> Row:
    """The row for a comparison in normal form, rounded if its left side is an integer."""
    rounded = _rounded(literal)
    if rounded is None:
        return _row(literal.args[0], literal.op, prove)
    whole, least, scale, excess = rounded

    def round_up() -> Theorem:
        slack = polynomial(whole - (least - 1) - scale * literal.args[0]).get((), 0)
        summands = [(term_of({(): scale}), [prove()]), *([(term_of({(): slack}), [])] if slack else [])]
        above = rules.arithmetic(whole > least - 1, summands)
        return rules.apply(axiom("integer-gap", m=least - 1, n=whole), above)

    row = _row(excess, ">=", round_up)
    if literal.op != "==":
        return row
    # An integer cannot equal a fraction: less the equation, the rounded row is a false constant.
    equation = Row(terms_of(literal.args[0]), "==", prove)
    return combination((UNIT, (row,)), (terms_of(number(-scale)), (equation,)))


def _row(term: Term, relation: str, prove: Callable[[], Theorem]) -> Row:
    return Row(terms_of(term), relation, prove, _line_of(term, relation))


@cache
def _line_of(term: Term, relation: str) -> Line:
    return _line(terms_of(term), relation)


@cache
def _rounded(literal: Term) -> tuple[Term, int, Fraction, Term] | None:
    """For `n/2 - 1/3 > 0`: the integer n, its least value 1, the factor 2 that made it whole, and `n - 1`.

    None if the left side is no integer, or if rounding would gain nothing.
    """
    difference, relation = comparison(literal)
    varying = {monomial: c for monomial, c in difference.items() if monomial}
    if not all(ATOMS[atom].integer for monomial in varying for atom in monomial):
        return None
    coefficients = varying.values()
    scale = Fraction(lcm(*[c.denominator for c in coefficients]), gcd(*[c.numerator for c in coefficients]))
    bound = -scale * difference.get((), 0)
    if relation != ">" and bound.denominator == 1:
        return None
    whole, least = term_of({monomial: c * scale for monomial, c in varying.items()}), bound // 1 + 1
    return whole, least, scale, whole - least
