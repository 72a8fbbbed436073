"""Normal forms. Two terms, or two formulas, with the same normal form have the same value.

A term becomes a polynomial with rational coefficients. Whatever is not a sum, a product or a small whole
power is an atom, with its arguments in normal form. `a/b` is `a` times the atom `1/b`, so nothing cancels.
"""

from collections.abc import Iterable
from fractions import Fraction
from functools import cache
from itertools import groupby
from typing import TypeAlias

from deltaphi.proofs.kernel.limits import MAX_DEGREE, MAX_NUMBER_BITS, MEMORIES, require, spend
from deltaphi.proofs.kernel.terms import (
    COMPARISONS,
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Term,
    bit_length,
    make,
    number,
    quantifier,
    rebuild,
)

# A monomial lists the serial numbers of its atoms in order, with repeats. No coefficient is zero.
# Polynomials are shared, so nobody changes one in place.
Monomial: TypeAlias = tuple[int, ...]
Polynomial: TypeAlias = dict[Monomial, Fraction | int]

ATOMS: dict[int, Term] = {}
OPPOSITES = {"<": ">=", "<=": ">", "==": "!=", "!=": "==", ">=": "<", ">": "<="}


def _weight(polynomial: Polynomial) -> int:
    """The work of one pass over a polynomial. Also enforces the limits on its degree and its numbers."""
    digits = degree = 0
    for monomial, coefficient in polynomial.items():
        digits |= abs(coefficient.numerator) | coefficient.denominator
        if len(monomial) > degree:
            degree = len(monomial)
    bits = digits.bit_length()  # That of the longest numerator or denominator.
    require(bits <= MAX_NUMBER_BITS, "a number is larger than the limit")
    require(degree <= MAX_DEGREE, "a polynomial's degree is over the limit")
    return len(polynomial) * (1 + bits // 512 + degree // 16)


def add(polynomials: Iterable[Polynomial]) -> Polynomial:
    """The sum of polynomials."""
    total: Polynomial = {}
    for polynomial in polynomials:
        spend(3 + _weight(polynomial))
        for monomial, coefficient in polynomial.items():
            _accumulate(total, monomial, coefficient)
    return total


def multiply(left: Polynomial, right: Polynomial) -> Polynomial:
    """The product of two polynomials."""
    spend(3 + 2 * _weight(left) * _weight(right))
    product: Polynomial = {}
    for first, factor in left.items():
        for second, coefficient in right.items():
            _accumulate(product, tuple(sorted(first + second)), factor * coefficient)
    return product


def _accumulate(polynomial: Polynomial, monomial: Monomial, coefficient: Fraction | int) -> None:
    if monomial in polynomial:
        coefficient += polynomial.pop(monomial)
        if coefficient.denominator != 1:
            # Adding fractions takes a greatest common divisor, in quadratic time.
            spend(2 + (bit_length(coefficient) // 512) ** 2)
    if coefficient:
        polynomial[monomial] = coefficient.numerator if coefficient.denominator == 1 else coefficient


def constant(polynomial: Polynomial) -> Fraction | None:
    """The value of a polynomial that has no atoms."""
    return Fraction(polynomial.get((), 0)) if polynomial.keys() <= {()} else None


def _atom(term: Term) -> Polynomial:
    require(ATOMS.setdefault(term.serial, term) is term, "two atoms have the same serial number")
    return {(term.serial,): 1}


def _inverse(polynomial: Polynomial) -> Polynomial:
    value = constant(polynomial)
    return {(): 1 / value} if value else _atom(ONE / term_of(polynomial))


def _power(base: Polynomial, exponent: Polynomial) -> Polynomial:
    value, times = constant(base), constant(exponent)
    if times is not None and times.denominator == 1:
        if value and abs(times) * bit_length(value) <= MAX_NUMBER_BITS:
            spend(1 + int(abs(times)) * bit_length(value) // 256)
            return {(): value**times.numerator}
        if not value and abs(times) <= MAX_DEGREE:
            factor = base if times >= 0 else _inverse(base)
            result: Polynomial = {(): 1}
            for _ in range(abs(times.numerator)):
                result = multiply(result, factor)
            return result
    return _atom(term_of(base) ** term_of(exponent))


@cache
def polynomial(term: Term) -> Polynomial:
    """A term as a polynomial in its atoms."""
    require(not term.formula and not term.derives, "expected a term without diff")
    args = term.args
    match term.op:
        case "number":
            return {(): term.value.numerator if term.integer else term.value} if term.value else {}
        case "+":
            return add([polynomial(argument) for argument in args])
        case "neg":
            return multiply({(): -1}, polynomial(args[0]))
        case "*":
            product = polynomial(args[0] if args else ONE)
            for argument in args[1:]:
                product = multiply(product, polynomial(argument))
            return product
        case "/":
            return multiply(polynomial(args[0]), _inverse(polynomial(args[1])))
        case "^":
            return _power(polynomial(args[0]), polynomial(args[1]))
        case "if" if normal(args[0]) in (TRUE, FALSE):
            return polynomial(args[1] if normal(args[0]) is TRUE else args[2])
    return _atom(rebuild(term, tuple([normal(argument) for argument in args])))


def term_of(polynomial: Polynomial) -> Term:
    """The one term that stands for a polynomial."""
    spend(4 * _weight(polynomial))
    summands = []
    for monomial in sorted(polynomial):
        factors = [number(polynomial[monomial])] if polynomial[monomial] != 1 or not monomial else []
        for serial, repeats in groupby(monomial):
            times = len(list(repeats))
            factors.append(ATOMS[serial] if times == 1 else ATOMS[serial] ** times)
        summands.append(factors[0] if len(factors) == 1 else make("*", *factors))
    return make("+", *summands) if len(summands) > 1 else summands[0] if summands else ZERO


@cache
def comparison(formula: Term) -> tuple[Polynomial, str]:
    """A comparison as `polynomial relation 0`, where the relation is `>`, `>=`, `==` or `!=`."""
    require(formula.op in COMPARISONS, "expected a comparison")
    left, right = formula.args
    if formula.op in ("<", "<="):
        return add([polynomial(right), polynomial(-left)]), formula.op.replace("<", ">")
    return add([polynomial(left), polynomial(-right)]), formula.op


def _normal_comparison(formula: Term) -> Term:
    difference, relation = comparison(formula)
    value = constant(difference)
    if value is not None:
        holds = {">": value > 0, ">=": value >= 0, "==": value == 0, "!=": value != 0}[relation]
        return TRUE if holds else FALSE
    leading = Fraction(difference[max(difference)])
    scale = 1 / (leading if relation in ("==", "!=") else abs(leading))
    return make(relation, term_of(difference if scale == 1 else multiply({(): scale}, difference)), ZERO)


def _connect(op: str, parts: list[Term]) -> Term:
    """Join normal formulas by `and` or `or`: flat, ordered and without repeats."""
    spend(sum(1 + len(part.args) for part in parts))
    flat = {inner for part in parts for inner in (part.args if part.op == op else (part,))}
    deciding = FALSE if op == "and" else TRUE
    if deciding in flat:
        return deciding
    return flat.pop() if len(flat) == 1 else make(op, *sorted(flat, key=lambda part: part.serial))


@cache
def normal(term: Term) -> Term:
    """The normal form. In that of a formula, `not` and `implies` are gone, and comparisons are with 0."""
    match term.op:
        case "and" | "or":
            return _connect(term.op, [normal(part) for part in term.args])
        case "not":
            return negation(term.args[0])
        case "implies":
            return _connect("or", [negation(term.args[0]), normal(term.args[1])])
        case "forall" | "exists":
            return quantifier(term.op, term, normal(term.args[0]))
    return _normal_comparison(term) if term.formula else term_of(polynomial(term))


@cache
def negation(formula: Term) -> Term:
    """The normal form of `not formula`."""
    require(formula.formula, "expected a formula")
    match formula.op:
        case "and" | "or":
            return _connect("or" if formula.op == "and" else "and", [negation(part) for part in formula.args])
        case "not":
            return normal(formula.args[0])
        case "implies":
            return _connect("and", [normal(formula.args[0]), negation(formula.args[1])])
        case "forall" | "exists":
            dual = "exists" if formula.op == "forall" else "forall"
            return quantifier(dual, formula, negation(formula.args[0]))
    return normal(make(OPPOSITES[formula.op], *formula.args))


MEMORIES.extend([polynomial.cache_clear, comparison.cache_clear, normal.cache_clear, negation.cache_clear])
