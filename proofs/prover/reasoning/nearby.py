"""Closes a goal without quantifiers from the few facts that are most closely related to it.

Sums and members count as plain unknowns. For example, `x[k] <= 2` with k in 1..n follows from the instance at
k of `forall i in 1..n: x[i] <= 1`. Facts are gathered in rings of growing distance from the goal
(`relevance.neighbourhood`), and a solver is called only if no numerical counterexample is found.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import negation, normal
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import TRUE, Term, fresh, make
from deltaphi.proofs.prover import core
from deltaphi.proofs.prover.analysis.derived import closed
from deltaphi.proofs.prover.analysis.shapes import transcendental
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.prover.core.atoms import atoms_of
from deltaphi.proofs.prover.logic import instance
from deltaphi.proofs.prover.reasoning.tasks import Task
from deltaphi.proofs.prover.relevance.countermodels import Point, Walk, denial
from deltaphi.proofs.prover.relevance.knowledge import Knowledge
from deltaphi.proofs.prover.relevance.neighbourhood import Neighbourhood, has_sum, is_quantified
from deltaphi.proofs.prover.relevance.pruning import useful
from deltaphi.proofs.prover.relevance.signs import sign
from deltaphi.proofs.prover.relevance.solving import Substituted, sides
from deltaphi.proofs.prover.relevance.universals import is_compound
from deltaphi.proofs.prover.sums.aggregates import is_aggregate
from deltaphi.proofs.prover.sums.rewriting import cofactor, monomials, outer_atoms, replaced, solution

_RADIUS = (1, 2, 3, 3, 4)  # By allowance.
_STEPS, _MOST_CASES = 25, 5
_HANDFUL, _FEW = 13, 20  # So many facts are tried at once, and so many after the essential ones.


def _facts_within(task: Task, radius: int) -> list[Theorem]:
    known, goal = task.known, normal(task.formula)
    if (key := (Neighbourhood, goal)) not in known.memory:
        known.memory[key] = Neighbourhood(known, goal)
    return list(filter(task.may_use, known.memory[key].within(radius)))


def _conflict(known: Knowledge, goal: Term, facts: Sequence[Theorem]) -> list[Term] | None:
    """Search for numbers that meet the facts and break the goal, and return None if some are found.

    Otherwise return the facts that the search kept breaking, which are likely to be those that a proof needs.
    """
    formulas = [normal(fact.conclusion) for fact in facts]
    if (key := (Walk, goal, *formulas)) not in known.memory:
        problem = Substituted(goal, formulas, known.budget)
        needed = useful(problem.remaining, problem.goal)
        bounds = [formula for formula in needed if _is_simple(formula)]
        walks = [Walk(known.budget, Point(seed)) for seed in range(2)]
        sizes = dict.fromkeys(
            atom for formula in bounds for atom in atoms_of(formula) if atom.integer and not atom.args
        )
        walks[1].point.scale = 12
        # In the first walk no range is empty, and no two indices are equal by chance.
        walks[0].point.update({(size,): 5 + 4 * place for place, size in enumerate(sizes)})
        if any(walk.meets([*bounds, denial(problem.goal), *needed], _STEPS) for walk in walks):
            known.memory[key] = None
        else:
            troubled = [
                old for old, now in problem.facts.items() if any(now in walk.trouble for walk in walks)
            ]
            known.memory[key] = troubled
    found: list[Term] | None = known.memory[key]
    return found


def _is_simple(formula: Term) -> bool:
    """Whether a fact bounds one unknown, or is about integer variables alone."""
    atoms = atoms_of(formula)
    return len(atoms) == 1 or all(atom.integer and not atom.args for atom in atoms)


def _rings(task: Task) -> Iterator[list[Theorem]]:
    """For each radius, the facts within it, unless numbers show that they do not give the goal."""
    goal, before = normal(task.formula), None
    widest = 1 if task.is_guess and has_sum(goal) else _RADIUS[min(task.allowance, len(_RADIUS) - 1)]
    narrowest = 1 if is_compound(goal) else 0
    for radius in range(narrowest, max(widest, task.least_radius) + 1):
        facts = _facts_within(task, radius)
        if facts != before and _conflict(task.known, goal, facts) is not None:
            yield facts
        before = facts


def is_plausible(task: Task) -> bool:
    """False if numbers show that a goal is false, or that the nearby facts do not imply it."""
    if task.known.doubts(task.formula):
        return False
    return normal(task.formula) is TRUE or next(_rings(task), None) is not None


def _essential(known: Knowledge, goal: Term, facts: Sequence[Theorem]) -> list[Theorem]:
    """A subset of the facts for which still no counterexample is found, or else all of them.

    It has the equations, the facts that `_conflict` names, and the bounds on their atoms.
    """
    formulas = [normal(fact.conclusion) for fact in facts]
    problem = Substituted(goal, formulas, known.budget)
    chosen = {*(_conflict(known, goal, facts) or ()), *[old for old in formulas if old not in problem.facts]}
    atoms = {
        atom
        for now in (problem.goal, *[problem.facts.get(old, TRUE) for old in chosen])
        for atom in atoms_of(now)
    }
    for most in (1, 2, len(atoms)):
        few = [
            fact
            for fact, old in zip(facts, formulas, strict=True)
            if old in chosen
            or (_is_simple(old) and all(not atom.args for atom in atoms_of(old)))
            or (atoms.issuperset(atoms_of(problem.facts[old])) and len(_outer(problem.facts[old])) <= most)
        ]
        if _conflict(known, goal, few) is not None:
            return few
    return list(facts)


def _outer(formula: Term) -> set[Term]:
    return {atom for side in sides(formula) for atom in outer_atoms(side)}


def _is_linear(formula: Term) -> bool:
    return (
        all(len(factors) <= 1 for side in sides(formula) for _, factors in monomials(side))
        and all(
            atom.op in ("symbol", "sum", "if", "abs", "min", "max", "floor", "ceil")
            for atom in atoms_of(formula)
        )
        and all(
            _is_linear(normal(part >= 0))
            for atom in atoms_of(formula)
            if atom.op not in ("symbol", "sum")
            for part in atom.args
            if not part.formula
        )
    )


def _tightened(task: Task, goal: Term, facts: Sequence[Theorem], budget: Budget) -> Theorem | None:
    """Call the solvers, after replacing unknowns by their bounds where the goal still seems to hold.

    For example, the fact `S <= B` turns the goal `S <= C` into `B <= C`, and the facts about S are dropped.
    """
    needed = useful([fact.conclusion for fact in facts], goal)
    facts = [fact for fact in facts if fact.conclusion in needed]
    for atom in outer_atoms(goal.args[0]) if goal.op in (">", ">=") else ():
        having = [fact for fact in facts if atom in atoms_of(fact.conclusion)]
        slopes = [_slope(formula, atom) for formula in (goal, *[fact.conclusion for fact in having])]
        if not all(slopes) or atom.op not in ("sum", "symbol"):
            continue
        for fact, slope in zip(having, slopes[1:], strict=True):
            rest, scale = [other for other in facts if other not in having], slopes[0] / slope
            kind = ">=" if fact.conclusion.op == ">" else goal.op
            tighter = normal(make(kind, goal.args[0] - scale * fact.conclusion.args[0], 0))
            if scale > 0 and _conflict(task.known, tighter, rest) is not None:
                found = _tightened(task, tighter, rest, budget)
                return found and core.routine(goal, found, fact)
    whole = make("and", goal, *[fact.conclusion for fact in facts])
    for product in [atom for atom in atoms_of(whole) if atom.op == "if" and is_aggregate(atom)]:
        # The scalar prover would take a product over a range apart, so it gets a variable in its place.
        name = fresh("_p", False, whole)
        plain = [normal(replaced(fact.conclusion, product, name)) for fact in facts]
        found = _tightened(
            task, normal(replaced(goal, product, name)), list(map(rules.assume, plain)), budget
        )
        return found and rules.apply(instance(closed(found, *plain), {name: product}), rules.conjoin(facts))
    return core.prove(facts, goal, budget.part(budget.left / 8), 1) or task.known.scalar(facts, goal, budget)


def _slope(formula: Term, atom: Term) -> Fraction:
    """The number that multiplies an atom in an inequality, or 0 if the atom occurs in any other way."""
    if formula.op not in (">", ">=") or solution(formula.args[0], atom) is None:
        return Fraction(0)
    return Fraction(cofactor(formula.args[0], atom).value)


def _attempt(task: Task, facts: Sequence[Theorem], is_linear: bool) -> Theorem | None:
    """One call of a solver, unless it has already failed with time to spare or with as much time."""
    goal, memory = normal(task.formula), task.known.memory
    key = (_attempt, goal, is_linear, *[normal(fact.conclusion) for fact in facts])
    if memory.get(key, 0) >= task.seconds:
        return None
    budget = task.budget.part(task.seconds)
    if is_linear:
        found = core.prove(facts, goal, budget, 0)
    else:
        problem = Substituted(goal, [normal(fact.conclusion) for fact in facts], budget)
        found = _tightened(task, problem.goal, list(map(rules.assume, problem.remaining)), budget)
        found = found and problem.restore(found, facts)
    if found:
        memory[key] = 0
    else:
        had_time_to_spare = budget.left > task.seconds * 2 / 3
        memory[key] = math.inf if had_time_to_spare else task.seconds
    return found


def _by_guard(task: Task, facts: Sequence[Theorem]) -> Theorem | None:
    """Argue by cases on the guard of a needed fact, since the prover for exp and log reads no guards."""
    formulas = [normal(task.formula), *[normal(fact.conclusion) for fact in facts]]
    if (
        not (any(map(transcendental, formulas)) or any(atom.op == "if" for atom in atoms_of(formulas[0])))
        or sum(isinstance(item, Term) for item in task.barred) >= _MOST_CASES
    ):
        return None
    guards = [fact.conclusion.args[0] for fact in facts if fact.conclusion.op == "implies"]
    guards += [
        atom.args[0]
        for formula in formulas
        for atom in atoms_of(formula)
        if atom.op == "if" and not is_aggregate(atom)
    ]
    for guard in sorted(map(normal, guards), key=lambda guard: not is_compound(guard)):
        if not task.known.shows(guard) and not task.known.shows(negation(guard)):
            return task.scalar().by_cases(guard)
    return None


def _by_sign(known: Knowledge, goal: Term) -> Theorem | None:
    """Prove a goal that is the sign of one monomial or a linear bound, as most definedness conditions are."""
    if goal.op == "or":
        shown = next(filter(None, (_by_sign(known, option) for option in goal.args)), None)
    elif goal.op in (">", ">=", "!=") and len(monomials(goal.args[0])) == 1:
        shown = sign(known, goal.args[0])
    else:
        shown = None if has_sum(goal) or not _is_linear(goal) else known.shows(goal)
    return shown and core.prove([shown], goal, known.budget, 0)


def _with_patience(task: Task, facts: Sequence[Theorem]) -> Task:
    """Give the solver most of the remaining budget if the goal and facts have no sum or member.

    No other method will do better on such a goal. A doubtful goal gets no more than before.
    """
    if task.is_doubtful or any(
        is_compound(normal(formula)) for formula in (task.formula, *[f.conclusion for f in facts])
    ):
        return task
    return replace(task, seconds=max(task.seconds, 0.8 * task.budget.left))


def nearby(task: Task) -> Theorem | None:
    """Closes a goal without quantifiers that follows from a few facts, whatever their sums and members are.

    It gathers facts one ring at a time, until no numbers are found that meet them and break the goal. The
    scalar prover then gets the facts that stood in the way of such numbers.

    Example: `x[T] <= x[0] + T` given `T >= 0`, `forall t in 1..T: x[t] <= x[t - 1] + 1` for integer `T`.
    """
    goal = normal(task.formula)
    if is_quantified(goal) or task.formula.op in ("and", "implies"):
        return None
    if found := _by_sign(task.known, goal):
        return found
    for facts in _rings(task):
        if found := _attempt(task, facts, is_linear=True):
            return found
        if not all(_is_linear(formula) for formula in (goal, *[normal(fact.conclusion) for fact in facts])):
            few = facts if len(facts) <= _HANDFUL else _essential(task.known, goal, facts)
            if found := _by_guard(task, few) or _attempt(_with_patience(task, facts), few, is_linear=False):
                return found
            is_worthwhile = len(facts) <= _FEW or (task.allowance > 2 and not task.is_doubtful)
            if is_worthwhile and (found := _attempt(task, facts, is_linear=False)):
                return found
    return None
