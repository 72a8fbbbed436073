"""Uses of `diff` whose author likely means another derivative. Each function gives the cause, or None.

The kernel holds every other symbol fixed, and differentiates only after each `let` is written out.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from deltaphi.proofs.kernel.terms import Symbol, Term, subterms


def _derivatives(term: Term) -> Iterator[tuple[Term, Term]]:
    for node in subterms(term) if term.derives else ():
        if node.op == "diff":
            yield node.args[0], node.args[1]


def capture(value: Term, arguments: Mapping[Term, Term]) -> str | None:
    """With `let g(a) = diff(a*x, x)`, `g(x)` may be x or 2*x."""
    for body, variable in _derivatives(value):
        for parameter, argument in arguments.items():
            if parameter.value in body.symbols and variable.value in argument.symbols:
                return (
                    f"the value for {parameter} mentions {variable}, so it may or may not be differentiated; "
                    "write this derivative out"
                )
    return None


def of_a_constant(body: Term, variable: Term) -> str | None:
    """`diff(Phi, t)` looks like the rate at which Phi changes, but is 0."""
    if body.symbols and variable.value not in body.symbols:
        return (
            f"the term does not hold {variable}, so this derivative is 0; write the term as a formula in "
            f"{variable}, such as a differential equation's solution, or name its rate as a variable"
        )
    return None


def held_fixed(assumptions: Sequence[Term], formulas: Iterable[Term]) -> tuple[int, str] | None:
    """Under `y == x^2`, `diff(y, x)` is 0. Also gives the position of the assumption that ties the two."""
    taken = dict.fromkeys(pair for formula in formulas for pair in _derivatives(formula))
    equations = [
        (place, side.value, other.symbols)
        for place, assumption in enumerate(assumptions if taken else ())
        for node in subterms(assumption)
        if node.op == "=="
        for side, other in (node.args, node.args[::-1])
        if side.op == "symbol"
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
