"""Checking claims given as text, each in a process of its own and within a time limit."""

import math
import time
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from typing import Any

from deltaphi.proofs.deciding import Decision, decisions
from deltaphi.proofs.isolation import Ended, isolated
from deltaphi.proofs.kernel.printing import show
from deltaphi.proofs.language import parse_claim
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.verdicts import Verdict
from deltaphi.reference.errors import InputError

DEFAULT_TIMEOUT = 10.0
_SEARCH_SHARE = 0.92  # The rest of the time limit is left for the kernel.


@dataclass(frozen=True)
class Claim:
    """A claim, its assumptions and the names of its integer variables, as text."""

    claim: str
    given: Sequence[str] = ()
    integers: Sequence[str] = ()


@dataclass(frozen=True)
class Checked(Decision):
    """A decision on a claim. `read` is the claim as it was understood, and `note` a hint with `unknown`."""

    read: Claim = Claim("")
    seconds: float = 0.0
    note: str | None = None
    explanation: tuple[str, ...] = ()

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
            "fault": self.fault,
            "note": self.note,
            **({"explanation": list(self.explanation)} if self.explanation else {}),
        }


def check(
    claim: str,
    given: Sequence[str] = (),
    integers: Sequence[str] = (),
    *,
    timeout: float = DEFAULT_TIMEOUT,
    explain: bool = False,
) -> Checked:
    """Prove or refute a claim within `timeout` seconds. Raises `InputError` if it cannot be read."""
    _require_positive(timeout)
    result = _check(Claim(claim, given, integers), timeout, explain)
    if isinstance(result, InputError):
        raise result
    return result


def check_batch(
    claims: Iterable[Claim], *, timeout: float = DEFAULT_TIMEOUT, explain: bool = False
) -> Generator[Checked | InputError, None, None]:
    """Check claims in turn, with `timeout` seconds each. One that cannot be read gives its error instead."""
    _require_positive(timeout)
    _warm_up()
    return (_check(claim, timeout, explain) for claim in claims)


def _require_positive(timeout: float) -> None:
    if not 0 < timeout < math.inf:
        raise InputError(f"the time limit must be a positive number of seconds, not {timeout:g}")


def _warm_up() -> None:
    """Do once what each claim's process would repeat. No claim's process changes what the next inherits."""
    parse_claim("0 < 1")
    import_module("deltaphi.proofs.prover.scalar")


def _check(claim: Claim, timeout: float, explain: bool) -> Checked | InputError:
    started, result = time.monotonic(), Checked(Verdict.UNKNOWN, read=claim)
    parse_claim("0 < 1")  # Builds the parser here, where it lasts.
    with closing(isolated([partial(_work, claim, timeout, explain)], timeout)) as events:
        for _, event in events:
            if isinstance(event, InputError):
                return event
            if not isinstance(event, Ended):
                result = event
            elif event.cause and result.verdict is Verdict.UNKNOWN:
                result = replace(result, note=event.cause)
    return replace(result, seconds=time.monotonic() - started)


def _work(claim: Claim, timeout: float, explain: bool, send: Callable[[Checked | InputError], None]) -> None:
    budget = Budget(_SEARCH_SHARE * timeout)
    try:
        statement = parse_claim(claim.claim, claim.given, claim.integers)
    except InputError as error:
        send(InputError(str(error)))
        return
    formulas = (statement.claim, *statement.given)
    integers = sorted({known.name for formula in formulas for known in formula.symbols if known.integer})
    shown, *given = [show(formula, *formulas) for formula in formulas]
    send(result := Checked(Verdict.UNKNOWN, read=Claim(shown, tuple(given), tuple(integers))))
    for decision in decisions(statement, budget):
        send(result := replace(result, **vars(decision)))
