"""Candidates from Hypothesis, whose taste in numbers differs from that of the other searches."""

import random
from contextlib import suppress

from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.refuter.problem import Candidate, Problem, exact

_EXAMPLES = 400


def fuzz(problem: Problem, budget: Budget) -> Candidate:
    """The first example that is a witness, or any candidate at all if none is."""
    from hypothesis import HealthCheck, Phase, find, settings
    from hypothesis import strategies as st
    from hypothesis.errors import Flaky, NoSuchExample, Unsatisfiable

    reals = st.one_of(st.fractions(), st.floats(allow_nan=False, allow_infinity=False)).map(exact)
    values = {v.value.name: st.integers() if v.integer else reals for v in problem.variables}
    rules = settings(
        max_examples=_EXAMPLES,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    with suppress(Flaky, NoSuchExample, Unsatisfiable):
        return find(
            st.fixed_dictionaries(values),
            lambda candidate: budget.left <= 0 or problem.fault(candidate) is not None,
            settings=rules,
            random=random.Random(0),
        )
    return {}
