"""What the search works on: goals, and moves that reduce a goal to others."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import Term
from deltaphi.proofs.prover.method import Method

if TYPE_CHECKING:
    from deltaphi.proofs.prover.analysis.region import Region


class Goal(NamedTuple):
    """A formula to prove in a region. Methods get it in normal form."""

    region: Region
    formula: Term

    @property
    def term(self) -> Term:
        """The term that a comparison in normal form compares with 0."""
        return self.formula.args[0]

    @property
    def strict(self) -> bool:
        """Whether the term must be positive."""
        return self.formula.op == ">"


class Move(NamedTuple):
    """A way to prove a goal: `build` gets a theorem for each subgoal. It may raise `Unproved`.

    The search tries cheap moves first. A `final` move loses nothing, so no other is tried after it.
    """

    cost: int
    subgoals: Sequence[Goal]
    build: Callable[..., Theorem | None]
    final: bool = False


Moves: TypeAlias = Iterator[Move]
Reduction: TypeAlias = Method[Callable[[Goal], Moves]]
Reductions: TypeAlias = Mapping[str, Sequence[Reduction]]  # By the outermost operator of a goal.
