import pytest

from deltaphi.adversaries import VictimError, attack, falsify, worst_case


@pytest.mark.parametrize(
    "search",
    [
        lambda victim: attack("set-cover", victim, 2),
        lambda victim: falsify(victim, "cost <= optimum", seconds=600, tries=20),
        lambda victim: worst_case(victim, 2, seconds=600, tries=4, jobs=1),
    ],
    ids=["attack", "falsify", "worst_case"],
)
def test_a_result_that_would_not_replay_is_refused(load, search):
    with pytest.raises(VictimError, match=r"cost \d+ and then \d+ on one instance"):
        search(load("RemembersRuns"))
