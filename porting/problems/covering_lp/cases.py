"""The vectors' cases. Each is as small as it can be while it catches the mistake that it names."""

from collections.abc import Iterator
from functools import partial

from deltaphi.porting.making import TINY, CaseMaker
from deltaphi.porting.problems.set_cover.cases import sets_of
from deltaphi.porting.transcripts import Case


def _programs(case: CaseMaker) -> Iterator[Case]:
    yield case("no-elements", "An empty program", sets_of(2, ""))
    yield case("tie", "A tie not given to the lowest set", sets_of(3, "012 012"))
    yield case("triangle", "An optimum that is not whole", sets_of(3, "01 12 02"))
    yield case("empty-set", "A set with no elements", sets_of(4, "13 3 1"), delta="1/4")
    yield case("free", "Costs of 0", sets_of(2, "0 1", "0 0"))
    uneven = sets_of(6, "01 123 24 035 45 15 2")
    yield case("rounding", "Weights rounded down, not rounded, or refilled wrongly", uneven, delta="1/3")
    yield case("exact", "Rounding in an exact run", uneven, delta="1/2", exact=True)


def covering_lp(case: CaseMaker) -> Iterator[Case]:
    yield from _programs(case)
    yield case(
        "unequal-costs", "Buying more than 1 of a set in a round", sets_of(2, "0 1", "1 10"), delta="1/2"
    )
    yield case("shared", "Buying only the cheapest set", sets_of(5, "04 14 24 34", "1 1 1 1 3/2"))
    yield case("stop-on-equality", "A strict test for stopping", sets_of(2, "0 01", "3 1"), delta="1/2")
    yield case("free-and-empty", "Buying a free set with no elements", sets_of(2, "1", "0 0"))
    yield case("free-round", "Stopping at no cost with an element uncovered", sets_of(3, "2 01", "0 0 1"))
    yield case("one-free", "A cost of 0 among others", sets_of(3, "01 12 2", "0 1 2"), delta="1/4")
    spread = sets_of(5, "01 12 23 34 04", "1/1000 7/3 10000 1 5/2")
    yield case("spread", "Parts rounded up, or K rounded down", spread, delta="3/10")
    yield case("near-tie", "Costs in doubles", sets_of(2, "01", f"{1 + TINY} 1"))


def covering_lp_feasibility(case: CaseMaker) -> Iterator[Case]:
    triangle = partial(sets_of, 3, "01 12 02")
    yield from _programs(case)
    yield case("unequal-costs", "Accepting unequal costs", sets_of(2, "0 1", "1 10"))
    yield case("budget", "Stopping early or late under a budget", triangle(), budget="8/5")
    yield case("at-the-optimum", "Refusing a budget that equals the optimum", triangle(), budget="3/2")
    yield case("too-small", "Wrong prices in a refusal", triangle(), budget="7/5")
    yield case("late-refusal", "Wrong weights behind a refusal", sets_of(3, "0 0 0 01 2"), budget="7/4")
    yield case(
        "search-ends", "Searching on when high is low·(1 + delta/2)", sets_of(3, "01 12 2 02"), delta="2/3"
    )
    yield case("below-one", "A budget below one set's cost", sets_of(2, "0 01"), budget="1/2")
    yield case("cost", "A budget not divided by the cost", triangle("5 5 5"), budget="8")
    yield case("cost-in-prices", "Prices not multiplied by the cost", triangle("5 5 5"), budget="7")
