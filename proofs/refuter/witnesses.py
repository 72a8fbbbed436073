"""Finding a witness, simplifying it, and saying what goes wrong there."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

from deltaphi.proofs.certificates.writing import certify
from deltaphi.proofs.evaluation import Evaluator, Point, Truth, Undefined, enclose, evaluate
from deltaphi.proofs.evaluation.arithmetic import as_integer
from deltaphi.proofs.kernel.calculus import defined
from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.kernel.printing import index_range
from deltaphi.proofs.kernel.statement import Statement, obligation
from deltaphi.proofs.kernel.terms import BINDERS, COMPARISONS, FALSE, Term, make, subterms, symbol, unbind
from deltaphi.proofs.language.printing import show
from deltaphi.proofs.prover import scalar
from deltaphi.proofs.prover.budget import Budget, OutOfTime
from deltaphi.proofs.refuter.families import Families, has_families
from deltaphi.proofs.refuter.growing import large, middling
from deltaphi.proofs.refuter.problem import STEPS, VERDICTS, Candidate, Problem, conjuncts
from deltaphi.proofs.refuter.search import search
from deltaphi.proofs.refuter.simplifying import simplified
from deltaphi.proofs.verdicts import Verdict
from deltaphi.reference.numbers import Enclosure, format_decimal

# For each effort, the share of what is left that goes to small sizes, to middling ones and to large ones.
_SHARES = ((1.0,), (0.1, 0.75, 0.2), (0.2, 0.4, 1.0))
_SMALL_SECONDS = (0.3, 0.3, math.inf)
_INSTANCES = (5, 20, 80)  # How many sizes each effort tries.


@dataclass(frozen=True)
class Counterexample:
    """A point that meets the assumptions, with values in the claim language, and how the claim fails there.

    A family's members are named like `w[1, 2]`, and those that are left out are 0.
    """

    verdict: Verdict
    witness: dict[str, str]
    fault: str | None = None


def refute(statement: Statement, budget: Budget, effort: int = 2, skip: int = 0) -> Counterexample | None:
    """A point at which the claim is false or undefined. The efforts below `skip` are taken as tried.

    Effort 0 enumerates, 1 minimises, and 2 goes on longer and asks z3, Hypothesis and the kernel.
    """
    attempt = _refute_families if has_families(statement) else _refute_scalar
    for level in range(skip, effort + 1):
        try:
            if found := attempt(statement, level, budget):
                return found
        except (Rejected, RecursionError):  # A term that the search built is beyond a limit.
            continue
    return None


def is_refuted(statement: Statement, budget: Budget, effort: int) -> bool:
    """Whether the search finds a witness against a statement without families. None is simplified or kept."""
    with suppress(Rejected, RecursionError):
        for level in range(effort + 1):
            if search(Problem(statement, budget), level, budget.part(0.8 * budget.left)) is not None:
                return True
    return False


def point_meeting(statement: Statement, budget: Budget, effort: int) -> Candidate | None:
    """A simple point that meets the assumptions of a statement without families, by one effort's search."""
    found = _scalar_witness(statement._replace(claim=FALSE), effort, budget)
    return found and found[0]


def _refute_scalar(statement: Statement, effort: int, budget: Budget) -> Counterexample | None:
    if (found := _scalar_witness(statement, effort, budget)) is None:
        return None
    point, verdict = found
    return Counterexample(verdict, texts(point)) if verdict else _described(statement.claim, point, point)


def _scalar_witness(
    statement: Statement, effort: int, budget: Budget
) -> tuple[Candidate, Verdict | None] | None:
    """A confirmed witness. If it took the kernel to confirm it, also how the claim fails there."""
    problem = Problem(statement, budget)
    found = search(problem, effort, budget.part(0.8 * budget.left))
    if found is not None:
        return problem.closed(simplified(found, problem, budget.part(0.5))), None
    for point in problem.doubtful if effort == 2 else ():
        if verdict := _ask_kernel(problem, point, budget.part(budget.left / 2)):
            return point, verdict
    return None


def _refute_families(statement: Statement, effort: int, budget: Budget) -> Counterexample | None:
    families = Families(statement)
    small, *shares = _SHARES[effort]
    if found := _refute_small_sizes(
        families, effort, budget.part(min(small * budget.left, _SMALL_SECONDS[effort]))
    ):
        return found
    searches = (partial(middling, families, effort), partial(large, families))
    for share, candidates in zip(shares, searches, strict=False):
        with suppress(OutOfTime, Undefined):
            for values in candidates(budget.part(share * budget.left)):
                kept = {name: it for name, it in values.items() if isinstance(it, Term) or it != 0}
                if found := _confirmed(families, kept, budget):
                    return found
    return None


def _confirmed(families: Families, values: Candidate, budget: Budget) -> Counterexample | None:
    values = dict.fromkeys([known.name for known in families.symbols if not known.arity], 0) | values
    numbers = make("and", *[value * 0 <= 0 for value in values.values() if isinstance(value, Term)])
    if evaluate(numbers, {}) is not Truth.TRUE or not families.admits(values, budget):
        return None
    return _described(families.claim, families.point(values), values)


def _refute_small_sizes(families: Families, effort: int, budget: Budget) -> Counterexample | None:
    for place, (instance, sizes) in enumerate(islice(families.instances(budget), _INSTANCES[effort])):
        problem = Problem(instance, budget)
        # The smallest sizes have had the cheap search, so they get the dearer one.
        level = int(effort > 0 and place < _INSTANCES[effort - 1])
        found = search(problem, level, budget.part(budget.left / 4))
        if found is None:
            continue
        values = sizes | problem.closed(simplified(found, problem, budget.part(0.3)))
        if it := _confirmed(families, values, budget):
            return it
    return None


def _ask_kernel(problem: Problem, point: Candidate, budget: Budget) -> Verdict | None:
    """Have the kernel confirm what balls cannot, such as the sign of `9^9^9^9`."""
    if any(formula.derives for formula in (*problem.given, problem.claim)):
        return None
    numbers = [value * 0 <= 0 for value in point.values() if isinstance(value, Term)]
    for verdict, fails in ((Verdict.REFUTED, problem.claim), (Verdict.UNDEFINED, defined(problem.claim))):
        facts = make("and", *numbers, problem.at(make("and", *problem.given, make("not", fails)), point))
        try:
            if theorem := scalar.prove([], obligation(facts), budget.part(budget.left / 2)):
                certify([(Statement("witness", (), (), facts), theorem)])
                return verdict
        except (Rejected, OutOfTime, RecursionError):
            continue
    return None


def _described(claim: Term, point: Point, values: Candidate) -> Counterexample | None:
    verdict = VERDICTS.get(evaluate(claim, point, steps=STEPS))
    if verdict is None:
        return None
    fault = _why_false(claim, point) if verdict is Verdict.REFUTED else _why_undefined(claim, point)
    return Counterexample(verdict, texts(values), fault)


def _why_false(claim: Term, point: Point, place: str = "") -> str | None:
    """The two sides of the comparison that fails. Under a `forall`, also the first index at which it does."""
    part = next(part for part in conjuncts(claim) if evaluate(part, point, steps=STEPS) is not Truth.TRUE)
    if part.op == "implies":
        return _why_false(part.args[1], point, place)
    if part.op == "forall":
        for body, inner, index in _instances(part, claim, point):
            if evaluate(body, inner, steps=STEPS) is Truth.FALSE:
                return _why_false(body, inner, f"{place}{'' if place else 'at '}{index}, ")
    if part.op not in COMPARISONS:
        return None
    left, right, gap = (
        enclose(term, point, steps=STEPS) for term in (*part.args, part.args[0] - part.args[1])
    )
    if part is not claim:
        place += f"in {show(part)}, "
    if left is None or right is None or gap is None or not all(map(_is_telling, (left, right, gap))):
        return None
    if 0 in gap:
        return f"{place}both sides are {_brief(left)}"
    if abs(gap.lower) * 10**8 < abs(left.lower):
        return f"{place}the left side minus the right is {_brief(gap)}"
    return f"{place}the left side is {_brief(left)} and the right is {_brief(right)}"


def _why_undefined(claim: Term, point: Point, place: str = "") -> str | None:
    """The operation that has no value. Under a sum or a quantifier, also the index at which it has none."""
    at = Evaluator(point, 512, symbolic=True, steps=STEPS)
    if at.truth(claim) is not Truth.UNDEFINED or at.fault is None or at.fault.term is None:
        return None
    if all(known.name in point for known in at.fault.term.symbols):
        return f"{show(at.fault.term)} has no value{place}: {at.fault}"
    for binder in [node for node in subterms(claim) if node.op in BINDERS and not node.loose]:
        for body, inner, index in _instances(binder, claim, point):
            if why := _why_undefined(body, inner, f"{place}{',' if place else ' at'} {index}"):
                return why
    return None


def _instances(binder: Term, claim: Term, point: Point) -> Iterator[tuple[Term, Point, str]]:
    """For each index of a sum or a quantifier: its body, the point with the index, and a text like `t = 3`.

    The body of a sum is given as a formula about its term. A range without known ends gives nothing.
    """
    index, body = unbind(binder, claim, *map(symbol, point))
    ranged = (*binder.args[:2], body >= 0) if binder.op == "sum" else index_range(binder, index)
    if not ranged:
        return
    at = Evaluator(point, 512, symbolic=True, steps=STEPS)
    try:
        low, high = (as_integer(at.value(end)) for end in ranged[:2])
    except Undefined:
        return
    if low is not None and high is not None:
        for value in range(low, high + 1):
            yield ranged[2], {**point, show(index): value}, f"{show(index)} = {value}"


def texts(values: Candidate) -> dict[str, str]:
    """Values in the claim language: the variables by name, and then the members of each family."""
    return {name: _text(value) for name, value in sorted(values.items(), key=_reading_order)}


def _text(value: Any) -> str:
    if not isinstance(value, Term):
        return str(value)
    return re.sub(r"(?<![\w)])-1\*", "-", show(value)).replace("exp(1)", "E").replace("+ -", "- ")


def _is_telling(value: Enclosure) -> bool:
    """Whether an enclosure fixes the digits that are shown of it."""
    return (value.upper - value.lower) * 10**12 <= abs(value.lower)


def _brief(value: Enclosure) -> str:
    return str(value) if len(str(value)) <= 12 else f"about {format_decimal(value.lower)}"


def _reading_order(item: tuple[str, Any]) -> tuple[bool, str, list[int]]:
    """Variables, then the members of each family by index."""
    name, bracket, indices = item[0].partition("[")
    return bool(bracket), name, [int(index) for index in re.findall(r"-?\d+", indices)]
