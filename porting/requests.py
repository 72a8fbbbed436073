"""The default messages and replies of the wire protocol, for any problem that is defined by its methods."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise, takewhile
from typing import TYPE_CHECKING, Any, cast

from msgspec import UNSET

from deltaphi.porting.comparison import Mismatch, Tolerance
from deltaphi.porting.dialect import Dialect, ReplyError
from deltaphi.porting.messages import Reply, encode, printable
from deltaphi.reference.errors import InputError
from deltaphi.reference.numbers import exact_sum
from deltaphi.reference.players import Event, Odds
from deltaphi.reference.runners.expectation import positive_weights
from deltaphi.reference.runners.requests import Request
from deltaphi.reference.values import Written, frozen, number_from, rank, value_to_json

if TYPE_CHECKING:
    from deltaphi.porting.transcripts import Exchange


class Decide(Event, frozen=True):
    """A decision is wanted before the request is shown."""


class Reveal(Event, frozen=True):
    """The request that was just decided on."""

    request: Any


class Drawn(Event, frozen=True):
    """Which outcome of the last reply's odds came up."""

    outcome: Any


class RequestDialect(Dialect):
    """The dialect for sequences of requests. A reply is a `decision`, or `odds` for deltaphi to draw from."""

    messages = (Request, Decide, Reveal, Drawn)

    def message(self, method: str, *arguments: Any) -> Event:
        kind = {"decide": Request if arguments else Decide, "learn": Reveal, "drawn": Drawn}[method]
        return cast(Event, kind(*map(value_to_json, arguments)))

    def reply(self, message: Any, decision: Any) -> Reply:
        if type(decision) is Odds:
            weights = positive_weights(decision).items()
            return Reply(odds=[(_sent(frozen(outcome)), Fraction(weight)) for outcome, weight in weights])
        return Reply(decision=_sent(frozen(decision)))

    def decision(self, message: Any, reply: Reply) -> object:
        if reply.odds is not None and not isinstance(message, Drawn):
            if len(weights := {frozen(outcome): weight for outcome, weight in reply.odds}) < len(reply.odds):
                raise ReplyError("the port's odds list an outcome twice")
            return Odds(weights)
        if reply.decision is UNSET:  # None is a decision like any other.
            raise ReplyError('the port\'s reply lacks "decision"')
        return Written(reply.decision)

    def compare(self, tolerance: Tolerance, message: Any, expected: Reply, actual: Reply) -> Mismatch | None:
        if expected.odds is not None:
            return _compare_odds(tolerance, expected.odds, actual.odds)
        if expected.decision is UNSET:
            return None
        if actual.decision is UNSET:
            return Mismatch('the reply lacks "decision"')
        if _agree(tolerance, expected.decision, actual.decision):
            return None
        wanted, given = (printable(encode(reply.decision)) for reply in (expected, actual))
        return Mismatch(f"the decision must be {wanted}, not {given}")

    def draws(self, exchanges: Sequence["Exchange"]) -> list[Fraction]:
        """For each outcome that came up, the least draw that gives it."""
        draws = []
        for (_, reply), (message, _) in pairwise(exchanges):
            if isinstance(message, Drawn) and (total := exact_sum(weight for _, weight in reply.odds or ())):
                before = takewhile(lambda pair: pair[0] != message.outcome, reply.odds or ())  # noqa: B023
                draws.append(exact_sum(weight for _, weight in before) / total)
        return draws


def as_rationals(decision: Any) -> Any:
    """A list of amounts with each int as a `Fraction`, so that it is sent as a string and has a tolerance."""
    if not isinstance(decision, tuple | list):
        return decision
    return [Fraction(entry) if type(entry) is int else entry for entry in decision]


class _Members(list[Any]):
    """A set as it is sent. A port may list it in any order."""


def _sent(value: Any) -> Any:
    """Like `value_to_json`, but a rational can still be told from a name, and a set from a tuple."""
    if isinstance(value, frozenset):
        return _Members(map(_sent, sorted(value, key=rank)))
    return list(map(_sent, value)) if isinstance(value, tuple) else value


def _agree(tolerance: Tolerance, expected: Any, actual: Any) -> bool:
    """Whether a port's JSON value means the expected one. Only a rational gets the tolerance, not an int."""
    if isinstance(expected, list):
        if not isinstance(actual, list) or len(actual) != len(expected):
            return False
        if isinstance(expected, _Members):
            return all(any(_agree(tolerance, member, given) for given in actual) for member in expected)
        return all(_agree(tolerance, *pair) for pair in zip(expected, actual, strict=True))
    if not isinstance(expected, int | Fraction) or isinstance(actual, bool):
        return bool(expected == actual)
    try:
        number = Fraction(number_from(actual))
    except InputError:
        return False
    return number == expected if isinstance(expected, int) else tolerance.allows(expected, number)


def _compare_odds(
    tolerance: Tolerance,
    expected: Sequence[tuple[Any, Fraction]],
    actual: Sequence[tuple[Any, Fraction]] | None,
) -> Mismatch | None:
    """Compare two lists of outcomes with their weights. The port's outcomes of weight 0 are ignored.

    The order must agree, since it decides which outcome a seed gives.
    """
    if actual is None:
        return Mismatch('the reply lacks "odds"')
    given = [pair for pair in actual if pair[1]]
    outcomes = [[outcome for outcome, _ in odds] for odds in (expected, given)]
    if not _agree(tolerance, *outcomes):
        return Mismatch(f"the outcomes must be {printable(encode(outcomes[0]))}, in this order")
    return tolerance.odds(*[Reply(weights=[weight for _, weight in odds]) for odds in (expected, given)])
