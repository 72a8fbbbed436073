"""The speed table: `pytest benchmarks` races deltaphi against its baselines and prints the result.

Times are CPU seconds, of this process and its children, so that other load on the machine matters less.
"""

import os
import resource
import subprocess
import sys

import pytest

ROWS = pytest.StashKey[list]()


def pytest_addoption(parser):
    parser.addoption("--data", help="A folder with OR-Library's files under set-cover/, for further rows.")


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


@pytest.fixture
def command():
    """Run deltaphi as a whole process, and return its standard output."""

    def run(*arguments):
        # An installed package has its bytecode cached.
        environment = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
        line = [sys.executable, "-m", "deltaphi.cli", *map(str, arguments)]
        return subprocess.run(line, capture_output=True, text=True, check=True, env=environment).stdout

    return run


@pytest.fixture
def row(request):
    """Add a line to the table: the work, the baseline's name and seconds, our seconds, and the target."""
    return lambda *cells: request.config.stash.setdefault(ROWS, []).append(cells)


def pytest_terminal_summary(terminalreporter, config):
    write = terminalreporter.write_line
    write("| Work | Baseline | Baseline, s | deltaphi, s | Ratio | Target |")
    write("|---|---|---|---|---|---|")
    for work, baseline, theirs, ours, target in config.stash.get(ROWS, []):
        write(f"| {work} | {baseline} | {theirs:.2f} | {ours:.2f} | {theirs / ours:.1f}× | {target} |")
