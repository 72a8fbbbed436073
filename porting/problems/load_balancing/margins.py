"""How narrowly the soft maximum chose a machine."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import floor
from typing import Any

from deltaphi.porting.comparison import REFUSED
from deltaphi.porting.margins import Margin
from deltaphi.porting.messages import Reply
from deltaphi.reference.numbers import format_rational
from deltaphi.reference.numbers.powers import Powers
from deltaphi.reference.problems.load_balancing.algorithms.softmax_greedy import load_ceiling


def placement_margin(
    base: Fraction, times: Sequence[Fraction | None], state: Mapping[str, Any], expected: Reply, chosen: int
) -> Margin | None:
    """How narrowly the reference decided against the port's `chosen` machine, or its refusal.

    The target must be set. None if there is nothing to measure, as for a machine that is not allowed.
    """
    sizes = {machine: time / state["target"] for machine, time in enumerate(times) if time is not None}
    loads, placed = state["phase_loads"], expected.machine
    if chosen in sizes and sizes[chosen] > 1:
        return Margin.of(sizes[chosen] - 1, f"how far the job exceeds the target on machine {chosen}")
    ceiling = load_ceiling(base, len(times))
    if placed is not None and chosen == REFUSED:
        fit = Margin.of(1 - sizes[placed], f"how far the job is below the target on machine {placed}")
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
    if all(rest == 0 for rest in gathered):
        return Margin.of(gathered.get(Fraction(0), Fraction(0)), meaning, magnitude)
    value = Powers(base).enclose_sum(gathered)
    root = format_rational(base) if base.denominator == 1 else f"({format_rational(base)})"
    parts = [
        format_rational(factor) + (f"*{root}^({format_rational(rest)})" if rest else "")
        for rest, factor in sorted(gathered.items(), key=lambda term: term[1] < 0)
    ]
    return Margin(" + ".join(parts).replace("+ -", "- "), value, meaning, magnitude)
