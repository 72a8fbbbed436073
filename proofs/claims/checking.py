"""Checking claims given as text, each in a process of its own and within a time limit."""

import math
import reprlib
import time
from collections.abc import Callable, Collection, Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from importlib import import_module
from itertools import starmap
from typing import Any

from deltaphi.proofs.claims.stages import Decision, decisions, open_goal
from deltaphi.proofs.kernel.statement import Statement
from deltaphi.proofs.language import parse_claim, parse_example
from deltaphi.proofs.language.claims import Reading, read_claim
from deltaphi.proofs.language.printing import show
from deltaphi.proofs.language.sympy import holds_sympy, prepare
from deltaphi.proofs.prover.budget import Budget, backstops
from deltaphi.proofs.verdicts import Verdict, typeset
from deltaphi.reference.display import table
from deltaphi.reference.errors import InputError
from deltaphi.reference.processes import Ended, Work, cores, isolated

DEFAULT_TIMEOUT = 10.0
_SEARCH_SHARE = 0.92  # The rest of the time limit is left for the kernel.
_EXPLAINING_SHARE, _OPEN_GOAL_SECONDS = 0.2, 0.5
_REPAIR_SECONDS = 0.6


@dataclass(frozen=True)
class Claim:
    """A claim, its assumptions, the names of its integer variables, and cases to start from, as text.

    The claim and each assumption may be a sympy relation instead, and each integer a sympy symbol.
    """

    claim: Any
    given: Sequence[Any] = ()
    integers: Sequence[Any] = ()
    example: Sequence[str] = ()


@dataclass(frozen=True)
class Checked(Decision):
    """A decision on a claim. `read` is the claim as it was understood.

    If a proved claim begins with `exists`, `values` are those that make it true. If a claim is false, each of
    the `repairs` is a `find` command for a constant or a range that seems to mend it.
    """

    read: Claim = Claim("")
    seconds: float = 0.0
    explanation: tuple[str, ...] = ()
    values: dict[str, str] | None = None
    repairs: tuple[str, ...] = ()
    symbols: tuple[Any, ...] = field(default=(), repr=False, compare=False)

    def __bool__(self) -> bool:
        """Whether it is proved, so that `assert check(...)` can fail."""
        return self.verdict is Verdict.PROVED

    def to_sympy(self, value: Any) -> Any:
        """A part of this result, such as `witness` or `read.claim`, in the sympy symbols of the claim."""
        from deltaphi.proofs.language.sympy.writing import to_sympy

        return to_sympy(value, self.symbols, self.read.integers)

    def _repr_html_(self) -> str:
        rows = [
            ("claim", typeset(self.read.claim)),
            *[("given", typeset(given)) for given in self.read.given],
            ("integers", ", ".join(self.read.integers)),
            ("verdict", self.verdict),
            ("values", typeset(self.values)),
            ("witness", typeset(self.witness)),
            ("fault", self.fault),
            *[("at fault", typeset(culprit)) for culprit in self.culprits],
            *[("assumptions hold at", typeset(case)) for case in self.cases],
            ("note", self.note),
            *[("repair", command) for command in self.repairs],
            *[("" if place else "explanation", line) for place, line in enumerate(self.explanation)],
        ]
        return table(row for row in rows if row[1])

    def to_json(self) -> dict[str, Any]:
        """The result as `deltaphi check --json` prints it."""
        return {
            "verdict": self.verdict.value,
            "witness": self.witness,
            "seconds": round(self.seconds, 3),
            "claim": self.read.claim,
            "given": list(self.read.given),
            "integers": list(self.read.integers),
            "point": self.point,
            "cases": list(self.cases),
            "fault": self.fault,
            "culprits": list(self.culprits),
            "note": self.note,
            **({"values": self.values} if self.values else {}),
            **({"repairs": list(self.repairs)} if self.repairs else {}),
            **({"explanation": list(self.explanation)} if self.explanation else {}),
        }


class _Unread(InputError):
    """The error that stands in a batch for a claim that cannot be read."""

    def __bool__(self) -> bool:
        """Raise it, so that `assert all(check_batch(...))` cannot pass."""
        raise InputError(str(self))


def check(
    claim: Any,
    given: Sequence[Any] = (),
    integers: Sequence[Any] = (),
    *,
    timeout: float = DEFAULT_TIMEOUT,
    explain: bool = False,
    example: Sequence[str] = (),
) -> Checked:
    """Prove or refute a claim, as text or a sympy relation, within `timeout` seconds.

    Raises `InputError` if it cannot be read.
    """
    _require_positive(timeout)
    (result,) = _checked([Claim(claim, given, integers, example)], timeout, explain, jobs=1, repair=True)
    if isinstance(result, InputError):
        raise result
    return result


def check_batch(
    claims: Iterable[Claim],
    *,
    timeout: float = DEFAULT_TIMEOUT,
    explain: bool = False,
    jobs: int | None = None,
) -> Generator[Checked | InputError, None, None]:
    """Check claims with `timeout` seconds each, `jobs` at a time or one on each core, and yield them in
    order.

    One that cannot be read gives its error instead.
    """
    _require_positive(timeout)
    if jobs is not None and jobs < 1:
        raise InputError(f"the number of jobs must be at least 1, not {jobs}")
    import_module("deltaphi.proofs.prover.statements")  # So that each claim's process inherits it.
    return _with_errors_marked(_checked(claims, timeout, explain, jobs or cores()))


def _with_errors_marked(
    results: Generator[Checked | InputError, None, None],
) -> Generator[Checked | InputError, None, None]:
    with closing(results):
        for result in results:
            yield _Unread(str(result)) if isinstance(result, InputError) else result


def _require_positive(timeout: float) -> None:
    if not 0 < timeout < math.inf:
        raise InputError(f"the time limit must be a positive number of seconds, not {timeout:g}")


def _checked(
    claims: Iterable[Claim], timeout: float, explain: bool, jobs: int, repair: bool = False
) -> Generator[Checked | InputError, None, None]:
    parse_claim("0 < 1")  # Builds the parser in this process, so that every claim inherits it.
    results: dict[int, Checked | InputError] = {}
    started: dict[int, float] = {}  # For the claims that still run.

    def work(place: int, claim: Claim) -> Work[Checked | InputError]:
        started[place] = time.monotonic()
        try:
            read, symbols = _prepared(claim)
        except InputError as error:
            results[place] = error
            return _idle
        results[place] = Checked(Verdict.UNKNOWN, read=claim, symbols=symbols)
        return partial(_decide, read, claim.example, timeout, explain, repair)

    # A child counts its own work, so it is stopped only if it hangs.
    (clock, processor), told = backstops(timeout), 0
    events = isolated(starmap(work, enumerate(claims)), clock, jobs=jobs, processor_seconds=processor)
    with closing(events):
        for place, event in events:
            earlier = results[place]
            if isinstance(event, Ended):
                results[place] = _finished(earlier, event, time.monotonic() - started.pop(place), explain)
            elif isinstance(earlier, Checked):
                results[place] = (
                    replace(event, symbols=earlier.symbols) if isinstance(event, Checked) else event
                )
            while told in results and told not in started:
                yield results.pop(told)
                told += 1


def _idle(_: object) -> None:
    """The work for a claim that is refused, which keeps its place in the order."""


def _prepared(claim: Claim) -> tuple[Callable[[], Reading], tuple[Any, ...]]:
    """How a child process reads the claim, and the sympy symbols that it has."""
    parts = (claim.claim, claim.given, claim.integers)
    for name, value in [("example", claim.example)] if holds_sympy(*parts) else vars(claim).items():
        texts = [value] if isinstance(value, str) or name == "claim" else value
        if not isinstance(texts, Collection) or not all(isinstance(text, str) for text in texts):
            kind = "a string" if name == "claim" else "a list of strings"
            raise InputError(f"{name} must be {kind}, not {reprlib.repr(value)}")
    if not holds_sympy(*parts):
        return partial(read_claim, *parts), ()
    statement, symbols = prepare(*parts)
    return partial(_reading, statement), symbols


def _reading(statement: Callable[[], Statement]) -> Reading:
    return Reading(statement())


def _finished(
    result: Checked | InputError, end: Ended, seconds: float, explain: bool
) -> Checked | InputError:
    """The result with its time, and with what stopped its process early, if anything did."""
    if isinstance(result, InputError):
        return result
    if end.cause and result.verdict is Verdict.UNKNOWN:
        result = replace(result, note=result.note or end.cause)
    if end.cause and explain and result.witness is None:
        result = replace(result, explanation=(f"No explanation: {end.cause}.",))
    return replace(result, seconds=seconds)


def _decide(
    read: Callable[[], Reading],
    example: Sequence[str],
    seconds: float,
    explain: bool,
    repair: bool,
    send: Callable[[Checked | InputError], None],
) -> None:
    budget = Budget(_SEARCH_SHARE * seconds * (1 - _EXPLAINING_SHARE if explain else 1))
    try:
        reading = read()
        statement = reading.statement
        texts = [example] if isinstance(example, str) else example
        examples = [parse_example(text, statement, reading.glossary) for text in texts]
    except InputError as error:
        send(InputError(str(error)))
        return
    formulas = (statement.claim, *statement.given)
    integers = sorted({known.name for formula in formulas for known in formula.symbols if known.integer})
    shown, *given = reading.texts()
    send(result := Checked(Verdict.UNKNOWN, read=Claim(shown, tuple(given), tuple(integers))))
    values = certificate = None
    if statement.claim.op == "exists":
        from deltaphi.proofs.finding.existence import exhibit

        values, certificate = exhibit(statement, budget.part(budget.left / 2)) or (None, None)
    for decision in decisions(statement, budget, examples, certificate):
        shows = values if decision.verdict is Verdict.PROVED else None
        send(result := replace(result, **vars(decision), values=shows))
    if repair and result.witness is not None:
        from deltaphi.proofs.finding.repairs import repairs

        send(replace(result, repairs=repairs(statement, budget.part(_REPAIR_SECONDS))))
    if explain and result.witness is None:
        lines = _explanation(reading, result.certificate, _EXPLAINING_SHARE * seconds)
        send(replace(result, explanation=tuple(lines)))


def _explanation(reading: Reading, certificate: str | None, seconds: float) -> list[str]:
    if certificate is not None:
        from deltaphi.proofs.certificates.explaining import explain

        return explain(certificate)
    goal = open_goal(reading.statement, Budget(min(seconds / 2, _OPEN_GOAL_SECONDS)))
    return [f"This stayed open: {show(goal, glossary=reading.glossary)}"]
