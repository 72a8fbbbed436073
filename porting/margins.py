"""How narrowly the reference made a discrete decision, measured on the state that an observer sees."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, pairwise
from math import floor
from typing import Any

from deltaphi.porting.comparison import REFUSED
from deltaphi.porting.messages import Reply, Start
from deltaphi.porting.transcripts import Case
from deltaphi.reference.numbers import Enclosure, exact_sum, format_rational
from deltaphi.reference.numbers.powers import Powers
from deltaphi.reference.problems.experts.events import Advice
from deltaphi.reference.problems.flow_time.events import Arrival, Completion
from deltaphi.reference.problems.load_balancing.algorithms.softmax_greedy import load_ceiling
from deltaphi.reference.problems.load_balancing.events import Job
from deltaphi.reference.problems.losses.events import Turn

State = Mapping[str, Any]


@dataclass(frozen=True)
class Margin:
    """How far the reference's decision was from the port's. It is 0 for a tie.

    `exact` is a rational, or a closed form where the margin is irrational, and `value` encloses it. `meaning`
    says what it measures, and `magnitude` is the size of the numbers that were compared, at least 1.
    """

    exact: str
    value: Enclosure
    meaning: str
    magnitude: Fraction = Fraction(1)

    def is_within(self, tolerance: Fraction) -> bool:
        """Whether errors of this relative size could have turned the decision."""
        return self.value.upper <= tolerance * self.magnitude


def margin_of(case: Case, exchange: int, chosen: int) -> Margin | None:
    """The margin against the port's choice, or None if no state could have led to that choice."""
    event, expected = case.exchanges[exchange]
    state = case.state_after(exchange)
    match event:
        case Arrival() | Completion() if chosen in state["remaining"]:
            remaining = state["remaining"]
            gap = remaining[chosen] - remaining[min(state["shares"], default=chosen)]
            magnitude = max(Fraction(1), event.time, remaining[chosen])
            return _rational(gap, f"how much more work job {chosen} has left", magnitude)
        case Advice(predictions, None) if chosen in (0, 1):
            weights = state["weights"]
            lead = exact_sum(w if vote else -w for w, vote in zip(weights, predictions, strict=True))
            return _rational(
                abs(lead) / exact_sum(weights), "the majority's lead, as a part of all the weight"
            )
        case Advice(predictions, Fraction() as draw):
            return _of_draw(draw, state["weights"], [vote == chosen for vote in predictions])
        case Turn(Fraction() as draw):
            return _of_draw(draw, state["weights"], [i == chosen for i in range(len(state["weights"]))])
        case Job(times) if state["target"]:
            start = case.exchanges[0].send
            assert isinstance(start, Start)
            return _of_placement(2 - start.options["epsilon"], times, state, expected, chosen)
        case Job(times) if 0 <= chosen < len(times) and (time := times[chosen]) is not None:
            return _rational(time, f"the job's time on machine {chosen}, against 0")
    return None


def _of_draw(draw: Fraction, weights: Sequence[Fraction], wanted: Sequence[bool]) -> Margin | None:
    total = exact_sum(weights)
    spans = pairwise(accumulate((weight / total for weight in weights), initial=Fraction(0)))
    gaps = [max(low - draw, draw - high) for (low, high), fits in zip(spans, wanted, strict=True) if fits]
    return _rational(min(gaps), "how far the draw is from giving the port's choice") if gaps else None


def _of_placement(
    base: Fraction, times: Sequence[Fraction | None], state: State, expected: Reply, chosen: int
) -> Margin | None:
    sizes = {machine: time / state["target"] for machine, time in enumerate(times) if time is not None}
    loads, placed = state["phase_loads"], expected.machine
    if chosen in sizes and sizes[chosen] > 1:
        return _rational(sizes[chosen] - 1, f"how far the job exceeds the target on machine {chosen}")
    ceiling = load_ceiling(base, len(times))
    if placed is not None and chosen == REFUSED:
        fit = _rational(1 - sizes[placed], f"how far the job is below the target on machine {placed}")
        room = _powers(base, [(ceiling, 0), (-1, loads[placed] - 1)], "the room below the load limit")
        return min(fit, room, key=lambda margin: margin.value.upper)
    if chosen not in sizes:
        return None
    grown = loads[chosen] + sizes[chosen]
    if placed is None:
        excess = _powers(base, [(1, grown - 1), (-ceiling, 0)], f"how far machine {chosen} is over the limit")
        return excess if excess.value.upper > 0 else None
    terms = [(1, grown), (-1, loads[chosen]), (-1, loads[placed]), (1, loads[placed] - sizes[placed])]
    return _powers(base, terms, f"how much more machine {chosen} raises the sum of c^load")


def _rational(value: Fraction, meaning: str, magnitude: Fraction = Fraction(1)) -> Margin:
    return Margin(format_rational(value), Enclosure.exactly(value), meaning, magnitude)


def _powers(base: Fraction, terms: Sequence[tuple[Fraction | int, Fraction | int]], meaning: str) -> Margin:
    """The sum of coefficient · base^exponent, with like terms gathered so that a tie comes out as 0."""
    gathered: dict[Fraction, Fraction] = {}
    for coefficient, exponent in terms:
        whole = floor(exponent)
        rest = Fraction(exponent) - whole
        gathered[rest] = gathered.get(rest, Fraction(0)) + coefficient * base**whole
    magnitude = max(
        Fraction(1),
        *(abs(Fraction(coefficient)) * base ** floor(exponent) for coefficient, exponent in terms),
    )
    gathered = {rest: coefficient for rest, coefficient in sorted(gathered.items()) if coefficient}
    if not any(gathered):
        return _rational(gathered.get(Fraction(0), Fraction(0)), meaning, magnitude)
    value = Powers(base).enclose_sum(gathered)
    root = format_rational(base) if base.denominator == 1 else f"({format_rational(base)})"
    parts = [
        format_rational(factor) + (f"*{root}^({format_rational(rest)})" if rest else "")
        for rest, factor in sorted(gathered.items(), key=lambda term: term[1] < 0)
    ]
    return Margin(" + ".join(parts).replace("+ -", "- "), value, meaning, magnitude)
