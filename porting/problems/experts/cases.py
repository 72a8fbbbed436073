"""The vectors' cases. Each is as small as it can be while it catches the mistake that it names."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from deltaphi.porting.making import TINY, UNDERFLOW, CaseMaker
from deltaphi.porting.transcripts import Case
from deltaphi.reference.problems.experts.instance import ExpertsInstance


def _votes(*steps: str) -> ExpertsInstance:
    """Each step is written as its predictions, a space and its outcome."""
    return ExpertsInstance([map(int, step[:-2]) for step in steps], [int(step[-1]) for step in steps])


def halving(case: CaseMaker) -> Iterator[Case]:
    yield case("tie", "A tie taken as a no", _votes("10 1"))
    yield case("removed", "Counting experts who have erred", _votes("00011 1", "11100 0", "00010 1"))
    yield case("right-vote", "Removing experts only after a wrong vote", _votes("110 1", "010 0", "011 0"))
    yield case("last-expert", "Going on after the last expert errs", _votes("10 1", "01 1"))
    yield from case.attacks("halving", 16)


def _majority(case: CaseMaker, **half: Any) -> Iterator[Case]:
    yield case("tie", "A tie taken as a no", _votes("10 0", "10 1", "01 1"))
    yield case("uneven-tie", "A tie between two halves and a whole", _votes("001 1", "001 1"), **half)
    yield case("order", "Updating before the vote", _votes("011 0", "011 1", "100 1", "110 0"), **half)
    yield case("right-vote", "Updating only after a wrong vote", _votes("10 1", "01 0", "01 1"))
    sinking = _votes(*["00 1"] * UNDERFLOW, "00 0", "01 0", "01 0")
    yield case("underflow", "Weights in doubles, which all reach 0", sinking, **half)
    yield from case.attacks("two-experts", 12)


def weighted_majority(case: CaseMaker) -> Iterator[Case]:
    yield from _majority(case, epsilon="1/2")
    yield case("factor", "A factor other than 1 - epsilon", _votes(*["110 0"] * 9))
    feather = _votes(*["110 1"] * 60, "100 0")
    yield case("tiny-weight", "A tie that a weight of 2^-60 breaks, lost in doubles", feather, epsilon="1/2")
    comeback = _votes(*["01 0"] * UNDERFLOW, *["01 1"] * (UNDERFLOW + 2))
    yield case(
        "comeback", "Normalised doubles, in which a weight reaches 0 for good", comeback, epsilon="1/2"
    )
    yield from case.attacks("weighted-majority", 16, epsilon="1/4")


def adaptive_weighted_majority(case: CaseMaker) -> Iterator[Case]:
    yield from _majority(case)
    yield case("floor", "Halving a weight below W/(4n)", _votes(*["01 0"] * 8, *["01 1"] * 5))
    edge = _votes("00111 0", "00111 0", "00011 0", "00001 0", "10011 0")
    yield case("at-the-floor", "Sparing a weight of exactly W/(4n)", edge)
    during = _votes(*["0011 0"] * 3, "0100 1", "0110 0", "0110 0")
    yield case("average-during", "An average that follows the step's updates", during)
    after = _votes(*["10 0"] * 3, "00 1", "01 0", "01 0", "10 1")
    yield case("average-after", "An average taken after the step's updates", after)


def randomized_weighted_majority(case: CaseMaker) -> Iterator[Case]:
    yield case("boundary", "A draw on a boundary given to the earlier expert", _votes("101 1"), draws="1/3")
    yield case("ends", "Draws at the ends of the range", _votes("10 1", "10 1"), draws=f"0 {1 - TINY}")
    near = f"{Fraction(1, 2) - TINY}"
    yield case("near-boundary", "A draw rounded to a double", _votes("01 1"), draws=near)
    yield case("expert", "Drawing a vote by its odds, not an expert", _votes("101 1", "110 0"), draws="1/10")
    yield case(
        "odds", "Wrong factors, or odds taken after the update", _votes("011 0", "110 1", "100 0", "111 0")
    )
    sinking = _votes(*["00 1"] * UNDERFLOW, "01 0", "01 0")
    yield case("underflow", "Weights in doubles, which all reach 0", sinking, epsilon="1/2", draws="1/2")
    yield from case.attacks("randomized-weighted-majority", 4, epsilon="1/2")
