"""The factored form of a term."""

from fractions import Fraction
from typing import NamedTuple

from flint import fmpq_mpoly

from deltaphi.proofs.evaluation.arithmetic import fraction
from deltaphi.proofs.kernel.terms import Term, number
from deltaphi.proofs.prover.analysis.ring import Simplifier
from deltaphi.proofs.prover.analysis.shapes import power, product


class Form(NamedTuple):
    """A number times whole powers of irreducible polynomials in simplified atoms."""

    scale: Fraction
    factors: tuple[tuple[Term, int], ...]

    @property
    def term(self) -> Term:
        """The product as a term."""
        return product([number(self.scale), *[power(factor, times) for factor, times in self.factors]])


def factored(ring: Simplifier, top: fmpq_mpoly, bottom: fmpq_mpoly) -> Form:
    """`top/bottom` as a number times powers of irreducible factors. The two must share no factor."""
    if top.is_zero():
        return Form(Fraction(0), ())
    (upper, above), (lower, below) = top.factor(), bottom.factor()
    factors = [(ring.term(f), sign * int(times)) for sign, fs in ((1, above), (-1, below)) for f, times in fs]
    return Form(fraction(upper / lower), tuple(factors))
