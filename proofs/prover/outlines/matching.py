"""Matching a cited theorem against a goal, to find the terms to put for the theorem's symbols.

For example, the claim `log(x) <= x - 1` matches the goal `log(a*b) <= a*b - 1` with `a*b` for x.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import TypeAlias

from deltaphi.proofs.kernel.normal import normal
from deltaphi.proofs.kernel.terms import (
    BINDERS,
    FUNCTIONS,
    Symbol,
    Term,
    body_at,
    fresh,
    is_variable,
    substitute,
    subterms,
    symbol,
)
from deltaphi.proofs.prover.core.triggers import linear

# For each symbol of the theorem, the variables that stand for its indices, and its value.
Bindings: TypeAlias = dict[Symbol, tuple[tuple[Term, ...], Term]]


def as_values(bindings: Bindings) -> Mapping[Term, Term]:
    """The bindings as the kernel's `instantiate` takes them."""
    return {
        symbol(known.name, *parameters, integer=known.integer): value
        for known, (parameters, value) in bindings.items()
    }


def _landmarks(formula: Term) -> list[Term]:
    """The sums, functions and powers in a formula, the largest first."""
    kinds = ("sum", "^", "min", "max", *FUNCTIONS)
    return sorted((t for t in subterms(formula) if t.op in kinds and not t.loose), key=lambda t: -t.size)


def match(conclusion: Term, goal: Term, given: Bindings) -> Bindings | None:
    """Extend `given` so that the conclusion becomes the goal, or return None if no match is found."""
    return _match(conclusion, goal, given, ())


def landmark_matches(conclusion: Term, goal: Term, given: Bindings) -> Iterator[Bindings]:
    """Ways to extend `given` by matching the conclusion's sums, functions and powers with the goal's."""
    return _match_all(_landmarks(conclusion), _landmarks(goal), given)


def _match_all(patterns: Sequence[Term], targets: Sequence[Term], bindings: Bindings) -> Iterator[Bindings]:
    open_patterns = [pattern for pattern in patterns if not pattern.symbols <= bindings.keys()]
    if not open_patterns:
        yield bindings
        return
    found = [more for t in targets if (more := _match(open_patterns[0], t, bindings, ())) is not None]
    for extended in found or [bindings]:
        yield from _match_all(open_patterns[1:], targets, extended)


def _match(pattern: Term, term: Term, bindings: Bindings, bound: tuple[Term, ...]) -> Bindings | None:
    """`bound` holds the variables of the binders entered so far, which stand for themselves."""
    local = {variable.value for variable in bound}
    unknown = pattern.symbols - local - bindings.keys()
    if pattern.formula != term.formula:
        return None
    if not unknown:
        return bindings if normal(substitute(pattern, as_values(bindings))) is normal(term) else None
    if pattern.op == "symbol" and all(map(is_variable, pattern.args)) and set(pattern.args) <= set(bound):
        escapes = local.difference(index.value for index in pattern.args) & term.symbols
        fits = (
            not escapes
            and (term.integer or not pattern.integer)
            and len(set(pattern.args)) == len(pattern.args)
        )
        return bindings | {pattern.value: (pattern.args, term)} if fits else None
    if len(unknown) == 1 and not pattern.formula and not (only := next(iter(unknown))).arity:
        variable = symbol(only.name, integer=only.integer)
        if (line := linear(pattern, variable)) is not None:
            value = normal((term - substitute(line[1], as_values(bindings))) / line[0])
            return _match(variable, value, bindings, bound)
    if (pattern.op, pattern.value, len(pattern.args)) != (term.op, term.value, len(term.args)):
        return None
    pairs = [(left, right, bound) for left, right in zip(pattern.args, term.args, strict=True)]
    if pattern.op in BINDERS:
        index = fresh("_k", pattern.value, pattern, term, *bound)
        pairs[-1] = (body_at(pattern, index), body_at(term, index), (*bound, index))
    # A part such as f[i + 1] can only be compared once another part, f[i], has told what f is.
    while pairs:
        attempts = ((pair, _match(pair[0], pair[1], bindings, pair[2])) for pair in pairs)
        matched = next(((pair, result) for pair, result in attempts if result is not None), None)
        if matched is None:
            return None
        pairs.remove(matched[0])
        bindings = matched[1]
    return bindings
