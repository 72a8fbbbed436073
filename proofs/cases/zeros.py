"""Hypotheses that leave only zeros, so that a bound follows because there is nothing to bound.

With a wrong sign in `sum(t in 1..T: y[t]) <= 0`, losses y[t] >= 0 are all 0. A claim that is an equation or a
sign, such as `y[1] <= 0`, is taken to be about just that, and so is a hypothesis that has `== 0`.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from deltaphi.proofs.cases.needs import Need
from deltaphi.proofs.kernel.printing import index_range
from deltaphi.proofs.kernel.statement import Statement
from deltaphi.proofs.kernel.terms import (
    BINDERS,
    COMPARISONS,
    ZERO,
    Symbol,
    Term,
    between,
    bind,
    is_variable,
    make,
    subterms,
    unbind,
)
from deltaphi.proofs.language.printing import show
from deltaphi.proofs.language.slips import conclusions


class Use(NamedTuple):
    """A term of the statement, with the path to it as in a `Need`."""

    path: tuple[Term, ...]
    term: Term

    @property
    def vanishes(self) -> Term:
        """That the term is 0 all along the path."""
        formula = make("==", self.term, 0)
        for step in reversed(self.path):
            formula = make("implies", step, formula) if step.formula else bind("forall", step, formula)
        return formula


class Quantity(NamedTuple):
    """A family, or the two sides of the claim, with every use that the statement makes of it."""

    name: str
    uses: tuple[Use, ...]

    @property
    def exists(self) -> Term:
        """That some use has a member in its ranges."""
        return make("or", *dict.fromkeys(Need(use.path).formula for use in self.uses))

    @property
    def varies(self) -> Term:
        """That some use is not 0."""
        return make("or", *[Need((*use.path, make("!=", use.term, 0))).formula for use in self.uses])

    @property
    def vanishes(self) -> Term:
        """That every use is 0."""
        return make("and", *[use.vanishes for use in self.uses])


def quantities(statement: Statement) -> list[Quantity]:
    """What must not be forced to 0: each family under a range, and the two sides of the claim."""
    assumed = (*statement.given, *statement.trusted)
    bounds = [
        it for it in conclusions(statement.claim) if it.op in ("<", "<=", ">", ">=") and ZERO not in it.args
    ]
    if not bounds:
        return []
    whole, scope = make("and", *assumed), make("and", statement.claim, *assumed)
    free = whole.symbols - set_to_zero(whole, statement)
    uses: defaultdict[Symbol, dict[Use, None]] = defaultdict(dict)
    for use in _uses(scope, (), scope):
        uses[use.term.value][use] = None
    found = [
        Quantity(f"every member of {family.name}", tuple(listed))
        for family, listed in uses.items()
        if family in free and any(use.path for use in listed)
    ]
    for node in subterms(whole):
        # An integer that is compared with a fraction, as in `eta <= 1/2`, may have been declared by mistake.
        if node.op in COMPARISONS and any(side.op == "number" and not side.integer for side in node.args):
            found += [
                Quantity(f"the integer {show(side)}", (Use((), side),))
                for side in node.args
                if is_variable(side) and side.integer and side.value in free
            ]
    if bounds == [statement.claim]:
        left, right = statement.claim.args
        are_limited = all(side.symbols & free for side in (left, right))
        if are_limited and left.symbols != right.symbols and statement.claim.symbols & whole.symbols <= free:
            found.append(Quantity(f"both {show(left)} and {show(right)}", (Use((), left), Use((), right))))
    return found


def set_to_zero(hypotheses: Term, statement: Statement) -> set[Symbol]:
    """The symbols that these hypotheses of the statement put in an equation with 0.

    A start such as `w[1, i] == 0` counts only if the statement speaks of no later member of w.
    """
    equations = make("and", *[node for node in subterms(hypotheses) if node.op == "==" and ZERO in node.args])
    whole = make("and", statement.claim, *statement.given, *statement.trusted)
    return _past_the_start(equations) | (equations.symbols - _past_the_start(whole))


def _past_the_start(term: Term) -> set[Symbol]:
    """The symbols that occur with no number as an index."""
    members = [node for node in subterms(term) if node.op == "symbol"]
    return {node.value for node in members if all(index.op != "number" for index in node.args)}


def _uses(term: Term, path: tuple[Term, ...], scope: Term) -> Iterator[Use]:
    if term.op in BINDERS:
        variable, body = unbind(term, scope, *path)
        if ranged := (*term.args[:2], body) if term.op == "sum" else index_range(term, variable):
            guards, body = [between(ranged[0], variable, ranged[1])], ranged[2]
        elif body.op == "implies" and not any(known.arity for known in body.args[0].symbols):
            guards, body = [body.args[0]], body.args[1]
        else:
            guards = []
        yield from _uses(body, (*path, variable, *guards), scope)
    elif term.op == "symbol" and term.args:
        yield Use(path, term)
    elif any(known.arity for known in term.symbols):
        for argument in term.args:
            yield from _uses(argument, path, scope)
