"""Testing a port against the reference, up to the first decision in which they differ."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from fractions import Fraction
from pathlib import Path

from deltaphi.adversaries.shrinking import shrink
from deltaphi.porting.cases import SPECIFIED, Tested, cases_of, name_of_tested
from deltaphi.porting.catalogue import dialect_for
from deltaphi.porting.comparison import Tolerance, compare_faults
from deltaphi.porting.dialect import ReplyError
from deltaphi.porting.margins import Margin
from deltaphi.porting.messages import Reply, encode
from deltaphi.porting.ports import Port
from deltaphi.porting.process import PortError
from deltaphi.porting.transcripts import Case
from deltaphi.reference.errors import InputError
from deltaphi.reference.instances import Instance
from deltaphi.reference.numbers import Rational, abbreviate
from deltaphi.reference.players import Event

DEFAULT_EXAMPLES = 50

# Counted in messages and not in seconds, so that a failure shrinks to the same case on every machine.
_SHRINK_MESSAGES = 12_000
_MESSAGES_PER_ATTEMPT = 20
_REPEATS = 10


class Status(StrEnum):
    """What became of one algorithm. It is skipped if the port lacks it, or has broken down before."""

    PASSED = "passed"
    FAILED = "failed"
    SKIPPED = "skipped"


@dataclass(frozen=True)
class Difference:
    """The first reply of a case in which the port departs from the reference. Step 0 is the start message.

    `actual` is read from the port's `line`, and is None if there was no readable reply. `margin` is given for
    a discrete decision. It is a `close_call` if that margin is within the tolerance, and `fatal` if the
    port's process is gone.
    """

    case: Case
    step: int
    cause: str
    actual: Reply | None = None
    line: bytes = b""
    margin: Margin | None = None
    close_call: bool = False
    fatal: bool = False

    @property
    def event(self) -> Event:
        """The message that was answered."""
        return self.case.exchanges[self.step].send

    @property
    def expected(self) -> Reply:
        """The reference's reply."""
        return self.case.exchanges[self.step].expect

    def to_json(self) -> dict[str, object]:
        """A failure or a close call, as `deltaphi conform --json` prints it."""
        margin = self.margin
        return {
            "case": self.case.name,
            "catches": self.case.catches,
            "instance": self.case.instance.to_json(),
            "step": self.step,
            **{name: json.loads(encode(getattr(self, name))) for name in ("event", "expected", "actual")},
            "cause": self.cause,
            "margin": margin and {"exact": margin.exact, **margin.value.to_json(), "meaning": margin.meaning},
            "close_call": self.close_call,
        }


@dataclass(frozen=True)
class Result:
    """The outcome for one algorithm: the number of cases run, the shrunk failure if any, and the close calls.

    A close call is a differing decision whose margin is within the tolerance, so rounding could explain it.
    """

    algorithm: str
    status: Status
    cases: int = 0
    failure: Difference | None = None
    close_calls: tuple[Difference, ...] = ()

    def to_json(self, replay: Path | None = None) -> dict[str, object]:
        """One entry of `algorithms`. `replay` is the file in which the failure was saved."""
        return {
            "name": self.algorithm,
            "status": self.status,
            "cases": self.cases,
            "failure": self.failure and self.failure.to_json() | {"replay": replay and str(replay)},
            "close_calls": [call.to_json() for call in self.close_calls],
        }


@dataclass(frozen=True)
class Conformance:
    """What `conform` returns: a `Result` for each algorithm."""

    results: tuple[Result, ...]

    def __bool__(self) -> bool:
        """Whether it passed, so that `assert conform(...)` can fail."""
        return self.passed

    @property
    def passed(self) -> bool:
        """Whether something was tested, and nothing failed."""
        return {result.status for result in self.results} - {Status.SKIPPED} == {Status.PASSED}

    def to_json(self, replays: Mapping[str, Path | None] | None = None) -> dict[str, object]:
        """The result as `deltaphi conform --json` prints it. `replays` has each algorithm's failure file."""
        results = [result.to_json((replays or {}).get(result.algorithm)) for result in self.results]
        return {"passed": self.passed, "error": None, "algorithms": results}


def conform(
    port: Port,
    algorithms: Sequence[Tested] = (),
    *,
    tolerance: Rational = 0,
    allow_close_calls: bool = False,
    examples: int = DEFAULT_EXAMPLES,
    seed: int = 0,
    cases: Sequence[Case] | None = None,
) -> Conformance:
    """Run the vectors and then `examples` random cases of each algorithm, or else only the given `cases`.

    Numbers may differ by `tolerance * max(1, abs(expected))`. A differing discrete decision always fails,
    unless `allow_close_calls` is set and its margin is within the tolerance. With no algorithm named, all
    the specified ones are tried. Raises `PortError` if the handshake fails.
    """
    named = {name_of_tested(algorithm): algorithm for algorithm in algorithms}
    if not 0 <= tolerance < 1:
        raise InputError(f"the tolerance must be at least 0 and below 1, not {abbreviate(tolerance)}")
    if allow_close_calls and not tolerance:
        raise InputError("close calls can be allowed only with a tolerance")
    if examples < 0:
        raise InputError(f"the number of random cases must be at least 0, not {examples}")
    names = list(named) or (SPECIFIED if cases is None else [case.algorithm for case in cases])
    judge = _Judge(port, Fraction(tolerance))
    offered = port.algorithms
    results = []
    for name in dict.fromkeys(names):
        if name not in offered:
            results.append(Result(name, Status.SKIPPED))
            continue
        if cases is None:
            chosen = _cases(named.get(name, name), examples, seed)
        else:
            chosen = (case for case in cases if case.algorithm == name)
        results.append(result := judge.test(name, chosen, allow_close_calls))
        if result.failure is not None and name not in SPECIFIED:
            _require_repeatable(result.failure.case)
        if result.failure is not None and result.failure.fatal:
            offered = ()
    return Conformance(tuple(results))


def _require_repeatable(case: Case) -> None:
    """Raise `InputError` if the user's own class decides differently when the case is run again.

    A difference would then be no fault of the port's.
    """
    if any(replace(case).exchanges != case.exchanges for _ in range(_REPEATS)):
        advice = "keep its state in the object, and leave any draws to deltaphi"
        raise InputError(f"{case.algorithm} decides differently in two runs on one instance; {advice}")


def _cases(algorithm: Tested, examples: int, seed: int) -> Iterator[Case]:
    yield from cases_of(algorithm)
    if examples:
        from deltaphi.porting.sampling import random_cases

        yield from random_cases(algorithm, examples, seed)


def margin_of(case: Case, step: int, chosen: int) -> Margin | None:
    """How narrowly the reference decided against the port's choice at this step.

    This is None for an algorithm with no specification, whose inner state is not known.
    """
    if case.algorithm not in SPECIFIED:
        return None
    message, state = case.exchanges[step].send, case.state_after(step)
    return dialect_for(case.settled.problem).margin(message, state, case, step, chosen)


class _StopShrinking(Exception):
    """The budget is spent, or the port is gone."""


@dataclass(frozen=True)
class _Judge:
    """Plays cases to a port, and shrinks the first one in which it differs."""

    port: Port
    tolerance: Fraction

    def test(self, algorithm: str, cases: Iterable[Case], allow_close_calls: bool) -> Result:
        count, failure = 0, None
        close_calls: list[Difference] = []
        for case in cases:
            count += 1
            if (difference := self._first_difference(case)) is None:
                continue
            if not difference.close_call:
                failure = difference
                break
            # Rounding explains this one, so look on for a difference that it does not explain.
            close_calls.append(difference)
        if failure is None and close_calls and not allow_close_calls:
            failure = close_calls[0]
        if failure is not None:
            return Result(algorithm, Status.FAILED, count, self._shrunk(failure), tuple(close_calls))
        return Result(algorithm, Status.PASSED if count else Status.SKIPPED, count, None, tuple(close_calls))

    def _first_difference(self, case: Case) -> Difference | None:
        dialect, tolerance = dialect_for(case.settled.problem), Tolerance(self.tolerance)
        for step, (event, expected) in enumerate(case.exchanges):
            try:
                actual, line = self.port.ask(event, dialect)
            except (ReplyError, PortError) as error:
                return Difference(case, step, str(error), fatal=isinstance(error, PortError))
            mismatch = compare_faults(expected, actual)
            if mismatch is None and step and expected.unsuitable is None:
                mismatch = dialect.compare(tolerance, event, expected, actual)
            if mismatch is not None:
                margin = None if mismatch.chosen is None else margin_of(case, step, mismatch.chosen)
                close = bool(self.tolerance and margin and margin.is_within(self.tolerance))
                return Difference(case, step, mismatch.cause, actual, line, margin, close)
        return None

    def _shrunk(self, failure: Difference) -> Difference:
        smallest, budget = failure, _SHRINK_MESSAGES

        def still_fails(instance: Instance) -> bool:
            nonlocal smallest, budget
            if budget < 0 or smallest.fatal:
                raise _StopShrinking
            case = replace(failure.case, instance=instance)
            budget -= len(case.exchanges) + _MESSAGES_PER_ATTEMPT
            difference = self._first_difference(case)
            if difference is None or (difference.close_call != failure.close_call and not difference.fatal):
                return False
            smallest = difference
            return True

        with suppress(_StopShrinking):
            shrink(failure.case.instance, still_fails)
        return smallest
