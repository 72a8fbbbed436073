"""Closes goals about recurrences, or about sums up to n, by induction on an integer variable of the goal.

For example, `x[T] > 0` for `T >= 0` follows from `x[0] == 1` and `forall t in 1..T: x[t] == x[t - 1]^3/2`.
`by_strengthening` first makes the claim stronger, so that the step of the induction goes through, and
`by_joint_induction` keeps the parts of a conjunction together, since each may need the others.
"""

from collections.abc import Collection, Iterator
from dataclasses import replace

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import constant, normal, polynomial
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import (
    COMPARISONS,
    ONE,
    ZERO,
    Symbol,
    Term,
    between,
    body_at,
    implies,
    is_variable,
    make,
    substitute,
    subterms,
)
from deltaphi.proofs.prover import core
from deltaphi.proofs.prover.analysis.derived import side
from deltaphi.proofs.prover.analysis.shapes import by_power
from deltaphi.proofs.prover.core.atoms import atoms_of
from deltaphi.proofs.prover.core.search import Fact, Settings
from deltaphi.proofs.prover.core.triggers import linear
from deltaphi.proofs.prover.logic import use
from deltaphi.proofs.prover.reasoning.tasks import Task
from deltaphi.proofs.prover.relevance.knowledge import Knowledge
from deltaphi.proofs.prover.relevance.neighbourhood import has_sum, is_quantified
from deltaphi.proofs.prover.relevance.pairs import last_term
from deltaphi.proofs.prover.relevance.solving import sides
from deltaphi.proofs.prover.relevance.universals import Rule, bound_on, is_compound, is_member
from deltaphi.proofs.prover.relevance.values import met
from deltaphi.proofs.prover.sums.aggregates import is_aggregate
from deltaphi.proofs.prover.sums.rewriting import (
    cofactor,
    divided,
    monomials,
    moved,
    outer_atoms,
    relation,
    rewritten,
    varies,
)


def _lags(formula: Term, variable: Term) -> dict[tuple[Symbol, int], int]:
    """For each family and index position that has the variable, the largest gap between its indices.

    For t in `x[t + 1] <= x[t - 1]`, the gap of `(x, 0)` is 2.
    """
    offsets: dict[tuple[Symbol, int], list[Term]] = {}
    for member in filter(is_member, subterms(formula)):
        for place, index in enumerate(member.args):
            if line := linear(index, variable):
                offsets.setdefault((member.value, place), []).append(line[1])
    return {
        key: int(max(constant(polynomial(one - other)) or 0 for one in found for other in found))
        for key, found in offsets.items()
    }


def _feeds_back(rule: Rule, places: Collection[tuple[Symbol, int]]) -> bool:
    """Whether a rule has two of the families at different times, as `x[t + 1] == y[t]` does."""
    for time in rule.variables:
        offsets = {
            line[1]
            for member in filter(is_member, subterms(rule.claim))
            for place, index in enumerate(member.args)
            if (member.value, place) in places and (line := linear(index, time))
        }
        if len(offsets) > 1:
            return True
    return False


def _is_termwise(goal: Term, variable: Term) -> bool:
    """Whether a goal looks like a plain comparison of sums, which needs `termwise` and no induction."""
    if goal.op not in COMPARISONS or any(part.op == "sum" and part.args[1].loose for part in subterms(goal)):
        return False
    for _, factors in monomials(goal.args[0]):
        moving = [atom for atom in factors if varies(atom, variable)]
        if moving and (moving[1:] or moving[0].op != "sum" or not any(s.arity for s in moving[0].symbols)):
            return False
    return not any(
        part.op == "sum"
        and varies(part.args[2], variable)
        and not any(inner.op == "sum" for inner in subterms(part.args[2]))
        for part in subterms(goal)
    )


def _order(known: Knowledge, goal: Term, variable: Term) -> int:
    """How many steps back an induction on the variable must look: 2 for Fibonacci, 0 if nothing recurs."""
    places = _lags(goal, variable)
    orders = [
        lag
        for rule in known.rules
        if not rule.families.isdisjoint(goal.symbols)
        for time in rule.variables
        for key, lag in _lags(rule.claim, time).items()
        if key in places
    ]
    if not any(orders) and any(_feeds_back(rule, places) for rule in known.rules):
        orders = [1]
    if not places and _is_termwise(goal, variable):
        return 0
    ends = [part.args[1] for part in subterms(goal) if part.op == "sum"]
    ends_a_sum = any(varies(end, variable) for end in ends)
    return max([1 if ends_a_sum else 0, *orders])


def _starts(known: Knowledge, goal: Term, variable: Term) -> list[Term]:
    """The base of the induction, as a list of at most one: a greatest known lower bound of the variable."""
    bounds = [bound[1] for claim in known.plain if (bound := bound_on(claim, variable)) and bound[0] > 0]
    bounds = [bound for bound in bounds if variable in known.indices or bound.symbols <= goal.symbols]
    for part in subterms(goal):
        if part.op == "sum" and not part.args[0].loose and (line := linear(part.args[1], variable)):
            bounds += [normal(part.args[0] - line[1] - less) for less in (0, 1)]
    usable = [b for b in dict.fromkeys(bounds) if not varies(b, variable) and known.shows(b <= variable)]
    return [b for b in usable if not any(other is not b and known.shows(other > b) for other in usable)][:1]


def _is_unlikely(known: Knowledge, goal: Term, variable: Term) -> bool:
    """Whether induction on a variable looks useless, so that it is put off to a later round.

    That is so if the goal relates two times, as `x[t + 1] <= x[t]` does, or if the variable is the end of a
    sum that a fact already speaks of, as a number of items would be.
    """
    if lags := _lags(goal, variable):
        return any(lags.values())
    if any(part.op == "sum" and part.args[1].loose for part in subterms(goal)):
        return False
    claims = [rule.claim for rule in known.rules if any(side.op == "+" for side in sides(rule.claim))]
    totals = [part for claim in claims for part in atoms_of(claim) if part.op == "sum"]
    return any(
        varies(total.args[1], variable) and any(symbol.arity for symbol in total.symbols & goal.symbols)
        for total in totals
    )


def _variables(task: Task) -> Iterator[Term]:
    if task.is_comparison or (task.formula.op == "and" and not task.known.indices):
        found = [part for part in subterms(task.formula) if is_variable(part) and part.integer]
        yield from sorted(found, key=lambda variable: variable not in task.known.indices)
    elif task.formula.op in ("forall", "and", "implies", "or"):
        yield from task.known.indices[-1:]


def by_induction(task: Task, is_likely: bool = False) -> Theorem | None:
    """Closes a goal about a sum up to n, or about a recurrence at n, by proving it for each k up to n.

    The hypotheses keep their n. For a recurrence that looks two steps back, the claim is for k and k - 1.

    Example: `x[T] > 0` given `T >= 0`, `x[0] == 1`, `forall t in 1..T: x[t] == x[t - 1]^3/2` for integer `T`.
    """
    goal, known = task.formula, task.known
    for variable in _variables(task):
        if order := _order(known, normal(goal), variable):
            if task.allowance < 3 and not is_likely and _is_unlikely(known, normal(goal), variable):
                continue
            for start in _starts(known, goal, variable):
                for first, back in [(start, 0)] if order == 1 else [(start + 1, 1), (start, 1)]:
                    if found := _induct(task, variable, first, back):
                        return found
    return None


def by_joint_induction(task: Task) -> Theorem | None:
    """Closes a conjunction about recurrences by one induction, before its parts are tried one by one.

    Example: `x[T] > 0 and y[T] > 0` given `T >= 0`, `x[0] == 1`, `y[0] == 2`,
    `forall t in 1..T: x[t] == y[t - 1] and y[t] == x[t - 1] + y[t - 1]` for integer `T`.
    """
    goal = normal(task.formula)
    if task.formula.op != "and" or has_sum(goal) or is_quantified(goal):
        return None
    return by_induction(replace(task, budget=task.budget.part(task.budget.left / 3)))


def _by_instances(task: Task) -> Theorem | None:
    """Prove the step of an induction for a claim of several parts, by the core solver with all rules."""
    if task.is_comparison or has_sum(normal(task.formula)) or is_quantified(normal(task.formula)):
        return None
    facts = []
    for rule in task.known.rules:
        theorem = rule.theorem
        for variable in reversed(rule.variables):
            theorem = rules.generalise(variable, theorem)
        facts.append(Fact.of(theorem, 1))
    return core.solve(facts, task.formula, Settings(0, 1, strict=True), task.budget.part(task.seconds))


def _by_difference(task: Task, before: Term, size: Term) -> Theorem | None:
    """Prove the step of an induction from the claim `before` it, by comparing what the two sides gain.

    It is tried only if the old sums cancel in that difference.
    """
    if not task.is_comparison:
        return None

    def peeled(atom: Term) -> Theorem | None:
        is_longer = atom.op == "sum" and varies(atom.args[1], size) and moved(atom, size, size - 1) in earlier
        return (
            met(task.known, last_term(atom))
            if is_longer and atom not in earlier and not is_aggregate(atom)
            else None
        )

    earlier = outer_atoms(side(before))
    gain = rewritten(
        side(task.formula) - side(before),
        lambda atom: peeled(atom) if atom in outer_atoms(side(task.formula)) else None,
    )
    if not gain.multiples or any(atom.op == "sum" and atom in earlier for atom in outer_atoms(gain.new)):
        return None
    found = task.then(make("==" if relation(before) == "==" else ">=", gain.new, 0)).prove()
    return found and rules.arithmetic(
        task.formula, [(ONE, [gain.backwards(found)]), (ONE, [rules.assume(before)])]
    )


def _induct(task: Task, variable: Term, start: Term, back: int) -> Theorem | None:
    """Induction from `start` up to the variable, on the goal at k and at the `back` values before k."""
    known, size = task.known, task.known.fresh("_k")
    claims = [substitute(task.formula, {variable: size - lag}) for lag in range(back + 1)]
    claim = make("and", *claims) if back else claims[0]
    further, bounded = size + 1 <= variable, implies(size <= variable, claim)
    if (reached := known.shows(start <= variable)) is None:
        return None
    if known.assuming(between(start, size, variable), fixing=[size]).doubts(claim):
        return None
    barred = [by_induction, by_joint_induction]
    if (first := task.then(substitute(claim, {size: start}), without=barred).prove()) is None:
        return None
    inside = known.assuming(start <= size, further, claim, fixing=[size])
    onwards = task.then(substitute(claim, {size: size + 1}), inside, barred)
    onwards = replace(onwards, least_radius=2)
    following = _by_difference(onwards, claim, size) or _by_instances(onwards) or onwards.prove()
    if following is None:
        return None
    before = rules.assume(make("and", start <= size, bounded))
    held = rules.apply(rules.conjunct(before, 1), core.routine(size <= variable, rules.assume(further)))
    following = rules.cut(rules.conjunct(before, 0), rules.cut(held, following))
    step = rules.generalise(size, rules.discharge(before.conclusion, rules.discharge(further, following)))
    everywhere = use(rules.induction(size, start, bounded), rules.discharge(start <= variable, first), step)
    at_last = rules.apply(rules.specialise(everywhere, variable), reached)
    whole = rules.apply(at_last, core.routine(variable <= variable))
    return rules.conjunct(whole, 0) if back else whole


def _overhang(total: Term, index: Term) -> Term:
    """The part of a sum's last term that is past its end: `-w[T]*d[T + 1]` for `w[t]*(d[t] - d[t + 1])`."""
    body = normal(body_at(total, index))
    present = [atom for atom in outer_atoms(body) if is_compound(atom) and varies(atom, index)]
    ahead = [
        a
        for a in present
        if moved(a, index, index - 1) in present and moved(a, index, index + 1) not in present
    ]
    part = normal(
        make("+", *[make("*", c, *factors) for c, factors in monomials(body) if set(factors) & set(ahead)])
    )
    for atom in ahead:
        # `(x[t] - u)^2 - (x[t + 1] - u)^2` has lost its `u^2`.
        powers = by_power(part, atom)
        if sorted(powers) == [1, 2] and (rest := divided(normal(powers[1] ** 2 / 4), powers[2])) is not None:
            part = normal(part + rest)
    return moved(part, index, total.args[1])


def by_strengthening(task: Task) -> Theorem | None:
    """Closes a bound on a sum of weighted differences, by an induction that keeps what the last term leaves.

    Example: `sum(t in 1..T: t*(d[t] - d[t + 1])) <= T` given `T >= 1`, `forall t in 1..T + 1: 0 <= d[t] <= 1`
    for integer `T`.
    """
    if not task.is_comparison or relation(task.formula) == "==":
        return None
    term, known = side(task.formula), task.known
    totals = [atom for atom in outer_atoms(term) if atom.op == "sum"]
    spare = normal(make("+", *[cofactor(term, atom) * _overhang(atom, known.fresh()) for atom in totals]))
    stronger = make(relation(task.formula), term - spare, 0)
    if spare is ZERO or known.doubts(stronger) or not (left := task.then(spare >= 0).scalar().prove()):
        return None
    found = by_induction(task.then(stronger), is_likely=True)
    return found and rules.arithmetic(task.formula, [(ONE, [found]), (ONE, [left])])
