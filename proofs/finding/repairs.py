"""For a refuted claim, the `find` commands that would mend it: a looser constant, or a narrower range."""

import shlex
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from deltaphi.proofs.evaluation import Undefined, enclose
from deltaphi.proofs.kernel.printing import show
from deltaphi.proofs.kernel.statement import Statement
from deltaphi.proofs.kernel.terms import BINDERS, Term, fresh, make, number, rebuild, substitute
from deltaphi.proofs.language import parse_claim
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.refuter.families import has_families
from deltaphi.proofs.refuter.witnesses import is_refuted
from deltaphi.reference.errors import InputError

_INEQUALITIES = ("<", "<=", ">=", ">")
_MOST_SIZE = 200


class _Opening(NamedTuple):
    """A formula with an unknown in one place, and the value that stood there."""

    formula: Term
    former: Fraction


def repairs(statement: Statement, budget: Budget) -> tuple[str, ...]:
    """At most two `find` commands: one that loosens a constant, and one that narrows a range.

    A command is offered only if, at some trial value of its unknown, the refuter finds no counterexample.
    """
    formulas = (statement.claim, *statement.given)
    if has_families(statement) or not statement.claim.symbols or sum(it.size for it in formulas) > _MOST_SIZE:
        return ()
    constant, bound = fresh("c", False, *formulas), fresh("b", False, *formulas)
    claims = [*_constants(statement.claim, constant), *_coefficients(statement.claim, constant)]
    loosened = [(statement._replace(claim=formula), former) for formula, former in claims]
    narrowed = [
        (statement._replace(given=tuple(formula if it is given else it for it in statement.given)), former)
        for given in statement.given
        for formula, former in _ends(given, bound)
    ]
    commands = []
    for unknown, options in ((constant, loosened), (bound, narrowed)):
        share = budget.part(budget.left / (1 if unknown is bound else 1.5))
        found = (_command(opened, unknown, former, share) for opened, former in options if share.left > 0)
        commands += [command for command in [next(filter(None, found), None)] if command]
    return tuple(commands)


def _value(term: Term) -> Fraction | None:
    if term.symbols or term.formula or term.loose:
        return None
    with suppress(Undefined):
        if (value := enclose(term, {})) is not None:
            return value.lower.limit_denominator(10**6)
    return None


def _inside(term: Term, position: int, openings: Iterator[_Opening]) -> Iterator[_Opening]:
    for part, former in openings:
        yield _Opening(rebuild(term, (*term.args[:position], part, *term.args[position + 1 :])), former)


def _constants(term: Term, unknown: Term) -> Iterator[_Opening]:
    """The term with the unknown for each of its constants in turn, except 0 and 1 and those in functions."""
    if (value := _value(term)) is not None:
        if value not in (0, 1):
            yield _Opening(unknown, value)
    elif term.op == "/" and (divisor := _value(term.args[1])):
        yield _Opening(unknown * term.args[0], 1 / divisor)
    elif term.op in ("and", "implies", "+", "*", "/", "neg", "exp", *_INEQUALITIES):
        first = 1 if term.op == "implies" else 0  # A premise stays as it is.
        for position in reversed(range(first, len(term.args))):
            yield from _inside(term, position, _constants(term.args[position], unknown))


def _coefficients(term: Term, unknown: Term) -> Iterator[_Opening]:
    """The term with the unknown as a factor of each summand in turn, and at last as a summand."""
    if term.op in ("and", "implies", "+", "neg", *_INEQUALITIES):
        first = 1 if term.op == "implies" else 0
        for position in reversed(range(first, len(term.args))):
            yield from _inside(term, position, _coefficients(term.args[position], unknown))
        if term.op in _INEQUALITIES:
            yield _Opening(make(term.op, term.args[0], term.args[1] + unknown), Fraction(0))
    elif not term.formula and term.op not in BINDERS:
        value = _value(term)
        yield _Opening(unknown * term, Fraction(1)) if value is None else _Opening(unknown, value)


def _ends(given: Term, unknown: Term) -> Iterator[_Opening]:
    """A hypothesis with the unknown for each constant end of a range in turn."""
    for position in reversed(range(len(given.args))):
        if given.op == "and":
            yield from _inside(given, position, _ends(given.args[position], unknown))
        elif given.op in _INEQUALITIES and (value := _value(given.args[position])) is not None:
            yield from _inside(given, position, iter([_Opening(unknown, value)]))


def _command(opened: Statement, unknown: Term, former: Fraction, budget: Budget) -> str | None:
    """The command, if the refuter finds a case but no fault at some other value of the unknown."""
    size = abs(former) or Fraction(1)
    for stride in (Fraction(1, 2), Fraction(-1, 2), Fraction(-9, 10), Fraction(9, 10), -2, 20, -20):
        values = {unknown: number(former + stride * size)}
        moved = opened._replace(
            given=tuple(substitute(it, values) for it in opened.given), claim=substitute(opened.claim, values)
        )
        if not is_refuted(moved, budget, 1) and is_refuted(moved._replace(claim=make("or")), budget, 0):
            return _written(opened, unknown, least=stride > 0) if budget.left > 0 else None
    return None


def _written(opened: Statement, unknown: Term, least: bool) -> str | None:
    formulas = (opened.claim, *opened.given)
    claim, *given = [show(formula, *formulas) for formula in formulas]
    integers = sorted({known.name for formula in formulas for known in formula.symbols if known.integer})
    try:
        parse_claim(claim, given, integers)
    except InputError:  # The new name may make the text ambiguous.
        return None
    options = [*[("--given", it) for it in given], *[("--integer", it) for it in integers]]
    options.append(("--least" if least else "--greatest", show(unknown)))
    return shlex.join(["deltaphi", "find", claim, *[word for option in options for word in option]])
