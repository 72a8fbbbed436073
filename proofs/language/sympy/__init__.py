"""sympy's expressions as terms, and back. Trees are walked: no text comes from sympy, and none goes to it.

`claims.from_sympy` reads a claim, and `writing.to_sympy` converts back. `prepare` takes a claim in either
form, and imports sympy only if the claim has a part of it.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from deltaphi.proofs.kernel.statement import Statement
from deltaphi.proofs.kernel.terms import BINDERS, Term, bind, make, number, symbol, unbind
from deltaphi.proofs.language.claims import parse_claim


class Prepared(NamedTuple):
    """A claim for any process, where `statement()` builds its terms. `symbols` are the user's own."""

    statement: Callable[[], Statement]
    symbols: tuple[Any, ...]


def prepare(claim: Any, given: Any = (), integers: Any = ()) -> Prepared:
    """Take a claim as text or from sympy. Both this and `statement()` may raise `InputError`."""
    if not holds_sympy(claim, given, integers):
        return Prepared(partial(parse_claim, claim, given, integers), ())
    from deltaphi.proofs.language.sympy.claims import from_sympy

    statement, symbols = from_sympy(claim, given, integers)
    return Prepared(
        partial(_restored, [_packed(part) for part in (statement.claim, *statement.given)]), symbols
    )


def holds_sympy(*values: object) -> bool:
    """Whether one of the values is a sympy object, or a list, tuple or set with one.

    A bool counts too, since that is what `==` makes of two expressions.
    """
    items = [
        item for value in values for item in (value if isinstance(value, list | tuple | set) else [value])
    ]
    kinds = {kind for item in items for kind in type(item).__mro__}
    return bool in kinds or any(kind.__module__.partition(".")[0] == "sympy" for kind in kinds)


def _packed(term: Term) -> tuple[Any, ...]:
    parts = term.args
    if term.op in BINDERS:
        variable, body = unbind(term)
        parts = (variable, *parts[:-1], body)
    return (term.op, term.value, *map(_packed, parts))


def _unpacked(packed: tuple[Any, ...]) -> Term:
    op, value, *rest = packed
    parts = [_unpacked(part) for part in rest]
    if op == "number":
        return number(value)
    if op == "symbol":
        return symbol(value.name, *parts, integer=value.integer)
    return bind(op, *parts) if op in BINDERS else make(op, *parts)


def _restored(packed: Sequence[tuple[Any, ...]]) -> Statement:
    claim, *given = map(_unpacked, packed)
    return Statement("claim", tuple(given), (), claim)
