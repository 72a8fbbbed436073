"""Fit the prover's prices of work to processor time: `python benchmarks/prices.py [CLAIMS.jsonl]...`

It runs the claims and the library's theorems, notes the work of each kind in every short stretch of time, and
prints the prices that explain those stretches best, with how far the present ones are off.
"""

import json
import signal
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np

from deltaphi.proofs.claims.stages import decide
from deltaphi.proofs.language import parse_claim
from deltaphi.proofs.library.shelf import library, load
from deltaphi.proofs.library.worker import Examiner, Options
from deltaphi.proofs.prover.budget import PRICES, Budget
from deltaphi.reference.processes import Ended, isolated

STRETCH = 0.04  # Seconds.
SECONDS_PER_CLAIM = 2
INERTIA = 0.1  # Kinds of work that come together cannot be told apart, and then keep their prices.


def recorded(task, send):
    """Run a task, and send the microseconds and the units of work of each stretch of it."""
    import hypothesis  # noqa: F401  Imports are not counted as work.
    import z3  # noqa: F401

    spend, units, stretches = Budget.spend, dict.fromkeys(PRICES, 0), []

    def noted(budget, kind, amount=1):
        spend(budget, kind, amount)
        units[kind] += amount

    def note_totals(*_):
        stretches.append([time.process_time() * 1e6, *units.values()])

    Budget.spend = noted
    note_totals()
    signal.signal(signal.SIGPROF, note_totals)
    signal.setitimer(signal.ITIMER_PROF, STRETCH, STRETCH)
    task()
    signal.setitimer(signal.ITIMER_PROF, 0)
    note_totals()
    for elapsed, *work in np.diff(stretches, axis=0):
        if any(work):
            send((elapsed, work))


def settle(entry):
    decide(parse_claim(entry["claim"], entry["given"], entry["integers"]), Budget(SECONDS_PER_CLAIM))


def fitted(work, times):
    """The prices under which the times are likeliest, as Poisson counts, pulled towards the present ones."""
    prices = present = np.array(list(PRICES.values()))
    for _ in range(2000):
        explained = prices * (work.T @ (times / (work @ prices)))
        prices = (1 - INERTIA) * (present + explained) / (1 + work.sum(axis=0)) + INERTIA * present
    return prices


def main(paths):
    entries = [json.loads(line) for path in paths for line in Path(path).read_text().splitlines()]
    tasks = [partial(settle, entry) for entry in entries]
    examiner = Examiner(Options(5), {}, lambda _: None)
    blocks = [block for name in library().blocks for block in load(name) if not block.repair]
    tasks.append(lambda: [examiner.theorem(block) for block in blocks])
    settle({"claim": "0 < 1", "given": [], "integers": []})
    events = isolated([partial(recorded, task) for task in tasks], 120)
    stretches = [(task, *event) for task, event in events if not isinstance(event, Ended)]
    owners, times, work = map(np.array, zip(*stretches, strict=True))
    present, prices = np.array(list(PRICES.values())), fitted(work, times)
    for name, old, new, total in zip(PRICES, present, prices, work.sum(axis=0), strict=True):
        print(f"{name:14} {old:8g} -> {new:8.3g}   {new * total / times.sum():6.1%} of the time")
    spent = np.bincount(owners, times)
    for label, used in (("present", present), ("fitted", prices)):
        ratios = spent[spent > 3e5] / np.bincount(owners, work @ used)[spent > 3e5]
        spread = np.percentile(ratios, [0, 50, 100]).round(2)
        print(f"time over count at the {label} prices, least, median and greatest: {spread}")


if __name__ == "__main__":
    main(sys.argv[1:] or sorted(Path(__file__).parent.glob("*claims.jsonl")))
