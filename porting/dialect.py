"""`Dialect`: how one problem's events and decisions are sent to a port, and how replies are compared."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar, cast

from deltaphi.porting.comparison import Mismatch, Tolerance
from deltaphi.porting.margins import Margin
from deltaphi.porting.messages import Reply, Start
from deltaphi.reference.errors import InputError
from deltaphi.reference.instances.base import Instance
from deltaphi.reference.numbers import Rational
from deltaphi.reference.players import Algorithm, Event

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

    from deltaphi.porting.transcripts import Case, Exchange

_Field = TypeVar("_Field")
Cases = Mapping[str, Callable[[Any], Iterable["Case"]]]
Variations = Mapping[str, Mapping[str, Sequence[str | None]]]

# The values that random cases give to an option such as `epsilon`, and to a target or a budget.
RATES = ("1/2", "1/10", "1/3", "2/7")
LIMITS = (None, None, None, "1", "2", "3/2", "3", "7/3", "10")


class ReplyError(InputError):
    """A port's reply is JSON, but is no decision. The port can go on to another run."""


class Dialect(ABC):
    """The messages and replies of one problem. Each run gets a new dialect, since one may hold state.

    A problem that is defined by its methods gets `RequestDialect`. A module of `porting.problems` that is
    named after a problem replaces that with its `DIALECT`.
    """

    messages: ClassVar[tuple[type[Event], ...]]
    cases: ClassVar[Cases] = {}
    """For each algorithm that has a specification, what makes its vectors from a `CaseMaker`."""
    variations: ClassVar[Variations] = {}
    """For each of those, the values that random cases give its options and setting. None leaves one out."""

    def instances(self, algorithm: Algorithm) -> "SearchStrategy[Instance]":
        """The instances of the random cases."""
        from deltaphi.adversaries.strategies.choosing import instances_for

        return instances_for(algorithm)

    def message(self, method: str, *arguments: Any) -> Event:
        """The message for a call of the player's `decide`, `learn` or `drawn`."""
        return cast(Event, arguments[0])

    @abstractmethod
    def reply(self, message: Any, decision: Any) -> Reply:
        """A Python player's decision as a port would send it."""

    @abstractmethod
    def decision(self, message: Any, reply: Reply) -> object:
        """A port's reply as a Python player would return it."""

    @abstractmethod
    def compare(self, tolerance: Tolerance, message: Any, expected: Reply, actual: Reply) -> Mismatch | None:
        """How a port's reply differs in meaning from the reference's, if it does."""

    def margin(
        self, message: Any, state: Mapping[str, Any], case: "Case", step: int, chosen: int
    ) -> Margin | None:
        """How narrowly the reference, in this state, decided against the port's choice."""
        return None

    def extra_seconds(self, start: Start, message: Event) -> float:
        """How much longer than usual the reply to this message may take."""
        return 0

    def draws(self, exchanges: Sequence["Exchange"]) -> list[Fraction]:
        """The random draws that reproduce the run recorded in these exchanges."""
        sent = (getattr(exchange.send, "draw", None) for exchange in exchanges)
        return [draw for draw in sent if draw is not None]


def required(value: _Field | None, name: str) -> _Field:
    """Return a field of a port's reply, or raise `ReplyError` if it is missing."""
    if value is None:
        raise ReplyError(f'the port\'s reply lacks "{name}"')
    return value


def by_index(values: Mapping[int, Rational]) -> dict[int, Fraction] | None:
    """Numbers by index as a `Reply` holds them: `Fraction` values in order of index, or None if empty."""
    return {index: Fraction(value) for index, value in sorted(values.items())} or None


def listed(values: Sequence[Rational] | None) -> list[Fraction] | None:
    """Numbers in the form of a `Reply` field: a list of `Fraction` values. None stays None."""
    return None if values is None else list(map(Fraction, values))
