"""Hypothesis strategies for instances of voting with experts' advice."""

from hypothesis import strategies as st

from deltaphi.adversaries.strategies.pieces import bit_rows, columns_of, indices, require_positive, streams
from deltaphi.reference.problems.experts.instance import ExpertsInstance


def experts_instances(
    max_experts: int = 5, max_steps: int = 12, *, perfect_expert: bool = False
) -> st.SearchStrategy[ExpertsInstance]:
    """Predictions and outcomes. One expert is often never wrong, and with `perfect_expert` always so."""
    require_positive(max_experts=max_experts, max_steps=max_steps)

    @st.composite
    def build(draw: st.DrawFn) -> ExpertsInstance:
        experts = draw(columns_of(max_experts))
        index = indices(len(experts), max_experts)
        perfect = draw(index if perfect_expert else st.none() | index)
        steps = draw(streams(st.tuples(bit_rows(experts, max_experts), st.integers(0, 1)), max_steps))
        outcomes = [outcome if perfect is None else row[perfect] for row, outcome in steps]
        return ExpertsInstance([row for row, _ in steps], outcomes)

    return build()
