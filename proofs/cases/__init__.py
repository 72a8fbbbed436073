"""Guarding against claims that are only vacuously true.

Besides a certificate, the verdict `proved` needs cases: confirmed values that meet the hypotheses. They must
not all be trivial, as `T = 0` is for a sum over `1..T`. `needs.py` lists what the cases must show,
`survey.py` gathers them, and `collapse.py` tries to prove that a missing one cannot exist.
"""
