"""Hypothesis strategies for set-cover instances."""

from hypothesis import strategies as st

from deltaphi.adversaries.strategies.pieces import (
    AMOUNTS,
    bit_rows,
    columns_of,
    indices,
    require_positive,
    rows_of,
)
from deltaphi.reference.problems.set_cover.instance import SetCoverInstance


def set_cover_instances(
    max_sets: int = 6, max_elements: int = 10, *, unit_costs: bool = True
) -> st.SearchStrategy[SetCoverInstance]:
    """Elements to cover, often with one set that covers them all. Costs other than 1 may be 0."""
    require_positive(max_sets=max_sets, max_elements=max_elements)

    @st.composite
    def build(draw: st.DrawFn) -> SetCoverInstance:
        sets = draw(columns_of(max_sets))
        index = indices(len(sets), max_sets)
        anchor = draw(st.none() | index)
        element = st.tuples(index if anchor is None else st.just(anchor), bit_rows(sets, max_sets))
        elements = [
            [member for member, bit in enumerate(row) if bit or member == sure]
            for sure, row in draw(st.lists(element, min_size=1, max_size=max_elements))
        ]
        costs = None if unit_costs else draw(st.none() | rows_of(draw(AMOUNTS), sets, max_sets))
        return SetCoverInstance(len(sets), elements, costs)

    return build()
