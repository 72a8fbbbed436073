"""Searching for a counterexample by numerically minimising an inequality's room, `b - a` for `a <= b`.

The search moves in coordinates that are logarithmic near each end of a range and towards infinity, so a
fault within 10^-12 of a boundary, or beyond 10^12, is a few steps away.
"""

import math
import random
from collections.abc import Callable, Generator, Iterator
from fractions import Fraction
from typing import Any, TypeAlias

from flint import fmpq, fmpq_mat

from deltaphi.proofs.evaluation import Evaluator, Number, Undefined, as_ball
from deltaphi.proofs.evaluation.arithmetic import is_exact
from deltaphi.proofs.kernel.calculus import defined, expand
from deltaphi.proofs.kernel.terms import COMPARISONS, Term, bit_length, make, rebuild, subterms
from deltaphi.proofs.refuter.charts import Axis, Chart, Span
from deltaphi.proofs.refuter.problem import Candidate, Problem, exact, nearby, rounded
from deltaphi.proofs.refuter.recognition import recognised

Position: TypeAlias = list[float]
Score: TypeAlias = tuple[float, float]  # How far the assumptions are from holding, then the room.

_REACH = 140.0  # At this coordinate, a variable is within 10^-60 of its range's end, or near 10^60.
_FLOAT_REACH_BITS = 60  # A shorter constant errs by enough for a float to land in the fault.
_NOWHERE: Score = (math.inf, math.inf)
_NUDGE = 1 + Fraction(1, 2**40)


def measures(problem: Problem) -> list[Term]:
    """The terms to minimise: the room of each comparison in the claim and in its conditions for being
    defined.

    For the claim's own inequalities, rescaled forms of the room are included.
    """
    found: list[Term] = []
    for whole in (problem.claim, defined(problem.claim)):
        for node in subterms(expand(whole)):
            if node.op in COMPARISONS and node.symbols and not node.loose:
                found += _measures(node, whole is problem.claim)
    return list(dict.fromkeys(found)) or [make("+")]


def _room(comparison: Term) -> Term:
    left, right = comparison.args
    match comparison.op:
        case "==":
            return -make("abs", left - right)
        case "!=":
            return make("abs", left - right)
    return right - left if comparison.op in ("<", "<=") else left - right


def _measures(comparison: Term, thorough: bool) -> Iterator[Term]:
    """The room, also relative to the sides and to the effect of each constant.

    Where an inequality is tight along a curve, the room is zero all along it. Divided by what a constant
    contributes, it is least where that constant is nearest to being wrong.
    """
    room = _room(comparison)
    yield room
    if thorough and comparison.op not in ("==", "!="):
        constants = [node for node in _constants(comparison) if node.op != "number" or node.value]
        constants.sort(key=lambda node: -sum(bit_length(n.value) for n in subterms(node) if n.op == "number"))
        for constant in constants[:2]:
            yield room / make("abs", room - _nudged(room, constant))
        yield room / (make("abs", comparison.args[0]) + make("abs", comparison.args[1]))


def _constants(term: Term) -> Iterator[Term]:
    if not term.symbols and not term.formula and not term.loose:
        yield term
    elif term.op not in ("sum", "forall", "exists"):
        for argument in term.args[:1] if term.op == "^" and term.args[1].integer else term.args:
            yield from _constants(argument)


def _nudged(term: Term, constant: Term) -> Term:
    if term is constant:
        return term * _NUDGE
    if not term.symbols or term.op in ("sum", "forall", "exists"):
        return term
    kept = term.args[1:] if term.op == "^" and term.args[1].integer else ()
    return rebuild(term, (*[_nudged(part, constant) for part in term.args[: -1 if kept else None]], *kept))


def _place(axis: Axis, span: Span, coordinate: float) -> Any:
    """The value that a coordinate stands for."""
    low, high = span.low, span.high
    if span.only:
        return span.only[int(abs(coordinate)) % len(span.only)].value
    coordinate = max(-_REACH, min(_REACH, coordinate))
    if low and high:
        end, other = (low, high) if coordinate < 0 else (high, low)
        value = end.near + (other.near - end.near) * exact(1 / (1 + math.exp(abs(coordinate))))
    elif low:
        value = low.near + exact(math.exp(coordinate))
    elif high:
        value = high.near - exact(math.exp(coordinate))
    else:
        value = exact(math.sinh(coordinate))
    return rounded(value) if axis.variable.integer else value


class _Landscape:
    def __init__(self, chart: Chart, measure: Term) -> None:
        self.chart, self.measure = chart, measure
        self.given = [
            (given, _room(expand(given)) if given.op in COMPARISONS else None)
            for given in chart.problem.given
        ]

    def candidate(self, position: Position) -> Candidate:
        coordinates = iter(position)
        return self.chart.build(lambda axis, span, _: _place(axis, span, next(coordinates)))

    def score(self, candidate: Candidate) -> Score:
        try:
            at = self.chart.problem.evaluator(candidate)
            unmet = [room for given, room in self.given if not at.allows(given)]
            distance = sum(1.0 if room is None else abs(_size(room, at)) + 1e-300 for room in unmet)
            score = (distance, 0.0 if unmet else _size(self.measure, at))
        except Undefined:
            return _NOWHERE
        return _NOWHERE if math.isnan(score[0] + score[1]) else score

    def visit(self, position: Position) -> Generator[Candidate, None, Score]:
        """Score a position. An empty candidate stands for one that is not worth a test."""
        candidate = self.candidate(position)
        score = self.score(candidate)
        yield candidate if score <= (0, 0) or score is _NOWHERE else {}
        return score


def _size(term: Term, at: Evaluator) -> float:
    ball = as_ball(at.value(term))
    return math.nan if not ball.is_finite() else 0.0 if ball.contains(0) else float(ball)


def descents(chart: Chart, measure: Term, chance: random.Random, starts: int) -> Iterator[Candidate]:
    """Sample the domain, run Nelder-Mead from the best local minima, and try exact points near
    each result.
    """
    landscape, size = _Landscape(chart, measure), len(chart.axes)
    if size == 1:
        shift = chance.random()
        positions = [[math.sinh((step + shift) / 7)] for step in range(-28, 28)]
    else:
        spreads = [chance.choice((1, 1, 2, 3, 10)) for _ in range(min(30 * size, 120))]
        positions = [[chance.gauss(0, spread) for _ in range(size)] for spread in spreads]
    survey = []
    for position in positions:
        survey.append(((yield from landscape.visit(position)), position))
    survey.sort()
    hollows = [
        position
        for rank, (score, position) in enumerate(survey)
        if score < _NOWHERE and all(other > rank for other in _neighbours(positions, position, survey))
    ]
    for start in hollows[: starts + 2 if size == 1 else starts]:
        lowest = landscape.candidate((yield from _simplex_descent(landscape.visit, start)))
        yield from recognised(lowest, chart.problem)
        if chart.problem.constant_bits > _FLOAT_REACH_BITS:
            yield from _newton_steps(lowest, measure, chart.problem)


def _newton_steps(candidate: Candidate, measure: Term, problem: Problem) -> Iterator[Candidate]:
    """Refine a smooth minimum past the digits of a float, for a constant that is right to more than those."""
    real = [variable.value.name for variable in problem.variables if not variable.integer]
    names = [name for name in real if is_exact(candidate[name])]
    width = fmpq(1, 2**problem.constant_bits)

    def height(*moves: tuple[str, int]) -> Number:
        moved = dict(candidate)
        for name, direction in moves:
            moved[name] += direction * width
        if (value := nearby(problem.evaluator(moved).value(measure))) is None:
            raise Undefined("the measure may have no value")
        return value

    def slope(name: str, *moves: tuple[str, int]) -> Number:
        return height((name, 1), *moves) - height((name, -1), *moves)

    for _ in range(problem.constant_bits.bit_length() - 3):
        try:
            slopes = [slope(name) for name in names]
            bends = [slope(a, (b, 1)) - slope(a, (b, -1)) for a in names for b in names]
            step = fmpq_mat(len(names), len(names), bends).solve(fmpq_mat(len(names), 1, slopes))
        except (Undefined, ZeroDivisionError):
            return
        moved = [candidate[name] / width - 2 * move for name, move in zip(names, step.entries(), strict=True)]
        candidate = candidate | {
            name: rounded(value) * width for name, value in zip(names, moved, strict=True)
        }
        yield candidate


def _neighbours(
    positions: list[Position], centre: Position, survey: list[tuple[Score, Position]]
) -> list[int]:
    """The ranks of the surveyed points that are nearest to one of them."""
    if len(centre) == 1:
        place = positions.index(centre)
        beside = positions[max(place - 1, 0) : place] + positions[place + 1 : place + 2]
        return [rank for rank, (_, position) in enumerate(survey) if position in beside]
    return sorted(range(len(survey)), key=lambda rank: math.dist(survey[rank][1], centre))[1:4]


def _simplex_descent(
    visit: Callable[[Position], Generator[Candidate, None, Score]], start: Position
) -> Generator[Candidate, None, Position]:
    """The method of Nelder and Mead, which needs only to compare scores."""
    size, simplex = len(start), []
    for axis in range(-1, size):
        step = (0.1 if size == 1 else 0.5) * (1 + abs(start[axis]) / 2)
        corner = [value + step if place == axis else value for place, value in enumerate(start)]
        simplex.append(((yield from visit(corner)), corner))
    for _ in range(70 * min(size, 5)):
        simplex.sort()
        (best, lowest), (worst, highest) = simplex[0], simplex[-1]
        width = math.dist(lowest, highest)
        settled = not worst[0] and worst[1] - best[1] <= 1e-4 * abs(best[1]) and width < 0.01
        if settled or width < 1e-15 or max(map(abs, lowest)) > 2 * _REACH:
            break
        centre = [sum(corner[place] for _, corner in simplex[:-1]) / size for place in range(size)]
        mirrored = _along(centre, highest, -1)
        trial = ((yield from visit(mirrored)), mirrored)
        if trial[0] < best:
            farther = _along(centre, highest, -2)
            trial = min(trial, ((yield from visit(farther)), farther))
        elif trial[0] >= simplex[-2][0]:
            nearer = _along(centre, highest, -0.5 if trial[0] < worst else 0.5)
            trial = min(trial, ((yield from visit(nearer)), nearer))
        if trial[0] < worst:
            simplex[-1] = trial
            continue
        for place in range(1, size + 1):
            halfway = _along(lowest, simplex[place][1], 0.5)
            simplex[place] = ((yield from visit(halfway)), halfway)
    return min(simplex)[1]


def _along(origin: Position, target: Position, part: float) -> Position:
    return [start + part * (end - start) for start, end in zip(origin, target, strict=True)]
