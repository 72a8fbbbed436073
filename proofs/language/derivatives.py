"""Detecting uses of `diff` that probably do not mean what was intended. Each check gives a message or None.

The kernel holds every other symbol fixed, and differentiates only after each `let` is written out.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from deltaphi.proofs.kernel.terms import ZERO, Symbol, Term, subterms


def _derivatives(term: Term) -> Iterator[tuple[Term, Term]]:
    for node in subterms(term) if term.derives else ():
        if node.op == "diff":
            yield node.args[0], node.args[1]


def capture(value: Term, arguments: Mapping[Term, Term]) -> str | None:
    """A message if a `let` is applied to an argument that mentions the variable of a `diff` inside it.

    With `let g(a) = diff(a*x, x)`, `g(x)` could mean `x` or `2*x`.
    """
    for body, variable in _derivatives(value):
        for parameter, argument in arguments.items():
            if parameter.value in body.symbols and variable.value in argument.symbols:
                return (
                    f"the value for {parameter} mentions {variable}, so it may or may not be differentiated; "
                    "write this derivative out"
                )
    return None


def of_a_constant(body: Term, variable: Term) -> str | None:
    """A message if the body has variables but not this one: `diff(Phi, t)` looks like a rate, but is 0."""
    if body.symbols and variable.value not in body.symbols:
        return (
            f"the term does not hold {variable}, so this derivative is 0; write the term as a formula in "
            f"{variable}, such as a differential equation's solution, or name its rate as a variable"
        )
    return None


def _solved_for(side: Term, other: Term) -> list[Symbol]:
    """What one side of an equation gives a value to: y in `y == x^2` and `2*y == x`, both in `p + q == 1`."""
    if side.op == "symbol":
        return [side.value]
    if other.op == "symbol" or ZERO in (side, other) or not _is_linear(side):
        return []
    return sorted(known for known in side.symbols if not known.integer)


def _is_linear(term: Term) -> bool:
    varying = [part for part in term.args if part.symbols]
    scaled = (term.op == "*" and len(varying) == 1) or (term.op == "/" and not term.args[1].symbols)
    return term.op == "symbol" or ((scaled or term.op in ("+", "neg")) and all(map(_is_linear, varying)))


def held_fixed(assumptions: Sequence[Term], formulas: Iterable[Term]) -> tuple[int, str] | None:
    """Find an assumption that makes a symbol depend on the variable of a `diff` that holds it fixed.

    Under `y == x^2`, `diff(y, x)` would still be 0. Returns the assumption's position and a message.
    """
    taken = dict.fromkeys(pair for formula in formulas for pair in _derivatives(formula))
    equations = [
        (place, tied, node.symbols)
        for place, assumption in enumerate(assumptions if taken else ())
        for node in subterms(assumption)
        if node.op == "=="
        for side, other in (node.args, node.args[::-1])
        for tied in _solved_for(side, other)
    ]
    users: dict[Symbol, list[tuple[int, Symbol]]] = {}
    for place, tied, mentioned in equations:
        for known in mentioned:
            users.setdefault(known, []).append((place, tied))
    for body, variable in taken:
        reached, waiting = {variable.value}, [variable.value]
        while waiting:
            for place, tied in users.get(waiting.pop(), ()):
                if tied in reached:
                    continue
                if tied in body.symbols:
                    return place, (
                        f"this makes {tied.name} depend on {variable}, but diff holds it fixed; "
                        "write its value inside diff, or for a partial derivative write this as ... == 0"
                    )
                reached.add(tied)
                waiting.append(tied)
    return None
