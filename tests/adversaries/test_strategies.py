from itertools import pairwise

import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st

from deltaphi.adversaries import strategies
from deltaphi.reference.catalogue import ALGORITHMS
from deltaphi.reference.errors import InputError
from deltaphi.reference.instances import (
    ExpertsInstance,
    FlowTimeInstance,
    LoadBalancingInstance,
    LossesInstance,
    SetCoverInstance,
)
from deltaphi.reference.registry import load_algorithm
from deltaphi.reference.running import play

SHRINKING = settings(phases=[Phase.generate, Phase.shrink])


@pytest.mark.parametrize(
    ("strategy", "condition", "smallest"),
    [
        (strategies.flow_time_instances(), lambda jobs: any(jobs.sizes), FlowTimeInstance([0], [1])),
        (strategies.set_cover_instances(), lambda cover: cover.sets > 1, SetCoverInstance(2, [[0]])),
        (
            strategies.load_balancing_instances(),
            lambda jobs: None in jobs.times[0],
            LoadBalancingInstance([[None, 0]]),
        ),
        (strategies.experts_instances(), lambda steps: any(steps.outcomes), ExpertsInstance([[0]], [1])),
        (strategies.losses_instances(), lambda steps: min(steps.losses[0]) < 0, LossesInstance([[-1]])),
    ],
)
def test_instances_shrink_to_the_smallest_case(strategy, condition, smallest):
    assert find(strategy, condition, settings=SHRINKING) == smallest


def test_schedules_idle_and_preempt():
    def idles_inside_a_job(schedule):
        return any(before.job == after.job for before, after in pairwise(schedule.pieces))

    assert len(find(strategies.schedules(), idles_inside_a_job, settings=SHRINKING).jobs) == 1


@pytest.mark.parametrize("name", [name for name in ALGORITHMS if load_algorithm(name).problem.parts])
@settings(max_examples=15)
@given(data=st.data())
def test_each_algorithm_accepts_the_instances_made_for_it(name, data):
    algorithm = load_algorithm(name, delta="1/2" if name.startswith("covering") else None)
    instance = data.draw(strategies.instances_for(algorithm, 3, 6))
    assert 1 <= len(instance) <= 6
    assert play(algorithm, instance).instance() == instance


def test_a_limit_below_one_is_refused():
    with pytest.raises(InputError, match="max_steps must be at least 1"):
        strategies.losses_instances(max_steps=0)
