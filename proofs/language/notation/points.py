"""Turning the values of unknown functions into families, which the kernel can speak of.

`f(x[t])` becomes `f_x[t]`, and its gradient `grad_f_x[t, i]`. Points of one shape share a family, and the
range of each of its indices is noted, so that interpolation.py can relate every two points that are used.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import TypeAlias

from deltaphi.proofs.kernel.calculus import defined
from deltaphi.proofs.kernel.normal import constant, normal, polynomial
from deltaphi.proofs.kernel.printing import index_range
from deltaphi.proofs.kernel.terms import (
    BINDERS,
    TRUE,
    Term,
    bind,
    rebuild,
    substitute,
    symbol,
    unbind,
)
from deltaphi.proofs.language.notation.aggregates import needing
from deltaphi.proofs.language.notation.glossary import Application, Glossary

# The variables in scope, outermost first, each with the ends of its range if it has one.
Ranges: TypeAlias = dict[Term, tuple[Term, ...]]


@dataclass
class Point:
    """A function at the points of one shape, such as `x[p]`, with the names of its two families.

    `ends` holds the least and the greatest value of each parameter in each use. None is no bound.
    """

    shape: Application
    parameters: tuple[Term, ...]
    value: str
    gradient: str
    ends: list[list[tuple[Term | None, Term | None]]] = field(default_factory=list)
    differentiated: bool = False


class Points:
    """The points at which a statement and its steps use its functions. No family gets a name in `words`."""

    def __init__(self, glossary: Glossary, words: set[str]) -> None:
        self.glossary, self.words = glossary, set(words)
        self.known: dict[Application, Point] = {}

    def lowered(self, term: Term, ranges: Ranges, used: bool = True) -> Term:
        """The term with a family for each function's value. Unless `used`, its points are not noted."""
        if not any(known.name.endswith("(") for known in term.symbols):
            return term
        if term.op in BINDERS:
            variable, body = unbind(term, *ranges)
            ends = [self.lowered(end, ranges, used) for end in term.args[:-1]]
            ranged = term.args[:2] if term.op == "sum" else (index_range(term, variable) or ())[:2]
            return bind(
                term.op, variable, *ends, self.lowered(body, ranges | {variable: tuple(ranged)}, used)
            )
        term = rebuild(term, tuple([self.lowered(part, ranges, used) for part in term.args]))
        application = self.glossary.application(term)
        return term if application is None else self._member(application, ranges, used)

    def _member(self, application: Application, ranges: Ranges, used: bool) -> Term:
        parameters: dict[Term, Term] = {}

        def shape(term: Term, is_index: bool) -> Term:
            if term in ranges or (is_index and term.integer and not term.loose):
                return parameters.setdefault(term, symbol(f"%{len(parameters)}", integer=term.integer))
            return rebuild(term, tuple([shape(part, term.op == "symbol") for part in term.args]))

        indices = tuple([shape(index, True) for index in application.indices])
        key = Application(application.name, indices, shape(application.point, False))
        point = self.known.get(key) or self._new(key, tuple(parameters.values()))
        if used:
            point.ends.append([(_end(term, ranges, 0), _end(term, ranges, 1)) for term in parameters])
            point.differentiated |= application.gradient
        member = symbol(
            point.gradient if application.gradient else point.value, *parameters, *application.coordinate
        )
        return member if defined(application.point) is TRUE else needing(member, application.point)

    def _new(self, shape: Application, parameters: tuple[Term, ...]) -> Point:
        place = self.glossary.unpacked(shape)
        is_named = place.op == "symbol" and not place.value.name.startswith("%")
        stem = f"{shape.name}_{place.value.name if is_named else 'at'}"
        name = next(name for name in _numbered(stem) if self.words.isdisjoint((name, f"grad_{name}")))
        self.words |= {name, f"grad_{name}"}
        point = self.known[shape] = Point(shape, parameters, name, f"grad_{name}")
        takes_vectors = self.glossary.functions[shape.name].dimension is not None
        coordinate = (symbol("%i", integer=True),) if takes_vectors else ()
        self.glossary.meanings[symbol(point.value, *parameters)] = shape.term
        gradient = shape._replace(gradient=True, coordinate=coordinate)
        self.glossary.meanings[symbol(point.gradient, *parameters, *coordinate)] = gradient.term
        return point


def _numbered(stem: str) -> Iterator[str]:
    return (stem if number == 1 else f"{stem}_{number}" for number in count(1))


def _end(index: Term, ranges: Ranges, upper: int) -> Term | None:
    """The least or the greatest value of an index, if it is linear in variables that have ranges."""
    for variable, ends in reversed(ranges.items()):
        if variable.value in index.symbols:
            slope = constant(polynomial(substitute(index, {variable: variable + 1}) - index))
            if not ends or not slope:
                return None
            index = substitute(index, {variable: ends[upper if slope > 0 else 1 - upper]})
    return None if any(known.name.endswith("(") for known in index.symbols) else normal(index)
