"""The kernel's polynomials as the searches need them: by powers of one atom, and as python-flint's."""

from collections.abc import Sequence

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from deltaphi.proofs.evaluation.arithmetic import fraction
from deltaphi.proofs.kernel.normal import Polynomial, polynomial, term_of
from deltaphi.proofs.kernel.terms import Term
from deltaphi.proofs.prover.budget import Budget


def coefficients_of(source: Polynomial, atom: Term) -> dict[int, Polynomial]:
    """The coefficient of each power of an atom."""
    coefficients: dict[int, Polynomial] = {}
    for monomial, coefficient in source.items():
        rest = tuple(serial for serial in monomial if serial != atom.serial)
        coefficients.setdefault(len(monomial) - len(rest), {})[rest] = coefficient
    return coefficients


class Ring:
    """python-flint's polynomials, with a variable for each of some atoms. `order` ranks the monomials."""

    def __init__(self, atoms: Sequence[Term], budget: Budget, order: str = "deglex") -> None:
        self.atoms, self.budget = atoms, budget
        self.context = fmpq_mpoly_ctx.get(("v", len(atoms)), order)
        self.generators = self.context.gens()
        self.zero, self.one = self.context.constant(0), self.context.constant(1)
        self._places = {serial: place for place, atom in enumerate(atoms) for (serial,) in polynomial(atom)}

    def poly(self, source: Term | Polynomial) -> fmpq_mpoly:
        """A term, or the kernel's polynomial, in this ring."""
        terms = {}
        for monomial, coefficient in (polynomial(source) if isinstance(source, Term) else source).items():
            degrees = [0] * len(self.atoms)
            for serial in monomial:
                degrees[self._places[serial]] += 1
            terms[tuple(degrees)] = fmpq(coefficient.numerator, coefficient.denominator)
        self.budget.spend("import", len(terms))
        return self.context.from_dict(terms)

    def term(self, poly: fmpq_mpoly) -> Term:
        """The kernel's term for a polynomial, in normal form."""
        self.budget.spend("export", len(poly))
        terms: Polynomial = {}
        for degrees, coefficient in poly.terms():
            powers = zip(self.atoms, degrees, strict=True)
            monomial = tuple(sorted([atom.serial for atom, degree in powers for _ in range(degree)]))
            terms[monomial] = int(coefficient.p) if coefficient.q == 1 else fraction(coefficient)
        return term_of(terms)
