"""Hypothesis strategies for instances of experts' losses."""

from fractions import Fraction

from hypothesis import strategies as st

from deltaphi.adversaries.strategies.pieces import columns_of, require_positive, rows_of, streams
from deltaphi.reference.problems.losses.instance import LossesInstance

_EXTREME_LOSS = st.sampled_from([Fraction(0), Fraction(1), Fraction(-1)])
_ANY_LOSS = st.integers(-12, 12).map(lambda twelfths: Fraction(twelfths, 12))
_LOSSES = st.sampled_from([_EXTREME_LOSS, _EXTREME_LOSS | _ANY_LOSS])


def losses_instances(max_experts: int = 5, max_steps: int = 12) -> st.SearchStrategy[LossesInstance]:
    """Losses of experts, most of them −1, 0 or 1."""
    require_positive(max_experts=max_experts, max_steps=max_steps)

    @st.composite
    def build(draw: st.DrawFn) -> LossesInstance:
        experts = draw(columns_of(max_experts))
        return LossesInstance(draw(streams(rows_of(draw(_LOSSES), experts, max_experts), max_steps)))

    return build()
