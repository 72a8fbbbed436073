"""The methods for a goal with sums, families or quantifiers: cases, induction, termwise bounds and more.

Each method turns a goal into simpler ones, until `nearby` can hand one to the scalar prover with the few
facts that matter. `tasks` tries the methods in the order of the table in `methods`.
"""
