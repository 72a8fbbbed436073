"""A statement as inequalities `gap >= 0`, each of which must hold throughout a region."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import islice, product

from deltaphi.proofs.finding.regions import Region
from deltaphi.proofs.finding.task import Demand, Task
from deltaphi.proofs.kernel.calculus import expand
from deltaphi.proofs.kernel.terms import ONE, Symbol, Term, make, rebuild
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.refuter.problem import conjuncts

_MOST_PIECES = 8
_OPPOSITES = {"<": ">=", "<=": ">", "==": "!=", "!=": "==", ">=": "<", ">": "<="}


@dataclass(frozen=True, eq=False)
class Requirement:
    """`gap >= 0`, or `gap > 0` if it is strict. It stems from `part`, a conjunct of the demand's claim."""

    region: Region
    gap: Term
    strict: bool
    demand: Demand
    part: Term


def requirements(task: Task, sizes: int, budget: Budget) -> list[Requirement]:
    """All that the values must meet: the limits, and each demand throughout its region."""
    unknowns = frozenset(unknown.value for unknown in task.aim.unknowns)
    found: dict[tuple[object, ...], Requirement] = {}  # Larger sizes repeat those of the smaller.
    for demand in (*[Demand((), limit) for limit in task.limits], *task.demands(sizes, budget)):
        regions: dict[tuple[Term, ...], Region] = {}
        for part in conjuncts(demand.claim):
            # A part of the claim about the unknowns alone must hold if there is any case at all.
            alone = (
                part.symbols <= task.constants
                and demand.claim is task.statement.claim
                and demand.given == task.domain
            )
            whole = Demand((), part) if alone else demand
            for premises, gap, strict in _inequalities(expand(part), (), unknowns):
                key = (whole.claim, *whole.given, *premises)
                if key not in regions:
                    regions[key] = Region(key[1:], whole.claim, task.constants, unknowns)
                pieces = list(islice(_pieces(gap, 1, unknowns), _MOST_PIECES + 1))
                for piece in pieces if len(pieces) <= _MOST_PIECES else [gap]:
                    need = Requirement(regions[key], piece, strict, whole, part)
                    found.setdefault((piece, strict, *key[1:]), need)
    return list(found.values())


def _inequalities(
    formula: Term, premises: tuple[Term, ...], unknowns: frozenset[Symbol]
) -> Iterator[tuple[tuple[Term, ...], Term, bool]]:
    """Premises, a gap and whether it is strict, for each inequality that a formula asks for."""
    match formula.op, formula.args:
        case "and", parts:
            for part in parts:
                yield from _inequalities(part, premises, unknowns)
        case "implies", (premise, conclusion):
            yield from _inequalities(conclusion, (*premises, *conjuncts(premise)), unknowns)
        case "not", (inner,):
            yield from _inequalities(_negated(inner), premises, unknowns)
        case "==", (left, right):
            yield from _inequalities(make("and", left <= right, left >= right), premises, unknowns)
        case "or", parts if parts and any(unknowns.isdisjoint(part.symbols) for part in parts):
            known = next(part for part in parts if unknowns.isdisjoint(part.symbols))
            rest = [part for part in parts if part is not known]
            others = rest[0] if len(rest) == 1 else make("or", *rest)
            yield from _inequalities(others, (*premises, *conjuncts(_negated(known))), unknowns)
        case _:
            yield premises, gap_of(formula), formula.op in ("<", ">", "!=")


def _negated(formula: Term) -> Term:
    match formula.op, formula.args:
        case "not", (inner,):
            return inner
        case "and" | "or", parts:
            return make("or" if formula.op == "and" else "and", *map(_negated, parts))
        case "implies", (premise, conclusion):
            return make("and", premise, _negated(conclusion))
    return make(_OPPOSITES[formula.op], *formula.args)


def gap_of(formula: Term) -> Term:
    """A term that is negative only where the formula is false: `y - x` for `x <= y`."""
    match formula.op, formula.args:
        case "<" | "<=", (left, right):
            return right - left
        case ">" | ">=", (left, right):
            return left - right
        case "==" | "!=", (left, right):
            return make("abs", left - right) * (1 if formula.op == "!=" else -1)
        case "not", (inner,):
            return gap_of(_negated(inner))
        case "implies", (premise, conclusion):
            return make("if", premise, gap_of(conclusion), ONE)
        case op, ():
            return ONE if op == "and" else -ONE
    choice = "min" if formula.op == "and" else "max"
    return reduce(lambda first, second: make(choice, first, second), map(gap_of, formula.args))


def _pieces(term: Term, side: int, unknowns: frozenset[Symbol]) -> Iterator[Term]:
    """Split a term at each `min` that involves an unknown, into terms whose minimum it is.

    For example, `min(a, b) + x` gives `a + x` and `b + x`. With `side` -1, it is split at `max` and `abs`,
    into terms whose maximum it is.
    """
    match term.op, term.args, side:
        case _ if unknowns.isdisjoint(term.symbols):
            yield term
        case "+", parts, _:
            options = [list(islice(_pieces(part, side, unknowns), _MOST_PIECES + 1)) for part in parts]
            yield from (rebuild(term, chosen) for chosen in product(*options))
        case "neg", (inner,), _:
            yield from (-piece for piece in _pieces(inner, -side, unknowns))
        case "abs", (inner,), -1:
            yield from _pieces(make("max", inner, -inner), side, unknowns)
        case ("max", parts, -1) | ("min", parts, 1):
            yield from (piece for part in parts for piece in _pieces(part, side, unknowns))
        case _:
            yield term
