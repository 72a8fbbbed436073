"""The laws of finite sums, proved from the axioms `sum-empty` and `sum-step`, and their uses.

`laws` proves the general laws, `theory` applies them to given sums, and `aggregates` covers maxima and
products. `summing` passes between sums and their terms, and `rewriting` handles polynomials in sums.
"""
