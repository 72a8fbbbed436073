"""The speed table: `pytest benchmarks` races deltaphi against its baselines and prints the result.

Times are CPU seconds, of this process and its children, so that other load on the machine matters less.
"""

import os
import resource
import subprocess
import sys
from pathlib import Path

import pytest

# Lets the benchmarks import `inputs`.
sys.path.append(str(Path(__file__).parent))

os.environ["DELTAPHI_CACHE"] = ""  # Every proof is searched for anew.
TABLES = pytest.StashKey[dict]()


def pytest_addoption(parser):
    parser.addoption("--data", help="A folder with OR-Library's files under set-cover/, for further rows.")
    parser.addoption("--beside", help="The deltaphi command of another installation, to compare with.")


def cpu_seconds():
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


@pytest.fixture
def timed():
    """Call a function, and return its result and the CPU seconds that it took."""

    def call(function):
        start = cpu_seconds()
        return function(), cpu_seconds() - start

    return call


@pytest.fixture(scope="session")
def environment():
    """An installed package has its bytecode cached."""
    return {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}


@pytest.fixture
def command(environment):
    """Run deltaphi as a whole process, and return its standard output."""

    def run(*arguments):
        line = [sys.executable, "-m", "deltaphi.cli", *map(str, arguments)]
        return subprocess.run(line, capture_output=True, text=True, check=True, env=environment).stdout

    return run


@pytest.fixture
def table(request):
    """Add a line to the table with these headings, given as a dict from headings to cells."""
    tables = request.config.stash.setdefault(TABLES, {})
    return lambda cells: tables.setdefault(tuple(cells), []).append(tuple(cells.values()))


@pytest.fixture
def row(table):
    """Add a line to the table of races."""

    def add(work, baseline, theirs, ours, target):
        seconds = {"Baseline, s": f"{theirs:.2f}", "deltaphi, s": f"{ours:.2f}"}
        table(
            {
                "Work": work,
                "Baseline": baseline,
                **seconds,
                "Ratio": f"{theirs / ours:.1f}×",
                "Target": target,
            }
        )

    return add


def pytest_terminal_summary(terminalreporter, config):
    for headings, lines in config.stash.get(TABLES, {}).items():
        header, *body = (f"| {' | '.join(cells)} |" for cells in (headings, *lines))
        terminalreporter.write_line("\n".join(["", header, "|---" * len(headings) + "|", *body]))
