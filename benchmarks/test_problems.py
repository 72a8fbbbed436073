"""What is derived from a `Problem`: the runner and the optimum on a long trace, and the worst-case search."""

import json
import sys
from collections import OrderedDict
from fractions import Fraction
from functools import cache as remembered
from heapq import heappop, heappush
from itertools import product
from pathlib import Path
from random import Random

import pytest

from deltaphi import load_algorithm, run, worst_case
from deltaphi.reference.optima.dynamic import next_layer
from deltaphi.reference.rules import Rules
from deltaphi.reference.runners.requests import RequestRunner
from deltaphi.reference.snapshots import snapshot

sys.path.append(str(Path(__file__).parents[1] / "examples" / "problems"))


def plain_lru_and_optimum(path, cache):
    pages, recent, misses = list(map(int, path.read_text().split())), OrderedDict(), 0
    for page in pages:
        if page in recent:
            recent.move_to_end(page)
        else:
            misses += 1
            recent[page] = None
            if len(recent) > cache:
                recent.popitem(last=False)
    following, latest = [0] * len(pages), {}
    for time in reversed(range(len(pages))):
        following[time] = latest.get(pages[time], len(pages) + time)
        latest[pages[time]] = time
    cached, heap, least = set(), [], 0
    for time, page in enumerate(pages):
        if page not in cached:
            least += 1
            if len(cached) == cache:
                cached.remove(pages[-heappop(heap) % len(pages)])
            cached.add(page)
        heappush(heap, -following[time])
    return misses, least


@pytest.fixture
def trace(request, tmp_path):
    """CloudPhysics' trace if `--data` has it, and else a random one of the same length."""
    if folder := request.config.getoption("--data"):
        return Path(folder, "pages", "cloudPhysicsIO.txt")
    random = Random(0)
    (path := tmp_path / "trace.txt").write_text(
        "\n".join(str(int(50_000 ** random.random())) for _ in range(113_872))
    )
    return path


@pytest.mark.parametrize("cache", [100, 1_000, 10_000])
def test_paging_beside_a_plain_loop(cache, trace, timed, table):
    counts, theirs = min(
        (timed(lambda: plain_lru_and_optimum(trace, cache)) for _ in range(5)), key=lambda pair: pair[1]
    )
    cells = {"Cache": f"{cache:,}", "Plain LRU and optimum, s": f"{theirs:.3f}"}
    for name in ("lru", "fifo-paging", "clock", "sieve"):
        algorithm = load_algorithm(name, cache=cache)
        result, ours = min((timed(lambda: run(algorithm, trace)) for _ in range(3)), key=lambda pair: pair[1])  # noqa: B023
        assert result.optimum.value.lower == counts[1] and (name != "lru" or result.cost.lower == counts[0])
        cells[name] = f"{ours / theirs:.1f}×"
    table(cells)


def true_worst(algorithm, requests, length):
    """Follows every sequence, and keeps the greatest cost for each state, work function and optimum."""
    rules, runners = Rules(algorithm.setting), {None: RequestRunner(algorithm)}

    @remembered
    def ours(state, request):
        (copy := runners[state].fork()).serve(request)
        runners.setdefault(after := hash((snapshot(copy.player), copy.configuration)), copy)
        return after, copy.paid

    @remembered
    def theirs(function, request):
        layer = next_layer(rules, {at: (total, None) for at, total in function}, request)
        return frozenset((at, total) for at, (total, _) in layer.items())

    costs = {(None, frozenset([(rules.start(), 0)])): 0}
    for _ in range(length):
        following = {}
        for ((state, function), cost), request in product(costs.items(), requests):
            after, paid = ours(state, request)
            key = (after, theirs(function, request))
            following[key] = max(following.get(key, 0), cost + paid)
        costs = following
    totals = [(cost, min(total for _, total in function)) for (_, function), cost in costs.items()]
    return max(Fraction(cost, least) for cost, least in totals if least)


@pytest.mark.parametrize(
    ("name", "options", "requests"),
    [
        ("migration:Counter", {"patience": 5}, 2),
        ("migration:Counter", {"patience": 2, "weight": 5}, 2),
        ("clock", {"cache": 2, "pages": 3}, 3),
        ("sieve", {"cache": 2, "pages": 3}, 3),
        ("transpose", {"items": 3}, 3),
        ("nearest-server", {"servers": 2, "points": 3}, 3),
    ],
)
def test_the_worst_case_at_30_requests(name, options, requests, table):
    algorithm = load_algorithm(name, options)
    found, worst = (
        worst_case(algorithm, 30, seconds=10).ratio.lower,
        true_worst(algorithm, range(requests), 30),
    )
    assert found <= worst
    table({"Algorithm": name, "Setting": json.dumps(options), "Found": str(found), "True worst": str(worst)})


def test_lru_at_60_requests(table):
    found = worst_case(load_algorithm("lru", cache=4), 60, seconds=10).ratio.lower
    table({"Algorithm": "lru", "Setting": '{"cache": 4}, 60 requests', "Found": str(found), "True worst": ""})
