"""Closes polynomial inequalities on a domain with flat sides, by cutting the domain into simplices.

The slack of a linear fact `a >= b` is `a - b`. On each piece the goal is written as a polynomial in the
slacks of the piece's sides, and it holds there if no coefficient is negative.

Every cut compares two slacks, so the first ones order the variables, and each rational point is a corner
sooner or later. That proves symmetric inequalities, such as `a/(b + c) + b/(a + c) + c/(a + b) >= 3/2` for
positive a, b and c, and others that are tight at simple points.
"""

from dataclasses import dataclass
from itertools import combinations, islice
from math import dist

from flint import fmpq, fmpq_mat, fmpq_mpoly_ctx

from deltaphi.proofs.prover.algebra.context import Context, Inequality
from deltaphi.proofs.prover.algebra.polynomials import Poly, constant_term, variables
from deltaphi.proofs.prover.algebra.signs import Sign, Summand

MOST_FRAMES = 60
MOST_CUTS_DEEP = 60
TERMS_AT_EFFORT = {2: 3_000, 4: 30_000}  # Summed over the cells.


@dataclass(frozen=True)
class _Cell:
    """A product of simplices. Each polynomial is in the slacks, and homogeneous in every group of them."""

    slacks: list[Sign]
    groups: list[list[int]]
    goal: Poly
    unit: Poly  # The constant 1, in the goal's degrees.
    others: list[tuple[Sign, Poly]]  # The facts that cross the cell.
    above: dict[int, int]  # In the first round of cuts, the slack that each was found to exceed.
    corners: list[list[int]]  # For each slack, the first cell's slacks where it alone is not zero.


def by_subdivision(context: Context, goal: Inequality) -> Sign | None:
    """Closes goals on a domain with flat sides, by cutting it until all the coefficients are positive.

    The slacks of the linear facts serve as coordinates.
    Example: `a/(b + c) + b/(a + c) + c/(a + b) >= 3/2` given `a > 0`, `b > 0`, `c > 0`.
    """
    facts, present = context.about(goal.poly)
    if not present or any(fact.equation for fact in facts):
        return None
    linear = [fact for fact in facts if fact.poly.total_degree() == 1]
    frames = islice(combinations(linear[::-1], len(present)), MOST_FRAMES)
    cells = [cell for frame in frames if (cell := _first_cell(context, goal.poly, facts, frame, present))]
    if cells:
        return _Cutter(context, goal).prove(min(cells, key=lambda cell: len(cell.others)), 0)
    free = [v for v in present if not context.sign(context.ring.generators[v])]
    free.sort(key=lambda variable: sum(variable in fact.variables for fact in linear))
    return context.split(context.ring.generators[free[0]], False, goal) if 0 < len(free) <= 3 else None


def _first_cell(
    context: Context, goal: Poly, facts: list[Sign], frame: tuple[Sign, ...], present: list[int]
) -> _Cell | None:
    """The whole domain as a cell whose coordinates are the slacks of `frame`. None if those are dependent."""
    ring, size = context.ring, len(present)
    ring.budget.spend("draw", size)
    matrix = fmpq_mat([[constant_term(fact.poly.derivative(v)) for v in present] for fact in frame])
    if not matrix.det():
        return None
    # After the slacks of the frame comes one more variable for each group.
    space = fmpq_mpoly_ctx.get(("s", 2 * size + 1), "deglex")
    names, zero = list(space.gens()), space.constant(0)
    values = [zero] * len(ring.atoms)
    for variable, row in zip(present, matrix.inv().tolist(), strict=True):
        values[variable] = sum(
            (row[k] * (names[k] - constant_term(fact.poly)) for k, fact in enumerate(frame)), zero
        )
    slacks, rays, images = list(frame), set(range(size)), list(names)
    groups, others = [], []
    for fact in facts:
        poly = fact.poly.compose(*values, ctx=space)
        height, members = constant_term(poly), variables(poly)
        closes = poly.total_degree() == 1 and height > 0 and sum(c > 0 for c in poly.coeffs()) == 1
        if closes and rays.issuperset(members):
            # Scaled so that the slacks of the group add up to 1.
            for member in members:
                weight = -constant_term(poly.derivative(member)) / height
                slacks[member], images[member] = (
                    ring.total((weight, [slacks[member]])),
                    names[member] / weight,
                )
            groups.append([*members, len(slacks)])
            images[len(slacks)] = sum((names[member] for member in groups[-1]), zero)
            slacks.append(ring.total((1 / height, [fact])))
            rays -= set(members)
        elif min(poly.coeffs()) < 0:
            others.append((fact, poly))
    groups.append([*sorted(rays), len(slacks)])
    slacks.append(ring.total((1, [])))

    def homogeneous(poly: Poly, model: Poly) -> Poly:
        tops = [max(sum(powers[m] for m in group) for powers in model.monoms()) for group in groups]
        ring.budget.spend("cell", 20 + len(poly) + len(model))
        terms = {}
        for powers, value in poly.terms():
            raised = list(powers)
            for group, top in zip(groups, tops, strict=True):
                raised[group[-1]] = top - sum(powers[member] for member in group)
            terms[tuple(raised)] = value
        return space.from_dict(terms).compose(*images)

    own = goal.compose(*values, ctx=space)
    crossing = [(fact, homogeneous(poly, poly)) for fact, poly in others]
    corners = [[int(a == b) for a in range(len(slacks))] for b in range(len(slacks))]
    return _Cell(slacks, groups, homogeneous(own, own), homogeneous(zero + 1, own), crossing, {}, corners)


class _Cutter:
    """Halves cells until the goal's coefficients show its sign on each, within a limit on the terms."""

    def __init__(self, context: Context, goal: Inequality) -> None:
        self._context, self._ring, self._goal = context, context.ring, goal
        self._terms_left = TERMS_AT_EFFORT[goal.effort]

    def prove(self, cell: _Cell, depth: int) -> Sign | None:
        ring, (poly, strict, _) = self._ring, self._goal
        self._context.workspace.budget.check()
        ring.budget.spend("cell", 20 + len(cell.goal) * (1 + len(cell.others)))
        if found := self._positive(cell, cell.goal, poly, strict):
            return found
        for fact, image in cell.others:
            if denial := self._positive(cell, -image, -fact.poly, not fact.strict):
                return ring.refute(poly, strict, ring.derive(ring.zero, [(1, [fact]), (1, [denial])]))
        for fact, image in cell.others:
            # The least multiple of the fact that could make up for the negative terms.
            scales = [
                value / image[powers]
                for powers, value in cell.goal.terms()
                if value < 0 and image[powers] < 0
            ]
            scale = max(scales, default=0)
            if scale and (
                rest := self._positive(
                    cell, cell.goal - scale * image, poly - scale * fact.poly, strict and not fact.strict
                )
            ):
                return ring.derive(poly, [(scale, [fact]), (1, [rest])])
        self._terms_left -= len(cell.goal)
        if self._terms_left < 0 or depth > MOST_CUTS_DEEP or self._fails_at_corner(cell):
            return None
        pair = _next_pair(cell)
        if not pair:
            return None
        # Each side keeps a positive slack, if the pair has one.
        first, second = sorted(pair, key=lambda member: not cell.slacks[member].strict)
        difference = cell.slacks[first].poly - cell.slacks[second].poly
        hypothesis = ring.assume(difference, True)
        yes = self.prove(_half(cell, first, second, hypothesis), depth + 1)
        no = yes and self.prove(_half(cell, second, first, ring.deny(difference, True)), depth + 1)
        return ring.cases(hypothesis, yes, no) if yes and no else None

    def _positive(self, cell: _Cell, image: Poly, poly: Poly, strict: bool) -> Sign | None:
        """The sign of `poly`, if its `image` in the cell's slacks has no negative coefficient."""
        if min(image.coeffs(), default=0) < 0:
            return None
        summands: list[Summand] = []
        if strict and image is cell.goal:
            margin = min(image[powers] / value for powers, value in cell.unit.terms())
            image -= margin * cell.unit
            summands += [(margin, [])] if margin else []
        for powers, value in image.terms():
            summands.append(
                (value, [s for s, power in zip(cell.slacks, powers, strict=False) for _ in range(power)])
            )
        found = self._ring.derive(poly, summands)
        return found if found.strict or not strict else None

    @staticmethod
    def _fails_at_corner(cell: _Cell) -> bool:
        for members in cell.groups:
            for member in members:
                corner = [fmpq(k == member or k not in members) for k in range(cell.goal.context().nvars())]
                if cell.goal(*corner) < 0 and all(image(*corner) > 0 for _, image in cell.others):
                    return True
        return False


def _next_pair(cell: _Cell) -> tuple[int, int] | None:
    """The two slacks to compare in the next split of a cell.

    The first splits put the slacks of each group in order. Later ones halve the cell's longest edge.
    """
    used = {v for poly in (cell.goal, *[image for _, image in cell.others]) for v in variables(poly)}
    pairs = [pair for group in cell.groups for pair in combinations([m for m in group if m in used], 2)]
    for first, second in pairs:
        if cell.above.get(first) == cell.above.get(second):
            return first, second
    points = [[part / sum(corner) for part in corner] for corner in cell.corners]
    return max(pairs, key=lambda pair: dist(points[pair[0]], points[pair[1]]), default=None)


def _half(cell: _Cell, larger: int, smaller: int, excess: Sign) -> _Cell:
    """The half of a cell where one slack is at least another. Their difference replaces the larger one."""
    images, slacks = list(cell.goal.context().gens()), list(cell.slacks)
    images[larger], slacks[larger] = images[larger] + images[smaller], excess
    others = [(fact, image.compose(*images)) for fact, image in cell.others if min(image.coeffs()) < 0]
    goal, unit = cell.goal.compose(*images), cell.unit.compose(*images)
    corners = list(cell.corners)
    corners[smaller] = [a + b for a, b in zip(corners[smaller], corners[larger], strict=True)]
    ordering = cell.above.get(larger) == cell.above.get(smaller)
    above = cell.above | {larger: smaller} if ordering else cell.above
    return _Cell(slacks, cell.groups, goal, unit, others, above, corners)
