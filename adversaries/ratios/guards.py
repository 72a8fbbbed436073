"""Early checks that a player is deterministic, has finitely many states, and keeps them in its attributes.

The player is run on real items through the ordinary runner. Beside it runs a twin that is rebuilt from its
snapshot before each step, sees labels if items are renamed, and goes through its sets backwards.
"""

import random
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from functools import cache
from itertools import count, cycle, islice, repeat
from math import isfinite
from typing import Any

from deltaphi.adversaries.ratios.contests import Contest, Entrant
from deltaphi.adversaries.ratios.surroundings import Surroundings
from deltaphi.reference.domains import Items
from deltaphi.reference.errors import InputError
from deltaphi.reference.labels import Inspected, relabelled
from deltaphi.reference.rules import TooLargeError
from deltaphi.reference.runners.requests import RequestRunner
from deltaphi.reference.settings import fields_of
from deltaphi.reference.snapshots import BackwardSet, Snapshot, leaves, restore, snapshot
from deltaphi.reference.watching import watching

SET_ORDER = "depends on the order inside a set, which Python leaves open; keep a list or a dict instead"
_RANDOMISED = "is randomised, and exact ratios are for deterministic algorithms"
_GROWTH_STEPS = 5_000


def state_of(entrant: Entrant, player: Any, at: Any) -> Snapshot:
    """The snapshot of a player and a configuration."""
    try:
        return snapshot((player, at), entrant.fixed)
    except Exception as error:
        for name, value in getattr(player, "__dict__", {}).items():
            if _tried_snapshot(value, entrant.fixed) is None:
                cause = "is nested without end" if isinstance(error, RecursionError) else "cannot be copied"
                raise InputError(f"{entrant.name}: the attribute {name} {cause}: {error}") from None
        raise InputError(f"{entrant.name}: its state cannot be copied: {error}") from None


def attributes_of(state: Snapshot) -> dict[str, Snapshot]:
    """The parts of what `state_of` returned, under their names for a message."""
    _, player, at = state
    if player is None or player[0] != "object":
        return {"the player": player, "the configuration": at}
    parts = {f"the attribute {name}": part for name, part in zip(player[2::2], player[3::2], strict=True)}
    return {**parts, "the configuration": at}


@contextmanager
def guarded(contest: Contest, entrant: Entrant) -> Iterator[list[Any]]:
    """Test a side of the contest on sample requests, and raise an error that names the cause if it is unfit.

    After the block, check again that the player has changed nothing outside itself, such as a global. This
    yields the constants that its code or the problem's has in sets and dicts.
    """
    if entrant.algorithm is None:
        yield []
        return
    with watching(entrant.algorithm):
        runner = RequestRunner(entrant.algorithm, entrant.setting)
    state = state_of(entrant, runner.player, None)
    for name, part in attributes_of(state).items():
        if _is_random(part):
            raise InputError(f"{entrant.name} {_RANDOMISED}: {name} draws random numbers")
    around, rules = Surroundings(runner.player), Surroundings(entrant.setting)
    places = around.places | {"the setting": lambda: fields_of(entrant.setting)}
    before = {name: _tried_snapshot(read(), entrant.fixed) for name, read in places.items()}

    def require_unchanged() -> None:
        for name, read in places.items():
            if before[name] is not None and _tried_snapshot(read(), entrant.fixed) != before[name]:
                if _is_random(before[name]):
                    raise InputError(f"{entrant.name} {_RANDOMISED}: it draws through {name}")
                raise InputError(
                    f"{entrant.name} keeps state outside the object, in {name}; use an attribute"
                )

    keys = [key for key in around.keys | rules.keys if key not in contest.words]
    try:
        for items in _pools(contest, [*keys, *around.constants, *rules.constants]):
            _try_out(contest, entrant, items, require_unchanged)
        _require_bounded(contest, entrant)
        yield keys
    except TooLargeError:
        raise
    except Exception:
        # State outside the object would be the cause of whatever else went wrong.
        require_unchanged()
        raise
    require_unchanged()


def _try_out(
    contest: Contest, entrant: Entrant, items: list[Any], require_unchanged: Callable[[], None]
) -> None:
    """Play the player and its twin on random requests. `items` are what the labels stand for."""
    draw, label = random.Random(0), cache(lambda serial: contest.label(serial, hash(items[serial])))
    pools = [contest.requests(held) for held in (2, 5, 12)]
    requests = [request for pool in pools for request in draw.choices(pool, k=40)]

    def played() -> list[Any]:
        assert entrant.algorithm is not None
        with watching(entrant.algorithm):
            runner = RequestRunner(entrant.algorithm, entrant.setting)
            for step, request in enumerate(requests):
                runner.serve(relabelled(request, items.__getitem__))
                if step in (0, 1, len(requests) - 1):
                    require_unchanged()
        return runner.decisions

    decisions = played()
    twin, at = contest.begin(entrant, label)
    for request, decision in zip(requests, decisions, strict=True):
        twin, at = restore(state := state_of(entrant, twin, at), label, BackwardSet)
        ((made, at, _),) = entrant.moves(twin, at, relabelled(request, label))
        if relabelled(made, items.__getitem__) == decision:
            continue
        if _has_set(state[1]):
            raise InputError(f"{entrant.name} {SET_ORDER}")
        if contest.renamed and played() == decisions:
            raise Inspected(
                "depends on more than which items are equal, as on the order inside a set of them"
            )
        raise InputError(
            f"{entrant.name} decides in two ways in the same state, so it is randomised, or depends on "
            "something outside its attributes"
        )


def _pools(contest: Contest, constants: list[Any]) -> Iterator[list[Any]]:
    """Lists of items to try: numbers, names, and the constants in the code, which it might look for."""
    if contest.members or not contest.renamed:
        yield contest.members
        return
    yield list(range(60))
    yield [f"item{number}" if number % 2 else 7919 * (60 - number) for number in range(60)]
    plain = dict.fromkeys(value for value in constants if type(value) in (int, str))
    named = [value for value in plain if value in Items() and value not in contest.words]
    for first in range(0, min(len(named), 96), 12):
        yield [*named[first : first + 12], *range(10**12, 10**12 + 60)]


def _require_bounded(contest: Contest, entrant: Entrant) -> None:
    """Refuse a player with an attribute that keeps growing on a simple sequence of requests."""
    pool, draw = contest.requests(12), random.Random(0)
    sequences: list[Iterable[Any]] = [
        map(draw.choice, repeat(pool)),
        cycle(pool),
        repeat(pool[0]),
        repeat(pool[-1]),
    ]
    if contest.renamed and not contest.members:
        new = (contest.label(serial) for serial in count(100))
        sequences.append(map(relabelled, repeat(contest.requests(0)[-1]), repeat(lambda _: next(new))))
    for requests in map(iter, sequences):
        (player, at), steps = contest.begin(entrant, contest.label), 0
        growing: dict[str, Any] | None = None
        # The looks are unevenly spaced, so that they cannot keep step with a counter that wraps round.
        while growing != {} and steps < _GROWTH_STEPS:
            for request in islice(requests, gap := 41 + steps // 2):
                ((_, at, _),) = entrant.moves(player, at, request)
            steps += gap
            sizes = {name: _size(part) for name, part in attributes_of(state_of(entrant, player, at)).items()}
            growing = {
                name: size
                for name, size in sizes.items()
                if growing is None or size > growing.get(name, size)
            }
        if growing:
            names = f"{' and '.join(growing)} {'is' if len(growing) == 1 else 'are'}"
            raise TooLargeError(
                f"{entrant.name}: {names} still growing after {steps:,} requests. "
                "An exact ratio needs finitely many states, so keep an order or a bounded count in its place"
            )


def _size(part: Snapshot) -> int:
    """A measure of a snapshot that grows with the length of its containers and the size of its numbers."""
    total = 0
    for leaf in leaves(part):
        if isinstance(leaf, int | Fraction) or (isinstance(leaf, float) and isfinite(leaf)):
            total += sum(map(abs, leaf.as_integer_ratio()))
        else:
            total += 1 + (len(leaf) if isinstance(leaf, str | bytes) else 0)
    return total


def _tried_snapshot(value: object, fixed: Iterable[object]) -> Snapshot | None:
    with suppress(Exception):
        return snapshot([value], fixed)
    return None


def _is_random(part: Snapshot) -> bool:
    modules = (str(getattr(leaf, "__module__", "")) for leaf in leaves(part) if callable(leaf))
    return any(module == "random" or module.startswith("numpy.random") for module in modules)


def _has_set(part: Snapshot) -> bool:
    return type(part) is tuple and (part[0] == "set" or any(map(_has_set, part)))
