"""A theorem with values for its symbols."""

from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from deltaphi.proofs.audit.families import arity
from deltaphi.proofs.kernel.terms import Term
from deltaphi.proofs.language.outline import Outline
from deltaphi.reference.numbers import Enclosure, Rational


@dataclass(frozen=True)
class Scene:
    """One use of a theorem on a run.

    A variable whose range ends at a name in `events` counts events, and the function gives the event's
    number. `place` says in words where an event is. `cost` is the run's, if the scene covers all of it.
    `horizon` is the last row of the point's histories, if it has any. `ledger` gives an event's share of
    the cost and of the optimum, where the theorem's `paid` and `charged` do not.
    """

    theorem: Outline
    point: dict[str, Any]
    events: Mapping[str, Callable[[int], int]]
    place: Callable[[int], str]
    cost: Enclosure | None = None
    unit: Fraction = Fraction(1)
    horizon: int | None = None
    ledger: Mapping[str, Callable[[int], Rational]] = field(default_factory=dict)


def unbound(term: Term, point: Mapping[str, Any], derived: Container[str] = ()) -> list[str]:
    """The names in a term that are not derived, and for which the point has no value of the right shape."""
    return sorted(
        known.name
        for known in term.symbols
        if known.name[0] != "%"
        and known.name not in derived
        and (known.name not in point or arity(point[known.name]) != known.arity)
    )
