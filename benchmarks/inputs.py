"""The seeded random inputs of the benchmarks."""

import csv
from decimal import Decimal
from fractions import Fraction
from random import Random

from deltaphi.reference import (
    ExpertsInstance,
    FlowTimeInstance,
    LoadBalancingInstance,
    LossesInstance,
    SetCoverInstance,
)


def random_jobs(count, load):
    """Sizes are uniform from 0.01 to 100, and so are the gaps between releases, divided by the load."""
    random, releases, now = Random(1), [], 0
    for _ in range(count):
        now += random.randint(1, round(10_000 / load))
        releases.append(now)
    return FlowTimeInstance(releases, [random.randint(1, 10_000) for _ in releases], denominator=100)


def random_votes(steps, experts=50):
    """Each expert errs at its own rate, from 0.2 to 0.5."""
    random = Random(1)
    rates = [random.uniform(0.2, 0.5) for _ in range(experts)]
    outcomes = [random.randint(0, 1) for _ in range(steps)]
    return ExpertsInstance(
        [[truth ^ (random.random() < rate) for rate in rates] for truth in outcomes], outcomes
    )


def random_losses(steps, experts=50):
    random, losses = Random(1), [Fraction(percent, 100) for percent in range(-100, 101)]
    return LossesInstance([random.choices(losses, k=experts) for _ in range(steps)])


def random_times(jobs, machines=16):
    random = Random(1)
    return LoadBalancingInstance([random.choices(range(1, 1001), k=machines) for _ in range(jobs)])


def random_program(elements, sets, size, dearest):
    """Each set has about `size` elements, and a cost from 1 to `dearest`."""
    draws = Random(0)
    rows = [[] for _ in range(elements)]
    for index in range(sets):
        for element in draws.sample(range(elements), draws.randint(size // 2, size * 3 // 2)):
            rows[element].append(index)
    return SetCoverInstance(sets, rows, [draws.randint(1, dearest) for _ in range(sets)])


def write_csv(path, instance):
    if isinstance(instance, FlowTimeInstance):
        pairs = zip(instance.release_ticks, instance.size_ticks, strict=True)
        rows = [("release", "size"), *((Decimal(a).scaleb(-2), Decimal(b).scaleb(-2)) for a, b in pairs)]
    else:
        header = [*(f"expert{index}" for index in range(instance.experts)), "outcome"]
        rows = [
            header,
            *((*row, truth) for row, truth in zip(instance.predictions, instance.outcomes, strict=True)),
        ]
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)
