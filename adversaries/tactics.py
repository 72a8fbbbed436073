"""What the adversaries and the searches need to know of a problem."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from fractions import Fraction
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar

from deltaphi.adversaries.adversary import Adversary
from deltaphi.adversaries.search.space import Space
from deltaphi.reference.instances.base import Instance
from deltaphi.reference.numbers import Enclosure, Rational
from deltaphi.reference.players import Algorithm

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

Cells = list[list[Any]]
Names = list[tuple[tuple[str, ...], Enclosure | Rational]]
"""Values, each with the names that a bound may use for it. A name means the first value that has it."""

_SYMBOLS = {
    "epsilon": ("eps", "ε"),
    "eta": ("η",),
    "delta": ("δ",),
    "speed": ("s",),
    "target": ("T",),
    "budget": ("B", "T"),
}


class Tactics(ABC):
    """How to draw random instances of a problem, search for bad ones and shrink them; and its adversaries.

    A problem that is defined by its methods gets `RequestTactics`. A module of `adversaries.problems` that is
    named after a problem replaces that with its `TACTICS`.
    """

    adversaries: ClassVar[Mapping[str, Adversary]] = {}
    width_names: ClassVar[tuple[str, ...]] = ()
    length_names: ClassVar[tuple[str, ...]] = ()
    """The names, in a bound, of `width` and of the number of events."""
    most_events: ClassVar[int] = 160
    """The optimum of a longer instance would take most of the time of `falsify`."""
    header_rows: ClassVar[int] = 0
    fixed_columns: ClassVar[int | None] = 0
    """How many of the first rows and last columns of `cells` must stay. None keeps all the columns."""

    @abstractmethod
    def strategy(self, algorithm: Algorithm, width: int, events: int) -> "SearchStrategy[Instance]":
        """Instances that the algorithm is meant for, up to this width and number of events."""

    @abstractmethod
    def space(self, algorithm: Algorithm, size: int, events: int | None) -> Space[Any]:
        """The space of instances of this size in which `worst_case` searches."""

    @abstractmethod
    def cells(self, instance: Any) -> Cells:
        """An instance as a row for each event, which shrinking can drop and simplify."""

    @abstractmethod
    def from_cells(self, model: Any, rows: Cells) -> Instance:
        """The instance with these `cells`, and otherwise like `model`."""

    def simpler(self, model: Any, cell: Any) -> Sequence[Any]:
        """Values to try in place of a cell, simplest first."""
        return simpler_numbers(cell) if isinstance(cell, Fraction) else ()

    def restated(self, model: Any, rows: Cells) -> Cells | None:
        """The same cells in simpler units or names, if there are any."""
        return None

    def width(self, instance: Any) -> int:
        """The size that is known in advance, such as the number of machines."""
        return 1

    def climbing_size(self, width: int, events: int, random: Random) -> int:
        """The size of the climb that ends a round of `falsify` with these limits."""
        return random.randint(2, 2 * width)

    def names(self, algorithm: Algorithm, optimum: Enclosure) -> Names:
        """What a bound may mention beside the cost, the optimum and the sizes."""
        return [((name, *_SYMBOLS.get(name, ())), value) for name, value in algorithm.options.items()]

    def nearest_reference(self, algorithm: Algorithm) -> str | None:
        """The algorithm whose guarantee a user's class is held to, if it names none."""
        return None


def simpler_numbers(value: Fraction) -> list[Fraction]:
    """Rationals near `value` or near 0 that are shorter to write, the shortest first."""
    near = {value.limit_denominator(limit) for limit in (1, 2, 4, 10, 100, 1000)}
    options = {Fraction(0), Fraction(1), Fraction(value // 2), Fraction(value // 1), value - 1, *near}
    return sorted((option for option in options if complexity(option) < complexity(value)), key=complexity)


def complexity(value: Rational) -> int:
    """A measure of how long a number is to write, by which shrinking orders numbers.

    For p/q it is abs(p) + 2q, and 1 more if the number is negative.
    """
    return abs(value.numerator) + 2 * value.denominator + (1 if value < 0 else 0)
