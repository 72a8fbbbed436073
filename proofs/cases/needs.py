"""The needs of a statement: conditions that some case must meet, so that the claim is not vacuous.

For `sum(t in 1..T: y[t]) <= T`, some case must have T >= 2. For `x > 1 implies x^2 > 1`, one must have x > 1.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from deltaphi.proofs.kernel.printing import index_range
from deltaphi.proofs.kernel.statement import Statement
from deltaphi.proofs.kernel.terms import BINDERS, ONE, ZERO, Term, between, bind, make, unbind
from deltaphi.proofs.language.printing import show


class Range(NamedTuple):
    """The integers from `low` to `high`. It is `claimed` if the claim says something of each of them."""

    low: Term
    high: Term
    claimed: bool

    def __str__(self) -> str:
        return f"{show(self.low)}..{show(self.high)}"


@dataclass(frozen=True)
class Need:
    """Some case must meet the conditions on the `path`, and give the `range` at least `members` members.

    The path leads to a place in the statement. It holds each bound variable on the way, the range of each,
    and the claim's premises. The need with no path and no range is met by any case.

    That a range has two members even where the claim's premises hold is not `required`. Without such a case
    the claim is still proved, unless there is a proof that none exists.

    An `update` is a hypothesis such as `w[t] <= w[t]/2`. The path then ends by saying that its sides differ.
    """

    path: tuple[Term, ...] = ()
    range: Range | None = None
    members: int = 0
    required: bool = True
    update: Term | None = None

    @property
    def is_backward(self) -> bool:
        """Whether the range is like `n..1`, `n..i` or `i..1`, for a size n and an index i."""
        if self.range is None:
            return False
        indices = {part.value for part in self.path if not part.formula}
        low, high = self.range.low.symbols, self.range.high.symbols
        if low.isdisjoint(indices):
            return bool(low) and high <= indices
        return self.range.low.op == "symbol" and self.range.high in (ZERO, ONE)

    @property
    def conditions(self) -> tuple[Term, ...]:
        """The need as formulas, in which the variables of the path are free."""
        size = [self.range.high >= self.range.low + (self.members - 1)] if self.range else []
        return (*[part for part in self.path if part.formula], *size)

    @property
    def formula(self) -> Term:
        """The need as one formula, with `exists` for each variable of the path."""
        formula = make("and", *replace(self, path=()).conditions)
        for part in reversed(self.path):
            formula = make("and", part, formula) if part.formula else bind("exists", part, formula)
        return formula

    def __str__(self) -> str:
        if self.update is not None:
            return f"the sides of {show(self.update)} differ"
        if self.range:
            return f"{self.range} has {'two or more members' if self.members > 1 else 'a member'}"
        return f"the premise {show(self.path[-1])} holds" if self.path else "the hypotheses hold"


def needs(statement: Statement) -> list[Need]:
    """The needs of a statement: first that of any case at all, then one for each range and each premise."""
    assumed = (*statement.given, *statement.trusted)
    scope = make("and", statement.claim, *assumed)
    found = [Need(), *_walk(statement.claim, (), True, scope)]
    found += [need for given in assumed for need in _walk(given, (), None, scope)]
    return list(dict.fromkeys(found))


def _walk(term: Term, path: tuple[Term, ...], asserted: bool | None, scope: Term) -> Iterator[Need]:
    """`asserted` is True where the claim asserts the term, False where it denies it, and else None."""
    denied = None if asserted is None else not asserted
    if term.op in BINDERS:
        yield from _binder(term, path, asserted, scope)
    elif term.op == "implies" and asserted:
        premise, conclusion = term.args
        yield Need((*path, premise))
        yield from _walk(premise, (*path, premise) if _is_plain_premise(premise) else path, None, scope)
        yield from _walk(conclusion, (*path, premise), True, scope)
    else:
        inner = {"and": asserted, "or": asserted, "not": denied}.get(term.op)
        for argument in term.args:
            yield from _walk(argument, path, inner, scope)


def _is_plain_premise(premise: Term) -> bool:
    """Whether the premise can only hold by all of its parts, so that their ranges count where it holds."""
    return premise.op not in ("or", "implies")


def _binder(term: Term, path: tuple[Term, ...], asserted: bool | None, scope: Term) -> Iterator[Need]:
    variable, body = unbind(term, scope, *path)
    ranged = (*term.args[:2], body) if term.op == "sum" else index_range(term, variable)
    inside = None if term.op == "sum" else asserted
    if ranged is None:
        yield from _walk(body, (*path, variable), inside, scope)
        return
    low, high, body = ranged
    claimed = asserted is (term.op == "forall") and term.op != "sum"
    span = Range(low, high, claimed)
    # A formula that does not follow its variable is a premise.
    bare = tuple(
        part for place, part in enumerate(path) if not part.formula or (place and not path[place - 1].formula)
    )
    yield Need(_bearing_on(bare, span), span, 2)
    if bare != path:
        yield Need(_bearing_on(path, span), span, 2, required=False)
        yield from [Need(path, span, 1)] if claimed else []
    for end in (low, high):
        yield from _walk(end, path, None, scope)
    yield from _walk(body, (*path, variable, between(low, variable, high)), inside, scope)


def _bearing_on(path: tuple[Term, ...], span: Range) -> tuple[Term, ...]:
    """The path without its last ranges, if they cannot matter: 1..n is one need, under whatever sum it is."""
    mentioned = span.low.symbols | span.high.symbols
    while not span.claimed and len(path) >= 2 and not path[-2].formula and path[-2].value not in mentioned:
        if path[-1].op != "and" or path[-2].value not in path[-1].symbols:
            break
        path = path[:-2]
    return path
