"""Candidates for formulas with families, sums and quantifiers: first the sizes, then the members."""

import heapq
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from fractions import Fraction
from itertools import count, islice

from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.kernel.statement import Statement, assumption
from deltaphi.proofs.kernel.terms import BINDERS, FALSE, TRUE, Term, make, number, subterms
from deltaphi.proofs.prover.budget import Budget, OutOfTime
from deltaphi.proofs.refuter.backtracking import Backtracking, Hints, allowed
from deltaphi.proofs.refuter.problem import Candidate, Problem, as_closed, conjuncts, exact
from deltaphi.proofs.refuter.reducing import Definitions, Reducer, ends, unknowns, waiting
from deltaphi.proofs.refuter.search import search
from deltaphi.proofs.refuter.suggesting import suggestions

_SIZES = [number(size) for size in (2, 3, 1, 4, 0, 5, 6, 8, 12, 20, 50)]
_GROWING = [number(size) for size in (2, 3, 4, 5, 6, 8, 12, 1)]
_STARTS = [number(start) for start in (1, 0, 2, 3, -1)]
# For each effort: how many choices of sizes it writes out, and the dead ends of each search in one.
_SHAPES, _DEAD_ENDS = (2, 12, 150), ((60, 60), (100, 100, 100), (300,) * 6)
_MOST_CHOICES, _MEMBER_RANK = 600, 1


def solutions(
    formulas: Sequence[Term],
    definitions: Definitions,
    effort: int,
    budget: Budget,
    refuting: bool = False,
    rough: bool = False,
) -> Iterator[Candidate]:
    """Candidates, in which a range has two or three members if it can. Each must still be confirmed.

    Effort 0 only backtracks, and the higher ones also ask z3. In `refuting`, most sizes allow nothing, so
    z3 is asked first, and the sizes only grow. With `rough`, equations are solved numerically.
    Raises `OutOfTime`.
    """
    reducer, chance = Reducer(definitions, budget, rough=rough), random.Random(effort)
    sizes, most_curved = (_GROWING, 12 * (effort - 1)) if refuting else (_SIZES, 60 * effort**2)
    shapes = _shapes([assumption(formula) for formula in formulas], sizes, reducer, effort, budget)
    for written, parameters in islice(shapes, _SHAPES[effort] * (3 if refuting else 1)):
        attempts = list(enumerate(_DEAD_ENDS[effort]))
        for attempt, dead_ends in attempts[1:2] if refuting else attempts:
            hints: Hints | None = parameters.get if attempt < 2 else lambda _: None
            if effort and attempt == 1:
                hints = suggestions(written, parameters, reducer, effort, most_curved, budget)
            if refuting and effort == 1 and hints == parameters.get:
                return  # Without z3 there is little hope, and larger sizes are no easier for it.
            if hints is None:  # z3 finds that these sizes allow nothing.
                break
            trial = Backtracking(written, reducer, hints, chance if attempt else None)
            with (
                suppress(OutOfTime),
                closing(trial.solutions(dead_ends, budget.part(0.7 * budget.left))) as found,
            ):
                for _ in found:
                    yield _candidate(reducer)


def completed(
    formulas: Sequence[Term],
    definitions: Definitions,
    start: Mapping[Term, Term],
    pattern: Callable[[int], Fraction] | None,
    budget: Budget,
) -> Candidate | None:
    """A candidate that extends some values.

    Where it can, a member has the pattern's value at its first index. With no pattern, it is as far out as it
    may be.
    """
    reducer = Reducer(definitions, budget)
    reducer.values = dict(start)

    def hint(variable: Term) -> Term | None:
        member = reducer.members.get(variable)
        return number(pattern(int(member[1][0]))) if pattern and member else None

    with suppress(OutOfTime):
        if (written := _reduced([assumption(formula) for formula in formulas], reducer)) is not None:
            trial = Backtracking(written, reducer, hint, None)
            trial.prefers_edges = pattern is None
            for _ in trial.solutions(10, budget):
                return _candidate(reducer)
    return None


def _candidate(reducer: Reducer) -> Candidate:
    return {
        key.value.name: exact(it.value) if it.op == "number" else it for key, it in reducer.values.items()
    }


def _shapes(
    formulas: Sequence[Term], sizes: list[Term], reducer: Reducer, effort: int, budget: Budget
) -> Iterator[tuple[list[Term], dict[Term, Term]]]:
    """The formulas written out at ever larger sizes, with values that meet those about parameters alone.

    The reducer holds the sizes meanwhile.
    """
    order = count()
    choices = [(0, 0, dict[Term, Term](), list(formulas))]
    for _ in range(_MOST_CHOICES):
        if not choices:
            return
        budget.check()
        rank, _, reducer.values, earlier = heapq.heappop(choices)
        # Writing out is dear, so it waits until the sizes in sight are all chosen, and seem possible.
        short = _reduced([formula for formula in earlier if not _ranges(formula)], reducer)
        long = [formula for formula in earlier if _ranges(formula)]
        if short is None:
            continue
        if (size := _next_size(long, sizes, reducer)) is None or size[0] in reducer.members:
            if (parameters := _parameters(short, reducer, effort, budget)) is None:
                continue
            if (written := _reduced(long, reducer)) is None:
                continue
            long = written
            size = _next_size(long, sizes, reducer)
            if size is None or reducer.members.keys().isdisjoint(reducer.values):
                yield [*short, *long], parameters
            if size is None:
                continue
            # Backtracking can choose the members that end a range, but z3 needs them chosen.
            if reducer.members.keys().isdisjoint(reducer.values):
                rank += _MEMBER_RANK
        variable, first = size
        about_it = [part for part in short if variable in unknowns(part)]
        if any(len(unknowns(part)) > (1 if part.op == "==" else 2) for part in about_it):
            # It is tied to others, as in `T == 2^k`, so the usual sizes may all be impossible.
            tied = (_parameters(short, reducer, 0, budget) or {}).get(variable, first[0])
            first = [first[0], tied, *first[1:]]
        own = [part for part in (*short, *long) if unknowns(part) == (variable,) and not waiting(part)]
        for step, value in enumerate(islice(allowed(variable, own, reducer, first), len(_SIZES))):
            chosen = reducer.values | {variable: value}
            heapq.heappush(choices, (rank + step, -next(order), chosen, [*short, *long]))


def _reduced(formulas: Sequence[Term], reducer: Reducer) -> list[Term] | None:
    try:
        whole = reducer.reduce(make("and", *formulas))
    except (Rejected, RecursionError):
        return None
    return None if whole is FALSE else [part for part in dict.fromkeys(conjuncts(whole)) if part is not TRUE]


def _ranges(formula: Term) -> list[Term]:
    return [part for part in waiting(formula) if part.op in BINDERS]


def _next_size(
    formulas: Sequence[Term], sizes: list[Term], reducer: Reducer
) -> tuple[Term, list[Term]] | None:
    """A variable in the end of a range, and the values to try for it. The members of families come last."""
    binders = [node for node in subterms(make("and", *formulas)) if node.op in BINDERS]
    found = [
        (variable, first)
        for binder in binders
        for end, first in zip(ends(binder), (_STARTS, sizes), strict=False)
        for variable in unknowns(end)
        if variable not in reducer.values
    ]
    return min(found, key=lambda size: size[0] in reducer.members, default=None)


def _parameters(
    formulas: Sequence[Term], reducer: Reducer, effort: int, budget: Budget
) -> dict[Term, Term] | None:
    """Values that meet the formulas that mention no family, or None if they seem to have none."""
    plain = [f for f in formulas if not waiting(f) and reducer.members.keys().isdisjoint(unknowns(f))]
    with closing(Backtracking(plain, reducer, lambda _: None, None).solutions(30, budget)) as found:
        for _ in found:
            return dict(reducer.values)
    problem = Problem(Statement("parameters", tuple(plain), (), FALSE), budget)
    if (candidate := search(problem, min(effort, 1), budget)) is None:
        return None
    point = problem.closed(candidate)
    values = {variable: point[variable.value.name] for variable in problem.variables}
    return {key: as_closed(it) for key, it in values.items()}
