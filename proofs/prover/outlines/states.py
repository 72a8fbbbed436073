"""An algorithm's state in a theorem: the families that have a first value and a rule for the next."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from deltaphi.proofs.kernel.normal import normal
from deltaphi.proofs.kernel.printing import index_range
from deltaphi.proofs.kernel.terms import (
    ONE,
    TRUE,
    ZERO,
    Symbol,
    Term,
    between,
    bind,
    body_at,
    fresh,
    implies,
    subterms,
    symbol,
)
from deltaphi.proofs.prover.core.triggers import linear
from deltaphi.proofs.prover.relevance.universals import bound_on, is_member
from deltaphi.proofs.refuter.problem import conjuncts

_MOST_FAMILIES = 8


class State(NamedTuple):
    """An algorithm's state: families of one index, with a value at the time `first` and a rule for the next.

    The rules hold up to `last`, or for ever if that is None. `time` is the variable for formulas about the
    state.
    """

    families: tuple[Symbol, ...]
    time: Term
    first: Term
    last: Term | None

    def at(self, time: Term) -> list[Term]:
        """The members at a time."""
        return [symbol(family.name, time, integer=family.integer) for family in self.families]

    def time_before(self, claim: Term) -> Term | None:
        """The t of a claim that is about the state at both t and t + 1, as a step inequality is."""
        times = [member.args[0] for member in members_of(claim) if member.value in self.families]
        return next((time for time in times if any(normal(other - time) is ONE for other in times)), None)

    def reaches(self, time: Term) -> Term:
        """The formula `time <= last`, or `true` if there is no last time."""
        return TRUE if self.last is None else time <= self.last

    def always(self, formula: Term) -> Term:
        """The formula `forall time in first..last: formula`."""
        span = self.first <= self.time if self.last is None else between(self.first, self.time, self.last)
        return bind("forall", self.time, implies(span, formula))


def state_of(hypotheses: Sequence[Term]) -> State | None:
    """The largest state in the hypotheses: `x`, for `x[0] == 1` and `forall t in 1..T: x[t] <= x[t - 1]`."""
    time = fresh("t", True, *hypotheses)
    spans: defaultdict[tuple[Term, Term | None], list[Symbol]] = defaultdict(list)
    for family, first, last in dict.fromkeys(_spans(hypotheses, time)):
        spans[first, last].append(family)
    if not spans:
        return None
    first, last = max(spans, key=lambda span: (span[1] is not None, len(spans[span])))
    families = dict.fromkeys([*spans[first, last], *spans[first, None]])
    if last is None:
        # A rule for all times still rests on requests, which may be described only up to some time.
        ranges = filter(None, [index_range(it, time) for it in hypotheses if it.op == "forall"])
        counts = [high - low + 1 for low, high, _ in ranges if normal(low - first) in (ZERO, ONE)]
        last = normal(first + counts[0]) if counts else None
    return State(tuple(families)[:_MOST_FAMILIES], time, first, last)


def _spans(hypotheses: Sequence[Term], time: Term) -> Iterator[tuple[Symbol, Term, Term | None]]:
    """Each family with a first value and a rule for the next, with its first time and its last, if any."""
    started = {
        (member.value, normal(member.args[0]))
        for formula in hypotheses
        if formula.op != "forall"
        for member in members_of(formula)
    }
    for formula in [formula for formula in hypotheses if formula.op == "forall" and formula.value]:
        body = body_at(formula, time)
        if body.op == "==" and body.args[0].args == (time,) and body.args[1].op == "if":
            # A `define`, such as `x[t] == (if t <= 0 then 1 else 2*x[t - 1])`.
            if is_member(body.args[0]) and (test := bound_on(normal(body.args[1].args[0]), time)):
                yield body.args[0].value, test[1] if test[0] < 0 else normal(test[1] - 1), None
        elif body.op == "implies":
            ends = dict(filter(None, [bound_on(normal(it), time) for it in conjuncts(body.args[0])]))
            for member in members_of(body.args[1]) if 1 in ends else ():
                offset = offset_of(member, time)
                if offset is not None and (member.value, first := normal(ends[1] + offset - 1)) in started:
                    yield member.value, first, normal(ends[-1] + offset) if -1 in ends else None


def members_of(term: Term) -> list[Term]:
    """The members of families of one index."""
    return [part for part in subterms(term) if is_member(part) and len(part.args) == 1 and not part.loose]


def offset_of(member: Term, time: Term) -> Term | None:
    """The k of a member `x[time + k]`."""
    line = linear(member.args[0], time)
    return line[1] if line and line[0] is ONE else None
