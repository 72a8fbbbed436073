"""A Hypothesis strategy for the requests of any problem."""

from fractions import Fraction
from functools import partial
from operator import neg
from typing import Any

from hypothesis import strategies as st

from deltaphi.adversaries.requests.moves import palette
from deltaphi.adversaries.strategies.pieces import ANY, SMALL, require_positive, streams
from deltaphi.reference.domains import Domain, Integers, Interval, Items, Subsets, Tuples
from deltaphi.reference.instances.requests import RequestInstance
from deltaphi.reference.numbers import Rational
from deltaphi.reference.problem import Problem
from deltaphi.reference.rules import Rules


def request_instances(
    setting: Problem, max_requests: int = 10, max_items: int = 5
) -> st.SearchStrategy[RequestInstance]:
    """Requests in one setting, with runs and repeated patterns. Items are the integers below `max_items`."""
    require_positive(max_requests=max_requests, max_items=max_items)
    member = _members(Rules(setting).requests, max_items)
    # Runs of one request seldom make an algorithm choose, so half of the instances have none on purpose.
    mixed = st.lists(member, min_size=(max_requests + 1) // 2, max_size=max_requests)
    return (streams(member, max_requests) | mixed).map(partial(RequestInstance, setting))


def _members(domain: Domain, labels: int) -> st.SearchStrategy[Any]:
    match domain:
        case Items():
            return st.integers(0, labels - 1)
        case Integers(low, high):
            return st.integers(low, low + 100 if high is None else high)
        case Interval(low, high):
            usual = st.sampled_from(palette(domain, labels))
            if low is None or high is None:
                return usual | (SMALL | ANY | ANY.map(neg)).map(lambda size: _clamped(size, low, high))
            return usual | st.integers(0, 120).map(lambda part: low + (high - low) * Fraction(part, 120))
        case Tuples():
            return st.tuples(*[_members(entry, labels) for entry in domain.entries])
        case Subsets():
            members = _members(domain.of, max(labels, 2 * domain.least))
            return st.frozensets(members, min_size=domain.least, max_size=domain.most)
    return st.sampled_from(list(domain.members()))


def _clamped(value: Rational, low: Rational | None, high: Rational | None) -> Rational:
    if low is not None and value < low:
        return low
    return high if high is not None and value > high else value
