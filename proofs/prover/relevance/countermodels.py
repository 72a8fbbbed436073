"""A quick search for numbers that meet some facts and break a goal. It steers the search, and proves nothing.

Each variable, member and sum is an unknown. A walk starts at random values, and mends one broken formula
at a time by moving the unknown that breaks the fewest others. If it ends, these facts cannot give the goal.

Unlike `sampling`, it needs no list of the variables: which members `x[k]` and `x[f[k]]` are depends on the
point, so each value is drawn when it is first read.
"""

import math
import operator
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import cache, partial
from random import Random
from typing import Any

from deltaphi.proofs.kernel.normal import negation, normal
from deltaphi.proofs.kernel.terms import COMPARISONS, FALSE, Term, body_at, make
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.prover.core.atoms import atoms_of
from deltaphi.proofs.prover.sums.aggregates import is_aggregate

_ROUNDING, _MARGIN, _LARGEST = 1e-10, 1e-4, 1e3
WINDOW = range(-1, 8)  # The values that a quantifier is tried at.
_LONGEST_SUM = 40
_INTEGERS = (0, 1, 1, 2, 3, 4, 6, 9)
_CHOICES, _SECANT_STEPS = 3, 5
_FUNCTIONS: dict[str, Callable[..., float]] = {
    **{name: getattr(math, name) for name in ("exp", "log", "log2", "sqrt", "floor", "ceil")},
    "abs": abs,
    "min": min,
    "max": max,
    "/": operator.truediv,
    "^": math.pow,
}


class Point(dict[object, float]):
    """Values of the unknowns, drawn when they are first read. Members at equal indices are one unknown.

    At a point that `is_whole`, a sum is added up from its terms, and is not an unknown of its own. One that
    `is_generic` has positive values of which no two are equal, for telling terms apart.
    """

    def __init__(self, seed: int = 0, is_whole: bool = False, is_generic: bool = False) -> None:
        self.scale = 1  # Of the real values that are drawn.
        self.random, self.is_whole, self._is_generic = Random(seed), is_whole, is_generic

    def copy(self) -> "Point":
        """The same values, at a point that can draw more without changing this one."""
        other = Point(len(self), self.is_whole, self._is_generic)
        other.update(self)
        return other

    def draw(self, integer: bool) -> float:
        """A small value, more often positive than not."""
        if self._is_generic:
            return self.random.uniform(1, 2)
        if integer:
            return self.random.choice(_INTEGERS[:5] if self.is_whole else _INTEGERS)
        return self.random.choice((-2, 0.3, 1, 1, 4)) * self.random.uniform(0.05, self.scale)

    def __missing__(self, key: Any) -> float:
        self[key] = value = self.draw(key[0].integer)
        return value


@cache
def _body(binder: Term, value: int) -> Term:
    return normal(body_at(binder, value))


def _bodies(binder: Term, point: Point) -> list[Term]:
    """The terms of a sum at a point, or the cases of a quantifier."""
    values = WINDOW
    if binder.op == "sum":
        low, high = (int(_compiled(end)(point)) for end in binder.args[:2])
        if len(values := range(low, high + 1)) > _LONGEST_SUM:
            raise OverflowError
    return [_body(binder, value) for value in values]


@cache
def _place(atom: Term) -> Callable[[Point], object]:
    """A function that gives an unknown's key in a point. For `x[k]` the key depends on the value of k."""
    if atom.op != "symbol" or not atom.args:
        key = (atom,)
        return lambda _: key
    family, indices = atom.value, [_compiled(index) for index in atom.args]
    return lambda point: (family, *[index(point) for index in indices])


@cache
def _compiled(term: Term) -> Callable[[Point], Any]:
    """A function that gives the value of a term in normal form at a point, or the truth of a formula."""
    if term.op == "number":
        number = float(term.value) if abs(term.value) < 1e300 else math.nan
        return lambda _: number
    if term.op == "symbol":
        place = _place(term)
        return lambda point: point[place(point)]
    if term.op == "sum":
        return lambda point: (
            sum([_compiled(b)(point) for b in _bodies(term, point)]) if point.is_whole else point[term,]
        )
    if term.op in ("forall", "exists"):
        return partial(holds, term)
    parts = [_compiled(argument) for argument in term.args]
    if term.op in COMPARISONS:
        test, left = _TESTS[term.op], parts[0]
        return lambda point: test(left(point))
    if term.op == "if":
        is_opaque = is_aggregate(term)
        return lambda point: (
            point[term,] if is_opaque and not point.is_whole else parts[1 if parts[0](point) else 2](point)
        )
    if term.op in _FUNCTIONS:
        function = _FUNCTIONS[term.op]
        return lambda point: function(*[part(point) for part in parts])
    join: Any = {"+": sum, "*": math.prod, "and": all, "or": any}[term.op]
    return lambda point: join([part(point) for part in parts])


_TESTS: dict[str, Callable[[float], bool]] = {
    ">": lambda value: value > _ROUNDING,
    ">=": lambda value: value >= -_ROUNDING,
    "==": lambda value: abs(value) <= _ROUNDING,
    "!=": lambda value: abs(value) > _ROUNDING,
}


def evaluate(term: Term, point: Point) -> float:
    """The value of a term in normal form, which is NaN where it has none."""
    try:
        return float(_compiled(term)(point))
    except (ArithmeticError, ValueError):
        return math.nan


def holds(formula: Term, point: Point) -> bool:
    """Whether a formula in normal form holds, with room to spare if it is strict."""
    if formula.op in ("and", "or", "forall", "exists"):
        return (all if formula.op in ("and", "forall") else any)(
            holds(part, point) for part in _parts(formula, point)
        )
    value = evaluate(formula.args[0], point)
    if formula.op in (">", "!="):
        return _MARGIN < (value if formula.op == ">" else abs(value)) < _LARGEST**2
    return _TESTS[formula.op](value)


def _parts(formula: Term, point: Point) -> Sequence[Term]:
    return formula.args if formula.op in ("and", "or") else _bodies(formula, point)


@cache
def denial(goal: Term) -> Term:
    """The negation of a goal, without the cases of equality, which floats cannot detect.

    `x > 0` and `x >= 0` both give `x < 0`, and `x != 0` gives `false`.
    """
    if goal.op in ("and", "or"):
        return normal(make("or" if goal.op == "and" else "and", *map(denial, goal.args)))
    if goal.op == ">":
        return normal(goal.args[0] < 0)
    return FALSE if goal.op == "!=" else negation(goal)


def _unknowns(formula: Term, point: Point) -> list[Term]:
    if formula.op in ("and", "or", "forall", "exists"):
        return list(dict.fromkeys(atom for part in _parts(formula, point) for atom in _unknowns(part, point)))
    found = []
    for atom in atoms_of(formula):
        if atom.op == "sum" and point.is_whole:
            with suppress(ArithmeticError, ValueError):
                found += [part for body in _bodies(atom, point) for part in _unknowns(body, point)]
        elif atom.op in ("symbol", "sum") or (is_aggregate(atom) and not point.is_whole):
            found.append(atom)
    return list(dict.fromkeys(found))


def _mending(literal: Term, atom: Term, point: Point) -> float | None:
    """A value of one unknown at which a comparison holds, by the secant method."""
    key, random = _place(atom)(point), point.random
    old = point[key]
    least = 0 if literal.op == ">=" else 0.002
    slack = 0 if literal.op == "==" else random.choice((least, 0.05, 0.5))
    here, gap = old, evaluate(literal.args[0], point) - slack
    there = old + 1 if atom.integer else point.draw(False) if math.isnan(gap) else old * 1.1 + 0.01
    found = None
    for _ in range(_SECANT_STEPS):
        point[key] = there
        if holds(literal, point) and (math.isnan(gap) or here is not old):
            found = there
            break
        new_gap = evaluate(literal.args[0], point) - slack
        if math.isnan(new_gap - gap) or new_gap == gap:
            step = point.draw(atom.integer) - there
        else:
            step = -new_gap * (there - here) / (new_gap - gap)
        here, gap, there = there, new_gap, there + step
        if not abs(there) < _LARGEST:
            break
        if atom.integer:
            there = (
                math.floor(there)
                if literal.op != "==" and (gap >= 0) == (step > 0)
                else math.ceil(there - 1e-9)
            )
    for there in random.sample(_INTEGERS, 4) if found is None and atom.integer else ():
        point[key] = there
        if holds(literal, point):
            found = there
            break
    point[key] = old
    return found


class Walk:
    """A point that is moved to meet more and more formulas. `trouble` counts how often each was mended."""

    def __init__(self, budget: Budget, point: Point) -> None:
        self.point, self._budget = point, budget
        self.trouble: Counter[Term] = Counter()
        self._having: defaultdict[Term, list[Term]] = defaultdict(list)
        self._formulas: dict[Term, None] = {}

    def meets(self, formulas: Sequence[Term], steps: int) -> bool:
        """Whether the point can be made to meet these formulas too, in so many steps for each.

        They are taken one at a time, since a new formula can mostly be mended by its own new unknowns.
        """
        for formula in formulas:
            if formula not in self._formulas:
                self._formulas[formula] = None
                for atom in _unknowns(formula, self.point):
                    self._having[atom].append(formula)
                if not self._mend(self._broken([formula]), steps):
                    return False
        # A change of an index can break a formula that does not mention it.
        return all(self._mend(self._broken(self._formulas), steps) for _ in range(2))

    def _broken(self, formulas: Collection[Term]) -> list[Term]:
        size = sum(formula.size for formula in formulas)
        self._budget.spend("walk", 2 * size if self.point.is_whole else size)
        return [formula for formula in formulas if not holds(formula, self.point)]

    def _mend(self, broken: list[Term], steps: int) -> bool:
        random, last = self.point.random, None
        if broken:
            self.trouble.clear()
        for _ in range(steps):
            if not broken:
                break
            self._budget.check()
            literal = random.choice(broken)
            self.trouble[literal] += 1
            while literal.op not in COMPARISONS and (
                parts := [p for p in _parts(literal, self.point) if p.args]
            ):
                literal = random.choice(self._broken(parts) or parts)
            unknowns = _unknowns(literal, self.point)
            atoms = [atom for atom in unknowns if atom is not last] or unknowns
            atoms.sort(key=lambda atom: len(self._having[atom]) * random.random())
            if move := self._best_move(literal, atoms[:_CHOICES]):
                last, value, harmed = move
                self.point[_place(last)(self.point)] = value
                broken = self._broken([other for other in broken if other not in self._having[last]]) + harmed
        return not broken

    def _best_move(self, literal: Term, atoms: Sequence[Term]) -> tuple[Term, float, list[Term]] | None:
        """The unknown that mends a comparison with the least harm, its new value, and what that breaks."""
        moves = []
        for atom in atoms:
            self._budget.spend("walk", 4 * literal.size)
            with suppress(ArithmeticError, ValueError):  # An index may have no value.
                if (value := _mending(literal, atom, self.point)) is not None:
                    key = _place(atom)(self.point)
                    old, self.point[key] = self.point[key], value
                    moves.append((atom, value, self._broken(self._having[atom])))
                    self.point[key] = old
                    if not moves[-1][2]:
                        break
        return min(moves, key=lambda move: sum(1 + self.trouble[f] for f in move[2]), default=None)
