import pickle
import re
from fractions import Fraction

import pytest

from deltaphi.reference import (
    ExpertsInstance,
    FlowTimeInstance,
    InstanceError,
    LoadBalancingInstance,
    LossesInstance,
    SetCoverInstance,
)


@pytest.mark.parametrize(
    ("kind", "arguments", "message"),
    [
        (FlowTimeInstance, ([0, 0], [1, Fraction(-1, 2)]), "jobs[1]: the size -1/2 is negative"),
        (FlowTimeInstance, ([-1], [1]), "jobs[0]: the release time -1 is negative"),
        (FlowTimeInstance, ([0], [0.1]), "jobs[0]: a size must be an int or a Fraction, not float"),
        (FlowTimeInstance, ([0], []), "1 release times for 0 sizes"),
        (FlowTimeInstance, ([0], [1], [2]), "skipped"),
        (SetCoverInstance, (2, [[0], []]), "elements[1]: no set covers this element"),
        (SetCoverInstance, (2, [[0, 2]]), "elements[0]: there is no set 2"),
        (SetCoverInstance, (2, [[-1]]), "elements[0]: there is no set -1"),
        (SetCoverInstance, (2, [[0]], [1, -1]), "costs[1]: the cost -1 is negative"),
        (SetCoverInstance, (2, [[0]], [1]), "1 costs for 2 sets"),
        (SetCoverInstance, (10**12, [[0]]), "number of sets"),
        (LoadBalancingInstance, ([[1, 1], [None, None]],), "times[1]: no machine may take this job"),
        (
            LoadBalancingInstance,
            ([[1, 1], [1]],),
            "times[1]: the row has 1 entries, but there are 2 machines",
        ),
        (ExpertsInstance, ([[1], [2]], [1, 1]), "predictions[1]: a vote must be 0 or 1"),
        (ExpertsInstance, ([[1], [1]], [1, -1]), "outcomes[1]: a vote must be 0 or 1"),
        (ExpertsInstance, ([[1]], []), "0 outcomes for 1 rows"),
        (ExpertsInstance, ([[]], [1]), "there are no experts"),
        (LossesInstance, ([[0], [Fraction(-3, 2)]],), "losses[1]: the loss -3/2 is outside [-1, 1]"),
    ],
)
def test_an_invalid_instance_is_refused_with_its_place(kind, arguments, message):
    with pytest.raises(InstanceError, match=re.escape(message)) as caught:
        kind(*arguments)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_jobs_are_equal_however_their_times_were_scaled():
    assert FlowTimeInstance([5], [15], denominator=10) == FlowTimeInstance([Fraction(1, 2)], [Fraction(3, 2)])
