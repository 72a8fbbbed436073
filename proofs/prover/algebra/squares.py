"""Closes polynomial inequalities by writing them as sums of squares times products of the facts.

Multiples of the equations among the facts may be added. For example, `a^2 + b^2 + c^2 - a*b - b*c - c*a` is
half of `(a - b)^2 + (b - c)^2 + (c - a)^2`.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations, combinations_with_replacement, islice, product
from math import prod
from operator import mul, sub

from flint import fmpq, fmpz_mat
from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]

from deltaphi.proofs.prover.algebra.context import Context, Inequality
from deltaphi.proofs.prover.algebra.gram import Block, decompose
from deltaphi.proofs.prover.algebra.points import holds
from deltaphi.proofs.prover.algebra.polynomials import Poly, is_homogeneous
from deltaphi.proofs.prover.algebra.signs import Sign, Summand
from deltaphi.proofs.prover.budget import Budget

ENTRIES_AT_EFFORT = {3: 1500, 4: 6000}  # Of all the Gram matrices.
MOST_MONOMIALS = 3000
MOST_PRODUCTS = 256
_THREADS = ThreadpoolController()


def as_squares(context: Context, goal: Inequality) -> Sign | None:
    """Prove the goal as a sum of squares times facts, trying the lowest degree first.

    Effort 4 raises the degree further, and then multiplies the goal by a sum of linear facts or of squares.
    """
    ring, (poly, strict, effort) = context.ring, goal
    facts, present = context.about(poly)
    if not present:
        return None
    least = max(poly.total_degree(), min([fact.poly.total_degree() for fact in facts], default=0), 2)
    most = max([least, *[fact.poly.total_degree() for fact in facts]])
    tops = sorted({least, most, most + most % 2}) if effort == 3 else [*range(most, most + 3)]
    homogeneous = all(is_homogeneous(part) for part in (poly, *[fact.poly for fact in facts]))
    for top in tops[:1] if homogeneous else tops:
        if found := _sum_of_squares(context, goal, top):
            return found
    if effort == 3 or poly.is_constant():
        return None
    parts = [fact for fact in facts if not fact.equation and fact.poly.total_degree() == 1]
    if len(parts) < len(present):
        parts = [ring.square(ring.generators[variable]) for variable in present]
    parts += [] if is_homogeneous(poly) else [ring.total((1, []))]
    multiplier = ring.total(*[(1, [part]) for part in parts])
    scaled, inside = poly * multiplier.poly, ring.assume(multiplier.poly, True)
    found = _sum_of_squares(context, Inequality(scaled, strict, effort), scaled.total_degree())
    if not found or multiplier.strict:
        return found and ring.derive(poly, [(1, [found])], [multiplier])
    # Where the multiplier vanishes, each of its parts does.
    outside = ring.deny(multiplier.poly, True)
    zeros = [ring.total((1, [outside]), *[(1, [p]) for p in parts if p is not part]) for part in parts]
    rest = context.given(*zeros).prove(poly, strict, 1)
    return rest and ring.cases(inside, ring.derive(poly, [(1, [found])], [inside]), rest)


def _sum_of_squares(context: Context, goal: Inequality, top: int) -> Sign | None:
    ring, (poly, strict, effort) = context.ring, goal
    facts, present = context.about(poly)
    equations = [fact for fact in facts if fact.equation]

    def divide(rest: Poly) -> tuple[list[Summand], Poly]:
        ring.budget.spend("division", 1 + len(equations) ** 2)
        multiples: list[Summand] = []
        for equation in equations * len(equations):
            quotient, rest = divmod(rest, equation.poly)
            multiples += [] if quotient.is_zero() else [(quotient, [equation])]
        return multiples, rest

    blocks = _blocks(context, goal, top)
    blocks = [block._replace(basis=[b for b in block.basis if not divide(b)[0]]) for block in blocks]
    if sum(len(block.basis) ** 2 for block in blocks) > 4 * ENTRIES_AT_EFFORT[effort]:
        return None
    if not equations:
        blocks = _pruned(poly, blocks, context.workspace.budget)
    for zero in _zeros(context, poly, facts, present):
        ring.budget.spend("value", 10 * sum(len(block.basis) for block in blocks))
        blocks = [_vanishing(block, zero) for block in blocks]
    if sum(len(block.basis) ** 2 for block in blocks) > ENTRIES_AT_EFFORT[effort]:
        return None
    # The matrices are small, and the number of threads would change the rounding.
    with _THREADS.limit(limits=1):
        squares = decompose(poly, blocks, lambda part: divide(part)[1], context.workspace.budget)
    if not squares:
        return None
    summands: list[Summand] = [
        (scale, factors if root.is_one() else [ring.square(root), *factors])
        for scale, root, factors in squares
    ]
    found = ring.derive(poly, summands + divide(poly - ring.total(*summands).poly)[0])
    return found if found.strict or not strict else None


def _blocks(context: Context, goal: Inequality, top: int) -> list[Block]:
    """Each product of distinct facts, with the monomials whose squares suit the degree and the gradings."""
    ring, (facts, present) = context.ring, context.about(goal.poly)
    gradings = _gradings([goal.poly, *[fact.poly for fact in facts]], present)

    def grades(powers: Sequence[int]) -> list[int]:
        return [sum(map(mul, grading, powers)) for grading in gradings]

    def grades_of(poly: Poly) -> list[int]:
        return grades([int(poly.monomial(0)[variable]) for variable in present])

    monomials: dict[tuple[int, ...], list[tuple[int, ...]]] = defaultdict(list)
    sizes = range(top // 2 + 1)
    choices = (chosen for size in sizes for chosen in combinations_with_replacement(present, size))
    for chosen in islice(choices, MOST_MONOMIALS):
        ring.budget.spend("basis")
        monomials[tuple(grades([2 * chosen.count(variable) for variable in present]))].append(chosen)
    inequalities, blocks = [fact for fact in facts if not fact.equation], []
    products = (factors for size in range(top + 1) for factors in combinations(inequalities, size))
    for factors in islice(products, MOST_PRODUCTS):
        room = top - sum(fact.poly.total_degree() for fact in factors)
        if room >= 0:
            weight = prod([fact.poly for fact in factors], start=ring.one)
            suited = monomials[tuple(map(sub, grades_of(goal.poly), grades_of(weight)))]
            basis = [
                prod([ring.generators[v] for v in m], start=ring.one) for m in suited if 2 * len(m) <= room
            ]
            ring.budget.spend("basis", 5 + len(suited))
            blocks.append(Block(factors, weight, basis[::-1]))
            if goal.strict and len(basis) > 1 and basis[0].is_one() and all(fact.strict for fact in factors):
                blocks.append(Block(factors, weight, [ring.one]))
    return blocks


def _gradings(polys: list[Poly], present: list[int]) -> list[list[int]]:
    """A basis of the weights for the variables under which each polynomial is homogeneous."""
    steps = [[m[v] - poly.monomial(0)[v] for v in present] for poly in polys for m in poly.monoms()]
    kernel, size = fmpz_mat(steps).nullspace()
    return [[int(weight) for weight in row] for row in kernel.transpose().tolist()[:size]]


def _pruned(poly: Poly, blocks: list[Block], budget: Budget) -> list[Block]:
    """Drop the monomials whose squares have a term that the goal lacks and that nothing could cancel."""
    while True:
        budget.check()
        signs: dict[tuple[int, ...], set[bool]] = defaultdict(set, {m: {True, False} for m in poly.monoms()})
        for _, weight, basis in blocks:
            budget.spend("gram", len(basis) * (len(basis) + 1) * (1 + len(weight)))
            for first, second in combinations_with_replacement(basis, 2):
                for powers, value in (weight * first * second).terms():
                    signs[powers] |= {value > 0} if first is second else {True, False}
        kept = [
            Block(
                facts,
                weight,
                [b for b in basis if all(len(signs[m]) == 2 for m in (weight * b * b).monoms())],
            )
            for facts, weight, basis in blocks
        ]
        if kept == blocks:
            return blocks
        blocks = kept


def _zeros(context: Context, poly: Poly, facts: list[Sign], present: list[int]) -> list[list[fmpq]]:
    """Simple points of the closed domain at which the goal is tight."""
    points = [values for values, exact in context.points if exact]
    for choice in product(map(fmpq, (0, 1, -1)), repeat=len(present)) if len(present) <= 5 else ():
        values = dict(zip(present, choice, strict=True))
        points.append([values.get(variable, fmpq(0)) for variable in range(len(context.ring.atoms))])
    context.ring.budget.spend("value", len(points) * (10 + len(poly)))
    return [
        point
        for point in points
        if not poly(*point) and all(holds("==" if f.equation else ">=", f.poly(*point)) for f in facts)
    ]


def _vanishing(block: Block, zero: list[fmpq]) -> Block:
    """Restrict a block's basis to the combinations that are 0 at a zero of the goal.

    Every summand must be 0 there. If the block's weight already is, the basis is kept.
    """
    values = [member(*zero) for member in block.basis]
    if not any(values) or not block.weight(*zero):
        return block
    pivot = max(position for position, value in enumerate(values) if value)
    basis = [
        b - block.basis[pivot] * (value / values[pivot]) for b, value in zip(block.basis, values, strict=True)
    ]
    return block._replace(basis=basis[:pivot] + basis[pivot + 1 :])
