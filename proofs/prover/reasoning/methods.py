"""The table of methods for a goal with sums, families or quantifiers, in the order in which they are tried.

The number beside a method is its cost, which is taken from the allowance of the goals that it leads to.
"""

from deltaphi.proofs.prover.method import Method
from deltaphi.proofs.prover.reasoning import (
    averages,
    elimination,
    induction,
    logical,
    nearby,
    products,
    termwise,
)
from deltaphi.proofs.prover.reasoning.tasks import Close

SUMS: list[Method[Close]] = [
    Method(induction.by_joint_induction, 1),
    Method(logical.by_logic),
    Method(products.by_factors),
    Method(nearby.nearby),
    Method(logical.by_maximum),
    Method(logical.by_naming),
    Method(logical.by_options),
    Method(termwise.termwise, 1),
    Method(elimination.by_parts, 1),
    Method(averages.by_symmetry, 1),
    Method(induction.by_strengthening, 1),
    Method(induction.by_induction, 1),
    Method(logical.by_cases),
    Method(averages.by_averaging, 1),
    Method(averages.by_isolating, 1),
    Method(elimination.by_chaining, 1),
]
