"""The methods in the order in which they are tried, and the efforts at which each is."""

from deltaphi.proofs.prover.algebra.context import Method
from deltaphi.proofs.prover.algebra.expansion import by_slacks
from deltaphi.proofs.prover.algebra.factoring import by_factors
from deltaphi.proofs.prover.algebra.projection import by_projection
from deltaphi.proofs.prover.algebra.quadratic import by_discriminant
from deltaphi.proofs.prover.algebra.roots import by_squaring
from deltaphi.proofs.prover.algebra.univariate import by_roots_on_line

FULL = 5
ALWAYS = range(FULL + 1)

METHODS = (
    Method(by_factors, ALWAYS),
    Method(by_slacks, range(1)),
    Method(by_squaring, ALWAYS),
    Method(by_roots_on_line, range(1)),
    Method(by_projection, ALWAYS),
    Method(by_discriminant, ALWAYS[1:], 0.3),
    Method(by_slacks, ALWAYS[1:], 0.3),
)
