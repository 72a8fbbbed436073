"""The best decisions in hindsight, found by trying them all."""

from collections.abc import Callable, Sequence
from functools import cache
from operator import gt, itemgetter, lt
from typing import Any

from deltaphi.reference.errors import UnsuitableInstanceError
from deltaphi.reference.numbers import Rational
from deltaphi.reference.rules import Rules, TooLargeError

MAX_CONFIGURATIONS = 100_000
"""How many configurations may be reachable after one request."""

Layer = dict[Any, tuple[Rational, Any]]
"""For each configuration: the best total that reaches it, and the decisions as pairs (earlier ones, last)."""


def first_layer(rules: Rules) -> Layer:
    """The layer before any request."""
    return {rules.start(): (0, None)}


def next_layer(rules: Rules, layer: Layer, request: Any) -> Layer:
    """The layer after one more request. Among equally good decisions the first is kept."""
    better = gt if rules.setting.maximise else lt
    following: Layer = {}
    for at, (total, path) in layer.items():
        for decision, after, cost in rules.moves(at, request):
            known = following.get(after)
            if known is None or better(total + cost, known[0]):
                following[after] = (total + cost, (path, decision))
        if len(following) > MAX_CONFIGURATIONS:
            raise TooLargeError(f"more than {MAX_CONFIGURATIONS:,} configurations can be reached")
    return following


def best_sequence(rules: Rules, requests: Sequence[Any], tick: Callable[[], None]) -> list[Any]:
    """The best of all sequences of decisions, by dynamic programming. `tick` is called for each request."""
    layer = first_layer(rules)
    for request in requests:
        tick()
        layer = next_layer(rules, layer, request)
    _, path = (max if rules.setting.maximise else min)(layer.values(), key=itemgetter(0))
    return unwound(path)


def unwound(path: Any) -> list[Any]:
    """Flatten nested pairs (earlier ones, last) into a list: `((None, 1), 2)` gives `[1, 2]`."""
    entries = []
    while path is not None:
        path, entry = path
        entries.append(entry)
    return entries[::-1]


def best_fixed(rules: Rules, requests: Sequence[Any], tick: Callable[[], None]) -> list[Any]:
    """The best decision that is legal at every step, repeated. `tick` is called for each request."""
    if not requests:
        return []
    start = rules.start()
    rivals: dict[Any, tuple[Any, Rational]] = dict.fromkeys(rules.listed(start, requests[0]), (start, 0))
    for request in requests:
        tick()
        legal = cache(lambda at, request=request: set(rules.listed(at, request)))
        steps = {made: rules.step(at, request, made) for made, (at, _) in rivals.items() if made in legal(at)}
        rivals = {made: (after, rivals[made][1] + cost) for made, (after, cost) in steps.items()}
    if not rivals:
        raise UnsuitableInstanceError("no one decision is legal at every step, so regret has no meaning")
    return [(max if rules.setting.maximise else min)(rivals, key=lambda made: rivals[made][1])] * len(
        requests
    )
