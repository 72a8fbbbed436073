"""Closes goals by their logical form, by cases, by naming a witness, or by the laws of a maximum.

For example, `forall i in 1..n: x[i] > 1 implies x[i] > 0` becomes `x[i] > 0` for a fixed i with `x[i] > 1`. A
goal with `abs(S)`, for a sum S, is split into the cases `S >= 0` and `S < 0`.
"""

from collections.abc import Iterator

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import negation, normal
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import Term, body_at, make
from deltaphi.proofs.prover import core
from deltaphi.proofs.prover.analysis.derived import side
from deltaphi.proofs.prover.core.atoms import atoms_of
from deltaphi.proofs.prover.logic import axiom, choose, restated
from deltaphi.proofs.prover.reasoning.tasks import Task
from deltaphi.proofs.prover.relevance.knowledge import instances, is_index_bound
from deltaphi.proofs.prover.relevance.neighbourhood import has_sum, is_quantified
from deltaphi.proofs.prover.relevance.signs import positive, sign
from deltaphi.proofs.prover.relevance.values import test_of
from deltaphi.proofs.prover.sums.aggregates import facts_about, is_aggregate
from deltaphi.proofs.prover.sums.rewriting import cofactor, outer_atoms

_MOST_CASES = 2


def by_logic(task: Task) -> Theorem | None:
    """Closes `forall`, `implies` and `and`: fix the variable, assume the premise, prove each part in turn.

    Example: `forall i in 1..n: x[i] > 1 implies x[i] > 0` for integer `n`.
    """
    goal, known = task.formula, task.known
    match goal.op:
        case "not":
            return task.then(normal(goal)).prove()
        case "forall":
            variable = known.fresh(goal.hint, goal.value)
            body = body_at(goal, variable)
            if body.op == "implies" and is_index_bound(body.args[0]):
                inner = task.then(body.args[1], known.assuming(body.args[0], fixing=[variable])).prove()
                return inner and rules.generalise(variable, rules.discharge(body.args[0], inner))
            inner = task.then(body, known.assuming(fixing=[variable])).prove()
            return inner and rules.generalise(variable, inner)
        case "implies":
            premise, conclusion = goal.args
            inner = task.then(conclusion, known.assuming(premise)).prove()
            return inner and rules.discharge(premise, inner)
        case "and":
            proved: list[Theorem] = []
            for part in goal.args:
                if (theorem := task.then(part, known).prove()) is None:
                    return None
                proved.append(theorem)
                if is_quantified(normal(part)) or has_sum(normal(part)):
                    known = known.knowing(theorem)
            return rules.conjoin(proved)
    return None


def by_options(task: Task) -> Theorem | None:
    """Closes `or` and `!=` by one of their options, and an equation with sums by its two inequalities.

    Example: `sum(i in 1..n: x[i]) != sum(i in 1..n: abs(x[i])) + 1` for integer `n`.
    """
    goal = task.formula
    if goal.op == "or":
        for option in reversed(goal.args):
            rest = make("and", *[negation(other) for other in goal.args if other is not option])
            if found := task.then(option, task.known.assuming(rest)).doubtful().prove():
                return restated(rules.discharge(rest, found), goal)
    elif goal.op == "!=":
        for strict in (side(goal) > 0, side(goal) < 0):
            if found := task.then(strict).doubtful().prove():
                return core.routine(goal, found)
    elif goal.op == "==" and has_sum(normal(goal)) and task.allowance > 2 and not task.is_guess:
        halves = task.then(make("and", side(goal) <= 0, side(goal) >= 0))
        both = halves.doubtful().prove()
        return both and rules.apply(axiom("antisymmetry", x=side(goal), y=0), both)
    return None


def _conditions(task: Task) -> Iterator[Term]:
    """The conditions worth a case split, such as the test of an `if` or the undecided premise of a fact."""
    goal, known = normal(task.formula), task.known
    yield from (test for atom in atoms_of(goal) if atom.op == "if" and (test := test_of(atom)) is not None)
    for atom in outer_atoms(side(goal)):
        if atom.op in ("abs", "min", "max") and (test := test_of(atom)) is not None:
            # On the larger side, `abs` and `max` are bounded below by both of their values at once.
            slope = cofactor(side(goal), atom) * (-1 if atom.op == "min" else 1)
            yield from [test] if has_sum(atom) or goal.op == "==" or sign(known, -slope) else []
    for atom in [atom for atom in atoms_of(goal) if atom.args]:
        for each in instances(known, atom):
            if has_sum(each.claim) or is_quantified(each.claim):
                yield from (
                    guard for guard in each.undecided if guard.op in ("==", "!=") or task.allowance > 2
                )
    for atom in atoms_of(goal) if task.allowance > 2 else ():
        if atom.op in ("sqrt", "^") and atom.args[0].op == "sum" and sign(known, atom.args[0]):
            yield from [] if positive(known, atom.args[0]) else [atom.args[0] > 0]
        if atom.op == "sum":
            yield atom.args[0] <= atom.args[1]


def by_cases(task: Task) -> Theorem | None:
    """Closes a goal about sums by arguing apart where a condition holds and where it fails.

    Example: `abs(sum(i in 1..n: x[i])) <= sum(i in 1..n: abs(x[i]))` for integer `n`.
    """
    known, goal = task.known, normal(task.formula)
    if not task.is_comparison or not has_sum(goal) or task.is_guess or not task.allowance:
        return None
    conditions = dict.fromkeys(map(normal, _conditions(task)))
    undecided = [
        c for c in conditions if not known.shows(c) and not known.shows(negation(c)) and not is_quantified(c)
    ]
    if not undecided or sum(isinstance(item, Term) for item in task.barred) > task.allowance:
        return None
    return task.by_cases(undecided[0])


def by_naming(task: Task) -> Theorem | None:
    """Closes a goal by giving a name to the value that an `exists` near it promises.

    Example: `sum(i in 1..n: x[i]^2) >= 1` given `exists i in 1..n: x[i] == 1` for integer `n`.
    """
    goal, known = normal(task.formula), task.known
    for atom in atoms_of(goal):
        for each in instances(known, atom) if atom.args else ():
            if each.claim.op == "exists" and not each.undecided and each.claim not in task.barred:
                variable = known.fresh(each.claim.hint, each.claim.value)
                inside = known.assuming(body_at(each.claim, variable), fixing=[variable])
                found = task.then(task.formula, inside, [each.claim]).prove()
                return found and choose(each.theorem, variable, found)
    return None


def by_maximum(task: Task) -> Theorem | None:
    """Closes a goal with a maximum or a minimum over a range, which bounds each term and equals one of them.

    Example: `max(i in 1..n: x[i]) <= sum(i in 1..n: abs(x[i]))` given `n >= 1` for integer `n`.
    """
    known, goal = task.known, normal(task.formula)
    stated = [
        each.claim for atom in atoms_of(goal) if atom.args for each in instances(known, atom) if each.direct
    ]
    found = dict.fromkeys(
        atom
        for formula in (goal, *stated)
        for atom in atoms_of(formula)
        if atom.op == "sum" and is_aggregate(atom)
    )
    new = [atom for atom in found if ("maximum", atom) not in task.barred]
    if not task.is_comparison or not new:
        return None
    for atom in new:
        for law in facts_about(atom, ()):
            known = known.knowing(law)
    return task.then(task.formula, known, [("maximum", atom) for atom in new]).prove()
