"""Checking one side's moves against the user's code.

No player is ever copied. A state is reached by making a new player, and playing it the requests again.
"""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import is_dataclass
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import cache, partial
from itertools import count, pairwise
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from deltaphi.adversaries.ratios.certificates import Machine
from deltaphi.adversaries.ratios.contests import Contest, Entrant
from deltaphi.reference.labels import Inspected, Label, relabelled
from deltaphi.reference.numbers import Rational
from deltaphi.reference.optima.errors import CertificateError, require
from deltaphi.reference.values import show_value

_MOST_KEYS = 32
_SIMPLE = (int, str, Fraction, Decimal, float, complex, bytes, range, type(None), Enum, type, ModuleType)


def fingerprint(whole: object, fixed: Sequence[object], number: Callable[[int], int] = int) -> Any:
    """A value that is equal only for objects in the same state, once `number` has renamed their labels."""
    seen = {id(value): (place, value) for place, value in enumerate(fixed)}

    def of(value: Any) -> Any:
        kind: Any = type(value)
        if kind is int or kind is str or value is None:
            return value
        if kind is Label:
            return kind, number(value.serial)
        if isinstance(value, tuple):
            return kind, *map(of, value)
        if kind is frozenset:
            return kind, frozenset(map(of, value))
        if id(value) in seen:
            return "seen", seen[id(value)][0]
        shared = kind is FunctionType and "<locals>" not in value.__qualname__
        if issubclass(kind, _SIMPLE) or shared or kind.__module__ == "logging":
            return kind, value
        if not (is_dataclass(kind) and value.__dataclass_params__.frozen and value.__dataclass_params__.eq):
            seen[id(value)] = len(seen), value
        if kind is set:
            return kind, frozenset(map(of, value))
        return kind, *map(of, _contents(value))

    return of(whole)


def _contents(value: Any) -> list[object]:
    """All that is inside an object, whatever its class would leave out of a copy."""
    kind: Any = type(value)
    if kind is list:
        return list(value)
    inside = [*value.__dict__, *value.__dict__.values()] if hasattr(value, "__dict__") else []
    if kind is dict or kind is OrderedDict:
        return [len(value), *value, *value.values(), *inside]
    if kind is FunctionType:
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        return [id(value.__code__), value.__defaults__, value.__kwdefaults__, *cells, *inside]
    if kind.__new__ is object.__new__ and hasattr(value, "__dict__") and not getattr(kind, "__slots__", ()):
        return inside
    recipe = value.__reduce_ex__(4)
    return [*inside, *[list(part) if isinstance(part, Iterator) else part for part in recipe]]


class State(NamedTuple):
    """A state of one side, with what is needed to reach it again.

    It holds the labels below `size`. A new player reaches it by serving the requests in `history`, when a
    symmetric problem's item i starts as label `first[i]`. `at` is the configuration, and `print` the
    fingerprint.
    """

    size: int
    first: Sequence[int]
    history: Sequence[Any]
    at: Any
    print: Hashable


class CheckedMachine:
    """One side's state machine from a certificate. `moves` plays each move on the code to check it."""

    def __init__(self, contest: Contest, entrant: Entrant, claims: Machine) -> None:
        self._contest, self._entrant, self.alike = contest, entrant, claims.alike
        self._claims = {(state, asked, made): (to, old) for state, asked, made, to, old in claims.moves}
        self._namings = _namings(contest)
        self.states: dict[int, State] = {}
        self.moves = cache(self._moves)
        items = range(len(contest.members))
        player, at = contest.begin(entrant, contest.label)
        self._arrive(0, claims.start, len(items), items, (), player, at)

    def player(self, state: int, label: Callable[[int], Label]) -> Any:
        """A new player in a state."""
        _, first, history, _, _ = self.states[state]
        entrant = self._entrant
        player = (
            self._contest.begin(entrant, lambda item: label(first[item]))[0] if first else entrant.player()
        )
        for request in history:
            entrant.ask(player, relabelled(request, label) if self._contest.renamed else request)
        return player

    def _moves(self, state: int, request: Any, known: int) -> list[tuple[int, tuple[int, ...], Rational]]:
        """Each move as its next state, its items' numbers and its cost. `known` labels are in use."""
        _, first, history, at, _ = self.states[state]
        asked, results = show_value(request), list[dict[tuple[str, Rational], Any]]()
        for label in self._namings:
            player = self.player(state, label)
            shown = relabelled((at, request), label) if self._contest.renamed else (at, request)
            moves = self._entrant.moves(player, *shown)
            results.append(dict.fromkeys((show_value(move.decision), move.cost) for move in moves))
            if results[-1] != results[0]:
                raise Inspected("depends on the order inside a set of items, or on their hashes")
            played = () if player is None else (*history, request)
            for decision, after, _ in moves:
                if (claim := self._claims.get((state, asked, made := show_value(decision)))) is None:
                    raise CertificateError(f"it does not list the answer {made} to the request {asked}")
                self._arrive(*claim, known, first, played, player, after)
        return [(*self._claims[state, asked, made], cost) for made, cost in results[0]]

    def _arrive(
        self,
        to: int,
        old: Sequence[int],
        known: int,
        first: Sequence[int],
        history: Any,
        player: Any,
        at: Any,
    ) -> None:
        """Require a player and a configuration to be in the state `to`, or define that state by them."""
        contest, fixed = self._contest, self._entrant.fixed
        numbers = {serial: place for place, serial in enumerate(old)}
        if old or contest.members:
            distinct = len(numbers.keys() & range(known))
            require(distinct == len(old) >= len(contest.members), "a move misnumbers its items")

        def number(serial: int) -> int:
            require(serial in numbers, "a state holds more items than it lists")
            return numbers[serial]

        found = fingerprint((player, at), fixed, number)
        if to in self.states:
            same = self.states[to].print == found and self.states[to].size == len(old)
            require(same, f"{self._entrant.name} does not reach the state that it lists for a move")
            return
        if contest.renamed:
            spare = count(len(old))  # For the items that have been forgotten.
            label = cache(lambda serial: contest.label(numbers[serial] if serial in numbers else next(spare)))
            first = [label(serial).serial for serial in first]
            history, at = relabelled((history, at), label)
        self.states[to] = State(len(old), first, history, at, found)
        require(0 <= to < len(self.alike), "a move leads to no state")
        if contest.renamed and fingerprint(pair := (self.player(to, contest.label), at), fixed) != found:
            raise Inspected("reaches another state when the items have other names")
        for one, other in (pair for group in self.alike[to] for pair in pairwise(group)):
            require(0 <= one < other < len(old), "a group of alike items is misnumbered")
            swap = {one: other, other: one}
            swapped = fingerprint(pair, fixed, lambda serial, swap=swap: swap.get(serial, serial))  # type: ignore[misc]
            require(swapped == found, "items that it lists as alike are not")


def _namings(contest: Contest) -> list[Callable[[int], Label]]:
    """Ways to give labels their hashes, which decide the order inside a set. That must not matter.

    A lookup compares only what has the same hash. So each label gets the hash of each of the code's keys,
    or of each of a symmetric problem's items, and refuses to be compared if it is looked up among them.
    """
    if not contest.renamed:
        return [contest.label]
    codes: list[Callable[[int], int]] = [lambda serial: 1023 - serial, lambda serial: 5 * serial + 3]
    keys = contest.members or contest.keys[:_MOST_KEYS]
    codes += [partial(lambda code, _: code, hash(key)) for key in keys]
    labels = [cache(lambda serial, code=code: contest.label(serial, code(serial))) for code in codes]
    return [contest.label, *labels]
