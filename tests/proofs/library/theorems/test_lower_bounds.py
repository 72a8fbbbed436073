"""No audit evaluates the lower bounds, so here their hypotheses are shown to describe real games."""

from fractions import Fraction
from random import Random

import pytest

from deltaphi.adversaries import attack
from deltaphi.proofs.audit.families import Column, Table
from deltaphi.proofs.evaluation import Truth, evaluate
from deltaphi.proofs.library.shelf import library
from deltaphi.reference import FlowTimeInstance, FlowTimeRunner, load_algorithm, play


def unmet(name, point):
    outline = library().entry(name).outline
    lines = [*outline.given, outline.steps[-1]]
    return [line.name for line in lines if evaluate(line.formula, point) is not Truth.TRUE]


def test_two_experts():
    instance = attack("two-experts", "weighted-majority", size=9).instance
    votes = play(load_algorithm("weighted-majority"), instance).decisions
    point = {"T": 9, "vote": Column(votes), "outcome": Column(instance.outcomes)}
    assert unmet("two-experts-lower-bound", point) == []
    assert unmet("two-experts-lower-bound", point | {"outcome": Column(votes)}) == ["adversary", "show"]


@pytest.mark.parametrize("machines", [2, 5, 8])
def test_load_balancing_against_any_choices(machines):
    random, rounds = Random(machines), machines.bit_length() - 1
    field = [list(range(1, 2**rounds + 1))]
    for _ in range(rounds):
        field.append([random.choice(pair) for pair in zip(field[-1][::2], field[-1][1::2], strict=True)])
    alive, load, odds, retired = [[1] * machines], [[0] * machines], [], []
    for _ in range(machines):
        weights = [flag * random.randint(1, 9) for flag in alive[-1]]
        odds.append([Fraction(weight, sum(weights)) for weight in weights])
        load.append([before + share for before, share in zip(load[-1], odds[-1], strict=True)])
        retired.append(min((i for i in range(machines) if alive[-1][i]), key=load[-1].__getitem__))
        alive.append([flag * (i != retired[-1]) for i, flag in enumerate(alive[-1])])
    point = {"m": machines, "K": rounds, "survivors": Column(map(len, field)), "survivor": Table(field)}
    point |= {"alive": Table(alive), "load": Table(load), "x": Table(odds)}
    assert unmet("load-balancing-lower-bound", point | {"retired": Column(i + 1 for i in retired)}) == []


@pytest.mark.parametrize("scheduler", ["round-robin", "fifo", "shortest-elapsed-first"])
def test_non_clairvoyant(scheduler):
    jobs, held = 14, 3
    start, runner = held * (held - 1), FlowTimeRunner(load_algorithm(scheduler))
    for _ in range(held):
        runner.release(0, None)
    runner.run_until(start)
    got = [runner.received(job) for job in range(held)]
    order = [*sorted(range(held), key=got.__getitem__), *range(held, jobs)]
    sizes = [*[work + 1 for work in got], *[1] * (jobs - held)]
    releases = [*[0] * held, *range(start, start + jobs - held)]
    ends = play(load_algorithm(scheduler), FlowTimeInstance(releases, sizes)).decisions

    def work_by(time):
        replay = FlowTimeRunner(load_algorithm(scheduler))
        arrived = [job for job in range(jobs) if releases[job] <= time]
        for job in arrived:
            replay.release(releases[job], sizes[job])
        replay.run_until(time)
        return [replay.received(job) - (sizes[job] - 1) if job in arrived else 0 for job in order]

    point = {"n": jobs, "k": held, "got": Column(sorted(got)), "C": Column(ends[job] for job in order)}
    point["work"] = Table([work_by(ends[job]) for job in order])
    assert unmet("non-clairvoyant-lower-bound", point) == []
