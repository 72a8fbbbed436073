"""Witnesses that need more than the smallest sizes.

Greedy scheduling keeps within 3/2 of the optimum until there are three machines and five jobs, and
`sum(k in 1..n: 1/k) <= 6` holds until n = 227.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import islice, product
from typing import Any

from deltaphi.proofs.evaluation import Evaluator, Truth
from deltaphi.proofs.kernel.calculus import expand
from deltaphi.proofs.kernel.statement import Statement
from deltaphi.proofs.kernel.terms import BINDERS, Term, equal, make, subterms, symbol, unbind
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.refuter.charts import charts
from deltaphi.proofs.refuter.families import Families, has_families
from deltaphi.proofs.refuter.problem import STEPS, Candidate, Problem, as_closed, conjuncts, exact
from deltaphi.proofs.refuter.reducing import ends, unknowns
from deltaphi.proofs.refuter.sampling import grid
from deltaphi.proofs.refuter.solving import completed, solutions

Pattern = Callable[[int, int], Fraction] | None
"""The value to try for a member, from the size and its first index. None means an extreme one."""

_PATTERNS: tuple[Pattern, ...] = (
    lambda size, index: Fraction(1),
    None,
    lambda size, index: Fraction(1, size),
    lambda size, index: Fraction(1, max(index, 1)),
    lambda size, index: Fraction(-1 if index % 2 else 1),
    lambda size, index: Fraction(index),
)
_LARGE, _LARGE_IN_TWO = 1000, 130  # The size to try, and that where two nested ranges have it.
_SCATTERED = (*range(5, 18), 33, 65, 129)  # A doubling argument may fail only just after a power of two.
_MOST_POINTS, _DEEPEST = 12, 20


def middling(families: Families, effort: int, budget: Budget) -> Iterator[Candidate]:
    """Candidates with a few members in each range, which solve the assumptions and the claim's negation."""
    denied = [*families.given, make("not", expand(families.claim))]
    return solutions(denied, families.definitions, effort, budget, refuting=True)


def large(families: Families, budget: Budget) -> Iterator[Candidate]:
    """Candidates in which the families follow simple patterns, such as 1 or 1/t, and one size is large.

    If the claim fails at a large size, bisection looks for a smaller one at which it fails too.
    """
    whole = make("and", families.claim, *families.given)
    binders = [node for node in subterms(whole) if node.op in BINDERS]
    limits = [end for binder in binders for end in ends(binder)[1:]]
    limits += [
        node.args[0] for node in subterms(whole) if node.op == "symbol" and node.value in families.definitions
    ]
    sizes = dict.fromkeys(size for end in limits if not end.loose for size in unknowns(end))
    has_recurrence = any(given.op == "forall" for given in families.given)
    patterns = _PATTERNS if any(known.arity for known in whole.symbols) else _PATTERNS[:1]
    for rank, pattern, size in product(range(_MOST_POINTS), patterns, sizes):
        failing = partial(_failing, families, rank, pattern, budget, size)
        # Roots nest deeper with each step of a recurrence, so one may not reach the large size.
        tried = [_LARGE_IN_TWO if _depth(whole, size) > 1 else _LARGE]
        if has_recurrence:
            tried.append(_DEEPEST)
        tried += _SCATTERED if rank == 0 and pattern is patterns[0] else ()
        for high in tried:
            if budget.left <= 0 or not size.integer or (found := failing(high)) is None:
                continue
            low = 0
            while high - low > 1 and budget.left > 0:
                smaller = failing(middle := (low + high) // 2)
                low, high, found = (middle, high, found) if smaller is None else (low, middle, smaller)
            yield found
        if budget.left <= 0:
            return


def _depth(term: Term, size: Term) -> int:
    """How many ranges that end at the size lie one inside the other."""
    if size.value not in term.symbols:
        return 0
    if term.op not in BINDERS:
        return max([_depth(argument, size) for argument in term.args], default=0)
    inner = _depth(unbind(term)[1], size)
    return inner + 1 if any(size in unknowns(end) for end in ends(term)) else inner


def _failing(
    families: Families, rank: int, pattern: Pattern, budget: Budget, size: Term, value: int
) -> Candidate | None:
    """The point at one size with the parameters of this rank, if the claim seems to fail there."""
    parts = [*conjuncts(make("and", *families.given)), equal(size, value)]
    member = None if pattern is None else partial(pattern, value)
    plain = [part for part in parts if not has_families(Statement("", (), (), part))]
    scalars = [
        symbol(name, integer=integer) for name, integer, arity in sorted(families.symbols) if not arity
    ]
    problem = Problem(Statement("parameters", tuple(plain), (), make("+", *scalars) < 0), budget)
    points = (point for point in islice(grid(charts(problem, 1)[0]), 100) if point)
    if (point := next(islice(points, rank, None), None)) is None:
        return None
    point = problem.closed(point)
    start = {it: as_closed(point[it.value.name]) for it in scalars}
    if (values := completed(parts, families.definitions, start, member, budget)) is None:
        return None
    filled = _Filled(values, member or (lambda _: Fraction(0)))
    at = Evaluator(families.point(filled), steps=STEPS)
    with suppress(RecursionError):
        truth = at.truth(families.claim)
        budget.spend("node", (STEPS - at.steps) * families.claim.size)
        if Truth.TRUE not in truth:
            return dict(filled)
    return None


class _Filled(dict[str, Any]):
    """Values, in which a member that no assumption mentions follows the pattern once it is asked for."""

    def __init__(self, values: Candidate, pattern: Callable[[int], Fraction]) -> None:
        super().__init__(values)
        self._pattern = pattern

    def get(self, name: str, _: Any = None) -> Any:
        if name not in self:
            self[name] = exact(self._pattern(int(name.partition("[")[2].rstrip("]").partition(",")[0])))
        return self[name]
