"""The search for proofs. Nothing here is trusted: it can only call the kernel's rules.

`outlines` walks the steps of a proof file and hands each goal to `goals`. A goal with sums or quantifiers
goes to `reasoning` and `saturation`. One without them goes to `scalar`, which uses `core` (linear arithmetic
and logic), `algebra` (polynomials) and `analysis` (exp, log and real powers). `methods` lists the methods in
the order in which they are tried, and `budget` limits their work.

A family is an indexed symbol, such as x in `x[i]`, and `x[i]` is a member of it. An atom is a term that a
polynomial treats as an unknown, such as `y`, `x[i]`, `log(y)` or a sum.
"""
