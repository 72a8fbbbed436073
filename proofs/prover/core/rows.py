"""Polynomial facts whose proofs are built only if they turn out to be needed."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, cached_property
from math import gcd, lcm
from typing import TypeAlias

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


class Row:
    """The fact `terms relation 0`, where the relation is `>`, `>=` or `==`."""

    def __init__(
        self, terms: Terms, relation: str, source: Callable[[], Theorem] | Sequence[Summand]
    ) -> None:
        self.terms, self.relation, self.source = terms, relation, source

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
        return Row(terms_of(literal.args[0]), literal.op, prove)
    whole, least, scale = rounded

    def round_up() -> Theorem:
        slack = polynomial(whole - (least - 1) - scale * literal.args[0]).get((), 0)
        summands = [(term_of({(): scale}), [prove()]), *([(term_of({(): slack}), [])] if slack else [])]
        above = rules.arithmetic(whole > least - 1, summands)
        return rules.apply(axiom("integer-gap", m=least - 1, n=whole), above)

    row = Row(terms_of(whole - least), ">=", round_up)
    if literal.op != "==":
        return row
    # An integer cannot equal a fraction: less the equation, the rounded row is a false constant.
    equation = Row(terms_of(literal.args[0]), "==", prove)
    return combination((UNIT, (row,)), (terms_of(number(-scale)), (equation,)))


@cache
def _rounded(literal: Term) -> tuple[Term, int, Fraction] | None:
    """An integer term, the least value that the literal leaves it, and the factor between the two."""
    difference, relation = comparison(literal)
    varying = {monomial: c for monomial, c in difference.items() if monomial}
    if not all(ATOMS[atom].integer for monomial in varying for atom in monomial):
        return None
    coefficients = varying.values()
    scale = Fraction(lcm(*[c.denominator for c in coefficients]), gcd(*[c.numerator for c in coefficients]))
    bound = -scale * difference.get((), 0)
    if relation != ">" and bound.denominator == 1:
        return None
    return term_of({monomial: c * scale for monomial, c in varying.items()}), bound // 1 + 1, scale
