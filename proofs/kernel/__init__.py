"""The trusted checker. It imports the standard library alone.

Read it in this order: `terms`, `normal`, `calculus`, `axioms`, `rules`, `statement`, `certificate`.

Inside a proof every term has a value: `1/0` and `log(-1)` are real numbers about which the axioms say
nothing. A statement adds the duty to prove that no such term is ever reached.
"""
