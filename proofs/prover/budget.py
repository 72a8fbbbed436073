"""How much work a search may do. It is counted, not timed, so no verdict depends on the machine's speed.

A search reports what it does with `Budget.spend`, and each kind of work has a fixed price. For the count to
depend on the goal alone, a search must
- pass no budget to a cached function, whose work would be charged only the first time, and
- sort a set of terms or symbols before it goes through it.
"""

from __future__ import annotations

# Microseconds for one unit of each kind of work. `benchmarks/prices.py` fits them to processor time.
PRICES = {
    "step": 8,  # One call of `Budget.check`.
    # The core solver.
    "fact": 3.5,  # A node of a formula that is learnt.
    "atom": 2,  # A node of an atom whose meaning is looked up.
    "theory": 5,  # A node of a sum whose laws are looked up.
    "derive": 2,  # A `forall` that is tried for adding up to an atom.
    "clause": 1,  # A part of a clause that is looked at.
    "pair": 2.5,  # Two atoms that may be equal.
    "match": 0.5,  # A `forall` that is matched against an atom.
    "row": 0.8,  # A coefficient of a row that is evaluated.
    "bound": 2,  # A coefficient of a row that is added.
    "pivot": 0.5,  # An entry of the tableau that changes.
    "product": 2.2,  # A coefficient of a product of rows.
    # Polynomials.
    "import": 2,  # A monomial that passes from the kernel to flint.
    "export": 50,  # A monomial that passes back.
    "sign": 6,  # A polynomial whose sign is derived.
    "monomial": 0.3,  # A monomial of such a polynomial.
    "inference": 0.15,  # A product of monomials that the kernel checks.
    "context": 1.8,  # A fact of a context that is made or read.
    "question": 2,  # A polynomial whose sign is asked for, by its length.
    "method": 1.5,  # A monomial or a fact that a method takes up.
    "cell": 1.2,  # A monomial in a cell of a subdivision.
    "gram": 1.6,  # A product of two members of a basis, by a monomial of its weight.
    "basis": 4,  # A monomial that is considered for a basis.
    "division": 2,  # A division by an equation.
    "matrix": 0.04,  # An entry of an exact matrix.
    "rounding": 3.5,  # An entry of an equation that a rounded solution must meet.
    "float": 0.1,  # An entry of a matrix of floats, in one step of the semidefinite solver.
    "block": 120,  # A stack of such matrices, in one step.
    # Exponentials and logarithms.
    "goal": 2,  # A node of a goal that a method takes up.
    "build": 10,  # A node of a goal whose proof is put together.
    "ring": 30,  # An atom whose law is applied.
    "region": 1.5,  # A node of a formula that narrows a region, or is tested on it.
    "form": 1.2,  # A node of a term that is simplified.
    "enclosure": 200,  # An operation of interval arithmetic.
    # Choosing facts, and reasoning about sums.
    "binding": 5,  # A node of a rule that is given values.
    "law": 40,  # A node of a term to which a law of sums is applied.
    "link": 12,  # A node of a goal that a fact is taken from.
    "choice": 2,  # A node of a fact that is gathered or dropped.
    "walk": 0.4,  # A node of a formula that is evaluated in floats.
    # Points.
    "draw": 11,  # A value that is drawn for a variable, or checked against a fact.
    "root": 45,  # A root of a polynomial that is isolated.
    "value": 0.45,  # A monomial at an exact point.
    "pick": 5,  # A ball that is drawn for a variable.
    "ball": 0.1,  # A sum, a product or a comparison of balls.
    "function": 0.85,  # Any other operation on balls.
    "candidate": 8.5,  # A coordinate of a point that the refuter evaluates.
    "node": 0.35,  # A node of its statement, by the precision.
    "confirmation": 5,  # A node of a statement that is evaluated at rising precisions.
    "doubt": 20,  # A node of a statement that no precision settles.
    "example": 400,  # A value that Hypothesis makes.
    "instance": 35,  # A node of a statement that is written out at small sizes.
    "solver": 10000,  # A start of z3.
    "z3": 1.5,  # A unit of z3's own count.
}
_OVERRUN, _START_SECONDS = 3, 3  # What a slow machine, imports and the kernel may add to the counted work.
_CROWDING = 10  # How many processes may share a core.


def backstops(seconds: float) -> tuple[float, float]:
    """The wall-clock and processor seconds after which a search with this budget counts as hung."""
    processor = _OVERRUN * seconds + _START_SECONDS
    return _CROWDING * processor, processor


class OutOfTime(Exception):
    """A budget ran out."""


class _Meter:
    """The microseconds of work done under a budget and all its parts."""

    spent = 0.0


class Budget:
    """An allowance of work, given as the seconds that it takes on an ordinary machine.

    Work done under a `part` is charged to the whole. Work done under a new `Budget` is charged to no other.
    """

    def __init__(self, seconds: float) -> None:
        self._meter, self._end = _Meter(), seconds * 1e6

    @property
    def left(self) -> float:
        """The seconds' worth of work that remains."""
        return (self._end - self._meter.spent) / 1e6

    def spend(self, kind: str, units: float = 1) -> None:
        """Count work of a kind that `PRICES` lists."""
        self._meter.spent += PRICES[kind] * units

    def affords(self, kind: str) -> int:
        """How many units of a kind of work remain."""
        return int(self.left * 1e6 / PRICES[kind])

    def check(self) -> None:
        """Count one step, and raise `OutOfTime` if no work remains."""
        self.spend("step")
        if self._meter.spent >= self._end:
            raise OutOfTime

    def part(self, seconds: float) -> Budget:
        """A budget of at most `seconds` that ends no later than this one."""
        part = Budget(0)
        part._meter, part._end = self._meter, min(self._end, self._meter.spent + seconds * 1e6)
        return part
