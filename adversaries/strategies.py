"""Hypothesis strategies for instances and schedules.

They favour ties, zeros, the ends of ranges and repeated events, and shrink to a few small whole numbers.
Every instance has at least one event.
"""

from fractions import Fraction
from itertools import accumulate
from typing import TypeVar

from hypothesis import strategies as st

from deltaphi.adversaries.schedules import Schedule, lay_out
from deltaphi.reference.catalogue import name_of_problem
from deltaphi.reference.errors import InputError
from deltaphi.reference.instances import (
    ExpertsInstance,
    FlowTimeInstance,
    Instance,
    LoadBalancingInstance,
    LossesInstance,
    SetCoverInstance,
)
from deltaphi.reference.players import Algorithm

__all__ = [
    "experts_instances",
    "flow_time_instances",
    "instances_for",
    "load_balancing_instances",
    "losses_instances",
    "schedules",
    "set_cover_instances",
]

_Event = TypeVar("_Event")

# Few values, so that ties are common. Each list runs from the simplest, which is where shrinking ends.
_SMALL = st.sampled_from([Fraction(text) for text in ("0", "1", "2", "3", "1/2", "4", "3/2", "1/3")])
_WIDE = st.sampled_from([Fraction(text) for text in ("10", "1/10", "100", "1/100")])
_ANY = st.builds(Fraction, st.integers(0, 24), st.integers(1, 12))
_AMOUNTS = st.sampled_from([_SMALL, _SMALL | _WIDE, _SMALL | _WIDE | _ANY])
_EXTREME_LOSS = st.sampled_from([Fraction(0), Fraction(1), Fraction(-1)])
_ANY_LOSS = st.integers(-12, 12).map(lambda twelfths: Fraction(twelfths, 12))
_LOSSES = st.sampled_from([_EXTREME_LOSS, _EXTREME_LOSS | _ANY_LOSS])


def flow_time_instances(max_jobs: int = 8) -> st.SearchStrategy[FlowTimeInstance]:
    """Jobs, with equal releases, idle gaps and sizes of 0, and not always in order of release."""
    _require_positive(max_jobs=max_jobs)

    @st.composite
    def build(draw: st.DrawFn) -> FlowTimeInstance:
        amount = draw(_AMOUNTS)
        times, sizes = zip(*draw(_streams(st.tuples(amount, amount), max_jobs)), strict=True)
        return FlowTimeInstance(accumulate(times) if draw(st.booleans()) else times, sizes)

    return build()


def set_cover_instances(
    max_sets: int = 6, max_elements: int = 10, *, unit_costs: bool = True
) -> st.SearchStrategy[SetCoverInstance]:
    """Elements to cover, often with one set that covers them all. Costs other than 1 may be 0."""
    _require_positive(max_sets=max_sets, max_elements=max_elements)

    @st.composite
    def build(draw: st.DrawFn) -> SetCoverInstance:
        sets = draw(_columns(max_sets))
        index = _indices(len(sets), max_sets)
        anchor = draw(st.none() | index)
        element = st.tuples(index if anchor is None else st.just(anchor), _bit_rows(sets, max_sets))
        elements = [
            [member for member, bit in enumerate(row) if bit or member == sure]
            for sure, row in draw(st.lists(element, min_size=1, max_size=max_elements))
        ]
        costs = None if unit_costs else draw(st.none() | _rows(draw(_AMOUNTS), sets, max_sets))
        return SetCoverInstance(len(sets), elements, costs)

    return build()


def load_balancing_instances(
    max_machines: int = 4, max_jobs: int = 8
) -> st.SearchStrategy[LoadBalancingInstance]:
    """Jobs for unrelated machines, with equal times, times of 0 and forbidden machines."""
    _require_positive(max_machines=max_machines, max_jobs=max_jobs)

    @st.composite
    def build(draw: st.DrawFn) -> LoadBalancingInstance:
        machines = draw(_columns(max_machines))
        amount = draw(_AMOUNTS)
        times = _rows(amount, machines, max_machines) | amount.map(lambda time: [time] * len(machines))
        bans = _bit_rows(machines, max_machines).map(lambda row: [*row[:-1], 0] if all(row) else row)
        return LoadBalancingInstance(
            [None if banned else time for time, banned in zip(row, banning, strict=True)]
            for row, banning in draw(_streams(st.tuples(times, bans), max_jobs))
        )

    return build()


def experts_instances(
    max_experts: int = 5, max_steps: int = 12, *, perfect_expert: bool = False
) -> st.SearchStrategy[ExpertsInstance]:
    """Predictions and outcomes. One expert is often never wrong, and with `perfect_expert` always so."""
    _require_positive(max_experts=max_experts, max_steps=max_steps)

    @st.composite
    def build(draw: st.DrawFn) -> ExpertsInstance:
        experts = draw(_columns(max_experts))
        index = _indices(len(experts), max_experts)
        perfect = draw(index if perfect_expert else st.none() | index)
        steps = draw(_streams(st.tuples(_bit_rows(experts, max_experts), st.integers(0, 1)), max_steps))
        outcomes = [outcome if perfect is None else row[perfect] for row, outcome in steps]
        return ExpertsInstance([row for row, _ in steps], outcomes)

    return build()


def losses_instances(max_experts: int = 5, max_steps: int = 12) -> st.SearchStrategy[LossesInstance]:
    """Losses of experts, most of them −1, 0 or 1."""
    _require_positive(max_experts=max_experts, max_steps=max_steps)

    @st.composite
    def build(draw: st.DrawFn) -> LossesInstance:
        experts = draw(_columns(max_experts))
        return LossesInstance(draw(_streams(_rows(draw(_LOSSES), experts, max_experts), max_steps)))

    return build()


def schedules(max_jobs: int = 6) -> st.SearchStrategy[Schedule]:
    """Feasible schedules with their jobs, which preempt and idle for no reason."""
    instances = flow_time_instances(max_jobs)

    @st.composite
    def build(draw: st.DrawFn) -> Schedule:
        jobs = draw(instances)
        turn = st.tuples(st.integers(0, len(jobs) - 1), st.just(0) | _SMALL, _SMALL | _ANY)
        return lay_out(jobs, draw(st.lists(turn, max_size=4 * len(jobs))))

    return build()


def instances_for(
    algorithm: Algorithm, max_width: int = 5, max_events: int = 10
) -> st.SearchStrategy[Instance]:
    """Instances that this algorithm is meant for: halving gets a perfect expert, covering-lp any costs.

    The width counts sets, machines or experts; the events are jobs, elements or steps.
    """
    match name_of_problem(algorithm.problem):
        case "flow-time":
            return flow_time_instances(max_events)
        case "set-cover":
            return set_cover_instances(max_width, max_events)
        case "covering-lp":
            unit_costs = algorithm.unit_costs or algorithm.name == "covering-lp-feasibility"
            return set_cover_instances(max_width, max_events, unit_costs=unit_costs)
        case "load-balancing":
            return load_balancing_instances(max_width, max_events)
        case "experts":
            return experts_instances(max_width, max_events, perfect_expert=algorithm.name == "halving")
        case "losses":
            return losses_instances(max_width, max_events)
    raise InputError("the searches do not know this problem")


@st.composite
def _streams(draw: st.DrawFn, event: st.SearchStrategy[_Event], limit: int) -> list[_Event]:
    """Events, of which each and all together may repeat, since a few draws then make a long pattern."""
    count = st.just(1) | st.integers(1, limit)
    runs = draw(st.lists(st.tuples(event, count), min_size=1, max_size=limit))
    pattern = [drawn for drawn, repeats in runs for _ in range(repeats)][:limit]
    return (pattern * min(draw(count), limit // len(pattern) + 1))[:limit]


def _columns(widest: int) -> st.SearchStrategy[list[int]]:
    """The columns to keep of rows drawn at the widest, so that any one can shrink away on its own."""
    drawn = st.lists(st.integers(0, widest - 1), min_size=1, max_size=3 * widest)
    return drawn.map(lambda columns: sorted(set(columns)))


def _rows(
    entry: st.SearchStrategy[Fraction], columns: list[int], widest: int
) -> st.SearchStrategy[list[Fraction]]:
    return st.lists(entry, min_size=widest, max_size=widest).map(lambda row: [row[kept] for kept in columns])


def _bit_rows(columns: list[int], widest: int) -> st.SearchStrategy[list[int]]:
    return st.integers(0, 2**widest - 1).map(lambda mask: [mask >> kept & 1 for kept in columns])


def _indices(width: int, widest: int) -> st.SearchStrategy[int]:
    return st.integers(0, widest - 1).map(lambda index: index % width)


def _require_positive(**limits: int) -> None:
    for name, limit in limits.items():
        if limit < 1:
            raise InputError(f"{name} must be at least 1, not {limit}")
