"""Proving atoms equal because their arguments are: `x[i] == x[j]` from `i == j`."""

from functools import cache
from typing import NamedTuple

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import normal
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import ONE, Term, equal, fresh, make, rebuild, substitute, subterms
from deltaphi.proofs.prover.logic import congruent


class Likeness(NamedTuple):
    """Two atoms as one term with holes: `x[i]` and `x[j]` are `x[h]`, with the hole `(h, i, j)`."""

    context: Term
    holes: tuple[tuple[Term, Term, Term], ...]


@cache
def family(atom: Term) -> object:
    """A key shared by atoms that equal arguments would make equal, such as `x[i]` and `x[j]`.

    None for a variable, and for `if`, `abs`, `min` and `max`, whose axioms already fix their values.
    """
    if not atom.args or atom.op in ("if", "abs", "min", "max"):
        return None
    if atom.op == "sum":
        return frozenset(known for known in atom.args[2].symbols if known.arity)
    return atom.op, atom.value


def _indices(body: Term) -> set[Term]:
    return {index for term in subterms(body) if term.op == "symbol" for index in term.args if not index.loose}


def _with_index(term: Term, index: Term, hole: Term) -> Term:
    args = [
        hole if term.op == "symbol" and arg is index else _with_index(arg, index, hole) for arg in term.args
    ]
    return rebuild(term, tuple(args))


@cache
def likeness(first: Term, second: Term) -> Likeness | None:
    """How two atoms of one family differ. The bodies of sums may differ in one index."""
    holes: list[tuple[Term, Term, Term]] = []

    def hole(left: Term, right: Term) -> Term:
        variable = fresh("h", left.integer and right.integer, first, second, *[made for made, _, _ in holes])
        holes.append((variable, left, right))
        return variable

    args = []
    for position, (left, right) in enumerate(zip(first.args, second.args, strict=True)):
        if left is right:
            args.append(left)
        elif first.op == "sum" and position == 2:
            ours, theirs = _indices(left), _indices(right)
            options = [(a, b) for a in ours - theirs for b in theirs]
            fitting = [(a, b) for a, b in options if normal(_with_index(left, a, b)) is right]
            if not fitting:
                return None
            index, other = min(fitting, key=lambda pair: (pair[0].serial, pair[1].serial))
            args.append(_with_index(left, index, hole(index, other)))
        else:
            args.append(hole(left, right))
    return Likeness(rebuild(first, tuple(args)), tuple(holes))


def equal_if_alike(alike: Likeness) -> Theorem:
    """If the atoms agree at every hole, they are equal."""
    agreement = rules.assume(make("and", *[equal(left, right) for _, left, right in alike.holes]))
    filled = {variable: left for variable, left, _ in alike.holes}
    first, links = substitute(alike.context, filled), []
    for position, (variable, _, right) in enumerate(alike.holes):
        context = substitute(alike.context, filled | {variable: variable})
        links.append((ONE, [congruent(rules.conjunct(agreement, position), variable, context)]))
        filled[variable] = right
    same = rules.arithmetic(equal(first, substitute(alike.context, filled)), links)
    return rules.discharge(agreement.conclusion, same)
