"""The language of claims and proof files: text in, kernel terms and outlines out."""

from deltaphi.proofs.language.claims import parse_claim, parse_example, parse_formula, parse_term, read_claim
from deltaphi.proofs.language.proof_files import parse_outlines, read_outlines

__all__ = [
    "parse_claim",
    "parse_example",
    "parse_formula",
    "parse_outlines",
    "parse_term",
    "read_claim",
    "read_outlines",
]
