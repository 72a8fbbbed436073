"""Building terms, and asking what they are made of."""

from collections.abc import Iterable
from functools import cache

from deltaphi.proofs.kernel.normal import ATOMS, constant, polynomial, term_of
from deltaphi.proofs.kernel.terms import ONE, ZERO, Operand, Term, is_variable, make, subterms
from deltaphi.proofs.prover.polynomials import coefficients_of


def exp(argument: Operand) -> Term:
    """`exp(argument)`."""
    return make("exp", argument)


def log(argument: Operand) -> Term:
    """`log(argument)`."""
    return make("log", argument)


def sqrt(argument: Operand) -> Term:
    """`sqrt(argument)`."""
    return make("sqrt", argument)


def total(terms: Iterable[Term]) -> Term:
    """The sum of the terms."""
    listed = list(terms)
    return make("+", *listed) if len(listed) > 1 else listed[0] if listed else ZERO


def product(terms: Iterable[Term]) -> Term:
    """The product of the terms."""
    listed = [term for term in terms if term is not ONE]
    return make("*", *listed) if len(listed) > 1 else listed[0] if listed else ONE


def power(base: Term, exponent: int) -> Term:
    """A whole power."""
    return ONE if exponent == 0 else base if exponent == 1 else base**exponent


def positive(term: Term, strict: bool) -> Term:
    """`term > 0` or `term >= 0`."""
    return term > 0 if strict else term >= 0


def signed(term: Term, sign: int) -> Term:
    """`term` if `sign` is positive, and otherwise `-term`."""
    return term if sign > 0 else -term


def is_constant(term: Term) -> bool:
    """Whether the term is a rational number, however it is written."""
    return constant(polynomial(term)) is not None


def mentions(term: Term, variable: Term) -> bool:
    """Whether the variable occurs in the term."""
    return variable.value in term.symbols


@cache
def variables(term: Term) -> tuple[Term, ...]:
    """The variables of a term or formula, by name."""
    return tuple(sorted(filter(is_variable, subterms(term)), key=lambda variable: variable.value.name))


@cache
def atoms(term: Term) -> tuple[Term, ...]:
    """The atoms in which the term is a polynomial."""
    return tuple(ATOMS[serial] for serial in sorted({s for monomial in polynomial(term) for s in monomial}))


@cache
def transcendental(term: Term) -> tuple[Term, ...]:
    """The exponentials, logarithms and real powers in a term or formula in normal form, at any depth."""
    return tuple(
        part
        for part in subterms(term)
        if part.op in ("exp", "log", "log2") or (part.op == "^" and not _is_small_power(part))
    )


def _is_small_power(term: Term) -> bool:
    return term.args[1].op == "number" and term.args[1].integer and term not in atoms(term)


@cache
def by_power(term: Term, atom: Term) -> dict[int, Term]:
    """The coefficient of each power of an atom."""
    parts = coefficients_of(polynomial(term), atom)
    return {degree: term_of(parts[degree]) for degree in sorted(parts)}


@cache
def linear_in(term: Term, variable: Term) -> tuple[Term, Term] | None:
    """The slope and the rest, if the term is `slope*variable + rest` and they do not mention the variable."""
    parts = by_power(term, variable)
    if max(parts, default=0) != 1 or any(mentions(part, variable) for part in parts.values()):
        return None
    return parts[1], parts.get(0, ZERO)
