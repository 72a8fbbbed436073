"""A search over moves that deepens step by step, and drops every subgoal that fails at a sampled point."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import count
from math import inf
from typing import TypeVar

from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.kernel.normal import normal
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import Term
from deltaphi.proofs.prover.analysis.goals import Goal, Move, Moves, Reduction, Reductions
from deltaphi.proofs.prover.analysis.region import Region, essential
from deltaphi.proofs.prover.analysis.shapes import transcendental
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.prover.failures import Unproved, surviving_crashes
from deltaphi.proofs.prover.logic import restated

_SIDE_ALLOWANCE = 3
_DEEPEST = 36
Result = TypeVar("Result")


class _Node:
    """A goal, with the moves found for it so far."""

    def __init__(self, goal: Goal, methods: Sequence[Reduction]) -> None:
        self.goal = goal
        self.theorem: Theorem | None = None
        self.failed_with = -1.0
        self.moves: list[Move] = []
        self.broken: set[int] = set()
        self._methods = list(methods)
        self._running = _IDLE

    @property
    def exhausted(self) -> bool:
        return not self._methods

    def move(self, position: int, allowance: int) -> Move | None:
        """The move at a position, looking for it only with the methods that the allowance affords."""
        while position == len(self.moves) and self._methods and self._methods[0].least <= allowance:
            if not self._advance():
                self._methods, self._running = self._methods[1:], _IDLE
        return self.moves[position] if position < len(self.moves) else None

    def _advance(self) -> bool:
        """Take the next move of the current method, unless a sample rules it out. False if it has no more."""
        with surviving_crashes(), suppress(Unproved, Rejected):
            self.goal.region.budget.spend("goal", self.goal.formula.size)
            if self._running is _IDLE:
                self._running = self._methods[0].run(self.goal)
            if (move := next(self._running, None)) is not None:
                if move.final:
                    self._methods = []
                if move.final or all(region.plausible(formula) for region, formula in move.subgoals):
                    self.moves.append(move)
                return True
        return False


_IDLE: Moves = iter(())


class GoalTree:
    """The goals and regions of one search.

    Each goal is tried with an allowance. A move's cost is taken from the allowance of its subgoals, so the
    allowance limits the total cost along any path of the proof.
    """

    def __init__(self, methods: Reductions, budget: Budget) -> None:
        self.budget, self._methods = budget, methods
        self._regions: dict[tuple[Term, ...], Region] = {}
        self._nodes: dict[Goal, _Node] = {}
        self._path: list[Goal] = []
        self._cut_short = 0  # How often a goal was left that a greater allowance might prove.
        self._waits_on = _DEEPEST  # The first goal on the path that a subgoal has met again.

    @property
    def depth(self) -> int:
        """How many goals are open."""
        return len(self._path)

    def is_given(self, facts: Iterable[Term]) -> bool:
        """Whether one of the facts shares an exp, a log or a power with the user's own assumptions."""
        given = (
            {atom for fact in self._path[0].region.facts for atom in transcendental(fact)}
            if self._path
            else set()
        )
        return any(atom.symbols and atom in given for fact in facts for atom in transcendental(fact))

    def region(self, formulas: Iterable[Term]) -> Region:
        """The region where the formulas hold."""
        facts = essential(formulas)
        self.budget.spend("region", sum(fact.size for fact in facts))
        if facts not in self._regions:
            self._regions[facts] = Region(self, facts)
        return self._regions[facts]

    def prove(self, goal: Goal, allowances: Iterable[int]) -> Theorem | None:
        """The goal, trying each allowance until one leaves nothing untried. Raises `OutOfTime`."""
        for allowance in allowances:
            cuts = self._cut_short
            theorem = self._solve(goal, allowance)
            if theorem is not None or cuts == self._cut_short:
                return theorem
        return None

    def remainder(self, goal: Goal) -> Goal:
        """The subgoal that stayed open, following only the moves that narrow the region or keep it."""
        seen = [goal]
        while (node := self._nodes.get(seen[-1])) is not None:
            region = node.goal.region
            moves = [
                m
                for m in node.moves
                if m.subgoals and (m.final or all(s.region is region for s in m.subgoals))
            ]
            parts = [Goal(part.region, normal(part.formula)) for move in moves[:1] for part in move.subgoals]
            waiting = [
                p for p in parts if p not in seen and (p not in self._nodes or not self._nodes[p].theorem)
            ]
            if not waiting:
                break
            seen.append(waiting[0])
        return seen[-1]

    def side_condition(self, region: Region, formula: Term) -> Theorem | None:
        """Prove a formula in normal form with a small allowance, unless it fails at a sample."""
        return self._solve(Goal(region, formula), _SIDE_ALLOWANCE) if region.plausible(formula) else None

    def settled(self, compute: Callable[[], Result]) -> tuple[Result, bool]:
        """Run `compute`, and return its result with whether that may be cached.

        It may not if the computation ran into a goal that is still being proved, since it may do better
        later.
        """
        outer, self._waits_on = self._waits_on, _DEEPEST
        result = compute()
        final = self._waits_on >= self.depth
        self._waits_on = min(outer, self._waits_on)
        return result, final

    def _solve(self, goal: Goal, allowance: int) -> Theorem | None:
        key = Goal(goal.region, normal(goal.formula))
        if key not in self._nodes:
            self._nodes[key] = _Node(key, self._methods[key.formula.op])
        node = self._nodes[key]
        if node.theorem is None:
            if key in self._path:
                self._waits_on = min(self._waits_on, self._path.index(key))
                self._cut_short += 1
            elif allowance > node.failed_with and self.depth < _DEEPEST:
                self._visit(node, allowance)
            elif node.failed_with < inf:
                self._cut_short += 1
        return node.theorem and restated(node.theorem, goal.formula)

    def _visit(self, node: _Node, allowance: int) -> None:
        cuts = self._cut_short
        self._path.append(node.goal)
        try:
            node.theorem = self._expand(node, allowance)
        finally:
            self._path.pop()
        node.failed_with = allowance if cuts != self._cut_short else inf

    def _expand(self, node: _Node, allowance: int) -> Theorem | None:
        """Try the moves in turn. Each that runs out of allowance lowers the allowance of the next by 1."""
        for position in count():
            self.budget.check()
            move = node.move(position, allowance)
            if move is None:
                break
            if position in node.broken:
                continue
            if move.cost > allowance:
                self._cut_short += 1
                continue
            cuts = self._cut_short
            proved = list(self._solve_all(move.subgoals, allowance - move.cost))
            if len(proved) == len(move.subgoals):
                self.budget.spend("build", node.goal.formula.size)
                with surviving_crashes(), suppress(Unproved, Rejected):
                    if (theorem := move.build(*proved)) is not None:
                        return restated(theorem, node.goal.formula)
                node.broken.add(position)
            elif cuts != self._cut_short:
                allowance -= 1
        if not node.exhausted:
            self._cut_short += 1
        return None

    def _solve_all(self, goals: Sequence[Goal], allowance: int) -> Iterator[Theorem]:
        for goal in goals:
            if (theorem := self._solve(goal, allowance)) is None:
                return
            yield theorem
