"""`worst-case` against plain Hypothesis steered by `target`. Both score an instance by the same exact run."""

import json
from contextlib import suppress
from fractions import Fraction
from itertools import count
from time import process_time

import pytest
from hypothesis import HealthCheck, Phase, given, seed, settings, target
from hypothesis import strategies as st

from deltaphi.reference import FlowTimeInstance, SetCoverInstance, load_algorithm, run

PEER_SECONDS = 10


class OutOfTime(BaseException):
    pass


def plain_instances(name, size):
    if name == "round-robin":
        jobs = st.lists(st.tuples(st.integers(0, 1000), st.integers(1, 1000)), min_size=size, max_size=size)
        return jobs.map(lambda pairs: FlowTimeInstance(*zip(*pairs, strict=True)))
    elements = st.lists(st.sets(st.integers(0, size - 1), min_size=1), min_size=1, max_size=4 * size)
    return elements.map(lambda rows: SetCoverInstance(size, rows))


def plain_hypothesis(name, size):
    """The best ratio in `PEER_SECONDS` of CPU time. A run is sized to reach the phase that optimises."""
    algorithm, deadline, ratios = load_algorithm(name), process_time() + PEER_SECONDS, []

    @settings(
        max_examples=3000,
        phases=[Phase.generate, Phase.target],
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(plain_instances(name, size))
    def probe(instance):
        if process_time() > deadline:
            raise OutOfTime
        ratios.append(float(run(algorithm, instance).ratio.lower))
        target(ratios[-1])

    with suppress(OutOfTime):
        for number in count():
            seed(number)(probe)()
    return max(ratios)


@pytest.mark.parametrize(
    ("name", "size", "goal"),
    [("round-robin", 8, 2.84), ("round-robin", 20, 5.0), ("set-cover", 4, 2.23), ("set-cover", 8, 2.95)],
)
def test_worst_case(command, timed, row, name, size, goal):
    def ours(*options):
        found = json.loads(command("worst-case", name, "--size", size, "--json", *options))
        return float(Fraction(found["ratio"]["lower"]))

    theirs = plain_hypothesis(name, size)
    best = ours("--seconds", 20, "--jobs", 2)
    for tries in (100 << doublings for doublings in range(8)):
        reached, seconds = timed(lambda tries=tries: ours("--tries", tries, "--jobs", 1))
        if reached >= theirs:
            break
    work = f"worst case of {name}, size {size}: to pass {theirs:.3f} (in 20 s on two cores: {best:.4f})"
    row(work, "Hypothesis", PEER_SECONDS, seconds, "2×")
    assert reached >= theirs
    assert best >= goal
