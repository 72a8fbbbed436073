"""Terms as quotients of polynomials in independent atoms, and proofs that two terms are the same quotient."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import partial
from math import gcd, lcm
from typing import TYPE_CHECKING, NamedTuple

from flint import fmpq_mpoly

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import normal, polynomial, term_of
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import Term, equal, unequal
from deltaphi.proofs.prover.analysis import lemmas
from deltaphi.proofs.prover.analysis.derived import backwards, chained
from deltaphi.proofs.prover.analysis.shapes import atoms, exp
from deltaphi.proofs.prover.failures import Unproved
from deltaphi.proofs.prover.logic import at, axiom, use
from deltaphi.proofs.prover.polynomials import Ring

if TYPE_CHECKING:
    from deltaphi.proofs.prover.analysis.region import Region

HIGHEST_POWER = 24  # exp(a*u) and exp(b*u) are read as powers of one atom up to this degree.
_MOST_MONOMIALS = 3000


class Law(NamedTuple):
    """The equation `atom^degree == value`, with a function that proves it. The atom is not stored."""

    value: Term
    prove: Callable[[], Theorem]
    degree: int = 1


def rate_of(atom: Term) -> tuple[Fraction, Term]:
    """Read `exp(c*u)` as the number c and the monomial u. For `exp(x + y)` they are 1 and `x + y`."""
    terms = polynomial(atom.args[0])
    if len(terms) != 1:
        return Fraction(1), atom.args[0]
    ((monomial, coefficient),) = terms.items()
    return Fraction(coefficient), term_of({monomial: 1})


class Simplifier(Ring):
    """The ring of some terms' atoms, with a region's laws for those, such as the one for `log(a*b)`."""

    def __init__(self, region: Region, *terms: Term) -> None:
        self._region = region
        self._laws: dict[Term, Law | None] = {}  # Each atom stands after those that it is rewritten to.
        self._visit(terms, region.law)
        relations = self._relations()
        laws, self._laws = self._laws | relations, {}
        self._visit(terms, laws.get)
        super().__init__(sorted(self._laws, key=lambda atom: atom.serial), region.budget, "lex")
        self.budget.spend("ring", len(self.atoms))

    def _visit(self, terms: Iterable[Term], law_of: Callable[[Term], Law | None]) -> None:
        for atom in [atom for term in terms for atom in atoms(term)]:
            if atom not in self._laws:
                law = law_of(atom)
                self._visit([law.value] if law else atom.args[1:] if atom.op == "/" else [], law_of)
                self._laws[atom] = law

    def _relations(self) -> dict[Term, Law]:
        """The laws that relate exponentials of multiples of one term, such as `exp(2*x) == exp(x)^2`."""
        relations: dict[Term, Law] = {}
        families: dict[Term, dict[Term, Fraction]] = {}
        for atom in [atom for atom, law in self._laws.items() if law is None]:
            if atom.op == "exp":
                rate, monomial = rate_of(atom)
                families.setdefault(monomial, {})[atom] = rate
        for monomial, rates in families.items():
            unit = Fraction(
                gcd(*[r.numerator for r in rates.values()]), lcm(*[r.denominator for r in rates.values()])
            )
            if max(rates.values()) <= 4:
                unit = Fraction(1, unit.denominator)
            if max(rates.values()) > HIGHEST_POWER * unit:
                continue
            base = normal(exp(unit * monomial))
            for atom, rate in rates.items():
                if rate != unit:
                    times = int(rate / unit)
                    relations[atom] = Law(base**times, partial(_multiple, times, base.args[0]))
            if monomial.op == "log" and unit.numerator == 1 < unit.denominator <= HIGHEST_POWER:
                relations[base] = Law(monomial.args[0], partial(self._root, base), unit.denominator)
        return relations

    def _root(self, atom: Term) -> Theorem:
        rate, logarithm = rate_of(atom)
        whole = lemmas.exp_of_log(self._region.need(logarithm.args[0] > 0))
        return chained(backwards(_multiple(rate.denominator, atom.args[0])), whole)

    def quotient(self, term: Term) -> tuple[fmpq_mpoly, fmpq_mpoly]:
        """The numerator and the denominator of a term, in lowest terms."""
        top, bottom = self.poly(term), self.one
        for atom in reversed(self._laws):
            (top, top_degree), (bottom, bottom_degree) = self._without(atom, top), self._without(atom, bottom)
            if top_degree or bottom_degree:
                divisor, shared = self.poly(atom.args[1]), min(top_degree, bottom_degree)
                top, bottom = (
                    top * divisor ** (bottom_degree - shared),
                    bottom * divisor ** (top_degree - shared),
                )
        if bottom.is_zero():
            raise Unproved
        common = top.gcd(bottom)
        return top / common, bottom / common

    def _without(self, atom: Term, value: fmpq_mpoly) -> tuple[fmpq_mpoly, int]:
        """Apply an atom's law. A reciprocal is factored out, and its exponent returned."""
        law, place = self._laws[atom], self._places[atom.serial]
        if (law is None and atom.op != "/") or value.degrees()[place] < (law.degree if law else 1):
            return value, 0
        if len(value) > _MOST_MONOMIALS:
            raise Unproved
        step, coefficients = self.generators[place] ** (law.degree if law else 1), []
        while not value.is_zero():
            value, remainder = divmod(value, step)
            coefficients.append(remainder)
        replacement = self.poly(law.value if law else atom.args[1])
        for coefficient in reversed(coefficients) if law else coefficients:
            value = value * replacement + coefficient
        self.budget.spend("monomial", len(value))
        return value, 0 if law else len(coefficients) - 1

    def prove_equal(self, left: Term, right: Term) -> Theorem:
        """`left == right`, if the two are the same quotient."""
        value, outside = self.poly(left - right), self.one
        summands = []
        for atom, law in reversed(self._laws.items()):
            reduced, degree = self._without(atom, value)
            generator = self.generators[self._places[atom.serial]]
            difference = value - reduced * generator**degree
            if not difference.is_zero():
                if law is None:
                    divisor = atom.args[1]
                    relation = generator * self.poly(divisor) - 1
                    fact = use(axiom("inverse", x=divisor), self._region.need(unequal(divisor, 0)))
                else:
                    relation, fact = generator**law.degree - self.poly(law.value), law.prove()
                summands.append((self.term(outside * (difference / relation)), [fact]))
            value, outside = reduced, outside * generator**degree
        if not value.is_zero():
            raise Unproved
        return rules.arithmetic(equal(left, right), summands)


def _multiple(times: int, argument: Term) -> Theorem:
    return at(lemmas.exp_multiple(times), x=argument)
