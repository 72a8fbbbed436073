"""A few small random instances that meet every hypothesis. A guess that fails in one is not worth trying.

They steer the search and prove nothing. Where none is found, every guess is tried.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import product
from typing import NamedTuple

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import negation, normal
from deltaphi.proofs.kernel.terms import TRUE, Term, is_variable, make, number, substitute, subterms
from deltaphi.proofs.prover.budget import Budget, OutOfTime
from deltaphi.proofs.prover.relevance.countermodels import WINDOW, Point, Walk, denial, holds
from deltaphi.proofs.prover.relevance.universals import Rule, rules_of

_ATTEMPTS, _ENOUGH, _STEPS, _SECONDS = 8, 5, 40, 0.2
_MOST_CASES, _MOST_FORMULAS = 24, 400


class Case(NamedTuple):
    """A model, and values in it for the variables that an argument has fixed."""

    point: Point
    fixed: dict[object, float]

    def meets(self, formula: Term) -> bool:
        """Whether a formula in normal form holds here."""
        self.point.update(self.fixed)
        return holds(formula, self.point)


def cases_of(hypotheses: frozenset[Term], budget: Budget) -> list[Case]:
    """Some models of these formulas in normal form."""
    points, work = _models(tuple(sorted((h for h in hypotheses if h.symbols), key=lambda h: h.serial)))
    budget.spend("walk", work)
    return [Case(point.copy(), {}) for point in points]


def narrowed(
    cases: Sequence[Case], variables: Sequence[Term], formulas: Sequence[Term], budget: Budget
) -> list[Case]:
    """Extend each case by every small value of the new variables, and keep those that meet the formulas."""
    if not all(variable.integer for variable in variables):
        return []
    wider = [
        Case(point, fixed | {(variable,): value for variable, value in zip(variables, values, strict=True)})
        for values in product(WINDOW, repeat=len(variables))
        for point, fixed in cases
    ]
    forms = [normal(formula) for formula in formulas]
    budget.spend("walk", len(wider) * sum(min(form.size, 40) for form in forms))
    found = [case for case in wider if all(map(case.meets, forms))]
    return found[:: 1 + len(found) // _MOST_CASES] if formulas else found


def fails(cases: Sequence[Case], goal: Term, budget: Budget) -> bool:
    """Whether a goal is false by a margin in one of the cases."""
    broken = denial(normal(goal))
    if any(part.op == "forall" for part in subterms(broken)):
        return False
    for case in cases:
        budget.spend("walk", 3 * broken.size)
        if case.meets(broken):
            return True
    return False


@cache
def _models(hypotheses: tuple[Term, ...]) -> tuple[list[Point], int]:
    """The models, and the work that it took to find them."""
    every = [rule for hypothesis in hypotheses for rule in rules_of(rules.assume(hypothesis))]
    if any(part.op in ("forall", "exists") and not part.value for h in hypotheses for part in subterms(h)):
        return [], 0
    variables = [part for h in hypotheses for part in subterms(h) if is_variable(part) and part.integer]
    sizes = [rule.claim for rule in every if not rule.variables + rule.guards and rule.claim.symbols and all(
        known.integer and not known.arity for known in rule.claim.symbols
    )]  # fmt: skip
    budget, found = Budget(_SECONDS), list[Point]()
    start = budget.affords("walk")
    with suppress(OutOfTime):
        for seed in range(_ATTEMPTS):
            point = Point(seed, is_whole=True)
            point.update({(variable,): point.random.choice((2, 2, 3)) for variable in variables})
            if len(found) < _ENOUGH and Walk(budget, point).meets(sizes, _STEPS):
                fixed = {variable: number(int(point[variable,])) for variable in variables}
                formulas = _written_out(every, fixed, budget)
                if formulas is not None and Walk(budget, point).meets(formulas, _STEPS):
                    found.append(point)
    return found, start - budget.affords("walk")


def _written_out(every: Sequence[Rule], sizes: dict[Term, Term], budget: Budget) -> list[Term] | None:
    """Each instance of each rule at these sizes, in the order of time. None if they are too large."""
    if any(size.value not in WINDOW[:-2] for size in sizes.values()):
        return None
    formulas: dict[Term, None] = {}
    for rule in every:
        clause = normal(make("or", *map(negation, rule.guards), rule.claim))
        for formula in _instances(_at(clause, *sizes.items()), rule.variables):
            budget.spend("binding", formula.size)
            formulas[formula] = None
            if len(formulas) > _MOST_FORMULAS:
                return None
    return sorted(formulas, key=_time)


@cache
def _at(formula: Term, *values: tuple[Term, Term]) -> Term:
    return normal(substitute(formula, dict(values)))


def _instances(clause: Term, variables: Sequence[Term]) -> Iterator[Term]:
    if clause is TRUE or not variables:
        yield from [] if clause is TRUE else [clause]
        return
    variable, parts = variables[0], clause.args if clause.op == "or" else ()
    limits = [part for part in parts if part.symbols == variable.symbols]
    for value in map(number, WINDOW):
        if not any(_at(limit, (variable, value)) is TRUE for limit in limits):
            yield from _instances(_at(clause, (variable, value)), variables[1:])


@cache
def _time(formula: Term) -> tuple[bool, float, bool]:
    """A sort key for formulas: bounds on one unknown first, then by latest first index, equations first."""
    unknowns = [part for part in subterms(formula) if part.op == "symbol"]
    indices = [part.args[0] for part in unknowns if part.args and part.args[0].op == "number"]
    is_bound = len(unknowns) == 1 and not any(part.op == "sum" for part in subterms(formula))
    return not is_bound, max((index.value for index in indices), default=-1), formula.op != "=="
