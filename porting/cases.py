"""The test vectors' cases. Each is as small as it can be while it catches the mistake that it names."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial
from typing import Any

from deltaphi.adversaries.attacking import ADVERSARIES
from deltaphi.porting.transcripts import Case
from deltaphi.reference.instances import (
    ExpertsInstance,
    FlowTimeInstance,
    Instance,
    LoadBalancingInstance,
    LossesInstance,
    SetCoverInstance,
)
from deltaphi.reference.registry import load_algorithm

# This many halvings take a double to 0.
_UNDERFLOW = 1100
_TINY = Fraction(1, 10**30)
_DRAWS = tuple(Fraction(37 * step % 101, 101) for step in range(1, 102))


@dataclass(frozen=True)
class _Maker:
    algorithm: str

    def __call__(
        self,
        name: str,
        catches: str,
        instance: Instance,
        draws: str = "",
        exact: bool = False,
        **options: Any,
    ) -> Case:
        return Case(self.algorithm, name, catches, instance, options, tuple(_numbers(draws)) or _DRAWS, exact)


def _numbers(text: str) -> list[Any]:
    return [None if word == "-" else Fraction(word) for word in text.split()]


def _jobs(*jobs: str) -> FlowTimeInstance:
    """Each job is written as its release and its size."""
    return FlowTimeInstance(*zip(*map(_numbers, jobs), strict=True))


def _times(*rows: str) -> LoadBalancingInstance:
    return LoadBalancingInstance(map(_numbers, rows))


def _losses(*rows: str) -> LossesInstance:
    return LossesInstance(map(_numbers, rows))


def _votes(*steps: str) -> ExpertsInstance:
    """Each step is written as its predictions, a space and its outcome."""
    return ExpertsInstance([map(int, step[:-2]) for step in steps], [int(step[-1]) for step in steps])


def _sets(count: int, elements: str, costs: str | None = None) -> SetCoverInstance:
    """Each element is written as the hexadecimal digits of its sets."""
    rows = [[int(digit, 16) for digit in word] for word in elements.split()]
    return SetCoverInstance(count, rows, None if costs is None else _numbers(costs))


def _scheduling(case: _Maker) -> Iterator[Case]:
    yield case("tie", "Equal jobs that are released, and so may finish, together", _jobs("0 2", "0 2", "0 2"))
    yield case(
        "size-zero", "A job of size 0, alone or beside others", _jobs("0 0", "0 2", "1 0", "1 1", "3 0")
    )
    yield case("idle-gap", "State kept over an idle gap", _jobs("1 1", "5 3", "6 1", "20 2", "21 2"))
    yield case("same-instant", "A completion at the time of an arrival", _jobs("0 1", "0 3", "1 2", "2 1"))
    yield case(
        "out-of-order", "Job indices taken for the order of arrival", _jobs("2 1", "1 5", "0 3", "1 4")
    )


def _srpt(case: _Maker) -> Iterator[Case]:
    yield from _scheduling(case)
    yield case("tie-preempts", "A tie kept by the running job, not the lowest index", _jobs("1 2", "0 3"))
    yield case("tie-stays", "A tie given to the newest job, not the lowest index", _jobs("0 3", "1 2"))
    yield case("remaining", "Ordering by size and not by remaining work", _jobs("0 5", "4 2", "4 3", "5 4"))
    yield case("tenths", "Times in doubles, where 0.4 - 0.1 exceeds 0.3", _jobs("0 2/5", "1/10 3/10"))
    yield case("near-tie", "Sizes that doubles cannot tell apart", _jobs(f"0 {1 + _TINY}", "0 1"))
    yield from _attacks(case, "srpt-exchange", 8)


def _round_robin(case: _Maker) -> Iterator[Case]:
    yield from _scheduling(case)
    yield case("thirds", "Parts of the machine in doubles", _jobs("0 1", "0 2", "0 3", "1/3 1/7"))
    yield case("speed", "Parts multiplied by the speed", _jobs("0 3", "0 6", "1 1"), speed="3")
    yield from _attacks(case, "round-robin", 12)
    yield from _attacks(case, "non-clairvoyant", 20)


def _set_cover(case: _Maker) -> Iterator[Case]:
    ring = [sorted({step % 31, (3 * step + 1) % 31, (7 * step + 2) % 31}) for step in range(31)]
    opening = "379ab 1379c 1378f 15678 57cf 358bc 356c 589c 89c 59ce 689e 58abe 268a"
    # The last of these elements takes a denominator past 4,096 bits.
    chain = opening + " 28ae 15ae 0568e"
    yield case("one-set", "A single set, where the offset 1/m is 1", _sets(1, "0 0"))
    yield case("covered", "Changing x for an element that is covered", _sets(3, "01 01 012 2 12"))
    yield case("offset", "An offset of 1/k for the element's k sets, not 1/m", _sets(5, "01 123 34"))
    yield case("thirds", "x in doubles", _sets(4, "012 123 03"))
    yield case("overlaps", "Errors that build up over many elements", SetCoverInstance(31, ring))
    yield case(
        "rounding",
        "Rounding down, too early, too late or to the wrong grid; not counting covered elements",
        _sets(16, chain + " 379ab" * 16 + " 04d 24d 4d"),
    )
    yield case("4096-bits", "Rounding one bit too early", _sets(16, opening + " 145e 245b 346d"))
    yield case("4097-bits", "Rounding one bit too late", _sets(16, opening + " 12bf 025d 1a 08 df"))
    yield case("exact", "Rounding in an exact run", _sets(16, chain), exact=True)
    yield from _attacks(case, "set-cover", 8)


def _softmax_greedy(case: _Maker) -> Iterator[Case]:
    yield case("tie", "A tie not given to the lowest machine", _times(*["1 1 1"] * 5), target="2")
    yield case(
        "size-zero", "Times of 0, before and after T is set", _times("1 0 0", "2 3 -", "0 1 0", "1 0 1")
    )
    yield case("forbidden", "Null taken for a time of 0", _times("- 1", "1 -", "- 1"))
    yield case("increase", "Choosing the least resulting load", _times("1 -", "1/4 1", "1/4 3/8"), target="1")
    yield case("too-long", "A machine whose time is above T", _times("1 -", "1 11/10", "2 2"), target="1")
    yield case("at-the-limit", "Refusing when c^(L - 1) equals the limit", _times(*["1/3 -"] * 7), target="1")
    yield case(
        "root-at-the-limit", "The limit, with c = 16/9", _times(*["1/2 -"] * 5), target="1", epsilon="2/9"
    )
    yield case(
        "limit", "The limit 1 + (c - 1)(m - 1)", _times(*["1/4 - - -"] * 14), target="1", epsilon="1/2"
    )
    yield case("no-second-try", "Trying another machine", _times("1 -", "1 -", "1/10 1"), target="1")
    yield case(
        "doubling", "Loads kept when T doubles", _times("2 2", "1 2", "2 -", "2 2", "3 4", "- 40", "9 9")
    )
    restart = _times("1 -", "2 -", "2 -", "2 -", "- 2", "2 2")
    yield case(
        "restart", "Loads that restart at anything but 0, and so meet the limit at another job", restart
    )
    yield case(
        "first-target", "A first T other than the least time", _times("3 5", "4 4", "3 3", "7 6", "2 3")
    )
    yield case("near-tie", "Powers in doubles", _times(f"1 {1 - _TINY}"), target="1")
    yield case("base", "Ignoring epsilon", _times("1 -", "3/5 1", "1/2 1"), target="1", epsilon="1/2")
    yield from _attacks(case, "load-balancing", 8)
    yield from _attacks(case, "softmax-star", 6, epsilon="1/2", target="1")


def _halving(case: _Maker) -> Iterator[Case]:
    yield case("tie", "A tie taken as a no", _votes("10 1"))
    yield case("removed", "Counting experts who have erred", _votes("00011 1", "11100 0", "00010 1"))
    yield case("right-vote", "Removing experts only after a wrong vote", _votes("110 1", "010 0", "011 0"))
    yield case("last-expert", "Going on after the last expert errs", _votes("10 1", "01 1"))
    yield from _attacks(case, "halving", 16)


def _majority(case: _Maker, **half: Any) -> Iterator[Case]:
    yield case("tie", "A tie taken as a no", _votes("10 0", "10 1", "01 1"))
    yield case("uneven-tie", "A tie between two halves and a whole", _votes("001 1", "001 1"), **half)
    yield case("order", "Updating before the vote", _votes("011 0", "011 1", "100 1", "110 0"), **half)
    yield case("right-vote", "Updating only after a wrong vote", _votes("10 1", "01 0", "01 1"))
    sinking = _votes(*["00 1"] * _UNDERFLOW, "00 0", "01 0", "01 0")
    yield case("underflow", "Weights in doubles, which all reach 0", sinking, **half)
    yield from _attacks(case, "two-experts", 12)


def _weighted_majority(case: _Maker) -> Iterator[Case]:
    yield from _majority(case, epsilon="1/2")
    yield case("factor", "A factor other than 1 - epsilon", _votes(*["110 0"] * 9))
    feather = _votes(*["110 1"] * 60, "100 0")
    yield case("tiny-weight", "A tie that a weight of 2^-60 breaks, lost in doubles", feather, epsilon="1/2")
    comeback = _votes(*["01 0"] * _UNDERFLOW, *["01 1"] * (_UNDERFLOW + 2))
    yield case(
        "comeback", "Normalised doubles, in which a weight reaches 0 for good", comeback, epsilon="1/2"
    )
    yield from _attacks(case, "weighted-majority", 16, epsilon="1/4")


def _adaptive_weighted_majority(case: _Maker) -> Iterator[Case]:
    yield from _majority(case)
    yield case("floor", "Halving a weight below W/(4n)", _votes(*["01 0"] * 8, *["01 1"] * 5))
    edge = _votes("00111 0", "00111 0", "00011 0", "00001 0", "10011 0")
    yield case("at-the-floor", "Sparing a weight of exactly W/(4n)", edge)
    during = _votes(*["0011 0"] * 3, "0100 1", "0110 0", "0110 0")
    yield case("average-during", "An average that follows the step's updates", during)
    after = _votes(*["10 0"] * 3, "00 1", "01 0", "01 0", "10 1")
    yield case("average-after", "An average taken after the step's updates", after)


def _randomized_weighted_majority(case: _Maker) -> Iterator[Case]:
    yield case("boundary", "A draw on a boundary given to the earlier expert", _votes("101 1"), draws="1/3")
    yield case("ends", "Draws at the ends of the range", _votes("10 1", "10 1"), draws=f"0 {1 - _TINY}")
    near = f"{Fraction(1, 2) - _TINY}"
    yield case("near-boundary", "A draw rounded to a double", _votes("01 1"), draws=near)
    yield case("expert", "Drawing a vote by its odds, not an expert", _votes("101 1", "110 0"), draws="1/10")
    yield case(
        "odds", "Wrong factors, or odds taken after the update", _votes("011 0", "110 1", "100 0", "111 0")
    )
    sinking = _votes(*["00 1"] * _UNDERFLOW, "01 0", "01 0")
    yield case("underflow", "Weights in doubles, which all reach 0", sinking, epsilon="1/2", draws="1/2")
    yield from _attacks(case, "randomized-weighted-majority", 4, epsilon="1/2")


def _multiplicative_weights(case: _Maker) -> Iterator[Case]:
    level = ["0 0 0"] * 2
    yield case(
        "boundary", "A draw on a boundary given to the earlier expert", _losses(*level), draws="1/3 2/3"
    )
    yield case("ends", "Draws at the ends of the range", _losses(*level), draws=f"0 {1 - _TINY}")
    near = f"{Fraction(1, 2) - _TINY}"
    yield case("near-boundary", "A draw rounded to a double", _losses("0 0"), draws=near)
    yield case(
        "gains", "Negative losses clipped or taken as positive", _losses("-1 1 0", "-1/2 0 1", "0 0 0")
    )
    yield case(
        "linear", "The factor (1 - eta)^loss or exp(-eta loss)", _losses("1/2 1/3", "1 0", "0 0"), eta="1/2"
    )
    sinking = _losses(*["1 1"] * _UNDERFLOW, "1 0", "0 0")
    yield case("underflow", "Weights in doubles, which all reach 0", sinking, eta="1/2", draws="1/2")
    soaring = _losses(*["-1 -1"] * 1800, "0 0")
    yield case("overflow", "Weights in doubles, which reach infinity", soaring, eta="1/2", draws="1/2")


def _programs(case: _Maker) -> Iterator[Case]:
    yield case("no-elements", "An empty program", _sets(2, ""))
    yield case("tie", "A tie not given to the lowest set", _sets(3, "012 012"))
    yield case("triangle", "An optimum that is not whole", _sets(3, "01 12 02"))
    yield case("empty-set", "A set with no elements", _sets(4, "13 3 1"), delta="1/4")
    yield case("free", "Costs of 0", _sets(2, "0 1", "0 0"))
    uneven = _sets(6, "01 123 24 035 45 15 2")
    yield case("rounding", "Weights rounded down, not rounded, or refilled wrongly", uneven, delta="1/3")
    yield case("exact", "Rounding in an exact run", uneven, delta="1/2", exact=True)


def _covering_lp(case: _Maker) -> Iterator[Case]:
    yield from _programs(case)
    yield case(
        "unequal-costs", "Buying more than 1 of a set in a round", _sets(2, "0 1", "1 10"), delta="1/2"
    )
    yield case("shared", "Buying only the cheapest set", _sets(5, "04 14 24 34", "1 1 1 1 3/2"))
    yield case("stop-on-equality", "A strict test for stopping", _sets(2, "0 01", "3 1"), delta="1/2")
    yield case("free-and-empty", "Buying a free set with no elements", _sets(2, "1", "0 0"))
    yield case("free-round", "Stopping at no cost with an element uncovered", _sets(3, "2 01", "0 0 1"))
    yield case("one-free", "A cost of 0 among others", _sets(3, "01 12 2", "0 1 2"), delta="1/4")
    spread = _sets(5, "01 12 23 34 04", "1/1000 7/3 10000 1 5/2")
    yield case("spread", "Parts rounded up, or K rounded down", spread, delta="3/10")
    yield case("near-tie", "Costs in doubles", _sets(2, "01", f"{1 + _TINY} 1"))


def _covering_lp_feasibility(case: _Maker) -> Iterator[Case]:
    triangle = partial(_sets, 3, "01 12 02")
    yield from _programs(case)
    yield case("unequal-costs", "Accepting unequal costs", _sets(2, "0 1", "1 10"))
    yield case("budget", "Stopping early or late under a budget", triangle(), budget="8/5")
    yield case("at-the-optimum", "Refusing a budget that equals the optimum", triangle(), budget="3/2")
    yield case("too-small", "Wrong prices in a refusal", triangle(), budget="7/5")
    yield case("late-refusal", "Wrong weights behind a refusal", _sets(3, "0 0 0 01 2"), budget="7/4")
    yield case(
        "search-ends", "Searching on when high is low·(1 + delta/2)", _sets(3, "01 12 2 02"), delta="2/3"
    )
    yield case("below-one", "A budget below one set's cost", _sets(2, "0 01"), budget="1/2")
    yield case("cost", "A budget not divided by the cost", triangle("5 5 5"), budget="8")
    yield case("cost-in-prices", "Prices not multiplied by the cost", triangle("5 5 5"), budget="7")


def _attacks(case: _Maker, adversary: str, size: int, **options: Any) -> Iterator[Case]:
    victim = load_algorithm(case.algorithm, **options)
    for number, instance in enumerate(ADVERSARIES[adversary].candidates(victim, size, 0), 1):
        catches = f"Any departure on an instance of the adversary {adversary}"
        yield case(f"adversary-{adversary}-{number}", catches, instance, **options)


_CATALOGUE: dict[str, Callable[[_Maker], Iterable[Case]]] = {
    "srpt": _srpt,
    "round-robin": _round_robin,
    "set-cover": _set_cover,
    "softmax-greedy": _softmax_greedy,
    "halving": _halving,
    "weighted-majority": _weighted_majority,
    "adaptive-weighted-majority": _adaptive_weighted_majority,
    "randomized-weighted-majority": _randomized_weighted_majority,
    "multiplicative-weights": _multiplicative_weights,
    "covering-lp": _covering_lp,
    "covering-lp-feasibility": _covering_lp_feasibility,
}
SPECIFIED = tuple(_CATALOGUE)
"""The algorithms that have a specification and vectors."""


@cache
def cases_of(algorithm: str) -> tuple[Case, ...]:
    """The cases of one algorithm's vectors."""
    return tuple(_CATALOGUE[algorithm](_Maker(algorithm)))
