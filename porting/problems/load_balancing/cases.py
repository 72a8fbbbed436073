"""The vectors' cases. Each is as small as it can be while it catches the mistake that it names."""

from collections.abc import Iterator

from deltaphi.porting.making import TINY, CaseMaker, numbers
from deltaphi.porting.transcripts import Case
from deltaphi.reference.problems.load_balancing.instance import LoadBalancingInstance


def _times(*rows: str) -> LoadBalancingInstance:
    return LoadBalancingInstance(map(numbers, rows))


def softmax_greedy(case: CaseMaker) -> Iterator[Case]:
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
    yield case("near-tie", "Powers in doubles", _times(f"1 {1 - TINY}"), target="1")
    yield case("base", "Ignoring epsilon", _times("1 -", "3/5 1", "1/2 1"), target="1", epsilon="1/2")
    yield from case.attacks("load-balancing", 8)
    yield from case.attacks("softmax-star", 6, epsilon="1/2", target="1")
