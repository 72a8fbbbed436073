"""Statements with families, sums and quantifiers, written out at small sizes as statements without them."""

import heapq
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any

from deltaphi.proofs.evaluation import Point, Truth, Undefined, enclose, evaluate
from deltaphi.proofs.evaluation.arithmetic import fraction
from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.calculus import defined, expand
from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.kernel.printing import index_range
from deltaphi.proofs.kernel.statement import Statement
from deltaphi.proofs.kernel.terms import (
    BINDERS,
    FALSE,
    TRUE,
    ZERO,
    Symbol,
    Term,
    body_at,
    make,
    number,
    rebuild,
    substitute,
    subterms,
    symbol,
    unbind,
)
from deltaphi.proofs.prover import scalar
from deltaphi.proofs.prover.budget import Budget, OutOfTime
from deltaphi.proofs.refuter.problem import STEPS, Candidate, as_closed
from deltaphi.proofs.refuter.reducing import Reducer, member_name, unknowns

_SIZES = (1, 0, 2, 3, 4, -1, 6, 10, 20, 50, 200)  # What a size or an index may be, in the order of trying.
_MAX_RANGE, _MAX_VARIABLES, _MAX_NODES, _MAX_ATTEMPTS = 256, 48, 5_000, 3_000


def has_families(statement: Statement) -> bool:
    """Whether a statement has a family, a sum or a quantifier."""
    whole = make("and", *statement.given, *statement.trusted, statement.claim)
    return any(node.op in BINDERS or (node.op == "symbol" and node.args) for node in subterms(whole))


class _Unwritable(Exception):
    """These sizes break an assumption, or give nothing finite and small."""


class _Unchosen(Exception):
    """A range or an index depends on the variable that this holds."""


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
        waiting: list[tuple[int, int, tuple[tuple[str, int], ...]]] = [(0, 0, ())]
        for _ in range(_MAX_ATTEMPTS):
            if not waiting or budget.left <= 0:
                return
            rank, _, chosen = heapq.heappop(waiting)
            writer = _Writer(self, dict(chosen), budget)
            try:
                yield writer.statement(), dict(chosen)
            except _Unchosen as needed:
                for step, size in enumerate(_SIZES):
                    heapq.heappush(waiting, (rank + step, -len(chosen), (*chosen, (needed.args[0], size))))
            except (_Unwritable, Rejected, Undefined, RecursionError):
                continue

    def point(self, values: Candidate, others: frozenset[Symbol] = frozenset()) -> Point:
        """The statement's symbols, and the others, at written-out values. What those omit is 0."""

        def family(known: Symbol) -> Callable[..., Any]:
            if known not in self.definitions:
                return lambda *indices: values.get(member_name(known.name, indices), 0)
            member, value = self.definitions[known]
            return lambda *indices: (
                substitute(value, dict(zip(member.args, indices, strict=True)))
                if all(isinstance(index, int) for index in indices)
                else None
            )

        return {
            known.name: family(known) if known.arity else values.get(known.name, 0)
            for known in self.symbols | others
        }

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


class _Writer:
    def __init__(self, families: Families, chosen: dict[str, int], budget: Budget) -> None:
        self.families, self.chosen, self.budget = families, chosen, budget
        self.written: dict[Term, Term] = {}

    def statement(self) -> Statement:
        given = []
        for formula in self.families.given:
            given.append(self.write(formula))
            if given[-1] is FALSE:
                raise _Unwritable
        claim = self.write(self.families.claim)
        if len(make("and", claim, *given).symbols) > _MAX_VARIABLES:
            raise _Unwritable
        return Statement("instance", tuple(given), (), claim)

    def write(self, term: Term) -> Term:
        if term not in self.written:
            if len(self.written) > _MAX_NODES:
                raise _Unwritable
            self.budget.spend("instance")
            written = self._write(term)
            if written.formula and not written.symbols:
                known = {Truth.TRUE: TRUE, Truth.FALSE: FALSE}
                written = known.get(evaluate(written, {}), written)
            self.written[term] = written
        return self.written[term]

    def _write(self, term: Term) -> Term:
        match term.op:
            case "symbol":
                return self._symbol(term)
            case "sum":
                return make("+", *[self.write(body_at(term, index)) for index in self._range(*term.args[:2])])
            case "forall" | "exists":
                variable, _ = unbind(term)
                if (ranged := index_range(term, variable)) is None:
                    raise _Unwritable
                bodies = [substitute(ranged[2], {variable: index}) for index in self._range(*ranged[:2])]
                return self._join("and" if term.op == "forall" else "or", bodies)
            case "and" | "or":
                return self._join(term.op, list(term.args))
            case "if" | "implies" if (test := self.write(term.args[0])) in (TRUE, FALSE):
                return self.write(term.args[1] if test is TRUE else term.args[2] if term.op == "if" else TRUE)
        return rebuild(term, tuple([self.write(argument) for argument in term.args]))

    def _join(self, op: str, formulas: list[Term]) -> Term:
        neutral, deciding = (TRUE, FALSE) if op == "and" else (FALSE, TRUE)
        parts = []
        for formula in formulas:
            if (part := self.write(formula)) is deciding:
                return deciding
            parts += [] if part is neutral else [part]
        return parts[0] if len(parts) == 1 else make(op, *parts)

    def _symbol(self, term: Term) -> Term:
        name, indices = term.value.name, tuple([self._number(index) for index in term.args])
        if term.value in self.families.definitions:
            member, value = self.families.definitions[term.value]
            if value.op == "if" and member.value in value.symbols:
                self._number(value.args[0].args[1])  # The recursion ends only if its start is known.
            return self.write(substitute(value, dict(zip(member.args, indices, strict=True))))
        name = member_name(name, indices) if indices else name
        return number(self.chosen[name]) if name in self.chosen else symbol(name, integer=term.integer)

    def _number(self, term: Term) -> Fraction:
        written = self.write(term)
        if written.symbols:
            raise _Unchosen(min(written.symbols).name)
        value = enclose(written, {})
        if value is None or not value.is_exact:
            raise _Unwritable
        return value.lower

    def _range(self, low: Term, high: Term) -> range:
        first, last = int(self._number(low)), int(self._number(high))
        if last - first > _MAX_RANGE:
            raise _Unwritable
        return range(first, last + 1)
