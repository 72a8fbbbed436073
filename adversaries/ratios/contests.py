"""What a ratio is computed for: an algorithm, the rival that it is compared with, and the requests.

The search and the checker share these definitions. The rival is the offline optimum or a second algorithm.
"""

import random
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import combinations, islice
from typing import Any

from deltaphi.reference.catalogue import name_of_problem
from deltaphi.reference.domains import Domain, Items, Subsets, Tuples
from deltaphi.reference.errors import InputError, ProblemError
from deltaphi.reference.labels import Label, relabelled
from deltaphi.reference.numbers import Rational
from deltaphi.reference.players import Algorithm, Odds
from deltaphi.reference.problem import Problem
from deltaphi.reference.rules import Move, Rules, TooLargeError
from deltaphi.reference.tables import Table
from deltaphi.reference.values import describe, show_value

MAX_REQUESTS = 100_000

Features = Callable[[Any, Any, Any], Mapping[str, Rational]]
"""Takes the player, its configuration and the rival's, and returns named numbers."""


class Entrant:
    """One side of a contest: an algorithm in a setting, or the offline rival if `algorithm` is None.

    The offline rival may make any legal decision.
    """

    def __init__(self, setting: Problem, algorithm: Algorithm | None = None) -> None:
        self.setting, self.algorithm, self.rules = setting, algorithm, Rules(setting)
        self.name = name_of_problem(type(setting)) if algorithm is None else algorithm.name
        if algorithm is not None and algorithm.randomized:
            raise InputError(f"{self.name} is randomised, and exact ratios are for deterministic algorithms")
        options = getattr(algorithm and algorithm.factory, "keywords", {}).values()
        self.fixed = (setting, *[option for option in options if isinstance(option, Table)])
        """The objects that a player may keep, but that are no part of its state."""

    def player(self) -> Any:
        """A new player, or None for the offline rival."""
        try:
            return None if self.algorithm is None else self.algorithm.factory(self.setting)
        except (Exception, SystemExit) as error:
            raise InputError(f"{self.name}: before the first step: {_cause(error)}") from error

    def ask(self, player: Any, request: Any) -> Any:
        """Present a request to a player, and return its decision as it came."""
        try:
            if not self.setting.decides_first:
                return player.decide(request)
            decision = deepcopy(player.decide())  # Learning may change a list that was returned.
            player.learn(request)
        except (Exception, SystemExit) as error:
            raise InputError(f"{self.name}: on the request {describe(request)}: {_cause(error)}") from error
        return decision

    def moves(self, player: Any, at: Any, request: Any) -> list[Move]:
        """The possible moves on a request in the configuration `at`.

        A player makes one move, and its state advances. If `player` is None, every legal move is returned.
        """
        if player is None:
            return [self.move(at, request, decision) for decision in self.rules.listed(at, request)]
        if type(decision := self.ask(player, request)) is Odds:
            raise InputError(f"{self.name} is randomised, and exact ratios are for deterministic algorithms")
        try:
            decision = self.rules.admit(at, request, decision)
        except ProblemError:
            raise
        except InputError as error:
            raise InputError(f"{self.name}: {error}") from None
        return [self.move(at, request, decision)]

    def move(self, at: Any, request: Any, decision: Any) -> Move:
        """The outcome of a legal decision."""
        after, cost = self.rules.step(at, request, decision)
        if cost < 0:
            cause = f"gave {describe(cost)}, and a ratio has no meaning for amounts below 0"
            raise self.rules.fault("step", (at, request, decision), cause)
        return Move(decision, after, cost)


@dataclass(frozen=True)
class Contest:
    """An algorithm beside a rival. If `renamed` is set, their code runs on labels in place of items.

    `keys` are constants that the code has in sets and dicts. It must not look items up among them.
    """

    own: Entrant
    rival: Entrant
    renamed: bool
    keys: tuple[Any, ...] = ()

    @classmethod
    def of(cls, own: Entrant, rival: Entrant) -> "Contest":
        """Make the contest, and decide whether to rename items. Both sides must have the same requests.

        Items are renamed if the requests are infinitely many, or if the problem is symmetric and its requests
        are integers or strings.
        """
        setting, domain = own.setting, own.rules.requests
        if _listing(domain) != _listing(rival.rules.requests):
            raise InputError("the rival's setting must have the same requests as the algorithm's")
        if setting.symmetric and domain.count is not None:
            return cls(own, rival, all(type(member) in (int, str) for member in domain.members()))
        return cls(own, rival, domain.count is None)

    def without_renaming(self) -> "Contest":
        """The same contest, on the items themselves."""
        return replace(self, renamed=False)

    @property
    def maximise(self) -> bool:
        return self.own.setting.maximise

    def oriented(self, own: Rational, rival: Rational) -> tuple[Rational, Rational]:
        """The two totals as `over` and `under`: the adversary wants their quotient to be large."""
        return (rival, own) if self.maximise else (own, rival)

    @cached_property
    def members(self) -> list[Any]:
        """The items of a symmetric problem, if they are renamed. Label i starts as member i."""
        domain = self.own.rules.requests
        return list(domain.members()) if self.renamed and domain.count is not None else []

    def requests(self, held: int) -> list[Any]:
        """The requests when labels 0 to `held` - 1 are in use. The next labels stand for any other items."""
        if self.members:
            return [self.label(serial) for serial in range(len(self.members))]
        patterns = [request for request, _ in _patterns(self.own.rules.requests, held)]
        return [relabelled(request, self.label) for request in patterns] if self.renamed else patterns

    def label(self, serial: int, code: int | None = None) -> Label:
        """A label. It has the hash of its item, unless `code` gives another."""
        return Label(serial, hash(self.item(serial)) if code is None else code, self.words)

    def item(self, serial: int) -> Any:
        """The item that a label becomes in an instance."""
        return self.members[serial] if self.members else serial

    @cached_property
    def words(self) -> frozenset[Any]:
        """The decisions that look like items but are none, such as "bypass" or -1."""
        if self.members:
            return frozenset()
        rules, draw, found = self.own.rules, random.Random(0), set()
        at, requests = rules.start(), [request for request, _ in _patterns(rules.requests, 12)]
        for pattern in draw.choices(requests, k=100):
            moves = self.rival.moves(None, at, relabelled(pattern, int))
            found |= {move.decision for move in moves}
            at = draw.choice(moves).after
        return frozenset(word for word in found if type(word) is str or (type(word) is int and word < 0))

    def begin(self, entrant: Entrant, label: Callable[[int], Label]) -> tuple[Any, Any]:
        """A new player and the first configuration, with `label(i)` for a symmetric problem's item i.

        Items are looked for in the containers that hold each of them once. That is only a guess, but a
        safe one: an item that is missed gets compared with a label, and a label refuses that.
        """
        pair = entrant.player(), entrant.rules.start()
        if not self.members:
            return pair
        copies: dict[int, Any] = {id(value): value for value in entrant.fixed}
        _disguise(
            pair, {item: label(serial) for serial, item in enumerate(self.members)}, copies, set(copies)
        )
        return deepcopy(pair, copies)


def require_ratio(problem: type[Problem]) -> None:
    """Refuse a problem that has no exact ratio: one judged by regret, or one with a runner of its own."""
    name = name_of_problem(problem)
    if problem.by_regret:
        raise InputError(f"{name} is judged by regret, which is a difference and not a ratio")
    if problem.parts is not None:
        raise InputError(
            f"{name} has a runner of its own and infinitely many requests, so no finite graph holds it; "
            "worst-case searches for a high ratio"
        )


def measure(features: Features, player: Any, at: Any, rival: Any) -> Mapping[str, Rational]:
    """Call a user's features, and check their form."""
    try:
        values = features(player, at, rival)
    except (Exception, SystemExit) as error:
        raise InputError(f"the features at {describe(at)} and {describe(rival)}: {_cause(error)}") from error
    if not (isinstance(values, Mapping) and values and all(type(name) is str for name in values)):
        raise InputError(f"the features must be a dict from names to numbers, not {describe(values)}")
    for name, value in values.items():
        if not isinstance(value, int | Fraction):
            raise InputError(f"the feature {name} must be an int or a Fraction, not {describe(value)}")
    return dict(values)


def too_many_configurations(entrant: Entrant, limit: str, found: Sequence[Any]) -> TooLargeError:
    """The error for an optimum that passes a limit, with the first and the last configurations found."""
    shown = ", ".join([*map(describe, found[:3]), "...", describe(found[-1])])
    return TooLargeError(
        f"{entrant.name} passes the limit of {limit}, since a rival can reach the configurations {shown}. "
        "If they grow without end, leave out of decisions() those that no optimum needs, such as waiting "
        "when acting is cheaper; otherwise try a smaller setting"
    )


def _cause(error: BaseException) -> str:
    return str(error) if isinstance(error, InputError) else f"raised {type(error).__name__}: {error}"


def _listing(domain: Domain) -> set[str]:
    """The requests as text, up to the names of items, so that two domains can be compared."""
    patterns = list(islice(_patterns(domain, 2), MAX_REQUESTS + 1))
    if len(patterns) > MAX_REQUESTS:
        raise TooLargeError(f"the problem has more requests than the limit of {MAX_REQUESTS:,}")
    return {show_value(request) for request, _ in patterns}


def _patterns(domain: Domain, held: int) -> Iterator[tuple[Any, int]]:
    """Each request up to the names of new items, with the number of labels that are in use after it.

    With the labels 0 and 1 `held`, `Items()` gives 0, 1, and 2, which stands for any other item.
    """
    if domain.count is not None:
        yield from ((member, held) for member in domain.members())
    elif isinstance(domain, Items):
        yield from ((Label(serial, serial), max(held, serial + 1)) for serial in range(held + 1))
    elif isinstance(domain, Tuples):
        for first, used in _patterns(domain.entries[0], held):
            for rest, total in _patterns(Tuples(*domain.entries[1:]), used):
                yield (first, *rest), total
    elif isinstance(domain, Subsets) and isinstance(domain.of, Items) and domain.most is not None:
        for size in range(domain.least, domain.most + 1):
            for new in range(size + 1):
                for old in combinations(range(held), size - new):
                    serials = (*old, *range(held, held + new))
                    yield frozenset(Label(serial, serial) for serial in serials), held + new
    else:
        raise InputError(
            f"there is no end to the requests in {domain}; an exact ratio needs finitely many, or Items(). "
            "A field of the problem may bound them, through --set"
        )


def _disguise(value: Any, labels: Mapping[Any, Label], copies: dict[int, Any], seen: set[int]) -> None:
    """Put into `copies`, under its id, a labelled copy of each container of all items inside `value`."""
    if id(value) in seen:
        return
    seen.add(id(value))
    if type(value) in (list, tuple, set, frozenset, deque) or isinstance(value, dict):
        plain = all(type(part) in (int, str) for part in value)
        if plain and len(value) == len(labels) and set(value) == labels.keys():
            if isinstance(value, tuple | frozenset):
                copies[id(value)] = type(value)(labels[part] for part in value)
                return
            copies[id(value)] = copy = value.copy()
            copy.clear()
            if isinstance(value, dict):
                copy.update({labels[part]: value[part] for part in value})
            else:
                (copy.update if isinstance(value, set) else copy.extend)(labels[part] for part in value)
            return
    inside = value if isinstance(value, tuple | list) else getattr(value, "__dict__", {}).values()
    for part in () if callable(value) else inside:
        _disguise(part, labels, copies, seen)
