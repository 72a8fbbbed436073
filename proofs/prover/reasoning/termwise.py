"""Closes a comparison of sums by proving a comparison for each index and adding these up.

What stands outside the sums is shared out among the terms. For example, `sum(i in 1..n: x[i]) <= n*c` with
`n >= 0` is reduced to `x[i] <= c` for each i in 1..n.
"""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.calculus import derivative
from deltaphi.proofs.kernel.normal import normal
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import ONE, ZERO, Term, between, body_at, make, substitute, subterms
from deltaphi.proofs.prover import core
from deltaphi.proofs.prover.analysis.derived import side
from deltaphi.proofs.prover.core.atoms import atoms_of
from deltaphi.proofs.prover.logic import restated
from deltaphi.proofs.prover.reasoning.nearby import is_plausible
from deltaphi.proofs.prover.reasoning.tasks import Task
from deltaphi.proofs.prover.relevance.knowledge import Inside, instances
from deltaphi.proofs.prover.relevance.neighbourhood import has_sum
from deltaphi.proofs.prover.relevance.series import primitives
from deltaphi.proofs.prover.relevance.signs import masses
from deltaphi.proofs.prover.relevance.totals import SIGNS, added_up, potential, summation
from deltaphi.proofs.prover.relevance.values import met, spread
from deltaphi.proofs.prover.sums import laws
from deltaphi.proofs.prover.sums.aggregates import is_aggregate
from deltaphi.proofs.prover.sums.rewriting import (
    cofactor,
    divided,
    monomials,
    moved,
    outer_atoms,
    product,
    relation,
    replaced,
    total,
    varies,
)

# How much of the rest goes with the second of two families with known totals.
_MIXTURES = [Fraction(top, bottom) for top, bottom in ((0, 1), (1, 1), (1, 2), (1, 3), (2, 3))]


class Opened(NamedTuple):
    """A term as `sum(term) + rest` over one range. `sums` are those that went into the term."""

    inside: Inside
    term: Term
    rest: Term
    sums: tuple[Term, ...]


class Proposal(NamedTuple):
    """A candidate for the term whose sign is proved at each index.

    If `telescoping` is a potential Phi, the term includes `Phi[i + 1] - Phi[i]`.
    """

    term: Term
    telescoping: Term = ZERO


def _openings(task: Task, whole: Term) -> Iterator[Opened]:
    """Ways to write a term as one sum plus a rest, such as `sum(x[i] - y[i])` for `sum(x[i]) - sum(y[i])`.

    Each range gives its own. In a product of two sums, one is treated as a constant.
    """
    totals = [atom for atom in atoms_of(whole) if atom.op == "sum" and not is_aggregate(atom)]
    for ends, _ in Counter(atom.args[:2] for atom in totals).most_common():
        inside, ours = task.known.inside(*ends), [atom for atom in totals if atom.args[:2] == ends]
        groups = [[atom for atom in factors if atom in ours] for _, factors in monomials(whole)]
        repeated = Counter(atom for group in groups if len(group) > 1 for atom in group)
        is_nested = any(
            atom in atoms_of(outer) for outer in outer_atoms(whole) for atom in ours if outer is not atom
        )
        for kept in [[atom] for atom, _ in repeated.most_common(2)] or [[]]:
            if opened := _linear(inside, whole, [atom for atom in ours if atom not in kept]):
                yield opened
        is_running = any(part.op == "sum" and part.args[1].loose for part in subterms(whole))
        if (repeated or is_nested) and not is_running and relation(task.formula) != "==":
            yield _tangent(inside, whole, ours)


def _linear(inside: Inside, whole: Term, sums: Sequence[Term]) -> Opened | None:
    terms, rest, opened = [], [], dict[Term, None]()
    for coefficient, factors in monomials(whole):
        atom = next((atom for atom in factors if atom in sums), None)
        if atom is None:
            rest.append(make("*", coefficient, *factors))
        else:
            terms.append(coefficient * cofactor(product(factors), atom) * body_at(atom, inside.index))
            opened[atom] = None
    return Opened(inside, total(terms), total(rest), tuple(opened)) if terms else None


def _tangent(inside: Inside, whole: Term, sums: Sequence[Term]) -> Opened:
    """The tangent plane of the goal, as a function of its sums, at the values that they have."""
    hole, slopes = inside.fresh("_s", False), {}
    for atom in sums:
        slopes[atom] = substitute(derivative(replaced(whole, atom, hole), hole), {hole: atom})
    term = total([slope * body_at(atom, inside.index) for atom, slope in slopes.items()])
    return Opened(
        inside, term, normal(whole - total([slope * atom for atom, slope in slopes.items()])), tuple(sums)
    )


def _share(opened: Opened) -> Term:
    """Each term's share of what stands outside the sums: c, if that is `n*c` and the range is 1..n."""
    for coefficient, factors in monomials(normal(opened.inside.high - opened.inside.low)):
        if len(factors) == 1:
            return normal(cofactor(opened.rest, factors[0]) / coefficient)
    return ZERO


def _proposals(opened: Opened) -> Iterator[Proposal]:
    """Candidates for the term to bound: with a share of the rest, a potential's change, or both."""
    inside, term, rest, sums = opened
    known, count = inside.outside, normal(inside.high - inside.low + 1)
    shares = dict.fromkeys([_share(opened), ZERO])
    found = [mass for atom in sums for mass in masses(known, atom)]
    weights = list(dict.fromkeys(normal(body_at(m.total, inside.index) / m.amount) for m in found))[:2]
    if known.shows(count > 0):
        weights.append(normal(1 / count))
    if not any(atom.op == "sum" and atom.args[:2] != (inside.low, inside.high) for atom in outer_atoms(rest)):
        shares |= dict.fromkeys(normal(rest * weight) for weight in weights)
    for share in shares:
        yield Proposal(term + share)
    for telescoping in dict.fromkeys(_potentials(opened)):
        change = moved(telescoping, inside.index, inside.index + 1) - telescoping
        yield Proposal(term + next(iter(shares)) + change, telescoping)
    for slope in dict.fromkeys(_slopes(opened)):
        for first, second in itertools.pairwise(weights[:2]):
            for part, direction in itertools.product(
                _MIXTURES if has_sum(rest) else _MIXTURES[:1], (slope, -slope)
            ):
                yield Proposal(term + rest * first + (direction + part * rest) * (second - first))


def _slopes(opened: Opened) -> Iterator[Term]:
    """For each logarithm or root in a sum's term, its slope at 1 times its factor: 3/2 for `3*sqrt(x[i])`."""
    for coefficient, factors in monomials(opened.term):
        constant = product(
            [coefficient, *[atom for atom in factors if not varies(atom, opened.inside.index)]]
        )
        for atom in factors:
            if varies(atom, opened.inside.index) and atom.op in ("log", "log2", "sqrt"):
                yield normal(constant / {"log": ONE, "log2": make("log", 2), "sqrt": ONE + 1}[atom.op])


def _potentials(opened: Opened) -> Iterator[Term]:
    """Candidates for a potential Phi, whose difference `Phi[i + 1] - Phi[i]` is added to each term."""
    inside, index = opened.inside, opened.inside.index
    term = normal(opened.term)
    yield from primitives(inside, term)
    for atom in [atom for atom in atoms_of(term) if varies(atom, index)]:
        if atom.op in ("abs", "max", "min") and (found := potential(atom.args[0], index)) is not ZERO:
            yield from (found, normal(-found))
        for each in instances(inside, atom) if atom.args else ():
            if each.claim.op in SIGNS:
                yield from _like(inside, term, each.claim.args[0], each.claim.op == "==")


def _like(inside: Inside, term: Term, fact: Term, is_equation: bool) -> Iterator[Term]:
    """Potentials that a fact about one index suggests, scaled to match the term."""
    index = inside.index
    found = potential(fact, index)
    if found is not ZERO:
        steady = spread(inside, fact - moved(found, index, index + 1) + found).new
        for atom in outer_atoms(steady):
            if atom.args and varies(atom, index) and atom in outer_atoms(term):
                scale = divided(cofactor(term, atom), cofactor(steady, atom))
                if scale is not None and not varies(scale, index):
                    yield normal(scale * found)
    elif not is_equation and any(atom.op == "sum" and atom.args[1] is index for atom in outer_atoms(fact)):
        # The fact is about a running total, and the term weights what that total gains.
        gain = total(
            [
                c * cofactor(product(factors), a) * body_at(a, index)
                for c, factors in monomials(fact)
                for a in factors
                if a.op == "sum"
            ]
        )
        if (weight := divided(term, gain)) is not None:
            yield moved(-weight * fact, index, index - 1)


def termwise(task: Task) -> Theorem | None:
    """Closes a comparison of sums by proving one for each term, with the whole prover.

    What stands outside the sums is shared out equally, or in proportion to a family with a known total. A
    potential may be added that telescopes. A goal that is not linear in its sums is replaced by its tangent
    plane, which gives the inequalities of Jensen, Hölder and Gibbs.

    Example: `sum(i in 1..n: log(x[i]))/n <= log(sum(i in 1..n: x[i])/n)` given `n >= 1`,
    `forall i in 1..n: x[i] > 0` for integer `n`.
    """
    if not task.is_comparison:
        return None
    whole, kind = spread(task.known, side(task.formula)), relation(task.formula)
    for opened in _openings(task, whole.new):
        for proposal in dict.fromkeys(Proposal(normal(p.term), p.telescoping) for p in _proposals(opened)):
            if found := _compare(task, opened.inside, proposal, whole.new, kind):
                return whole.backwards(found)
        if kind != "==" and (found := _by_one_term(task, opened, kind)):
            return whole.backwards(restated(found, make(kind, whole.new, 0)))
    return None


def _subtask(task: Task, formula: Term, inside: Inside) -> Task | None:
    """The goal for one term. Unless it has sums of its own, numbers may show that it is not worth trying."""
    inner = task.then(formula, inside)
    if task.allowance and any(
        atom.op == "sum" and varies(atom, inside.index) for atom in atoms_of(normal(formula))
    ):
        return None if inside.doubts(formula) else inner.afresh()
    return inner.scalar() if is_plausible(inner.scalar()) else None


def _leftover(task: Task, formula: Term, inside: Inside) -> Task | None:
    """The goal for what remains once the terms are added up. None if numbers show it not worth trying."""
    outer = task.then(formula)
    ends = inside.low, inside.high
    if task.allowance and any(
        atom.op == "sum" and atom.args[:2] != ends for atom in outer_atoms(side(formula))
    ):
        return outer.afresh()
    outer = replace(outer.scalar(), least_radius=2)
    return outer if is_plausible(outer) else None


def _compare(task: Task, inside: Inside, proposal: Proposal, whole: Term, kind: str) -> Theorem | None:
    """Prove `whole kind 0` from the sign of the proposed term at each index, and that of what is left."""
    term, telescoping = proposal
    weak = "==" if kind == "==" else ">="
    if (each := _subtask(task, make(weak, term, 0), inside)) is None:
        return None
    left = normal(whole - summation(inside, term, telescoping).conclusion.args[1])
    options = [(weak, kind)]
    if kind == ">" and task.known.shows(inside.low <= inside.high):
        options.append((">", ">="))
    for inner, outer in options:
        rest = _leftover(task, make(outer, left, 0), inside)
        shown = rest and rest.prove()
        pointwise = shown and each.then(make(inner, term, 0)).prove()
        if shown and pointwise:
            summed = added_up(inside, pointwise, telescoping)[0]
            return rules.arithmetic(make(kind, whole, 0), [(ONE, [summed]), (ONE, [shown])])
    return None


def _by_one_term(task: Task, opened: Opened, kind: str) -> Theorem | None:
    """Prove `sum + rest >= 0` from `term[k] + rest >= 0` at a fixed index k, if no term is negative."""
    inside, term, rest, _ = opened
    places = [
        index for index in task.known.indices if task.known.shows(between(inside.low, index, inside.high))
    ]
    if not places or (each := _subtask(task, term >= 0, inside)) is None:
        return None
    for place in places:
        enough = task.then(make(kind, moved(term, inside.index, place) + rest, 0)).scalar().prove()
        if enough and (pointwise := each.prove()):
            law = laws.applied(laws.proved_law("term"), *inside.ends, pointwise, {laws.k: place}, f=term)
            below = met(task.known, rules.conjunct(law, 1))
            equation = summation(inside, term)
            goal = make(kind, equation.conclusion.args[1] + rest, 0)
            return below and core.prove([below, enough, equation], goal, task.budget, 0)
    return None
