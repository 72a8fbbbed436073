"""Closes goals by a change of variable that removes a variable or a function, or brings infinity to 0.

For example, `x*log(x/y) >= x - y` for positive x and y becomes `u*log(u) >= u - 1` with `u = x/y`.
"""

from fractions import Fraction

from deltaphi.proofs.kernel.normal import normal, polynomial, term_of
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import Term, number, substitute, subterms, unequal
from deltaphi.proofs.prover.analysis.derived import same_sign
from deltaphi.proofs.prover.analysis.goals import Goal, Move, Moves
from deltaphi.proofs.prover.analysis.methods.cases import split
from deltaphi.proofs.prover.analysis.region import Region
from deltaphi.proofs.prover.analysis.ring import rate_of
from deltaphi.proofs.prover.analysis.shapes import (
    atoms,
    exp,
    linear_in,
    log,
    mentions,
    positive,
    signed,
    transcendental,
    variables,
)

_COMMON_ENDS = [number(Fraction(k, 2)) for k in (0, 2, -2, 1, -1)]


def _inverse(new: Term, variable: Term, value: Term) -> Term | None:
    """Solve `new == value` for the variable: `exp(2*x) == v` gives `log(v)/2`."""
    if parts := linear_in(new, variable):
        return (value - parts[1]) / parts[0]
    undo = {"exp": log(value), "log": exp(value), "sqrt": value**2, "/": 1 / value}
    return _inverse(new.args[-1], variable, undo[new.op]) if new.op in undo else None


def _image(goal: Goal, variable: Term, new: Term) -> Region:
    """The region after the change of variable: for `log(x)` in place of x, `x > 1` becomes `x > 0`."""
    region = goal.region
    ends = [*_COMMON_ENDS, *[substitute(new, {variable: bound.term}) for bound in region.bounds(variable)]]
    facts = [fact for fact in region.facts if not mentions(fact, variable)]
    for end in [region.simplified(end) for end in ends if region.samples(new).finite(end)]:
        for direction in (1, -1):
            holding = [
                s for s in (True, False) if region.plausible(positive(signed(new - end, direction), s))
            ]
            facts += [positive(signed(variable - end, direction), strict) for strict in holding[:1]]
    for fact in region.facts:
        if fact.op == "!=" and (parts := linear_in(fact.args[0], variable)):
            avoided = substitute(new, {variable: -parts[1] / parts[0]})
            if region.samples(new).finite(avoided):
                facts.append(unequal(variable, region.simplified(avoided)))
    return region.search.region(facts)


def _changed(goal: Goal, variable: Term, new: Term) -> Goal | None:
    """The goal with the term `new` as its variable, under the old name. None if samples speak against it."""
    old = _inverse(new, variable, variable)
    if old is None or not goal.region.samples(new).finite(new):
        return None
    changed = Goal(_image(goal, variable, new), positive(substitute(goal.term, {variable: old}), goal.strict))
    return changed if changed.region.plausible(changed.formula) else None


def _move(goal: Goal, variable: Term, new: Term, changed: Goal, cost: int) -> Move:
    def build(theorem: Theorem) -> Theorem:
        back = goal.region.adopt(theorem, {variable: new})
        return same_sign(goal.region.identity(goal.term, back.conclusion.args[0]), back)

    return Move(cost, [changed], build)


def _absorbs(term: Term, atom: Term, variable: Term) -> bool:
    """Whether taking `atom`, such as `exp(x)`, as the new variable leaves the term with fewer functions."""
    others = [other for other in atoms(term) if other is not atom and mentions(other, variable)]
    if atom.op == "sqrt":
        return all(other.op != "sqrt" for other in others)
    if atom.op == "exp" and (rate := rate_of(atom))[1] is log(variable):
        return rate[0].numerator == 1
    return all(
        other.op == "log" and variable not in atoms(other.args[0]) and atom in atoms(other.args[0])
        for other in others
    )


def _separates(goal: Goal, variable: Term, new: Term) -> bool:
    """Whether another variable seems only to scale the goal's term while the new term stays fixed."""
    samples, old = goal.region.samples(goal.term), _inverse(new, variable, variable)
    if old is None:
        return False
    samples = samples.where([value > 0 for value in samples.of(goal.term)])
    for other in [other for other in variables(new) if other is not variable]:
        halved = samples.moved(other, samples.of(other / 2)).moved(variable, samples.of(new))
        after = halved.moved(variable, halved.of(old)).of(goal.term)
        ratios = [a / b for a, b in zip(after, samples.of(goal.term), strict=True) if a.is_finite()]
        if len(ratios) > 1 and all(ratio.overlaps(ratios[0]) for ratio in ratios):
            return True
    return False


def _functions(term: Term) -> list[Term]:
    return [*[part for part in subterms(term) if part.op == "sqrt"], *transcendental(term)]


def _inner_variables(term: Term) -> set[Term]:
    return {variable for function in _functions(term) for variable in variables(function)}


def generalise(goal: Goal) -> Moves:
    """Closes goals in which variables occur only together, by taking an argument or a ratio for a variable.

    Example: `x*log(x/y) >= x - y` given `x > 0`, `y > 0`.
    """
    functions = _functions(goal.term)
    arguments = [argument for function in functions for argument in function.args]
    compound = [term_of({m: c for m, c in polynomial(argument).items() if m}) for argument in arguments]
    if functions and len(unknowns := variables(goal.term)) == 2:
        compound.append(normal(unknowns[0] / unknowns[1]))
    for new in dict.fromkeys(new for new in compound if len(variables(new)) > 1):
        for variable in variables(new):
            if _separates(goal, variable, new) and (changed := _changed(goal, variable, new)):
                simple = changed.region.simplified(changed.term)
                if len(_inner_variables(simple)) < len(_inner_variables(goal.term)):
                    yield _move(goal, variable, new, Goal(changed.region, positive(simple, goal.strict)), 0)
                    return


def absorb(goal: Goal) -> Moves:
    """Closes goals that are simpler in exp(x), log(x) or sqrt(x) than in x, by taking that for the variable.

    Example: `log(1 + x) <= x/sqrt(1 + x)` given `x >= 0`.
    """
    for atom in [atom for atom in atoms(goal.term) if atom.op in ("exp", "log", "sqrt")]:
        for variable in variables(atom):
            free = not any(bound.term.symbols for bound in goal.region.bounds(variable))
            if free and _absorbs(goal.term, atom, variable) and (changed := _changed(goal, variable, atom)):
                yield _move(goal, variable, atom, changed, 0)
                break


def shifts(goal: Goal) -> Moves:
    """Closes goals by taking a logarithm's argument for a variable, so that it stays fixed as others move.

    Example: `(x + y)*log(x + y) + y^2 >= x + y - 1` given `x > 0`, `y > 0`.
    """
    for new in [atom.args[0] for atom in atoms(goal.term) if atom.op == "log" and len(variables(atom)) > 1]:
        for variable in variables(new)[:1]:
            if changed := _changed(goal, variable, new):
                yield _move(goal, variable, new, changed, 2)


def limits(goal: Goal, alone: bool) -> Moves:
    """Closes goals that are tight only at infinity, by a change of variable that brings infinity to 0.

    `alone` chooses the goals in one variable, or the others.
    Example: `(1 + 1/x)^(x + 1/2) >= E` given `x > 0`.
    """
    region, unknowns = goal.region, variables(goal.term)
    if (len(unknowns) == 1) != alone:
        return
    for variable in unknowns:
        rates = [
            part.args[0]
            for part in transcendental(goal.term)
            if part.op == "exp" and linear_in(part.args[0], variable)
        ]
        closed = {-bound.direction for bound in region.bounds(variable)}
        for direction in [direction for direction in (1, -1) if direction not in closed]:
            outward = signed(variable, direction)
            options = [
                exp(-signed(rate, direction * region.samples(rate).sign(rate * variable)))
                for rate in rates[:1]
            ]
            if not options and region.plausible(outward > 0):
                options = [1 / variable]
            if not options:
                yield split(goal, outward >= 1, 1)
            for new in options:
                if changed := _changed(goal, variable, new):
                    yield _move(goal, variable, new, changed, 1)
