from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deltaphi import InputError, load_algorithm, optimum, run
from deltaphi.reference import RequestInstance
from deltaphi.reference.optima import check_optimum
from deltaphi.reference.optima.dynamic import best_sequence
from deltaphi.reference.problems.paging.optimum import least_misses
from deltaphi.reference.problems.paging.problem import Paging
from deltaphi.reference.rules import Rules, costs_of

TRACES = st.lists(st.integers(0, 5), min_size=8, max_size=30)


def evictions(name, cache, requests):
    """Each rule once more, on a plain list from oldest to newest."""
    pages, bits, hand = [], {}, 0
    for page in requests:
        evicted = None
        if page in pages:
            bits[page] = True
            if name == "lru":
                pages.append(pages.pop(pages.index(page)))
        else:
            if len(pages) == cache:
                while name in ("clock", "sieve") and bits[pages[hand]]:
                    bits[pages[hand]] = False
                    if name == "clock":
                        pages.append(pages.pop(0))
                    else:
                        hand = (hand + 1) % cache
                evicted = pages.pop(hand)
                hand = hand if hand < len(pages) else 0
            pages.append(page)
            bits[page] = False
        yield evicted


@pytest.mark.parametrize("name", ["lru", "fifo-paging", "clock", "sieve"])
@settings(max_examples=40)
@given(st.integers(1, 4), TRACES)
def test_an_algorithm_follows_its_rule(name, cache, requests):
    assert run(load_algorithm(name, cache=cache), requests).decisions == list(
        evictions(name, cache, requests)
    )


def test_the_tree_points_away_from_recent_slots():
    # After a, the root points to c and d, where LRU would evict b.
    assert run(load_algorithm("tree-plru", cache=4), list("abcdaef")).decisions[-2:] == ["c", "b"]
    with pytest.raises(InputError, match="power of two"):
        run(load_algorithm("tree-plru", cache=3), [0])


@settings(max_examples=60)
@given(st.integers(1, 4), TRACES, st.sets(st.integers(-2, 32)))
def test_the_certified_optimum_is_the_least_and_no_evidence_shows_more(cache, requests, forged):
    rules = Rules(Paging(cache))
    least = sum(costs_of(rules, requests, best_sequence(rules, requests, lambda: None)))
    found = optimum(requests, Paging(cache)).value
    assert found.lower == found.upper == least >= least_misses(cache, requests, forged)


def test_without_its_evidence_the_optimum_is_not_shown():
    instance = RequestInstance(Paging(2), list("abcabc"))
    bounds = check_optimum(instance, replace(optimum(instance).certificate, evidence=()))
    assert (bounds.lower, bounds.upper) == (3, 4)


def test_the_size_of_the_cache_is_never_guessed():
    with pytest.raises(InputError, match="--set cache=VALUE"):
        run("lru", [1])
