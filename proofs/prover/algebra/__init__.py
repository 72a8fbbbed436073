"""The prover for polynomial, rational, square-root, piecewise and integer claims.

`formulas` and `atoms` turn a claim into the signs of polynomials, and `context` tries the methods on each.
`signs` has the inferences, whose proofs are built only for the argument that succeeds.
"""

from deltaphi.proofs.prover.algebra.context import PolynomialMethod
from deltaphi.proofs.prover.algebra.formulas import FULL, prove

__all__ = ["FULL", "PolynomialMethod", "prove"]
