"""`ratio` as a whole process, beside the same graph as a linear program in HiGHS. Also its larger results."""

import json
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from deltaphi import load_algorithm, ratio
from deltaphi.adversaries.ratios.contests import Contest, Entrant
from deltaphi.adversaries.ratios.search.products import Product

PEER_SECONDS = 90
CIRCLE = [[min((a - b) % 5, (b - a) % 5) for a in range(5)] for b in range(5)]

# The least c with over + potential(target) - potential(source) <= c * under on every edge. The peer is handed
# the finished graph, and a limit on its processor time ends it.
PEER = """
import resource, sys
import highspy, numpy as np
resource.setrlimit(resource.RLIMIT_CPU, (int(sys.argv[2]),) * 2)
sources, targets, over, under = np.load(sys.argv[1])
nodes, edges, moving = sources.max() + 1, len(over), 1.0 * (sources != targets)
columns = np.column_stack([sources, targets, np.full(edges, nodes)])
entries = np.column_stack([moving, -moving, under])
sizes = (entries != 0).sum(axis=1)
model = highspy.Highs()
model.setOptionValue("output_flag", False)
model.setOptionValue("threads", 1)
model.addVars(nodes + 1, np.zeros(nodes + 1), np.full(nodes + 1, np.inf))
model.changeColCost(nodes, 1)
starts, kept = np.cumsum(sizes) - sizes, entries != 0
model.addRows(edges, 1.0 * over, np.full(edges, np.inf), sizes.sum(), starts, columns[kept], entries[kept])
model.run()
print(model.getObjectiveValue())
"""


@pytest.fixture
def least(timed):
    """The result of a function, and the least of its times in three runs."""
    return lambda function: min((timed(function) for _ in range(3)), key=lambda pair: pair[1])


@pytest.fixture
def ours(command):
    def run(name, **fields):
        settings = [word for field, value in fields.items() for word in ("--set", f"{field}={value}")]
        return json.loads(command("ratio", name, *settings, "--json"))

    return run


@pytest.mark.parametrize(("name", "cache", "target"), [("fifo-paging", 4, 2), ("lru", 5, 10)])
def test_beside_a_linear_program(name, cache, target, ours, least, timed, row, environment, tmp_path):
    algorithm = load_algorithm(name, cache=cache, pages=cache + 2)
    contest = Contest.of(Entrant(algorithm.setting, algorithm), Entrant(algorithm.setting))
    graph = Product(contest, lambda _: None).graph
    np.save(path := tmp_path / "graph.npy", [graph.sources, graph.targets, graph.over, graph.under])
    line = [sys.executable, "-c", PEER, path, str(PEER_SECONDS)]
    done, theirs = (least if cache == 4 else timed)(
        lambda: subprocess.run(line, capture_output=True, text=True, check=False, env=environment)
    )
    found, seconds = least(lambda: ours(name, cache=cache, pages=cache + 2))
    stopped = done.returncode < 0
    work = f"`{name}`, cache {cache}, {cache + 2} named pages: {found['edges']:,} edges"
    row(work, "HiGHS" + ", stopped" * stopped, theirs, seconds, f"{target}×")
    assert found["ratio"] == str(cache)
    assert stopped or float(done.stdout) == pytest.approx(cache)


@pytest.mark.parametrize(
    ("name", "fields", "expected"), [("clock", {"cache": 8}, "15"), ("move-to-front", {"items": 6}, "12/7")]
)
def test_with_renaming(name, fields, expected, ours, least, timed, table, environment):
    _, unit = least(
        lambda: subprocess.run([sys.executable, "-c", "import sympy"], check=True, env=environment)
    )
    found, seconds = timed(lambda: ours(name, **fields))
    work = ", ".join([f"`{name}`", *[f"{field} {value}" for field, value in fields.items()]])
    sizes = {"Work": work, "States": f"{found['states']:,}", "Edges": f"{found['edges']:,}"}
    table(sizes | {"Seconds": f"{seconds:.2f}", "Imports of sympy": f"{seconds / unit:.0f}", "Target": "60"})
    assert found["ratio"] == expected


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        *[(name, {"cache": cache}, cache) for name in ("lru", "fifo-paging") for cache in range(1, 9)],
        *[
            (name, {"cache": cache, "rival_set": {"cache": less}}, 2)
            for name in ("lru", "fifo-paging")
            for cache, less in ((8, 5), (6, 4))
        ],
        *[("clock", {"cache": cache}, 2 * cache - 1) for cache in (5, 6)],
        ("sieve", {"cache": 6}, None),
        ("tree-plru", {"cache": 4}, None),
        ("tree-plru", {"cache": 4, "rival_set": {"cache": 3}}, 2),
        ("lru", {"cache": 4, "pages": 6, "rival": "fifo-paging"}, 4),
        ("fifo-paging", {"cache": 4, "pages": 6, "rival": "lru"}, 4),
        ("move-to-front", {"items": 5}, Fraction(5, 3)),
        ("transpose", {"items": 5}, Fraction(10, 3)),
        ("double-coverage", {"servers": 3, "points": 7}, 3),
        ("k-server", {"servers": 2, "metric": CIRCLE}, 2),
    ],
)
def test_larger_results(name, options, expected):
    assert ratio(name, **options).ratio == expected


def test_the_potential_of_double_coverage(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "examples")
    result = ratio("double-coverage", servers=3, points=6, features="potentials:servers")
    assert (result.ratio, result.coefficients) == (3, {"matching": 3, "distances": 1})
