"""Hypothesis strategies for load-balancing instances."""

from hypothesis import strategies as st

from deltaphi.adversaries.strategies.pieces import (
    AMOUNTS,
    bit_rows,
    columns_of,
    require_positive,
    rows_of,
    streams,
)
from deltaphi.reference.problems.load_balancing.instance import LoadBalancingInstance


def load_balancing_instances(
    max_machines: int = 4, max_jobs: int = 8
) -> st.SearchStrategy[LoadBalancingInstance]:
    """Jobs for unrelated machines, with equal times, times of 0 and forbidden machines."""
    require_positive(max_machines=max_machines, max_jobs=max_jobs)

    @st.composite
    def build(draw: st.DrawFn) -> LoadBalancingInstance:
        machines = draw(columns_of(max_machines))
        amount = draw(AMOUNTS)
        times = rows_of(amount, machines, max_machines) | amount.map(lambda time: [time] * len(machines))
        bans = bit_rows(machines, max_machines).map(lambda row: [*row[:-1], 0] if all(row) else row)
        return LoadBalancingInstance(
            [None if banned else time for time, banned in zip(row, banning, strict=True)]
            for row, banning in draw(streams(st.tuples(times, bans), max_jobs))
        )

    return build()
