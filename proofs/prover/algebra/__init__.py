"""The prover for polynomial, rational, square-root, piecewise and integer claims."""

from deltaphi.proofs.prover.algebra.formulas import prove
from deltaphi.proofs.prover.algebra.methods import FULL

__all__ = ["FULL", "prove"]
