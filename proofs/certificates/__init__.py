"""Certificates: writing them, rechecking them, explaining their proofs in words, and exporting them."""
