"""Candidates from the Hypothesis library, which draws other kinds of numbers than the other searches do."""

from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.refuter.problem import Candidate, Problem, exact

_EXAMPLES = 400


def fuzz(problem: Problem, budget: Budget) -> Candidate:
    """The first example that refutes the claim. If none does, a candidate that is no witness,
    perhaps empty.
    """
    from hypothesis import strategies as st

    from deltaphi.reference.drawing import visit_examples

    reals = st.one_of(st.fractions(), st.floats(allow_nan=False, allow_infinity=False)).map(exact)
    values = {v.value.name: st.integers() if v.integer else reals for v in problem.variables}

    def visit(candidate: Candidate) -> None:
        budget.spend("example", len(candidate))
        if budget.left <= 0 or problem.fault(candidate) is not None:
            raise _Found(candidate)

    try:
        visit_examples(st.fixed_dictionaries(values), visit, _EXAMPLES, 0)
    except _Found as found:
        return found.candidate
    return {}


class _Found(BaseException):
    def __init__(self, candidate: Candidate) -> None:
        self.candidate = candidate
