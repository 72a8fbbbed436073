"""Values that meet many formulas at once, chosen one variable at a time.

The variables are taken in the order of time, as in a run of an algorithm. An equation with one unknown left
is solved at once, so a recurrence runs forward exactly. At a dead end, the search goes back to the latest
choice that had a part in it.
"""

import heapq
import random
from collections import defaultdict
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, pairwise

from deltaphi.proofs.evaluation import Evaluator, Undefined
from deltaphi.proofs.evaluation.arithmetic import fraction
from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.kernel.terms import FALSE, TRUE, Term, bit_length, make, number
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.refuter.landmarks import crossings, edges, roots
from deltaphi.proofs.refuter.problem import MAX_BITS, conjuncts, nearby
from deltaphi.proofs.refuter.reducing import ROUGH_BITS, Reducer, roughly, unknowns, waiting

Hints = Callable[[Term], Term | None]
"""The value to try first for a variable, if there is one."""

_USUAL = [
    number(Fraction(text)) for text in ["0", "1", "1/2", "2", "-1", "3", "1/4", "4", "-1/2", "10", "1/10"]
]
_OPTIONS = 6  # The values that a variable is given before the search goes back.


def allowed(
    variable: Term,
    formulas: Sequence[Term],
    reducer: Reducer,
    first: Sequence[Term],
    later: Sequence[Term] = (),
) -> Iterator[Term]:
    """Values of a variable that the formulas, which mention no other, do not rule out.

    The order is: the roots of an equation, `first`, the points where a formula may change its truth, `later`,
    and values near those points.
    """
    plain, stated = [formula for formula in formulas if not waiting(formula)], []
    if (equation := next((formula for formula in plain if formula.op == "=="), None)) is not None:
        left, right = equation.args
        stated = [
            other for one, other in ((left, right), (right, left)) if one is variable and not other.symbols
        ]
        solutions = stated or [reducer.reduce(root) for root in roots(left - right, variable)]
        if reducer.rough:
            if not solutions:
                reducer.budget.spend("instance", 3 * equation.size)
                solutions = list(islice(crossings(left - right, variable, ROUGH_BITS), 3))
            solutions = [near for near in map(roughly, solutions) if near is not None]
            stated = solutions if stated else []
        first = sorted(solutions, key=lambda root: root not in first[:1]) + list(first)

    def candidates() -> Iterator[Term]:
        yield from first
        marks = _marks(variable, plain, reducer)
        yield from marks.values()
        yield from later
        yield from map(number, _near(sorted(marks)))

    seen, whole = set(), make("and", *formulas)
    for value in stated or candidates():
        if value.op == "number" and bit_length(value.value) > MAX_BITS:
            return
        if value not in seen and (not variable.integer or (value.op == "number" and value.integer)):
            seen.add(value)
            reducer.values[variable] = value
            try:
                fits = reducer.reduce(whole) is not FALSE
            except Rejected:  # A number is beyond the kernel's limits.
                fits = False
            del reducer.values[variable]
            if fits:
                yield value


def _marks(variable: Term, formulas: Sequence[Term], reducer: Reducer) -> dict[Fraction, Term]:
    """Where the formulas may change their truth, each under a rational at or very near it."""
    marks: dict[Fraction, Term] = {}
    reducer.budget.spend("instance", sum(formula.size for formula in formulas) / 5)
    for root in [root for formula in formulas for edge in edges(formula) for root in roots(edge, variable)]:
        with suppress(Undefined):
            if (near := nearby(Evaluator({}).value(root))) is not None:
                marks[fraction(near)] = reducer.reduce(root)
    return marks


def _near(places: Sequence[Fraction]) -> Iterator[Fraction | int]:
    for place in places:
        yield from (place // 1 + step for step in (1, 0, -1, 2))
    for low, high in pairwise(places):
        yield ((low + high) / 2).limit_denominator(int(4 / (high - low)) + 1)
    yield from (int(place) * factor for place in places for factor in (2, 10))


@dataclass
class _Choice:
    variable: Term
    options: Iterator[Term]
    blamed: set[Term]  # The earlier variables that ruled out values of this one.
    mark: int  # How long the trail was before the choice.


class Backtracking:
    """One search. `formulas` are reduced under the reducer's values, to which a success adds its own.

    With `chance`, the order of variables and of values is shuffled a little. With `prefers_edges`, a variable
    first gets a value at which a formula is tight.
    """

    prefers_edges = False

    def __init__(
        self, formulas: Sequence[Term], reducer: Reducer, hints: Hints, chance: random.Random | None
    ) -> None:
        self._formulas, self._reducer, self._hints, self._chance = formulas, reducer, hints, chance
        self._open: dict[Term, frozenset[Term]] = {}  # Each formula, with the variables that made it so.
        self._watched: defaultdict[Term, dict[Term, None]] = defaultdict(dict)
        self._trail: list[tuple[Term, frozenset[Term] | None]] = []
        self._forced: list[Term] = []
        self._ranks: dict[Term, tuple[float, ...]] = {}
        self._queue: list[tuple[tuple[float, ...], Term]] = []
        equations = [formula for formula in formulas if formula.op == "=="]
        self._stated = {formula.args[0] for formula in equations}
        self._early = {variable for formula in equations for variable in unknowns(formula)} - self._stated

    def solutions(self, dead_ends: int, budget: Budget) -> Generator[None, None, None]:
        """Yields whenever the reducer's values meet the formulas, until it has met so many dead ends."""
        for formula in self._formulas:
            self._add(formula, frozenset())
        choices: list[_Choice] = []
        try:
            while dead_ends > 0:
                if (variable := self._next()) is None:
                    yield
                    dead_ends -= 1 + dead_ends // 3
                    blamed = {choice.variable for choice in choices}
                else:
                    budget.check()
                    choices.append(self._choice(variable))
                    blamed = {variable}
                while choices and dead_ends > 0:
                    choice = choices[-1]
                    self._undo(choice)
                    if choice.variable in blamed:
                        choice.blamed |= blamed - {choice.variable}
                        if (value := next(choice.options, None)) is not None:
                            if (blamed := self._assign(choice.variable, value)) == set():
                                break
                            dead_ends -= 1
                            continue
                        blamed, dead_ends = choice.blamed, dead_ends - 1
                    self._enqueue(choices.pop().variable)
                else:
                    return
        finally:
            for choice in choices:
                self._reducer.values.pop(choice.variable, None)

    def _next(self) -> Term | None:
        """A variable that an equation leaves no choice for, or else the earliest."""
        while self._forced:
            if (formula := self._forced.pop()) in self._open:
                return unknowns(formula)[0]
        while self._queue:
            if self._watched[variable := heapq.heappop(self._queue)[1]]:
                return variable
        return None

    def _choice(self, variable: Term) -> _Choice:
        own = [formula for formula in self._watched[variable] if len(unknowns(formula)) == 1]
        luck = self._chance.random if self._chance else lambda: 0.0
        usual = sorted(_USUAL, key=lambda value: _USUAL.index(value) ** 0.5 + 3 * luck())
        first = [value for value in (self._hints(variable), *usual[:3]) if value is not None]
        first = [] if self.prefers_edges else first
        plain = [formula for formula in own if not waiting(formula)]
        options = islice(allowed(variable, plain, self._reducer, first, usual), _OPTIONS)
        blamed = {cause for formula in plain for cause in self._open[formula]}
        return _Choice(variable, options, blamed, len(self._trail))

    def _assign(self, variable: Term, value: Term) -> set[Term]:
        """Give a variable a value. If a formula then fails, gives the variables to blame."""
        self._reducer.values[variable] = value
        for formula in list(self._watched[variable]):
            causes = self._open[formula]
            try:
                reduced = self._reducer.reduce(formula)
            except Rejected:
                reduced = FALSE
            if reduced is FALSE:
                return {variable, *causes, *self._reducer.used}
            self._trail.append((formula, causes))
            self._remove(formula)
            for part in conjuncts(reduced) if reduced is not TRUE else ():
                if part not in self._open:
                    self._trail.append((part, None))
                    self._add(part, causes | self._reducer.used)
        return set()

    def _undo(self, choice: _Choice) -> None:
        self._reducer.values.pop(choice.variable, None)
        while len(self._trail) > choice.mark:
            formula, causes = self._trail.pop()
            if causes is None:
                self._remove(formula)
            else:
                self._add(formula, causes)

    def _add(self, formula: Term, causes: frozenset[Term]) -> None:
        self._open[formula] = causes
        for variable in unknowns(formula):
            if not self._watched[variable]:
                self._enqueue(variable)
            self._watched[variable][formula] = None
        if formula.op == "==" and len(unknowns(formula)) == 1 and not waiting(formula):
            self._forced.append(formula)

    def _remove(self, formula: Term) -> None:
        del self._open[formula]
        for variable in unknowns(formula):
            del self._watched[variable][formula]

    def _enqueue(self, variable: Term) -> None:
        if variable not in self._ranks:
            self._ranks[variable] = (*self._time(variable), len(self._ranks))
        heapq.heappush(self._queue, (self._ranks[variable], variable))

    def _time(self, variable: Term) -> tuple[float, ...]:
        """A sort key: parameters first, then members by their first index, and last mere bounds."""
        luck = self._chance.random() if self._chance else 0.0
        if variable in self._reducer.members:
            return (1, float(self._reducer.members[variable][1][0]), variable in self._stated, luck)
        return (0 if (variable in self._early or variable.integer) != (luck > 0.6) else 2, 0, 0, luck)
