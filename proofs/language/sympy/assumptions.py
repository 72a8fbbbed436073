"""The assumptions of a sympy symbol, such as `positive=True`, as formulas."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import sympy

from deltaphi.proofs.kernel.calculus import defined
from deltaphi.proofs.kernel.printing import index_range
from deltaphi.proofs.kernel.terms import (
    BINDERS,
    TRUE,
    Term,
    between,
    bind,
    equal,
    implies,
    make,
    unbind,
    unequal,
)
from deltaphi.proofs.language.sympy.reading import Unreadable, Walker

# In each group the first that holds says all, and the kernel's integers need no formula.
_SIGNS: dict[str, Callable[[Term], Term]] = {
    "zero": lambda x: equal(x, 0),
    "positive": lambda x: x > 0,
    "negative": lambda x: x < 0,
    "nonnegative": lambda x: x >= 0,
    "nonpositive": lambda x: x <= 0,
    "nonzero": lambda x: unequal(x, 0),
}
_KINDS: dict[str, Callable[[Term], Term]] = {
    "even": lambda n: equal(n, 2 * make("floor", n / 2)),
    "odd": lambda n: equal(n, 2 * make("floor", n / 2) + 1),
    "noninteger": lambda x: unequal(x, make("floor", x)),
}
_WIDER_THAN_REAL = ("complex", "extended_real")


def _refusal(fact: str) -> Unreadable:
    return Unreadable(f"it is {fact}, which the language cannot say")


def _conditions(symbol: Any) -> list[Callable[[Term], Term]]:
    """Formulas for the assumptions of a Symbol or an IndexedBase. One with none is taken to be real.

    Refuses an assumption that they cannot express, such as `prime`.
    """
    facts = symbol.assumptions0
    if not facts.get("real") and (wider := [fact for fact in _WIDER_THAN_REAL if facts.get(fact)]):
        raise _refusal(f"{wider[0]}, but not real")
    if refused := [fact for fact in ("real", "finite", "commutative") if facts.get(fact) is False]:
        raise _refusal("imaginary" if facts.get("imaginary") else f"not {refused[0]}")
    real = sympy.Dummy(**{**facts, "real": True}).assumptions0
    found: dict[str, Callable[[Term], Term]] = {}
    for group in (_SIGNS,) if real.get("zero") else (_SIGNS, _KINDS):
        found |= [(fact, formula) for fact, formula in group.items() if real.get(fact)][:1]
    said = sympy.Dummy(
        **dict.fromkeys([*found, "integer" if real.get("integer") else "real"], True)
    ).assumptions0
    if unsaid := sorted((not holds, fact) for fact, holds in facts.items() if said.get(fact) is not holds):
        is_denied, fact = unsaid[0]
        raise _refusal(f"not {fact}" if is_denied else fact)
    return list(found.values())


def own_assumptions(name: str, named: Any, formulas: Sequence[Term], walker: Walker) -> Iterator[Term]:
    """What a symbol assumes of itself. A family assumes it of each member that the formulas use."""
    if isinstance(named, sympy.Idx):
        for low, high in ((named.lower, named), (named, named.upper)):
            if all(end is not None and not end.is_infinite for end in (low, high)):
                yield walker.read(low) <= walker.read(high)
        named = named.label
    for condition in _conditions(named):
        if isinstance(named, sympy.IndexedBase):
            yield from [found for formula in formulas for found in _of_members(name, condition, formula)]
        else:
            yield condition(walker.read(named))


def _of_members(name: str, condition: Callable[[Term], Term], term: Term, *outer: Term) -> Iterator[Term]:
    """For `sum(i in 1..n: a[i])` and a positive a, this gives `forall i in 1..n: a[i] > 0`."""
    if all(known.name != name for known in term.symbols):
        return
    for part in term.args[:-1] if term.op in BINDERS else term.args:
        yield from _of_members(name, condition, part, *outer)
    if term.op == "symbol" and term.value.name == name:
        yield _where_defined(term, condition(term))
    elif term.op in BINDERS:
        variable, body = unbind(term, *outer)
        ends = term.args if term.op == "sum" else index_range(term, variable)
        for inner in _of_members(name, condition, body, variable, *outer):
            if variable.value not in inner.symbols:
                yield inner
            elif ends is None:
                yield bind("forall", variable, inner)
            else:
                ranged = bind("forall", variable, implies(between(ends[0], variable, ends[1]), inner))
                yield _where_defined(ends[0] + ends[1], ranged)


def _where_defined(term: Term, formula: Term) -> Term:
    """The formula, assumed only where the term is defined, so that it does not exclude the other points."""
    return formula if defined(term) is TRUE else implies(defined(term), formula)
