"""The kernel's polynomials as the searches need them: by powers of one atom, and as python-flint's."""

from collections.abc import Mapping, Sequence

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from deltaphi.proofs.evaluation.arithmetic import fraction
from deltaphi.proofs.kernel.normal import Polynomial, term_of
from deltaphi.proofs.kernel.terms import Term


def coefficients_of(source: Polynomial, atom: Term) -> dict[int, Polynomial]:
    """The coefficient of each power of an atom."""
    coefficients: dict[int, Polynomial] = {}
    for monomial, coefficient in source.items():
        rest = tuple(serial for serial in monomial if serial != atom.serial)
        coefficients.setdefault(len(monomial) - len(rest), {})[rest] = coefficient
    return coefficients


def to_flint(source: Polynomial, context: fmpq_mpoly_ctx, places: Mapping[int, int]) -> fmpq_mpoly:
    """`places` gives the context's variable for the serial number of each atom."""
    terms = {}
    for monomial, coefficient in source.items():
        degrees = [0] * context.nvars()
        for serial in monomial:
            degrees[places[serial]] += 1
        terms[tuple(degrees)] = fmpq(coefficient.numerator, coefficient.denominator)
    return context.from_dict(terms)


def from_flint(source: fmpq_mpoly, atoms: Sequence[Term]) -> Term:
    """The term in normal form, with these atoms for the variables."""
    terms: Polynomial = {}
    for degrees, coefficient in source.terms():
        serials = [atom.serial for atom, degree in zip(atoms, degrees, strict=True) for _ in range(degree)]
        terms[tuple(sorted(serials))] = int(coefficient.p) if coefficient.q == 1 else fraction(coefficient)
    return term_of(terms)
