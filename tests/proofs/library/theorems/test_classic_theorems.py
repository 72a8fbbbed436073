"""The classic theorems no longer hold once a bound is tightened or a hypothesis dropped."""

import re

import pytest

from deltaphi import verify
from deltaphi.proofs.library.shelf import library

# For each theorem: a piece of its text, a tighter one that is false, and a hypothesis that it needs.
CHANGES = {
    "lru": ("cache/(cache - h + 1)*OPT", "cache/(cache - h + 2)*OPT", "rival-serves"),
    "fifo-paging": ("cache/(cache - h + 1)*OPT", "cache/(cache - h + 2)*OPT", "rival-serves"),
    "paging-lower-bound": ("k*misses[j] <= ALG", "(k + 1)*misses[j] < ALG", "capacity"),
    "move-to-front": ("2*OPT - T", "2*OPT - 2*T", "rule"),
    "double-coverage": ("k*OPT + (k^3 - k)/6", "(k - 1)*OPT + (k^3 - k)/6", "rival-serves"),
    "greedy-matching": ("OPT/2", "2/3*OPT", "maximal"),
    "water-filling": ("(1 - 1/e)*OPT", "4/5*OPT", "lowest"),
    "gradient-descent": ("OPT + 3/2*D", "OPT + 1/2*D", "slopes"),
    "adagrad": ("OPT + 3/2*width", "OPT + 1/2*width", "rounds"),
}


def block_of(name):
    return re.search(
        rf"^theorem {name}\n(?:(?: .*)?\n)*", library().entry(name).outline.path.read_text(), re.M
    )[0]


@pytest.mark.parametrize("name", CHANGES)
def test_a_tighter_bound_is_not_proved(name):
    right, wrong, _ = CHANGES[name]
    assert right in block_of(name)
    (found,) = verify(block_of(name).replace(right, wrong, 1), timeout=1, jobs=1).theorems
    assert [step.name for step in found.steps if step.verdict != "proved"][:1] == ["show"]


@pytest.mark.parametrize("name", CHANGES)
def test_without_a_hypothesis_it_is_not_proved(name):
    text, count = re.subn(
        rf"(given {CHANGES[name][2]}: [^:]*:).*\n(?:      .*\n)*", r"\1 true\n", block_of(name)
    )
    assert count == 1
    assert verify(text, timeout=0.3, jobs=1).theorems[0].verdict in ("unknown", "refuted")
