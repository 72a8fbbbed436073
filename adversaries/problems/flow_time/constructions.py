"""Adversaries for total flow time."""

from collections.abc import Iterator
from fractions import Fraction
from math import floor

from deltaphi.adversaries.outcomes import keeping, tell_progress
from deltaphi.reference.errors import InputError
from deltaphi.reference.instances import FlowTimeInstance
from deltaphi.reference.players import Algorithm
from deltaphi.reference.problems.flow_time.runner import FlowTimeRunner


def non_clairvoyant(victim: Algorithm, jobs: int, seed: int) -> Iterator[FlowTimeInstance]:
    """Leave the victim k jobs that each need one more unit, and then keep it busy with unit jobs.

    The optimum has by then finished all but one of the k. The proof takes k = ⌊(2n)^(1/3)⌋, and a
    slightly larger k often does better (Motwani, Phillips and Torng).
    """
    if victim.clairvoyant:
        raise InputError(f"{victim.name} sees sizes, and this adversary settles them only after the work")
    least = max(k for k in range(1, jobs + 1) if k**3 <= 2 * jobs)
    for held in range(least, min(least + 2, jobs) + 1):
        runner = FlowTimeRunner(victim)
        start = held * (held - 1)
        with keeping(runner.instance):
            for _ in range(held):
                runner.release(0, None)
            runner.run_until(start)
        sizes = [runner.received(job) + 1 for job in range(held)]
        stream = range(start, start + jobs - held)
        yield FlowTimeInstance([*[0] * held, *stream], [*sizes, *[1] * len(stream)])


def round_robin(victim: Algorithm, jobs: int, seed: int) -> Iterator[FlowTimeInstance]:
    """Release each job when its size equals the work that round robin has left of each active job.

    All jobs then end together. After a first batch of unit jobs, job i has a size of about 1/i^p. If p is the
    victim's speed, the optimum finishes each job just as the next comes. From speed 2 on, a p of 2 or less
    forces more, so several are tried.
    """
    speed = victim.options.get("speed", Fraction(1))
    least = floor(speed) + 1
    shapes = [(least, speed, 0)]
    if speed > 1:
        shapes += [(least + 1, speed, 0), *((least, Fraction(tenths, 10), 5) for tenths in (16, 18, 20))]
    for batch, power, shift in shapes:
        batch = min(batch, jobs)
        releases, sizes = [Fraction(0)] * batch, [Fraction(1)] * batch
        for active in range(batch, jobs):
            fall = sizes[-1] * power / (active + shift)
            releases.append(releases[-1] + active * fall / speed)
            sizes.append(sizes[-1] - fall)
            tell_progress(active, jobs)
        yield FlowTimeInstance(releases, sizes)
