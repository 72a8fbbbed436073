"""Which names of a statement are vectors and functions.

While a formula is built, a vector is its coordinate at a reserved index: `x + y` is `x[#] + y[#]`, with one
`#` for each dimension. A function's value is a symbol named `f(`, with the point as its last index.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from deltaphi.proofs.kernel.terms import ONE, Term, body_at, fresh, substitute, symbol
from deltaphi.proofs.language.notation.aggregates import Span

GRADIENT = "∇"


class Vector(NamedTuple):
    """A declared vector, or a family of them with this many indices."""

    indices: int
    dimension: Term


@dataclass
class Function:
    """A declared function, or a family of them. Its first use settles its dimension, None for a number."""

    indices: int
    used: bool = False
    dimension: Term | None = None


class Application(NamedTuple):
    """A function or its gradient at a point. A vector point is packed as the sum of its coordinates."""

    name: str
    indices: tuple[Term, ...]
    point: Term
    gradient: bool = False
    coordinate: tuple[Term, ...] = ()  # That of a gradient which is a vector.

    @property
    def term(self) -> Term:
        """The symbol that stands for it."""
        name = f"{GRADIENT}{self.name}" if self.gradient else self.name
        return symbol(f"{name}(", *self.indices, self.point, *self.coordinate)


@dataclass
class Glossary:
    """The vectors and functions of a claim or a theorem."""

    vectors: dict[str, Vector] = field(default_factory=dict)
    functions: dict[str, Function] = field(default_factory=dict)
    permutations: set[str] = field(default_factory=set)
    dimensions: dict[Term, Term] = field(default_factory=dict)  # By the reserved index.
    # The families that stand for functions' values in the kernel, each with the application that it is.
    meanings: dict[Term, Term] = field(default_factory=dict)

    def coordinate(self, dimension: Term) -> Term:
        """The reserved index of a dimension."""
        index = symbol(f"#{dimension}", integer=True)
        self.dimensions[index] = dimension
        return index

    def dimension(self, term: Term) -> Term | None:
        """The dimension of a vector, or None for a number."""
        return next((size for index, size in self.dimensions.items() if index.value in term.symbols), None)

    def span(self, vector: Term) -> Span:
        """A vector's coordinates."""
        dimension = self.dimension(vector)
        assert dimension is not None
        index = fresh("i", True, vector, dimension)
        return Span(index, ONE, dimension, substitute(vector, {self.coordinate(dimension): index}))

    def unpacked(self, application: Application) -> Term:
        """The point of an application, as a number or a vector."""
        dimension = self.functions[application.name].dimension
        return (
            application.point if dimension is None else body_at(application.point, self.coordinate(dimension))
        )

    def application(self, term: Term) -> Application | None:
        """What a term applies, if it is a function's value or its gradient."""
        if term.op != "symbol" or not term.value.name.endswith("("):
            return None
        name = term.value.name[:-1].removeprefix(GRADIENT)
        count, is_gradient = self.functions[name].indices, term.value.name[0] == GRADIENT
        return Application(name, term.args[:count], term.args[count], is_gradient, term.args[count + 1 :])

    def dot(self, left: Term, right: Term) -> Term:
        """The inner product of two vectors, or the product of two numbers."""
        return self.added(left * right)

    def square(self, vector: Term) -> Term:
        """The square of the Euclidean norm."""
        return self.added(vector**2)

    def added(self, vector: Term) -> Term:
        """The sum of a vector's coordinates. A number is its own."""
        return vector if self.dimension(vector) is None else (span := self.span(vector)).total(span.body)

    def throughout(self, comparison: Term) -> Term:
        """That a comparison of vectors holds in every coordinate."""
        return (
            comparison
            if self.dimension(comparison) is None
            else (span := self.span(comparison)).each(span.body)
        )
