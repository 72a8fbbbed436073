import pytest

from deltaphi.proofs.finding.solving import findings
from deltaphi.proofs.finding.task import Task
from deltaphi.proofs.finding.trials import try_claim
from deltaphi.proofs.kernel.terms import symbol
from deltaphi.proofs.language import parse_claim
from deltaphi.proofs.language.outline import Find
from deltaphi.proofs.prover.budget import Budget


@pytest.fixture
def task():
    """A task from text, with an aim such as "r, least ratio" or "greatest b"."""

    def make(claim, given, aim, integers=(), parameters=()):
        def named(name):
            return symbol(name, integer=name in integers)

        unknowns = tuple(named(item.split()[-1]) for item in aim.split(","))
        find = Find(0, aim, unknowns, unknowns[-1], "greatest" in aim, tuple(map(named, parameters)))
        return Task(parse_claim(claim, given, integers), find)

    return make


@pytest.fixture
def solve(task):
    """The last result for a task, in this process."""
    return lambda *parts, **more: list(findings(task(*parts, **more), try_claim, Budget(25)))[-1]
