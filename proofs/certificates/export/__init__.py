"""Proofs in other forms: a Coq project that checks them again, and LaTeX. Nothing here is trusted."""
