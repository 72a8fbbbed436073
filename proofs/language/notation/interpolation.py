"""What `f is convex`, `f is L-smooth` and `f is G-Lipschitz` say of the points at which f is used.

The conditions hold for every such function, so a proof from them is a proof for all. And values that meet
them extend to such a function on the whole space, so a counterexample is a real one. For a function that is
mu-convex and L-smooth, this is because f - mu/2*|x|^2 is convex and (L - mu)-smooth; mu is -L if f need not
be convex.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import product
from typing import NamedTuple

from lark import Token

from deltaphi.proofs.kernel.calculus import defined
from deltaphi.proofs.kernel.terms import (
    TRUE,
    ZERO,
    Term,
    between,
    bind,
    equal,
    fresh,
    implies,
    make,
    substitute,
    symbol,
)
from deltaphi.proofs.language.domains import joined
from deltaphi.proofs.language.notation.points import Point, Points

CURVATURES = ("convex", "concave")


class Quality(NamedTuple):
    """One thing that is assumed of a function, with its constant: mu, L or G.

    For a family of functions it holds at the `indices`, over the `ranges` of the quantifier around it.
    """

    function: Token
    word: str
    constant: Term | None = None
    indices: tuple[Term, ...] = ()
    ranges: tuple[tuple[Term, ...], ...] = ()


class _Place(NamedTuple):
    """A point, the value and the gradient there, and the variables of the point with their ranges."""

    point: Term
    value: Term
    gradient: Term
    variables: list[tuple[Term, Term | None, Term | None]]
    has_value: Term


class Interpolation:
    """The inequalities that one function's qualities impose on its values and gradients at the points used.

    `is_plain` tells whether the assumptions show at once that a term is at least 0.
    """

    def __init__(
        self, points: Points, qualities: Sequence[Quality], is_plain: Callable[[Term], bool]
    ) -> None:
        self.glossary, self.is_plain, self.first = points.glossary, is_plain, qualities[0]
        self.function = self.glossary.functions[self.first.function]
        self.points = [
            one for one in points.known.values() if one.shape.name == self.first.function and one.ends
        ]
        self.constants = {quality.word: quality.constant for quality in qualities}
        self.is_curved = not self.constants.keys().isdisjoint(CURVATURES)
        self.sign = -1 if "concave" in self.constants else 1
        self.mu = self.constants.get("convex" if self.sign > 0 else "concave")
        self.names = [symbol(word) for word in points.words]

    def hypothesis(self, quality: Quality) -> Term:
        """What a quality says. The first one also says that equal points have equal values."""
        rule = {"smooth": self.smooth, "Lipschitz": self.lipschitz}.get(quality.word, self.curved)
        parts = [] if quality.word == "function" else self.for_pairs(rule, quality.indices)
        if quality.word == "Lipschitz" and self.is_curved and (bound := quality.constant) is not None:
            for place in [self.place(point, quality.indices, "t") for point in self.points]:
                parts.append(_closed(self.glossary.square(place.gradient) <= bound**2, place))
        whole = joined("and", parts)
        if quality.word in ("smooth", "Lipschitz") and quality.constant is not None:
            floors = [ZERO, self.mu] if quality.word == "smooth" and self.mu is not None else [ZERO]
            whole = make("and", *[quality.constant >= floor for floor in floors], *parts)
        for index, (low, high) in reversed(list(zip(quality.indices, quality.ranges, strict=True))):
            whole = bind("forall", index, implies(between(low, index, high), whole))
        return joined("and", [whole, *self.congruence()]) if quality is self.first else whole

    def congruence(self) -> list[Term]:
        """That equal points have equal values and gradients, unless the other conditions imply it."""
        differentiated = any(point.differentiated for point in self.points)
        implied = "smooth" in self.constants or (self.constants.keys() != {"function"} and not differentiated)
        if implied and not self.function.indices:
            return []

        def rule(a: _Place, b: _Place) -> list[Term]:
            same = [equal(a.value, b.value)]
            if differentiated:
                same.append(self.glossary.throughout(equal(a.gradient, b.gradient)))
            return [implies(self.glossary.throughout(equal(a.point, b.point)), joined("and", same))]

        indices = [fresh(f"r{count}_", True, *self.names) for count in range(self.function.indices)]
        parts = self.for_pairs(rule, indices, ordered=False)
        for position, index in reversed(list(enumerate(indices))):
            uses = [
                use[one.parameters.index(one.shape.indices[position])]
                for one in self.points
                for use in one.ends
            ]
            parts = [_over((index, *self.hull(uses)), part) for part in parts]
        return parts

    def for_pairs(
        self, rule: Callable[[_Place, _Place], list[Term]], indices: Sequence[Term], ordered: bool = True
    ) -> list[Term]:
        """A rule's conditions, for every two points of one function of the family."""
        parts = []
        for (before, first), (after, second) in product(enumerate(self.points), repeat=2):
            a, b = self.place(first, indices, "s"), self.place(second, indices, "t")
            if (first is not second or a.variables) and (ordered or before <= after):
                parts += [_closed(_closed(condition, b), a) for condition in rule(a, b)]
        return parts

    def place(self, point: Point, indices: Sequence[Term], letter: str) -> _Place:
        """A point at new variables, and at these indices of the function."""
        values: dict[Term, Term] = {}
        variables, tests = [], []
        for parameter, index in zip(point.shape.indices, indices, strict=True):
            if values.setdefault(parameter, index) is not index:
                tests.append(equal(values[parameter], index))
        for position, parameter in enumerate(point.parameters):
            if parameter not in values:
                values[parameter] = fresh(letter, parameter.integer, *self.names, *values.values())
                variables.append((values[parameter], *self.hull([use[position] for use in point.ends])))
        arguments, dimension = [values[parameter] for parameter in point.parameters], self.function.dimension
        coordinate = [] if dimension is None else [self.glossary.coordinate(dimension)]
        has_value = defined(substitute(point.shape.point, values))
        return _Place(
            substitute(self.glossary.unpacked(point.shape), values),
            symbol(point.value, *arguments),
            symbol(point.gradient, *arguments, *coordinate),
            variables,
            joined("and", tests if has_value is TRUE else [*tests, has_value]),
        )

    def hull(self, uses: Sequence[tuple[Term | None, Term | None]]) -> tuple[Term | None, Term | None]:
        """The ends of a range that holds all of these."""

        def outermost(op: str, ends: Sequence[Term | None]) -> Term | None:
            kept: list[Term] = []
            for end in ends:
                if end is None:
                    return None
                if not any(self.covers(op, other, end) for other in kept):
                    kept = [*[other for other in kept if not self.covers(op, end, other)], end]
            return reduce(lambda left, right: make(op, left, right), kept)

        return outermost("min", [use[0] for use in uses]), outermost("max", [use[1] for use in uses])

    def covers(self, op: str, end: Term, other: Term) -> bool:
        """Whether `end` is known to be at most `other` (if `op` is "min"), or at least `other` (if "max")."""
        return self.is_plain(other - end if op == "min" else end - other)

    def gap(self, a: _Place, b: _Place) -> Term:
        """How far the value at b lies above the tangent at a, or below it for a concave function."""
        gap = b.value - a.value - self.glossary.dot(a.gradient, b.point - a.point)
        return gap if self.sign > 0 else -gap

    def curved(self, a: _Place, b: _Place) -> list[Term]:
        """The function lies on one side of its tangents."""
        return [
            self.gap(a, b)
            >= (ZERO if self.mu is None else self.mu / 2 * self.glossary.square(b.point - a.point))
        ]

    def smooth(self, a: _Place, b: _Place) -> list[Term]:
        """The descent lemma, the Lipschitz gradient, and the condition from which both follow."""
        square, most, gap = self.glossary.square, self.constants["smooth"], self.gap(a, b)
        assert most is not None
        move, turn = b.point - a.point, b.gradient - a.gradient

        def exact(mu: Term) -> Term:
            excess = turn - mu * move if self.sign > 0 else turn + mu * move
            return 2 * (most - mu) * (gap - mu / 2 * square(move)) >= square(excess)

        parts = [gap <= most / 2 * square(move), square(turn) <= most**2 * square(move)]
        if not self.is_curved:
            return [*parts, -gap <= most / 2 * square(move), exact(-most)]
        if self.mu is None:
            return [*parts, 2 * most * gap >= square(turn)]
        # Nothing says that mu is positive, and below -L it says less than smoothness does.
        if self.is_plain(self.mu):
            return [*parts, exact(self.mu)]
        return [*parts, exact(self.mu), implies(self.mu < -most, exact(-most))]

    def lipschitz(self, a: _Place, b: _Place) -> list[Term]:
        """The values are no further apart than the constant times the distance."""
        most, move = self.constants["Lipschitz"], b.point - a.point
        assert most is not None
        distance = (
            make("abs", move) if self.function.dimension is None else make("sqrt", self.glossary.square(move))
        )
        return [b.value - a.value <= most * distance]


def _closed(formula: Term, place: _Place) -> Term:
    formula = formula if place.has_value is TRUE else implies(place.has_value, formula)
    return reduce(lambda inner, variable: _over(variable, inner), reversed(place.variables), formula)


def _over(ranged: tuple[Term, Term | None, Term | None], formula: Term) -> Term:
    variable, low, high = ranged
    return bind(
        "forall",
        variable,
        formula if low is None or high is None else implies(between(low, variable, high), formula),
    )
