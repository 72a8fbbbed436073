"""Choosing the values at which to instantiate a `forall`, by matching its atoms with those already met.

For example, `forall i: x[i + 1] >= 0` is instantiated at `k - 1` once `x[k]` has been met.
"""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from deltaphi.proofs.kernel.normal import normal, polynomial, term_of
from deltaphi.proofs.kernel.terms import COMPARISONS, FUNCTIONS, Term, body_at, subterms, unbind


class _Slot(NamedTuple):
    """A place where an atom's argument is `slope*variable + offset`. `others` are its fixed arguments."""

    head: object
    position: int
    others: tuple[tuple[int, Term], ...]
    slope: Term
    offset: Term


def _head(term: Term) -> object:
    if term.op == "sum":
        return frozenset(known for known in term.args[2].symbols if known.arity)
    return (term.op, term.value) if term.args and term.op in ("symbol", "^", *FUNCTIONS) else None


@cache
def applications(term: Term) -> tuple[tuple[object, Term], ...]:
    """The families, functions and sums in a term, under binders too, each with its head."""
    return tuple((head, inner) for inner in subterms(term) if (head := _head(inner)) is not None)


def linear(term: Term, variable: Term) -> tuple[Term, Term] | None:
    """The constant slope and the offset of a term that is linear in the variable."""
    if term.loose or term.formula or variable.value not in term.symbols:
        return None
    rest = dict(polynomial(term))
    slope = rest.pop((variable.serial,), None)
    offset = term_of(rest)
    return None if slope is None or variable.value in offset.symbols else (term_of({(): slope}), offset)


@cache
def _slots(universal: Term) -> tuple[_Slot, ...]:
    variable, body = unbind(universal)
    slots: dict[_Slot, None] = {}
    for head, term in applications(normal(body)):
        arguments = list(enumerate(term.args[:2] if term.op == "sum" else term.args))
        others = tuple(
            (k, arg) for k, arg in arguments if not arg.loose and variable.value not in arg.symbols
        )
        for position, argument in arguments:
            if (line := linear(argument, variable)) is not None:
                slots[_Slot(head, position, others, *line)] = None
    return tuple(slots)


@cache
def _solution(target: Term, slope: Term, offset: Term) -> Term:
    return normal((target - offset) / slope)


def matches(universal: Term, targets: dict[object, list[Term]], strict: bool) -> list[Term]:
    """The values at which an atom of a `forall` equals one of the `targets`, which are listed by head.

    If `strict`, the other arguments of the atom must agree too.

    A strict match also drops a value in favour of a neighbour that matches more atoms: for a rule that takes
    t to t + 1, a goal about both suggests t twice, but t - 1 and t + 1 only once.
    """
    votes: Counter[Term] = Counter()
    for slot in _slots(universal):
        votes.update({
            _solution(target.args[slot.position], slot.slope, slot.offset): 1
            for target in targets.get(slot.head, ())
            if not target.args[slot.position].loose
            and not (strict and any(target.args[k] is not fixed for k, fixed in slot.others))
        })  # fmt: skip
    values = [value for value in votes if value.integer or not universal.value]
    if not strict:
        return values
    return [
        value
        for value in values
        if not any(votes[other] > votes[value] and not normal(other - value).symbols for other in values)
    ]


def is_blind(universal: Term) -> bool:
    """Whether a `forall` has no atom to match."""
    return not _slots(universal)


def boundaries(universal: Term) -> Iterable[Term]:
    """The values at which a comparison in a `forall` changes its truth, each with its two neighbours.

    For `forall i in 1..n` they are 0, 1, 2, n - 1, n and n + 1.
    """
    variable, body = unbind(universal)
    for term in subterms(normal(body)):
        if term.op in COMPARISONS and (line := linear(term.args[0], variable)) is not None:
            edge = _solution(term.args[1], *line)
            yield from (normal(edge + step) for step in (0, 1, -1) if edge.integer or not variable.integer)


@cache
def instance(universal: Term, value: Term) -> Term:
    """The body of a quantifier at a value, in normal form."""
    return normal(body_at(universal, value))
