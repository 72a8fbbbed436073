"""Theorems and their proofs as a LaTeX document, for pdflatex with the packages that every TeX has."""
