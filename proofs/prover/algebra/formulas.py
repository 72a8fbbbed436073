"""The entry to `algebra`: it reduces a formula and its facts to questions about the signs of polynomials."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TypeAlias

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.kernel.normal import comparison, negation, normal
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import COMPARISONS, FALSE, TRUE, ZERO, Term, fresh, make
from deltaphi.proofs.prover.algebra.atoms import Cases, atoms_of, meaning, root_factors, unequal, unfold
from deltaphi.proofs.prover.algebra.context import Attempt, Context, Inequality, PolynomialMethod, Workspace
from deltaphi.proofs.prover.algebra.polynomials import Poly
from deltaphi.proofs.prover.algebra.projection import narrowed
from deltaphi.proofs.prover.algebra.roots import reducer
from deltaphi.proofs.prover.algebra.signs import OrderedRing, Sign
from deltaphi.proofs.prover.budget import Budget, OutOfTime
from deltaphi.proofs.prover.failures import surviving_crashes
from deltaphi.proofs.prover.logic import axiom, clash, either, evident, parts, restated

MOST_SLOPES = 2
FULL = 6  # The greatest effort.
Methods: TypeAlias = Sequence[PolynomialMethod]


def prove(
    methods: Methods, facts: Sequence[Theorem], goal: Term, budget: Budget, effort: int = FULL
) -> Theorem | None:
    """Closes comparisons of polynomials, quotients and roots, or gives None. Other subterms are unknowns.

    Effort 0 takes about a millisecond, and is complete for one variable.
    Example: `x + 1/x >= 2` given `x > 0`.
    """
    # The last two mean a proof beyond the kernel's limits.
    with surviving_crashes(), suppress(OutOfTime, Rejected, RecursionError):
        return _formula(methods, _literals(facts), goal, budget, effort)
    return None


def _literals(facts: Sequence[Theorem]) -> list[Theorem]:
    """The comparisons and disjunctions that the facts consist of."""
    found = []
    for part in [part for fact in facts for part in parts(fact)]:
        plain = part.conclusion.op in COMPARISONS
        found += [part] if plain else parts(restated(part, normal(part.conclusion)))
    return [fact for fact in found if fact.conclusion.op in (*COMPARISONS, "or")]


def _formula(
    methods: Methods, facts: list[Theorem], goal: Term, budget: Budget, effort: int
) -> Theorem | None:
    budget.check()
    form = normal(goal)
    if form is TRUE:
        return evident(goal)
    for fact in facts:
        if normal(fact.conclusion) is form:
            return restated(fact, goal)
        if normal(fact.conclusion) is FALSE:
            return rules.contradiction(goal, fact)
    found = None
    if form is FALSE:
        found = _by_cases(methods, facts, ZERO > ZERO, budget, effort)
    elif form.op in COMPARISONS and goal.op != "and":
        found = _by_cases(methods, facts, goal if goal.op in COMPARISONS else form, budget, effort)
    elif "and" in (goal.op, form.op):
        proved: list[Theorem] = []
        for part in (goal if goal.op == "and" else form).args:
            if not (found := _formula(methods, facts + _literals(proved), part, budget, effort)):
                return None
            proved.append(found)
        found = rules.conjoin(proved)
    elif form.op == "or":
        found = _disjunction(methods, facts, form, budget, effort)
    return restated(found, goal) if found else None


def _disjunction(
    methods: Methods, facts: list[Theorem], goal: Term, budget: Budget, effort: int
) -> Theorem | None:
    """Prove one option, from the failure of the others."""
    denial = rules.assume(make("and", *[negation(option) for option in goal.args]))
    denials = [rules.conjunct(denial, position) for position in range(len(goal.args))]
    for level in sorted({min(effort, 1), effort}):
        for position, option in enumerate(goal.args):
            others = _literals(denials[:position] + denials[position + 1 :])
            share = budget.part(budget.left / (len(goal.args) - position))
            if found := prove(methods, facts + others, option, share, level):
                return rules.contradiction(goal, clash(found, denials[position]))
    return None


def _related(facts: list[Theorem], goal: Term) -> tuple[list[Theorem], set[Term]]:
    """The facts that are linked to the goal by shared atoms, and all their atoms."""
    atoms = set(atoms_of(goal)) or {atom for fact in facts for atom in atoms_of(fact.conclusion)}
    while True:
        related = [fact for fact in facts if not atoms.isdisjoint(atoms_of(fact.conclusion))]
        wider = atoms.union(*[atoms_of(fact.conclusion) for fact in related])
        if wider == atoms:
            return related, atoms
        atoms = wider


def _by_cases(
    methods: Methods, facts: list[Theorem], goal: Term, budget: Budget, effort: int
) -> Theorem | None:
    """Prove a comparison by `_split`, after adding the `meaning` of each of its atoms to the facts."""
    facts, atoms = _related(facts, goal)
    meanings = [law for atom in _ordered(atoms) for law in meaning(atom)]
    return _split(methods, _literals(meanings) + facts, goal, budget, effort)


def _split(methods: Methods, facts: list[Theorem], goal: Term, budget: Budget, effort: int) -> Theorem | None:
    """Prove a comparison from the facts without `or`. Failing that, split the first `or` and go on."""
    plain = [fact for fact in facts if fact.conclusion.op != "or"]
    choices = [fact for fact in facts if fact.conclusion.op == "or"]
    if not choices:
        return _comparison(methods, plain, goal, budget, effort)
    if found := _comparison(methods, plain, goal, budget, min(effort, 1)):
        return found
    branches = []
    for option in choices[0].conclusion.args:
        found = _split(
            methods, [*plain, *_literals([rules.assume(option)]), *choices[1:]], goal, budget, effort
        )
        if not found or normal(option) not in found.hypotheses:
            return found
        branches.append(found)
    return either(choices[0], choices[0].conclusion.args, branches) if branches else None


def _ordered(atoms: set[Term]) -> list[Term]:
    """The atoms by serial number, which puts an inner atom before any atom that holds it."""
    return sorted(atoms, key=lambda atom: atom.serial)


def _comparison(
    methods: Methods, facts: list[Theorem], goal: Term, budget: Budget, effort: int
) -> Theorem | None:
    """Prove a comparison from comparisons, by turning all of them into signs of polynomials."""
    found = set(atoms_of(goal)).union(*[atoms_of(fact.conclusion) for fact in facts])
    roots = sum(atom.op == "sqrt" for atom in found)
    spare = [
        fresh(f"slope{count}_", False, *found) for count in range(min(roots, MOST_SLOPES) if found else 1)
    ]
    atoms = spare + _ordered(found.union(*map(root_factors, found)))
    ring = OrderedRing(atoms, budget)
    facts = [axiom("exp-positive", x=atom.args[0]) for atom in atoms if atom.op == "exp"] + facts
    known = sorted(map(ring.read, facts), key=lambda f: (f.equation, f.poly.total_degree(), len(f.poly)))
    cases = unfold(
        Context(Workspace(ring, methods, _simplify, budget, len(spare))).given(*known), atoms, effort
    )
    difference, relation = comparison(goal)
    poly = ring.poly(difference)
    if relation == "!=":
        for level in range(effort + 1):
            for multiple in (poly, -poly, poly**2):
                if positive := _signed(cases, multiple, True, level):
                    return restated(unequal(ring, poly, positive), goal)
        return None
    fact = _signed(cases, poly, relation == ">", effort)
    if fact and relation == "==" and not fact.equation:
        opposite = _signed(cases, -poly, False, effort)
        fact = ring.equality(fact, opposite) if opposite else None
    return restated(ring.weakened(fact, relation), goal) if fact else None


def _signed(cases: Cases, poly: Poly, strict: bool, effort: int) -> Sign | None:
    return cases(lambda context: context.prove(poly, strict, effort))


def _simplify(context: Context, goal: Inequality) -> Attempt | None:
    """A step that loses nothing: eliminate a variable that the goal lacks, or reduce the powers of a root.

    The second is left until effort 2, so that the goal is first tried for factors as it stands.
    """
    if (narrower := narrowed(context, goal.poly)) is not context:
        return lambda _: narrower.prove(*goal)
    if goal.effort > 1 and (root := reducer(context, goal.poly)):
        return lambda same: root.prove(same, goal)
    return None
