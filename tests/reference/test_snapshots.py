from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from dataclasses import dataclass
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest

from deltaphi.reference.snapshots import restore, snapshot

Pair = namedtuple("Pair", "left right")


@dataclass(frozen=True)
class Frozen:
    value: int


class Slotted:
    __slots__ = ("value",)


class Busy:
    def __init__(self):
        self.queue = deque([1, Fraction(1, 2)], maxlen=3)
        self.push, self.me = self.queue.append, self
        self.counts = defaultdict(lambda: len(self.queue), a=[])
        self.rest = [Counter("aab"), OrderedDict(b=1, a=2), {Pair(1, 2), Frozen(3)}, np.arange(3), True]
        self.slotted, self.space = Slotted(), SimpleNamespace(queue=self.queue)
        self.slotted.value = self.queue

    def __getstate__(self):
        return {}


def test_a_restored_object_is_in_the_same_state_and_shares_nothing_with_the_first():
    first = Busy()
    copy = restore(snapshot(first), None)
    assert snapshot(copy) == snapshot(first) == snapshot(Busy())
    copy.push(7)
    assert (copy.counts["new"], first.counts["new"]) == (3, 2)
    assert copy.me is copy
    assert copy.slotted.value is copy.space.queue is copy.queue
    assert copy.queue.maxlen == 3


SHARED = []


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({1: 0, 2: 0}, {2: 0, 1: 0}),
        ([SHARED, SHARED], [[], []]),
        ([1], [True]),
        ([1], (1,)),
        (("list", 1), [1]),
        (Pair(1, 2), (1, 2)),
        (deque(maxlen=1), deque(maxlen=2)),
        (np.arange(2), np.arange(1, 3)),
        ([1].append, [2].append),
    ],
)
def test_different_states_have_different_snapshots(one, other):
    assert snapshot(one) != snapshot(other)
