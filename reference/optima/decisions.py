"""The optimum of a problem that is defined by its methods, with its decisions as the certificate."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from inspect import signature
from time import monotonic
from typing import Any, Self

from deltaphi.reference.errors import InputError, ProblemError
from deltaphi.reference.instances.requests import RequestInstance
from deltaphi.reference.numbers import Enclosure, Rational
from deltaphi.reference.optima.certificates import Certificate, Optimum
from deltaphi.reference.optima.clock import Clock
from deltaphi.reference.optima.dynamic import best_fixed, best_sequence
from deltaphi.reference.optima.errors import CertificateError, require
from deltaphi.reference.problem import Problem, Solution, replaces
from deltaphi.reference.readers.json_fields import json_list
from deltaphi.reference.rules import Rules, TooLargeError
from deltaphi.reference.values import Written, describe, frozen, simplest, value_from_json, value_to_json

DEFAULT_SECONDS = 60

_SUMMARIES = {
    "enumeration": "the best decisions, from trying all of them",
    "evidence": "decisions, and evidence for the bound that the problem checked",
    "trust": "decisions from the problem's own optimum method; that they are the best is taken on trust",
}


@dataclass(frozen=True)
class DecisionsCertificate(Certificate):
    """A decision for each request. `basis` says why none are better: by enumeration, evidence or trust."""

    kind = "decisions"

    decisions: Sequence[Any]
    basis: str
    evidence: Any = None

    def check(self, instance: RequestInstance) -> Enclosure:
        """Play the decisions. The other bound is the evidence's, or else comes from solving again."""
        rules = Rules(instance.setting)
        require(self.basis == _basis(instance), "the problem's optimum is not shown in this way")
        _, attained = _replay(rules, instance.requests, self.decisions)
        if self.basis == "evidence":
            return _bounds(rules, instance, attained, self.evidence)
        return Enclosure(
            *sorted([Fraction(attained), solve_requests(instance, Clock(None, None)).value.lower])
        )

    @property
    def summary(self) -> str:
        return _SUMMARIES[self.basis]

    def to_json(self) -> dict[str, object]:
        decisions = [
            made.json if isinstance(made, Written) else value_to_json(made) for made in self.decisions
        ]
        return {
            "decisions": decisions,
            "basis": self.basis,
            "evidence": value_to_json(simplest(self.evidence)),
        }

    @classmethod
    def from_json(cls, value: Any) -> Self:
        require(value["basis"] in _SUMMARIES, "its basis is unknown")
        decisions = tuple(map(Written, json_list(value["decisions"], "decisions")))
        return cls(decisions, value["basis"], value_from_json(value["evidence"]))


def solve_requests(instance: RequestInstance, clock: Clock) -> Optimum:
    """Ask the problem for its optimum, or else try all decisions."""
    rules, basis, requests = Rules(instance.setting), _basis(instance), instance.requests
    deadline = clock.deadline(DEFAULT_SECONDS)

    def in_time() -> bool:
        clock.report(deadline)
        return monotonic() <= deadline

    found: Any
    if basis == "enumeration":
        found = _enumerate(rules, instance, in_time)
    elif basis == "evidence" and _can_stop_early(instance.problem):
        found = rules.call("optimum", requests, in_time)
    else:
        found = rules.call("optimum", requests)
    decisions, evidence = found if isinstance(found, Solution) else (found, None)
    try:
        require(
            isinstance(decisions, list | tuple), f"expected a list of decisions, not {describe(decisions)}"
        )
        decisions, attained = _replay(rules, requests, decisions)
        evidence = frozen(evidence)
        value = Enclosure.exactly(attained)
        if basis == "evidence":
            value = _bounds(rules, instance, attained, evidence)
    except ProblemError:
        raise
    except (CertificateError, InputError) as error:
        raise rules.fault("optimum", (requests,), f"gave a wrong answer: {error}") from None
    return Optimum(value, DecisionsCertificate(decisions, basis, evidence))


def _basis(instance: RequestInstance) -> str:
    if not replaces(instance.problem, "optimum"):
        return "enumeration"
    return "evidence" if replaces(instance.problem, "certify") else "trust"


def _can_stop_early(problem: type[Problem]) -> bool:
    """Whether the problem's method is `optimum(self, requests, in_time)`."""
    return list(signature(problem.optimum).parameters)[2:] == ["in_time"]


def _enumerate(rules: Rules, instance: RequestInstance, in_time: Callable[[], bool]) -> list[Any]:
    def tick() -> None:
        if not in_time():
            raise TooLargeError("time is up, and --timeout gives longer")

    try:
        return (best_fixed if instance.setting.by_regret else best_sequence)(rules, instance.requests, tick)
    except TooLargeError as error:
        raise TooLargeError(
            f"the optimum cannot be found by trying all decisions: {error}. Give {instance.problem.__name__} "
            "a method optimum(self, requests) that returns the best decisions, or run with --no-audit"
        ) from None


def _replay(
    rules: Rules, requests: Sequence[Any], decisions: Sequence[Any]
) -> tuple[tuple[Any, ...], Rational]:
    """The decisions as plain values, and their total."""
    require(len(decisions) == len(requests), "there must be one decision for each request")
    at, step = rules.walker()
    made: list[Any] = []
    total: Rational = 0
    try:
        for request, decision in zip(requests, decisions, strict=True):
            made.append(rules.admit(at, request, decision))
            at, cost = step(at, request, made[-1])
            total += cost
    except ProblemError:
        raise
    except InputError as error:
        raise CertificateError(f"step {len(made) + 1}: {error}") from None
    require(not rules.setting.by_regret or len(set(made)) <= 1, "for regret, all decisions must be the same")
    return tuple(made), total


def _bounds(rules: Rules, instance: RequestInstance, attained: Rational, evidence: Any) -> Enclosure:
    arguments = (instance.requests, evidence)
    try:
        bound = rules.call("certify", *arguments)
    except ProblemError as error:
        raise CertificateError(f"the evidence is refused: {error.__cause__}") from error
    bound = rules.amount(bound, "certify", arguments)
    lower, upper = (attained, bound) if rules.setting.maximise else (bound, attained)
    require(
        lower <= upper, f"certify gives the bound {describe(bound)}, but {describe(attained)} is attained"
    )
    return Enclosure(Fraction(lower), Fraction(upper))
