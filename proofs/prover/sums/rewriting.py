"""Polynomials in sums: reading them, and replacing an atom by what an equation says that it is."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from flint import fmpq
from flint.utils.flint_exceptions import DomainError

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import ATOMS, comparison, normal
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import ONE, ZERO, Operand, Term, equal, make, rebuild, substitute
from deltaphi.proofs.prover.analysis.derived import side
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.prover.core.elimination import quotient
from deltaphi.proofs.prover.core.rows import terms_of, to_term
from deltaphi.proofs.prover.polynomials import Ring
from deltaphi.proofs.prover.sums import theory

Equations = Callable[[Term], Theorem | None]  # For an atom, `atom == value` or None.


def relation(formula: Term) -> str:
    """How `side(formula)` compares with 0: `>`, `>=`, `==` or `!=`."""
    return comparison(formula)[1]


@cache
def outer_atoms(term: Term) -> tuple[Term, ...]:
    """The atoms in which a term is a polynomial: x and `log(y)` for `x*log(y) + 1`."""
    return tuple(ATOMS[serial] for serial in sorted({s for monomial in terms_of(term) for s in monomial}))


@cache
def monomials(term: Term) -> tuple[tuple[Term, tuple[Term, ...]], ...]:
    """Each monomial of a term, as its coefficient and its atoms."""
    listed = sorted(terms_of(term).items())
    return tuple((to_term({(): c}), tuple(ATOMS[serial] for serial in monomial)) for monomial, c in listed)


def product(factors: Sequence[Term]) -> Term:
    """The product, in normal form."""
    return normal(make("*", *factors))


def total(summands: Sequence[Term]) -> Term:
    """The sum, in normal form."""
    return normal(make("+", *summands))


def cofactor(term: Term, atom: Term) -> Term:
    """What multiplies an atom: `y + x` for x in `x*y + x^2 + 1`."""
    return to_term(quotient(terms_of(term), atom.serial, fmpq(1)))


def varies(term: Term, index: Term) -> bool:
    """Whether a term mentions a variable."""
    return index.value in term.symbols


def moved(term: Term, index: Term, value: Operand) -> Term:
    """Substitute a value for a variable, and normalise: `moved(x[i], i, k + 1)` is `x[k + 1]`."""
    return normal(substitute(term, {index: value}))


@cache
def divided(dividend: Term, divisor: Term) -> Term | None:
    """The quotient of two polynomials, if there is no remainder."""
    ring = Ring(list(dict.fromkeys((*outer_atoms(dividend), *outer_atoms(divisor)))), Budget(0))
    if not (by := ring.poly(divisor)):
        return None
    result, remainder = divmod(ring.poly(dividend), by)
    return None if remainder else ring.term(result)


@cache
def replaced(term: Term, old: Term, new: Term) -> Term:
    """The term with each occurrence of the subterm `old` replaced by `new`."""
    if term is old:
        return new
    if term.size <= old.size or not old.symbols <= term.symbols:
        return term
    return rebuild(term, tuple(replaced(argument, old, new) for argument in term.args))


@cache
def solution(term: Term, atom: Term) -> Term | None:
    """The value of an atom at which a term is 0, if the term is linear in it with a number for its slope."""
    slope = cofactor(term, atom)
    if slope.op != "number" or slope is ZERO:
        return None
    value = normal(atom - term / slope)
    return value if replaced(value, atom, ZERO) is value else None


def solved(equation: Theorem, atom: Term) -> Theorem | None:
    """An equation as `atom == value`, if it has such a `solution`."""
    term = side(equation.conclusion)
    if (value := solution(term, atom)) is None:
        return None
    return rules.arithmetic(equal(atom, value), [(1 / cofactor(term, atom), [equation])])


class Rewritten(NamedTuple):
    """A term before and after rewriting: `old - new` is the sum of `factor*(left - right)` over `multiples`.

    Each of the `multiples` is a factor and a theorem `left == right`.
    """

    old: Term
    new: Term
    multiples: tuple[tuple[Term, Theorem], ...]

    def forwards(self, theorem: Theorem) -> Theorem:
        """From the sign of the old term, that of the new."""
        undone = [(-factor, [equation]) for factor, equation in self.multiples]
        return rules.arithmetic(make(relation(theorem.conclusion), self.new, 0), [(ONE, [theorem]), *undone])

    def backwards(self, theorem: Theorem) -> Theorem:
        """From the sign of the new term, that of the old."""
        done = [(factor, [equation]) for factor, equation in self.multiples]
        return rules.arithmetic(make(relation(theorem.conclusion), self.old, 0), [(ONE, [theorem]), *done])

    @property
    def equation(self) -> Theorem:
        """`old == new`."""
        return rules.arithmetic(equal(self.old, self.new), [(f, [each]) for f, each in self.multiples])


def rewritten(term: Term, equations: Equations) -> Rewritten:
    """Replace each atom of a polynomial for which `equations` gives a value, until none has one."""
    new, multiples = normal(term), []
    while equation := next(filter(None, map(equations, outer_atoms(new))), None):
        atom, value = equation.conclusion.args
        factor = cofactor(new, normal(atom))
        new = normal(new + factor * (value - atom))
        multiples.append((factor, equation))
    return Rewritten(term, new, tuple(multiples))


def by_linearity(atom: Term) -> Theorem | None:
    """For `sum(i: a*f[i] + g[i])`, that it is `a*sum(i: f[i]) + sum(i: g[i])`."""
    return theory.simplified(atom) if atom.op == "sum" else None


@cache
def square_root(term: Term) -> Term | None:
    """A polynomial whose square is this one, if there is any: `x - y` for `x^2 - 2*x*y + y^2`."""
    ring = Ring(outer_atoms(term), Budget(0))
    try:
        return ring.term(ring.poly(term).sqrt())
    except DomainError:
        return None
