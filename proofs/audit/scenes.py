"""Scenes: a theorem together with the values that a run gives to its symbols."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from deltaphi.proofs.audit.families import Family, Member, arity
from deltaphi.proofs.evaluation import Number
from deltaphi.proofs.kernel.terms import Symbol, Term
from deltaphi.proofs.language.outline import Abbreviation, Outline
from deltaphi.reference.numbers import Enclosure, Rational


@dataclass(frozen=True)
class Scene:
    """One use of a theorem on a run.

    A variable whose range ends at a name in `events` counts events, and the function gives the event's
    number. `place` says in words where an event is. `cost` is the run's, if the scene covers all of it.
    `horizon` is the last row of the point's histories, if it has any. `ledger` gives an event's share of
    the cost and of the optimum, where the theorem's `paid` and `charged` do not. With a `sample`, only
    those events are checked, and the point may lack the values of others.
    """

    theorem: Outline
    point: dict[str, Any]
    events: Mapping[str, Callable[[int], int]]
    place: Callable[[int], str]
    cost: Enclosure | None = None
    unit: Fraction = Fraction(1)
    horizon: int | None = None
    ledger: Mapping[str, Callable[[int], Rational]] = field(default_factory=dict)
    sample: Sequence[int] | None = None

    def counts_events(self, high: Term) -> bool:
        """Whether the indices of a range with this end are the numbers of events."""
        return any(self.events.get(end.name) is int for end in high.symbols)


def number_named(name: str, theorem: Outline) -> Abbreviation | None:
    """The theorem's `let` of this name, such as `ALG` or `bound`, if that is one number."""
    let = theorem.abbreviations.get(name)
    return None if let is None or let.parameters or let.value.formula else let


def symbols_of(theorem: Outline) -> list[Symbol]:
    """The symbols of a theorem's hypotheses, of its outermost steps and of its bound."""
    terms = [line.formula for line in theorem.given] + [step.formula for step in theorem.steps]
    terms += [let.value for let in theorem.abbreviations.values() if not let.parameters]
    return sorted({known for term in terms for known in term.symbols})


def fractional(symbols: Iterable[Symbol], point: Mapping[str, Any]) -> dict[str, Member]:
    """For each symbol that is declared an integer but has a non-integer member, one such member."""
    found = {}
    for known in symbols:
        if known.integer and known.name in point and arity(value := point[known.name]) == known.arity:
            members = value.members() if isinstance(value, Family) else [((), value)]
            if wrong := next((member for member in members if not is_whole(member[1])), None):
                found[known.name] = wrong
    return found


def is_whole(value: Number) -> bool:
    """Whether a value is an integer, or missing. Of an enclosure, such as OPT's, the upper end is tested."""
    value = value.upper if isinstance(value, Enclosure) else value
    return value is None or getattr(value, "denominator", None) == 1


def member_text(name: str, indices: Iterable[object]) -> str:
    """A member as a proof file writes it, such as `p[1, 2]`, or `OPT`."""
    listed = ", ".join(map(str, indices))
    return f"{name}[{listed}]" if listed else name


def unbound(term: Term, point: Mapping[str, Any], derived: Container[str] = ()) -> list[str]:
    """The names in a term that are not derived, and for which the point has no value of the right shape."""
    return sorted(
        known.name
        for known in term.symbols
        if known.name[0] != "%"
        and known.name not in derived
        and (known.name not in point or arity(point[known.name]) != known.arity)
    )
