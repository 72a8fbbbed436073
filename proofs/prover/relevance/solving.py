"""Using up the equations among some facts, so that fewer unknowns are left."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import normal
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import COMPARISONS, TRUE, ZERO, Term, fresh
from deltaphi.proofs.prover import core
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.prover.core.atoms import atoms_of
from deltaphi.proofs.prover.logic import congruent, restated
from deltaphi.proofs.prover.sums.aggregates import is_aggregate
from deltaphi.proofs.prover.sums.rewriting import outer_atoms, replaced, solution, solved

_LARGEST_GROWTH = 400  # The nodes that one substitution may add to a formula.


@cache
def sides(formula: Term) -> tuple[Term, ...]:
    """The polynomials that a formula in normal form compares with 0."""
    if formula.op in ("and", "or"):
        return tuple(side for part in formula.args for side in sides(part))
    return formula.args[:1] if formula.op in COMPARISONS else ()


@cache
def _nested(formula: Term) -> frozenset[Term]:
    outer = [atom for side in sides(formula) for atom in outer_atoms(side)]
    return frozenset(part for atom in outer for part in atoms_of(atom) if part is not atom)


@cache
def _with(formula: Term, atom: Term, value: Term) -> Term:
    return normal(replaced(formula, atom, value))


def _has_other_power(value: Term, atom: Term) -> bool:
    """Whether the atom is a power and its value has a power of the same base: `2^k == 2*2^(k - 1)`.

    Substituting such a value loses nothing.
    """
    return atom.op == "^" and any(
        part.op == "^" and part.args[0] is atom.args[0] for part in outer_atoms(value)
    )


class Substituted:
    """A goal and facts in normal form, after substituting away the unknowns that equations determine.

    With the fact `y == x + 1`, the goal `y > 0` may become `x + 1 > 0`. `facts` maps each fact that was not
    used up to its new form. An unknown that occurs inside a function is chosen last.
    """

    def __init__(self, goal: Term, facts: Sequence[Term], budget: Budget) -> None:
        self.goal, self.facts = goal, {fact: fact for fact in facts}
        self._start, self._budget = goal, budget
        # Each equation as it was given, its unknown, and that unknown's value.
        self._steps: list[tuple[Term, Term, Term]] = []
        for origin in [fact for fact in facts if fact.op == "=="]:
            if self.facts[origin].op == "==" and (choice := self._choose(self.facts[origin])):
                changed = {old: _with(now, *choice) for old, now in self.facts.items() if old is not origin}
                budget.spend(
                    "choice", sum(now.size for old, now in changed.items() if now is not self.facts[old])
                )
                if all(now.size < self.facts[old].size + _LARGEST_GROWTH for old, now in changed.items()):
                    self.goal, self.facts = _with(self.goal, *choice), changed
                    self._steps.append((origin, *choice))

    def _choose(self, equation: Term) -> tuple[Term, Term] | None:
        formulas = [self.goal, *self.facts.values()]
        nested = frozenset[Term]().union(*map(_nested, formulas))
        uses = Counter(atom for formula in formulas for atom in atoms_of(formula))
        options = [
            (atom, value)
            for atom in outer_atoms(equation.args[0])
            if (value := solution(equation.args[0], atom)) is not None
            and (value.integer or not atom.integer)
            and (atom.op in ("sum", "symbol") or is_aggregate(atom) or _has_other_power(value, atom))
        ]
        return min(
            options,
            key=lambda option: (option[0] in nested, not option[0].args, uses[option[0]], -option[0].size),
            default=None,
        )

    @property
    def remaining(self) -> list[Term]:
        """What the facts have become, without those that have become true."""
        return list(dict.fromkeys(now for now in self.facts.values() if now is not TRUE))

    def restore(self, theorem: Theorem, facts: Sequence[Theorem]) -> Theorem:
        """Turn a proof of the new goal from `remaining` into a proof of the original goal from `facts`."""
        proofs = {normal(fact.conclusion): fact for fact in facts}
        equations: list[Theorem] = []

        def brought_forward(origin: Term) -> Theorem:
            fact = restated(proofs[origin], origin)
            for equation in equations:
                if (links := _links(fact.conclusion, equation)) is not None:
                    fact = core.routine(_with(fact.conclusion, *equation.conclusion.args), fact, *links)
            return fact

        for origin, atom, _ in self._steps:
            equation = solved(brought_forward(origin), atom)
            assert equation is not None
            equations.append(equation)
        used = {now: origin for origin, now in self.facts.items() if now in theorem.hypotheses}
        for now in used:
            theorem = rules.discharge(now, theorem)
        for now in reversed(used):
            theorem = rules.apply(theorem, brought_forward(used[now]))
        goals = [self._start]
        for _, atom, value in self._steps:
            goals.append(_with(goals[-1], atom, value))
        for goal, equation in reversed(list(zip(goals, equations, strict=False))):
            if (links := _links(goal, equation)) is not None:
                theorem = core.routine(goal, theorem, *links)
        return theorem


def _links(formula: Term, equation: Theorem) -> list[Theorem] | None:
    """For each polynomial of a formula, that it equals itself with `atom == value` substituted.

    None if the formula lacks the atom.
    """
    atom = equation.conclusion.args[0]
    if replaced(formula, atom, ZERO) is formula:
        return None
    hole = fresh("_h", atom.integer, formula, equation.conclusion)
    return [congruent(equation, hole, replaced(side, atom, hole)) for side in sides(formula)]
