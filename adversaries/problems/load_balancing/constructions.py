"""Adversaries for load balancing. In each, the optimum is the victim's target, or 1 if it has none."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import permutations
from math import exp, factorial, floor, log1p
from random import Random

from deltaphi.adversaries.adversary import Attack, Story
from deltaphi.adversaries.outcomes import keeping
from deltaphi.reference.errors import InputError
from deltaphi.reference.instances import LoadBalancingInstance
from deltaphi.reference.numbers import format_quantity
from deltaphi.reference.players import Algorithm
from deltaphi.reference.problems.load_balancing.runner import LoadBalancingRunner

ALL_ORDERS_UP_TO = 5

_SAMPLED_ORDERS = 24
_SAMPLED_TIMES = 100_000
_STAR_GRID = 10**6


def tournament(victim: Algorithm, machines: int, seed: int) -> Iterator[LoadBalancingInstance]:
    """Offer a job to each pair of surviving machines, and keep the one that took it (Azar, Naor and Rom)."""
    runner = LoadBalancingRunner(victim, machines)
    survivors = list(range(machines))
    with keeping(runner.instance):
        while len(survivors) > 1:
            pairs = zip(survivors[::2], survivors[1::2], strict=False)
            survivors = [runner.place(_job(victim, machines, pair)) for pair in pairs]
        runner.place(_job(victim, machines, survivors))
    yield runner.instance()


def random_retirement(victim: Algorithm, machines: int, seed: int) -> Iterator[LoadBalancingInstance]:
    """Offer a job to all surviving machines, and retire one at random. The last one expects a load of H_m."""
    random = Random(seed)
    if machines <= ALL_ORDERS_UP_TO:
        orders = [list(order) for order in permutations(range(machines))]
        random.shuffle(orders)
    else:
        count = max(1, min(_SAMPLED_ORDERS, _SAMPLED_TIMES // machines**2))
        orders = [random.sample(range(machines), machines) for _ in range(count)]
    for order in orders:
        yield LoadBalancingInstance(_job(victim, machines, order[retired:]) for retired in range(machines))


def softmax_star(victim: Algorithm, machines: int, seed: int) -> Iterator[LoadBalancingInstance]:
    """An instance that piles load on machine 0 under the soft-maximum rule.

    Each job may go to a fresh machine, which it would fill, or to machine 0, where its time is just small
    enough for the rule to choose that. A last job can go only to machine 0.
    """
    slope = float(1 - victim.options.get("epsilon", Fraction(0)))
    if slope <= 0:
        raise InputError("this adversary needs an epsilon below 1")
    rate = log1p(slope)
    jobs = []
    load, size = Fraction(0), Fraction(1)
    for fresh in range(1, machines):
        jobs.append(_job(victim, machines, [fresh]))
        jobs[-1][0] = size * target_of(victim)
        load += size
        # The two choices tie at this size. It is found in floats, and so is lowered by a safe margin.
        tie = log1p(slope * exp(-rate * load)) / rate
        size = Fraction(floor(tie * _STAR_GRID - 0.01), _STAR_GRID)
    yield LoadBalancingInstance([*jobs, _job(victim, machines, [0])])


def _job(victim: Algorithm, machines: int, allowed: Iterable[int]) -> list[Fraction | None]:
    times: list[Fraction | None] = [None] * machines
    size = target_of(victim)
    for machine in allowed:
        times[machine] = size
    return times


def target_of(algorithm: Algorithm) -> Fraction:
    """The optimal makespan to aim at: the algorithm's target, which it then may not refuse, or else 1."""
    return algorithm.options.get("target", Fraction(1))


def tell_mean(found: Attack) -> Story:
    """The mean over the orders of `random_retirement`. Over all of them it is the expectation."""
    # Each order has one job for each machine.
    complete = found.played == factorial(len(found.instance))
    keys = {"mean": found.mean.to_json(), "orders": found.played, "all_orders": complete}
    over = f"all {found.played} orders" if complete else f"a sample of {found.played} orders"
    return Story(keys, {"mean": f"{format_quantity(found.mean)} over {over}, of which the worst follows"})
