"""A claim and its assumptions, given as sympy relations."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import pairwise, product
from typing import Any

import sympy

from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.kernel.statement import Statement
from deltaphi.proofs.kernel.terms import BINDERS, COMPARISONS, TRUE, Term, subterms
from deltaphi.proofs.language import derivatives, parse_claim
from deltaphi.proofs.language.spellings import sound
from deltaphi.proofs.language.sympy.assumptions import own_assumptions
from deltaphi.proofs.language.sympy.reading import Unreadable, Walker, name_of
from deltaphi.proofs.language.sympy.writing import to_sympy
from deltaphi.reference.errors import InputError

_RANGED = (sympy.Sum, sympy.Product)
_PYTHON_TRUTH = (
    "Python has already made this {}, since == and != compare sympy's trees; write Eq(a, b) or Ne(a, b)"
)
_DECIDED = "sympy has already decided that this is {}; to check it, write it as Ge(a, b, evaluate=False)"


@contextmanager
def _reading(place: str) -> Iterator[None]:
    try:
        yield
    except (Unreadable, Rejected) as error:
        raise InputError(f"{place}: {error}") from None
    except RecursionError:
        raise InputError(f"{place}: it is nested too deeply") from None


def from_sympy(claim: Any, given: Any = (), integers: Any = ()) -> tuple[Statement, tuple[Any, ...]]:
    """Read a claim as `parse_claim` does. Any part may be a sympy relation, and any integer a sympy symbol.

    What the symbols assume of themselves, such as `positive=True`, comes first among the assumptions.
    Also gives the user's own symbols, for `to_sympy`.
    """
    parts = {"the claim": claim} | {
        f"assumption {count}": part for count, part in enumerate(_listed(given), 1)
    }
    relations = {place: part for place, part in parts.items() if not isinstance(part, str)}
    symbols: dict[str, Any] = {}
    for place, relation in relations.items():
        with _reading(place):
            _require_relation(relation, is_claim=place == "the claim")
            _collect(relation, symbols)
    with _reading("the integers"):
        whole = [item if isinstance(item, str) else _name(item) for item in _listed(integers)]
    whole += [
        name for name, named in symbols.items() if named.is_integer or named.assumptions0.get("integer")
    ]
    texts = [part for part in list(parts.values())[1:] if isinstance(part, str)]
    written = parse_claim(claim if isinstance(claim, str) else "true", texts, whole, spare_integers=True)
    from_text = written.claim.symbols.union(*[formula.symbols for formula in written.given])
    names = {*symbols, *[known.name for known in from_text]}
    declared = {name.strip() for item in whole for name in item.split(",")}
    declared |= {known.name for known in from_text if known.integer}

    def read(place: str, nonnegative: Sequence[Any] = ()) -> Term:
        with _reading(place):
            return Walker(names, declared, nonnegative).read(relations[place])

    assumed = [place for place in relations if place != "the claim"]
    plain = [*written.given, *[read(place) for place in assumed if not relations[place].has(*_RANGED)]]
    with_ranges = any(relation.has(*_RANGED) for relation in relations.values())
    nonnegative = [gap for formula in plain for gap in _gaps(formula, symbols)] if with_ranges else []
    formula = written.claim if isinstance(claim, str) else read("the claim", nonnegative)
    stated = [*[read(place, nonnegative) for place in assumed], *written.given]
    _refuse_two_readings(formula, stated, [known.name for known in from_text])
    own: list[Term] = []
    for name, named in sorted(symbols.items()):
        with _reading(f"the symbol {name}"):
            own += own_assumptions(name, named, [formula, *stated], Walker(names, declared))
    hypotheses = tuple(part for part in dict.fromkeys([*own, *stated]) if part is not TRUE)
    return Statement("claim", hypotheses, (), formula), tuple(symbols.values())


def _listed(values: Any) -> list[Any]:
    return (
        [values]
        if isinstance(values, str | sympy.Basic) or not isinstance(values, Iterable)
        else list(values)
    )


def _name(named: Any) -> str:
    if not isinstance(named, sympy.Symbol | sympy.Idx | sympy.IndexedBase):
        raise Unreadable(f"expected a name or a sympy symbol, not {type(named).__name__}")
    return name_of(named)


def _require_relation(relation: Any, is_claim: bool) -> None:
    if isinstance(relation, bool):
        raise Unreadable(_PYTHON_TRUTH.format(relation))
    if isinstance(relation, sympy.Expr) or not isinstance(relation, sympy.logic.boolalg.Boolean):
        raise Unreadable(f"expected text or a sympy relation, such as x >= 0, not {type(relation).__name__}")
    if is_claim and relation in (sympy.true, sympy.false):
        raise Unreadable(_DECIDED.format(relation))


def _collect(relation: Any, symbols: dict[str, Any]) -> None:
    """Add the free symbols of an expression, by their names."""
    waiting, seen = [(relation, frozenset[Any]())], set()
    while waiting:
        part, bound = item = waiting.pop()
        if item in seen or part in bound:
            continue
        seen.add(item)
        if isinstance(part, sympy.Symbol | sympy.Idx | sympy.IndexedBase):
            if symbols.setdefault(name := name_of(part), part) != part:
                raise Unreadable(f"two different symbols are named {name}; do their assumptions differ?")
            ends = [part.lower, part.upper] if isinstance(part, sympy.Idx) else []
            waiting += [(end, bound) for end in ends if end is not None]
        elif isinstance(part, _RANGED):
            for named, *ends in reversed(part.limits):
                waiting += [(end, bound) for end in ends]
                bound |= {named}
            waiting.append((part.function, bound))
        else:
            waiting += [(inner, bound) for inner in part.args]


def _gaps(formula: Term, symbols: Mapping[str, Any]) -> Iterator[Any]:
    """Expressions that an assumption says are at least 0: `n > m` gives `n - m - 1`, for integers."""
    if formula.op == "and":
        for part in formula.args:
            yield from _gaps(part, symbols)
    elif formula.op in COMPARISONS and formula.op != "!=" and all(side.integer for side in formula.args):
        left, right = formula.args
        if not any(part.op in BINDERS for part in subterms(formula)):
            gap = to_sympy(right - left if "<" in formula.op else left - right, symbols.values())
            yield from (gap, -gap) if formula.op == "==" else [gap if "=" in formula.op else gap - 1]


def _refuse_two_readings(claim: Term, given: Sequence[Term], from_text: Sequence[str]) -> None:
    known = sorted(claim.symbols.union(*[formula.symbols for formula in given]))
    for first, second in pairwise(known):
        if first.name == second.name:
            raise InputError(f"{first.name} is used with {first.arity} and with {second.arity} indices")
    for name, other in product(from_text, [one.name for one in known]):
        if name != other and sound(name) == sound(other):
            raise InputError(
                f"{name} and {other} may be one variable or two; use one spelling, or rename one"
            )
    if tied := derivatives.held_fixed(given, [claim, *given]):
        raise InputError(tied[1])
