"""Gathering facts outwards from a goal, and dropping those that cannot help it."""

import heapq
import math
from collections.abc import Callable, Iterable
from functools import cache
from itertools import count

from deltaphi.proofs.kernel.normal import normal
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import TRUE, Term, is_variable
from deltaphi.proofs.prover.analysis.integers import power_steps
from deltaphi.proofs.prover.core.atoms import atoms_of
from deltaphi.proofs.prover.relevance import pairs, regrouping, schwarz, series
from deltaphi.proofs.prover.relevance.knowledge import Instance, Knowledge, instances, is_matched, remembered
from deltaphi.proofs.prover.relevance.pruning import useful
from deltaphi.proofs.prover.relevance.signs import of_terms, sign
from deltaphi.proofs.prover.relevance.totals import summed_facts, summed_rules, triangle
from deltaphi.proofs.prover.relevance.universals import is_compound, is_member, topics
from deltaphi.proofs.prover.relevance.values import value, with_values
from deltaphi.proofs.prover.sums import aggregates, laws, theory
from deltaphi.proofs.prover.sums.aggregates import is_aggregate
from deltaphi.proofs.prover.sums.rewriting import monomials

_MOST_FACTS = 200
_STEP = 0.25
# For each ring: how far it reaches, and for how many atoms facts may have been derived by its end.
_RINGS = ((0, 0), (1.6, 8), (2.6, 20), (3.8, 45), (5.5, 100))


def has_sum(formula: Term) -> bool:
    """Whether a formula in normal form has a sum outside any quantifier."""
    return any(atom.op == "sum" for atom in atoms_of(formula))


@remembered
def _at_once(known: Knowledge, atom: Term) -> list[Theorem]:
    """The facts admitted as soon as an atom is met: signs, simpler forms, and facts on parameters alone."""
    if is_variable(atom):
        return [
            each.theorem
            for rule in known.rules
            if not is_compound(rule.whole)
            for each in known.matching(rule, atom)
        ]
    found = series.of_power(atom) if atom.op == "^" else []
    if atom.op in ("/", "log", "log2", "sqrt", "^"):
        argument = atom.args[1] if atom.op == "/" else atom.args[0]
        found += filter(None, [sign(known, argument)])
    if is_aggregate(atom):
        found += aggregates.facts_about(atom, ())
        if (total := aggregates.factors_added(atom)) is not None and (each := of_terms(known, total)):
            found += aggregates.with_signs(atom, known.inside(*total.args[:2]).ends[0], each)
    elif atom.op == "sum":
        simpler = value(known, atom)
        found += filter(None, [simpler, sign(known, atom)])
        if simpler is None and not known.shows(atom.args[0] <= atom.args[1]):
            found.append(laws.unfolding("sum-empty", atom))
    elif atom.op in ("if", "abs", "min", "max"):
        found += filter(None, [value(known, atom)])
    return found


def _is_simple_sum(known: Knowledge, atom: Term) -> bool:
    return atom.op == "sum" and not is_aggregate(atom) and value(known, atom) is None


def _is_in_range(each: Instance) -> bool:
    """Whether none of an instance's undecided guards is about integer indices alone, as `t <= T` is."""
    return all(is_compound(guard) or not all(a.integer for a in atoms_of(guard)) for guard in each.undecided)


@remembered
def _stated(known: Knowledge, atom: Term) -> list[Theorem]:
    """The instances of rules that have this atom in them, and for a sum its form with known values put in."""
    if is_variable(atom):
        return []
    found = [each.theorem for each in instances(known, atom) if each.direct and _is_in_range(each)]
    return found + list(filter(None, [with_values(known, atom)] if _is_simple_sum(known, atom) else []))


@remembered
def _derived(known: Knowledge, atom: Term) -> list[Theorem]:
    """The facts derived for a sum or an `abs`, and the instances whose index may be out of range."""
    found = [each.theorem for each in instances(known, atom) if each.direct and not _is_in_range(each)]
    if _is_simple_sum(known, atom):
        for source in (
            summed_facts,
            regrouping.by_value_of_index,
            regrouping.by_blocks,
            series.closed_forms,
            series.without_divisor,
        ):
            found += source(known, atom)
        found += filter(None, [theory.swapped(atom)])
        found += filter(None, [regrouping.by_stretches(known, atom), theory.narrowed(atom)])
    found += triangle(known, atom)
    return [] if is_variable(atom) else found


@remembered
def _remote(known: Knowledge, atom: Term) -> list[Theorem]:
    """The facts that only share a parameter with an atom, and the totals of rules."""
    found = [each.theorem for each in instances(known, atom) if is_variable(atom)]
    if _is_simple_sum(known, atom):
        found += filter(None, [theory.with_indicator(atom)])
        found += series.by_integral(known, atom) + regrouping.by_counting(known, atom)
    return found + summed_rules(known, atom) + (series.unrolled(known, atom) if is_member(atom) else [])


@remembered
def _in_sums(known: Knowledge, atom: Term) -> list[Theorem]:
    """The facts about the sums that have a member in one of their terms."""
    return [each.theorem for each in instances(known, atom) if not each.direct] if is_member(atom) else []


_Source = Callable[[Knowledge, Term], list[Theorem]]
# How much further from the goal each source's facts lie than the atom that they are about.
_SOURCES: dict[_Source, float] = {_stated: 0, _derived: 0.5, _in_sums: 0.75, _remote: 1.25}


def facts_about(known: Knowledge, atom: Term) -> list[Theorem]:
    """All that is known of one atom."""
    return [fact for source in (_at_once, *_SOURCES) for fact in source(known, atom)]


class Neighbourhood:
    """The facts around a goal, gathered in rings of growing distance.

    The goal's atoms are at distance 0. A fact is further away than the atom that it is about, and further
    still for each new sum or member that it brings in. Those new atoms lead to more facts in turn.
    """

    def __init__(self, known: Knowledge, goal: Term) -> None:
        self._known, self._goal = known, goal
        self._facts: dict[Term, Theorem] = {}
        self._atoms: dict[Term, float] = {}  # Each with its distance from the goal.
        self._offered: dict[Term, tuple[float, Theorem]] = {}
        self._unread: list[tuple[float, int, _Source, Term]] = []
        self._rings: list[list[Theorem]] = []
        self._order, self._read = count(), 0
        self._meet(goal, 0)

    def within(self, radius: int) -> list[Theorem]:
        """The useful facts in the rings up to `radius`. Ring 0 has only basic ones, such as signs."""
        while len(self._rings) <= radius:
            self._grow(*_RINGS[len(self._rings)])
            self._known.budget.spend("choice", sum(formula.size for formula in self._facts))
            self._rings.append([self._facts[formula] for formula in useful(list(self._facts), self._goal)])
        return self._rings[radius]

    def _admit(self, fact: Theorem, distance: float) -> None:
        formula = normal(fact.conclusion)
        if formula is not TRUE and formula not in self._facts and not is_quantified(formula):
            self._facts[formula] = fact
            self._meet(formula, distance)

    def _offer(self, facts: Iterable[Theorem], distance: float) -> None:
        for fact in facts:
            self._offered.setdefault(normal(fact.conclusion), (distance, fact))

    def _meet(self, formula: Term, distance: float) -> None:
        known = self._known
        for atom in [atom for atom in atoms_of(formula) if atom not in self._atoms]:
            if atom in self._atoms:
                continue
            earlier, self._atoms[atom] = list(self._atoms), distance
            for source, further in _SOURCES.items() if is_matched(atom) or atom.op == "abs" else ():
                if is_variable(atom) and not distance and not is_compound(self._goal):
                    further += 0.2
                elif is_variable(atom) and atom.integer:
                    further += 1  # An index or a size occurs in most facts, so sharing one says little.
                heapq.heappush(self._unread, (distance + further, next(self._order), source, atom))
            for fact in _at_once(known, atom):
                self._admit(fact, distance + _STEP / 2)
            for other in earlier:
                for total, part in ((atom, other), (other, atom)):
                    if total.op == "sum" and part.args and not is_aggregate(total):
                        further = 0 if part.op == "sum" else self._atoms[other]
                        self._offer(pairs.between_atoms(known, total, part), distance + further)
                if atom.op == other.op == "if" and is_aggregate(atom):
                    self._offer(aggregates.facts_about(atom, [other]), distance)
                if atom.op == other.op == "^":
                    self._offer(power_steps(atom, other), distance)

    def _distance(self, formula: Term) -> float:
        """How far from the goal an offered fact lies: 0 if it brings in no new sum or member."""
        new = [
            atom for atom in atoms_of(formula) if atom.args and is_matched(atom) and atom not in self._atoms
        ]
        return self._offered[formula][0] + 2 * _STEP + _STEP * min(len(new), 4) if new else 0

    def _grow(self, furthest: float, most_read: int) -> None:
        """Admit the nearest facts up to the distance `furthest`, reading more sources as they come due."""
        if len(self._rings) == 1:
            for fact in self._known.recent:
                if not topics(normal(fact.conclusion)).isdisjoint(topics(self._goal)):
                    self._admit(fact, _STEP)
        if len(self._rings) in (1, 2) and _is_curved(self._goal):
            self._unread.append((furthest - 0.75, -1 - len(self._rings), self._schwarz, self._goal))
            heapq.heapify(self._unread)
        while len(self._facts) < _MOST_FACTS:
            self._known.budget.spend("choice", 2 * len(self._offered))
            self._known.budget.check()
            distance, nearest = min(
                ((self._distance(formula), formula) for formula in self._offered),
                key=lambda pair: pair[0],
                default=(math.inf, TRUE),
            )
            if (
                self._unread
                and self._read < most_read
                and self._unread[0][0] < min(distance, furthest - _STEP)
            ):
                distance, _, source, atom = heapq.heappop(self._unread)
                if atom.args and source is not _stated:
                    self._read += 1
                self._offer(source(self._known, atom), distance)
            elif distance <= furthest:
                start, fact = self._offered.pop(nearest)
                self._admit(fact, distance or start)
            else:
                return

    def _schwarz(self, known: Knowledge, _: Term) -> list[Theorem]:
        return list(schwarz.among(known, [atom for atom in self._atoms if atom.op == "sum"]))


@cache
def is_quantified(formula: Term) -> bool:
    """Whether a formula in normal form has a quantifier outside its terms."""
    return formula.op in ("forall", "exists") or (
        formula.op in ("and", "or") and any(map(is_quantified, formula.args))
    )


def _is_curved(goal: Term) -> bool:
    """Whether a goal has sums, and may multiply them or take their roots."""
    if goal.op in ("and", "or"):
        return any(map(_is_curved, goal.args))
    return any(
        (len(factors) > 1 and any(atom.op == "sum" for atom in factors))
        or any(atom.op in ("sqrt", "^", "/") and is_compound(atom) for atom in factors)
        for _, factors in monomials(goal.args[0])
    ) or (
        any(atom.op == "sum" for atom in atoms_of(goal)) and any(atom.op == "sqrt" for atom in atoms_of(goal))
    )
