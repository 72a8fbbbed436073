"""Hypothesis strategies for flow-time instances and for schedules."""

from itertools import accumulate

from hypothesis import strategies as st

from deltaphi.adversaries.problems.flow_time.schedules import Schedule, lay_out
from deltaphi.adversaries.strategies.pieces import AMOUNTS, ANY, SMALL, require_positive, streams
from deltaphi.reference.problems.flow_time.instance import FlowTimeInstance


def flow_time_instances(max_jobs: int = 8) -> st.SearchStrategy[FlowTimeInstance]:
    """Jobs, with equal releases, idle gaps and sizes of 0, and not always in order of release."""
    require_positive(max_jobs=max_jobs)

    @st.composite
    def build(draw: st.DrawFn) -> FlowTimeInstance:
        amount = draw(AMOUNTS)
        times, sizes = zip(*draw(streams(st.tuples(amount, amount), max_jobs)), strict=True)
        return FlowTimeInstance(accumulate(times) if draw(st.booleans()) else times, sizes)

    return build()


def schedules(max_jobs: int = 6) -> st.SearchStrategy[Schedule]:
    """Feasible schedules with their jobs, which preempt and idle for no reason."""
    instances = flow_time_instances(max_jobs)

    @st.composite
    def build(draw: st.DrawFn) -> Schedule:
        jobs = draw(instances)
        turn = st.tuples(st.integers(0, len(jobs) - 1), st.just(0) | SMALL, SMALL | ANY)
        return lay_out(jobs, draw(st.lists(turn, max_size=4 * len(jobs))))

    return build()
