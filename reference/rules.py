"""Calling a problem's methods, and turning their faults into errors that name the call."""

import dataclasses
import inspect
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from deltaphi.reference.domains import Domain, as_domain
from deltaphi.reference.errors import InputError, ProblemError, UnsuitableInstanceError
from deltaphi.reference.numbers import Rational
from deltaphi.reference.problem import Problem, replaces, thawed
from deltaphi.reference.values import Written, describe, frozen

_PLAIN_DECISIONS = frozenset({int, str, bool, type(None)})
_SWITCHES = ("maximise", "by_regret", "decides_first")
# Words that are likely meant as a switch, and would otherwise do nothing.
_MISTAKEN = {
    **dict.fromkeys(("maximize", "maximises", "maximizes", "minimise", "minimize"), "maximise"),
    **dict.fromkeys(("sense", "goal", "objective"), "maximise"),
    **dict.fromkeys(("regret", "judged_by_regret"), "by_regret"),
    **dict.fromkeys(("decide_first", "decision_first"), "decides_first"),
}
_ARGUMENTS = {"start": "", "requests": "", "decisions": "at, request", "step": "at, request, decision"}

MAX_DECISIONS = 100_000
"""How many decisions of one step may be listed."""


class Move(NamedTuple):
    """A legal decision, the configuration that it leads to, and its cost."""

    decision: Any
    after: Any
    cost: Rational


class TooLargeError(UnsuitableInstanceError):
    """There are more decisions or configurations than can be listed."""


def check_definition(problem: type[Problem]) -> None:
    """Raise `ProblemError` for a mistake in a problem's class.

    Examples are a missing method, fields without `@dataclass`, and a misspelt switch such as `maximize`,
    which would otherwise be ignored.
    """
    name, own = problem.__name__, vars(problem)
    fields = [field.name for field in dataclasses.fields(problem)]
    for word in fields:
        if word in _SWITCHES:
            raise ProblemError(f"{name}: {word} is no part of the setting; write it without a type")
        if word in vars(Problem):
            raise ProblemError(f"{name}: the field {word} hides Problem.{word}; give it another name")
    if "__dataclass_fields__" not in own and (
        "__init__" in own
        or any("ClassVar" not in str(hint) for hint in inspect.get_annotations(problem).values())
    ):
        raise ProblemError(f"{name} has a setting, so write @dataclass(frozen=True) above it")
    for word in own.keys() & _MISTAKEN.keys():
        if isinstance(own[word], bool | str):
            raise ProblemError(f"{name}: {word} means nothing here; the switch is {_MISTAKEN[word]} = True")
    for switch in _SWITCHES:
        if not isinstance(getattr(problem, switch), bool):
            raise ProblemError(f"{name}: {switch} must be True or False")
    if problem.parts is None:
        for method, arguments in _ARGUMENTS.items():
            if not replaces(problem, method) and not (
                method == "step" and replaces(problem, "step_in_place")
            ):
                parameters = f"self, {arguments}" if arguments else "self"
                raise ProblemError(f"{name} must define {method}({parameters})")


class Rules:
    """A wrapper that calls a problem's methods and checks what they return. A fault raises `ProblemError`."""

    def __init__(self, setting: Problem) -> None:
        self.setting = setting
        self._blind = setting.decides_first
        self._moves: dict[tuple[Any, Any], list[Move]] = {}

    def call(self, method: str, *arguments: object) -> Any:
        """Call a method of the problem by name."""
        try:
            return getattr(self.setting, method)(*arguments)
        except (Exception, SystemExit) as error:
            raise self._raised(method, arguments, error) from error

    def start(self) -> Any:
        """The first configuration."""
        at = self.call("start")
        self._require_hashable(at, "start", ())
        if replaces(type(self.setting), "step_in_place") and not isinstance(at, frozenset | tuple):
            raise self.fault("start", (), "must return a frozenset or a tuple, for step_in_place to change")
        return at

    @cached_property
    def requests(self) -> Domain:
        """The domain of the requests."""
        domain = self._domain("requests")
        if domain.count == 0:
            raise self.fault("requests", (), "allows no request")
        return domain

    def decisions(self, at: Any, request: Any) -> Domain:
        """The domain of the legal decisions, which `is_legal` may narrow. It is not empty."""
        shown = None if self._blind else request
        domain = self._domain("decisions", at, shown)
        if domain.count == 0:
            raise self.fault("decisions", (at, shown), "allows no decision, and a request needs a legal one")
        return domain

    def admit(self, at: Any, request: Any, decision: Any) -> Any:
        """The decision as a plain value. If it is not legal, this raises an InputError that says why."""
        if type(decision) not in _PLAIN_DECISIONS:
            if isinstance(decision, Written):
                decision = self.decisions(at, request).read(decision.json)
            decision = frozen(decision)
        shown = None if self._blind else request
        try:
            if self.setting.is_legal(at, shown, decision):
                return decision
        except (Exception, SystemExit) as error:
            self.decisions(at, request)
            raise self._raised("is_legal", (at, shown, decision), error) from error
        cause = ""
        if replaces(type(self.setting), "is_legal"):
            cause = ": is_legal refuses it"
        else:
            try:
                cause = f": it must be {describe(self.decisions(at, request).read(decision))}"
            except ProblemError:
                raise
            except InputError as reason:
                cause = f": {reason}"
        asked = "" if self._blind else f" for the request {describe(request)}"
        raise InputError(f"the decision {describe(decision)} is illegal{asked} at {describe(at)}{cause}")

    def step(self, at: Any, request: Any, decision: Any) -> tuple[Any, Rational]:
        """The next configuration and the cost of a legal decision."""
        arguments = (at, request, decision)
        before = _contents(at)
        answer = self.call("step", *arguments)
        if before is not None and before != _contents(at):
            raise self.fault(
                "step", arguments, "changed its configuration; return a new one, such as a tuple"
            )
        if not isinstance(answer, tuple) or len(answer) != 2:
            cause = f"must return the next configuration and the cost, not {describe(answer)}"
            raise self.fault("step", arguments, cause)
        after, cost = answer
        self._require_hashable(after, "step", arguments)
        return after, cost if type(cost) is int else self.amount(cost, "step", arguments)

    def step_in_place(self, at: Any, request: Any, decision: Any) -> tuple[Any, Rational]:
        """Like `step`, on a configuration that is changed and returned."""
        try:
            cost = self.setting.step_in_place(at, request, decision)
        except (Exception, SystemExit) as error:
            raise self._raised("step_in_place", (at, request, decision), error) from error
        return at, cost if type(cost) is int else self.amount(cost, "step_in_place", (at, request, decision))

    def walker(self) -> tuple[Any, Callable[[Any, Any, Any], tuple[Any, Rational]]]:
        """The first configuration and a step function, for one pass through the requests.

        The function is `step_in_place`, with a mutable configuration, if the problem defines that, and
        otherwise `step`.
        """
        if replaces(type(self.setting), "step_in_place"):
            return thawed(self.start()), self.step_in_place
        return self.start(), self.step

    def moves(self, at: Any, request: Any) -> list[Move]:
        """Every legal decision with its outcome, in a fixed order. The answers are remembered."""
        if (known := self._moves.get((at, request))) is not None:
            return known
        if len(self._moves) >= MAX_DECISIONS:
            self._moves.clear()
        moves = [Move(made, *self.step(at, request, made)) for made in self.listed(at, request)]
        self._moves[at, request] = moves
        return moves

    def listed(self, at: Any, request: Any) -> list[Any]:
        """Every legal decision, in a fixed order."""
        domain, shown = self.decisions(at, request), None if self._blind else request
        if domain.count is None or domain.count > MAX_DECISIONS:
            raise TooLargeError(f"a step has more decisions than the {MAX_DECISIONS:,} that can be listed")
        if not replaces(type(self.setting), "is_legal"):
            return list(domain.members())
        legal = [made for made in domain.members() if self.call("is_legal", at, shown, made)]
        if not legal:
            raise self.fault("decisions", (at, shown), "allows no decision that is_legal accepts")
        return legal

    def amount(self, value: object, method: str, arguments: Sequence[object]) -> Rational:
        """A cost that a method returned, which must be exact."""
        if isinstance(value, int | Fraction):
            return int(value) if isinstance(value, int) else value
        cause = f"gave the cost {describe(value)}, a {type(value).__name__}; a cost is an int or a Fraction"
        raise self.fault(method, arguments, cause + ", as in Fraction(1, 2)")

    def fault(self, method: str, arguments: Sequence[object], cause: str) -> ProblemError:
        """The error for a call that went wrong."""
        call = f"{type(self.setting).__name__}.{method}({', '.join(map(describe, arguments))})"
        return ProblemError(f"{call} {cause}")

    def _raised(self, method: str, arguments: Sequence[object], error: BaseException) -> ProblemError:
        return self.fault(method, arguments, f"raised {type(error).__name__}: {error}")

    def _domain(self, method: str, *arguments: object) -> Domain:
        values = self.call(method, *arguments)
        try:
            return as_domain(values)
        except InputError as error:
            raise self.fault(method, arguments, f"gave a wrong answer: {error}") from None
        except Exception as error:
            # A generator runs only now.
            raise self._raised(method, arguments, error) from error

    def _require_hashable(self, at: object, method: str, arguments: Sequence[object]) -> None:
        try:
            hash(at)
        except TypeError:
            cause = (
                f"gave the configuration {describe(at)}, which cannot be hashed; use tuples and frozensets"
            )
            raise self.fault(method, arguments, cause) from None


def costs_of(rules: Rules, requests: Iterable[Any], decisions: Iterable[Any]) -> Iterator[Rational]:
    """The cost of each of a sequence of legal decisions."""
    at, step = rules.walker()
    for request, decision in zip(requests, decisions, strict=True):
        at, cost = step(at, request, decision)
        yield cost


def _contents(configuration: Any) -> str | None:
    """The attributes of an object that is hashed by its identity, and so can change unnoticed; else None."""
    kind: Any = type(configuration)
    if kind.__hash__ is object.__hash__ and hasattr(configuration, "__dict__"):
        return repr(vars(configuration))
    return None
