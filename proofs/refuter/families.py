"""Statements with families, sums and quantifiers, written out at small sizes as statements without them."""

import heapq
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from typing import Any

from deltaphi.proofs.evaluation import Evaluator, Point, Truth, Undefined, evaluate
from deltaphi.proofs.evaluation.arithmetic import fraction
from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.calculus import defined, expand
from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.kernel.printing import index_range
from deltaphi.proofs.kernel.statement import Statement, assumption, obligation
from deltaphi.proofs.kernel.terms import (
    BINDERS,
    FALSE,
    TRUE,
    ZERO,
    Symbol,
    Term,
    make,
    number,
    substitute,
    subterms,
    symbol,
    unbind,
)
from deltaphi.proofs.prover import scalar
from deltaphi.proofs.prover.budget import Budget, OutOfTime
from deltaphi.proofs.refuter.problem import STEPS, Candidate, as_closed
from deltaphi.proofs.refuter.reducing import Reducer, member_name, unknowns, waiting

# What a size or an index may be, in the order of trying. A sum's closed form often survives at -1.
_SIZES = (1, 0, 2, 3, 4, -1, 6, -2, 10, -3, 20, 50, 200)
_MAX_VARIABLES, _MAX_ATTEMPTS, _STRIDE = 48, 3_000, 16


def has_families(statement: Statement) -> bool:
    """Whether a statement has a family, a sum or a quantifier."""
    whole = make("and", *statement.given, *statement.trusted, statement.claim)
    return any(node.op in BINDERS or (node.op == "symbol" and node.args) for node in subterms(whole))


def _is_small(written: Term) -> bool:
    return not waiting(written) and len(written.symbols) <= _MAX_VARIABLES


def _defined_family(member: Term, value: Term, point: Point) -> Callable[..., Any]:
    """A definition as a function that remembers its values, so that a recursion takes each step once."""

    @cache
    def at(*indices: Any) -> Any:
        if not all(isinstance(index, int) for index in indices):
            return None
        term = substitute(value, dict(zip(member.args, indices, strict=True)))
        if member.value not in value.symbols:
            return term
        with suppress(Undefined):  # Going back in strides keeps Python's stack short.
            for earlier in range(_STRIDE, min(indices[0], STEPS), _STRIDE):
                at(earlier, *indices[1:])
        return Evaluator(point, 512, symbolic=indices[0] < _STRIDE, steps=STEPS).value(term)

    return at


class Families:
    """A statement, with its definitions set apart and its claim's leading open quantifiers removed."""

    def __init__(self, statement: Statement) -> None:
        assumed = (*statement.given, *statement.trusted)
        self.definitions: dict[Symbol, tuple[Term, Term]] = {}
        self.given = [given for given in assumed if not self._define(given)]
        self.defining = [rules.definition(*pair) for pair in self.definitions.values()]
        self.claim = statement.claim
        while self.claim.op == "forall" and not index_range(self.claim, unbind(self.claim)[0]):
            self.claim = unbind(self.claim, *assumed)[1]
        self.symbols = self.claim.symbols.union(*[given.symbols for given in assumed])

    def _define(self, given: Term) -> bool:
        body, indices = given, list[Term]()
        while body.op == "forall":
            index, body = unbind(body, given, *indices)
            indices.append(index)
        if body.op != "==":
            return False
        member, value = body.args
        # A family that an earlier definition mentions could depend on itself without a base case.
        if any(member.value in part.symbols for pair in self.definitions.values() for part in pair):
            return False
        try:
            if rules.definition(member, value) is not given:
                return False
        except Rejected:
            return False
        self.definitions[member.value] = member, value
        return True

    def instances(self, budget: Budget) -> Iterator[tuple[Statement, dict[str, int]]]:
        """Statements without families, smallest first, each with the sizes and indices chosen for it."""
        choices: list[tuple[int, int, tuple[tuple[str, bool, int], ...]]] = [(0, 0, ())]
        reducer = Reducer(self.definitions, budget)
        # Reducing may drop a term that has no value, so the conditions for having one are written out too.
        formulas = [*map(assumption, self.given), obligation(self.claim)]
        for _ in range(_MAX_ATTEMPTS):
            if not choices or budget.left <= 0:
                return
            rank, _, chosen = heapq.heappop(choices)
            reducer.values = {symbol(name, integer=whole): number(size) for name, whole, size in chosen}
            with suppress(Rejected, RecursionError, OutOfTime):
                written = []
                for formula in formulas:
                    written.append(reducer.reduce(formula))
                    if written[-1] is FALSE or waiting(written[-1]):
                        break
                if needed := [variable for part in waiting(written[-1]) for variable in unknowns(part)]:
                    for step, size in enumerate(_SIZES):
                        choice = (needed[0].value.name, needed[0].integer, size)
                        heapq.heappush(choices, (rank + step, -len(chosen), (*chosen, choice)))
                elif len(written) == len(formulas) and _is_small(make("and", *written)):
                    instance = Statement("instance", tuple(written[:-1]), (), written[-1])
                    yield instance, {name: size for name, _, size in chosen}

    def point(self, values: Candidate, others: frozenset[Symbol] = frozenset()) -> Point:
        """The statement's symbols, and the others, at written-out values. What those omit is 0."""

        point: dict[str, Any] = {}
        for known in self.symbols | others:
            if known in self.definitions:
                point[known.name] = _defined_family(*self.definitions[known], point)
            else:
                listed = partial(lambda name, *indices: values.get(member_name(name, indices), 0), known.name)
                point[known.name] = listed if known.arity else values.get(known.name, 0)
        return point

    def truth(self, formula: Term, values: Candidate, budget: Budget, steps: int = STEPS) -> Truth:
        """What a formula may be. Where balls cannot tell two sides apart, they may be the very same term."""
        truth = evaluate(formula, self.point(values), steps=steps)
        if truth is not Truth.TRUE | Truth.FALSE:
            return truth
        reducer = Reducer(self.definitions, budget, strict=True)
        kinds = {known.name: known.integer for known in self.symbols}
        reducer.values = {
            symbol(name, integer=kinds.get(name.partition("[")[0], False)): as_closed(value)
            for name, value in values.items()
        }
        with suppress(OutOfTime):
            written = reducer.reduce(expand(formula))
            reducer.values |= dict.fromkeys(unknowns(written), ZERO)
            if reducer.reduce(written) is TRUE:
                return Truth.TRUE
        return truth

    def admits(self, values: Candidate, budget: Budget) -> bool:
        """Whether the assumptions certainly hold. For that, a definition needs a value at every index."""
        point = self.point(values)
        if any(self.truth(given, values, budget) is not Truth.TRUE for given in self.given):
            return False
        scalars = {
            symbol(name, integer=integer): value
            if isinstance(value := point[name], Term)
            else fraction(value)
            for name, integer, arity in self.symbols
            if not arity
        }
        conditions = [defined(substitute(value, scalars)) for _, value in self.definitions.values()]
        return all(need is TRUE or scalar.prove([], need, budget.part(0.2)) for need in conditions)
