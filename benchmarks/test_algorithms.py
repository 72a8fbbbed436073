"""Our whole process, reading included, against the plain `Fraction` loop alone. Both must give one cost."""

import json
import subprocess
import sys
from fractions import Fraction
from heapq import heappop, heappush

import numpy as np
import pytest
from inputs import random_jobs, random_losses, random_votes, write_csv

from deltaphi.reference import FlowTimeInstance, load_algorithm, parse_rational, run

ROUNDS = 3

NUMPY_WEIGHTS = """
import sys, numpy as np
losses = np.loadtxt(sys.argv[1], delimiter=",")
weights, cost, draws = np.ones(losses.shape[1]), 0, np.random.default_rng(0)
for row in losses:
    odds = weights / weights.sum()
    odds.cumsum().searchsorted(draws.random())
    cost += odds @ row
    weights = odds * (1 - row / 10)
print(cost)
"""


def plain_srpt(jobs):
    now, total, active = Fraction(0), Fraction(0), []
    for job, (release, size) in enumerate([*jobs, (None, None)]):
        while active and (release is None or now + active[0][0] <= release):
            remaining, done = heappop(active)
            now += remaining
            total += now - jobs[done][0]
        if release is not None:
            if active:
                active[0] = (active[0][0] - (release - now), active[0][1])
            now = release
            heappush(active, (size, job))
    return total


def plain_round_robin(jobs):
    now, clock, total, active = Fraction(0), Fraction(0), Fraction(0), []
    for job, (release, size) in enumerate([*jobs, (None, None)]):
        while active:
            due = now + (active[0][0] - clock) * len(active)
            if release is not None and due > release:
                break
            clock, done = heappop(active)
            now = due
            total += now - jobs[done][0]
        if release is not None:
            clock = clock + (release - now) / len(active) if active else Fraction(0)
            now = release
            heappush(active, (clock + size, job))
    return total


def plain_weighted_majority(instance):
    weights, factor, mistakes = [Fraction(1)] * instance.experts, Fraction(9, 10), 0
    for predictions, outcome in zip(instance.predictions, instance.outcomes, strict=True):
        yes = sum(weight for weight, vote in zip(weights, predictions, strict=True) if vote)
        no = sum(weight for weight, vote in zip(weights, predictions, strict=True) if not vote)
        mistakes += (yes >= no) != outcome
        weights = [
            weight if vote == outcome else weight * factor
            for weight, vote in zip(weights, predictions, strict=True)
        ]
    return mistakes


BASELINES = {
    "srpt": ("heap of Fractions", plain_srpt, "5×"),
    "round-robin": ("heap of Fractions on a work clock", plain_round_robin, "30×"),
    "weighted-majority": ("Fraction weights", plain_weighted_majority, "40×"),
}


@pytest.mark.parametrize(
    ("name", "work", "make"),
    [
        ("srpt", "SRPT, 200,000 jobs at load 2", lambda: random_jobs(200_000, 2)),
        ("srpt", "SRPT, 200,000 jobs at load 1", lambda: random_jobs(200_000, 1)),
        ("round-robin", "Round robin, 5,000 jobs at load 2", lambda: random_jobs(5_000, 2)),
        ("weighted-majority", "Weighted majority, 50 experts, 5,000 steps", lambda: random_votes(5_000)),
    ],
)
def test_against_the_plain_loop(name, work, make, benchmark, command, timed, row, tmp_path):
    baseline, plain, target = BASELINES[name]
    instance, path = make(), tmp_path / "instance.csv"
    write_csv(path, instance)
    if isinstance(instance, FlowTimeInstance):
        instance = list(zip(instance.releases, instance.sizes, strict=True))
    expected, theirs = timed(lambda: plain(instance))
    runs = []
    benchmark.pedantic(
        lambda: runs.append(timed(lambda: command("run", name, path, "--no-audit", "--json"))), rounds=ROUNDS
    )
    assert parse_rational(json.loads(runs[0][0])["cost"]["lower"]) == expected
    row(work, baseline, theirs, min(seconds for _, seconds in runs), target)


@pytest.mark.parametrize(
    ("name", "make", "events"),
    [
        ("srpt", lambda count: random_jobs(count, 2), 20_000),
        ("weighted-majority", random_votes, 5_000),
        ("adaptive-weighted-majority", random_votes, 5_000),
        ("randomized-weighted-majority", random_votes, 5_000),
        ("multiplicative-weights", random_losses, 5_000),
    ],
)
def test_ten_times_the_events(name, make, events, benchmark, timed, row):
    algorithm, small, large = load_algorithm(name), make(events), make(10 * events)

    def seconds(instance):
        return min(timed(lambda: run(algorithm, instance, with_optimum=False))[1] for _ in range(ROUNDS))

    longer = benchmark.pedantic(seconds, (large,), rounds=1)
    row(
        f"{name}, {events:,} events, as a library call",
        "the same on ten times the events",
        longer,
        seconds(small),
        "at most 15×",
    )


def test_multiplicative_weights_against_floating_point(command, timed, row, tmp_path):
    path = tmp_path / "losses.csv"
    np.savetxt(path, np.random.default_rng(1).uniform(0, 1, (4000, 1000)), "%.6f", ",")
    expected, theirs = timed(lambda: subprocess.check_output([sys.executable, "-c", NUMPY_WEIGHTS, path]))
    printed, ours = timed(lambda: command("run", "multiplicative-weights", path, "--no-audit", "--json"))
    assert float(parse_rational(json.loads(printed)["cost"]["lower"])) == pytest.approx(float(expected))
    row("Multiplicative weights, 1,000 experts, 4,000 steps", "NumPy, inexact", theirs, ours, "0.125×")
