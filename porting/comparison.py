"""Whether a port's reply means the same as the reference's."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from deltaphi.porting.messages import Division, Reply, printable
from deltaphi.reference.numbers import abbreviate, exact_sum, format_decimal
from deltaphi.reference.players import Event
from deltaphi.reference.problems.flow_time.events import Arrival, Completion, Wake
from deltaphi.reference.problems.set_cover.events import Element

_MOST_SHORTFALL = Fraction(1, 2**128)
_CHOICES = ("machine", "vote", "expert")
_ZERO, _ONE = Fraction(0), Fraction(1)


class Mismatch(NamedTuple):
    """How two replies differ. If in a discrete choice, `chosen` is the port's, or `REFUSED`."""

    cause: str
    chosen: int | None = None


REFUSED = -1


class Comparison:
    """Follows one run. Two numbers agree if they differ by at most `tolerance` · max(1, |expected|)."""

    def __init__(self, tolerance: Fraction) -> None:
        self._tolerance = tolerance
        self._divisions = (Division(), Division())
        self._covers: tuple[dict[int, Fraction], dict[int, Fraction]] = ({}, {})

    def check(self, event: Event, expected: Reply, actual: Reply) -> Mismatch | None:
        """Compare the replies to the run's next event."""
        if actual.error is not None:
            return Mismatch(f"the port reports an error: {printable(actual.error)}")
        if (expected.unsuitable is None) != (actual.unsuitable is None):
            return Mismatch(f"the instance is {'suitable' if expected.unsuitable is None else 'unsuitable'}")
        if isinstance(event, Arrival | Completion | Wake):
            return self._schedules(event, expected, actual)
        if isinstance(event, Element):
            for cover, reply in zip(self._covers, (expected, actual), strict=True):
                cover.update(reply.raised or {})
            return self._tables("x of set", *self._covers)
        if expected.refusal is None and actual.refusal is not None:
            return Mismatch("the port refuses, and the reference does not", REFUSED)
        if expected.refusal is not None and actual.refusal is None:
            return Mismatch("the reference refuses, and the port does not", actual.machine)
        # Prices are optional beside a cover, but they are the proof of a refusal.
        wants_prices = expected.refusal is not None or actual.prices is not None
        return (
            self._odds(expected, actual)
            or self._choices(expected, actual)
            or self._lists("x", "x of set", expected.x, actual.x)
            or self._lists(
                "prices", "price of element", expected.prices if wants_prices else None, actual.prices
            )
        )

    def _schedules(self, event: Event, expected: Reply, actual: Reply) -> Mismatch | None:
        for division, reply in zip(self._divisions, (expected, actual), strict=True):
            division.update(event, reply)
        wanted, given = (division.parts() for division in self._divisions)
        if len(wanted) == len(given) == 1 and wanted.keys() != given.keys():
            return Mismatch(f"job {min(wanted)} must run, not job {min(given)}", min(given))
        if actual.wake is not None:
            return Mismatch("the port asks for a wake-up, and the reference does not")
        return self._tables("part of the machine for job", wanted, given)

    def _odds(self, expected: Reply, actual: Reply) -> Mismatch | None:
        if expected.weights is None:
            return None
        if actual.weights is None or len(actual.weights) != len(expected.weights):
            return Mismatch(f'"weights" must be a list of {len(expected.weights)} numbers')
        wanted, given = exact_sum(expected.weights), exact_sum(actual.weights)
        if given <= 0 or min(actual.weights) < 0:
            return Mismatch("the weights must be at least 0, and not all 0")
        if actual.shortfall > _MOST_SHORTFALL * given:
            return Mismatch("the shortfall is more than 2^-128 of the weights")
        return self._tables(
            "probability of choice",
            {choice: weight / wanted for choice, weight in enumerate(expected.weights)},
            {choice: weight / given for choice, weight in enumerate(actual.weights)},
            expected.shortfall / wanted + actual.shortfall / given,
        )

    def _choices(self, expected: Reply, actual: Reply) -> Mismatch | None:
        for name in _CHOICES:
            wanted, given = getattr(expected, name), getattr(actual, name)
            if wanted is not None and given is None:
                return Mismatch(f'the reply lacks "{name}"')
            if wanted is not None and given != wanted:
                cause = f"the {name} must be {wanted}, not {abbreviate(given)}"
                return Mismatch(cause, given if given >= 0 else None)
        return None

    def _lists(
        self, field: str, name: str, expected: Sequence[Fraction] | None, actual: Sequence[Fraction] | None
    ) -> Mismatch | None:
        if expected is None:
            return None
        if actual is None or len(actual) != len(expected):
            return Mismatch(f'"{field}" must be a list of {len(expected)} numbers')
        return self._tables(name, dict(enumerate(expected)), dict(enumerate(actual)))

    def _tables(
        self,
        name: str,
        expected: Mapping[int, Fraction],
        actual: Mapping[int, Fraction],
        slack: Fraction = _ZERO,
    ) -> Mismatch | None:
        if expected == actual:
            return None
        for index in sorted(expected.keys() | actual.keys()):
            wanted, given = expected.get(index, _ZERO), actual.get(index, _ZERO)
            if (error := abs(given - wanted)) > slack + self._tolerance * max(_ONE, abs(wanted)):
                return Mismatch(
                    f"the {name} {index} must be {abbreviate(wanted)}; "
                    f"the port's is {format_decimal(error, 3)} too {'high' if given > wanted else 'low'}"
                )
        return None
