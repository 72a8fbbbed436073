"""What a reader does in their head, for a goal with sums, families or quantifiers.

Each method turns a goal into simpler ones, until `nearby` can hand one to the scalar prover with the few
facts that matter. `tasks` tries the methods in the order of the table in `prover.methods`.
"""
