"""Sums of squares times products of facts, modulo the equations."""

from collections import defaultdict
from itertools import combinations, combinations_with_replacement, product
from math import prod

from flint import fmpq
from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]

from deltaphi.proofs.prover.algebra.context import Context, Goal
from deltaphi.proofs.prover.algebra.facts import Fact, Summand
from deltaphi.proofs.prover.algebra.gram import Block, decompose
from deltaphi.proofs.prover.algebra.polynomials import Poly, is_homogeneous
from deltaphi.proofs.prover.algebra.roots import reducer
from deltaphi.proofs.prover.algebra.sampling import holds
from deltaphi.proofs.prover.budget import Budget

ENTRIES_AT_EFFORT = {3: 1500, 4: 6000}  # Of all the Gram matrices.
MOST_MONOMIALS = 1500
MOST_FACTORS = 4
_THREADS = ThreadpoolController()


def by_squares(context: Context, goal: Goal) -> Fact | None:
    """At the goal's own degree first. More effort raises the degree, or multiplies the goal by a sum."""
    ring, (poly, strict, effort) = context.ring, goal
    facts, present = context.about(poly)
    if not present or reducer(context, poly):
        return None
    least = max(poly.total_degree(), min([fact.poly.total_degree() for fact in facts], default=0), 2)
    most = max([least, *[fact.poly.total_degree() for fact in facts]])
    for top in sorted({least, most, most + most % 2}) if effort == 3 else range(most, most + 3):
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
    found = _sum_of_squares(context, Goal(scaled, strict, effort), scaled.total_degree())
    if not found or multiplier.strict:
        return found and ring.derive(poly, [(1, [found])], [multiplier])
    # Where the multiplier vanishes, each of its parts does.
    outside = ring.deny(multiplier.poly, True)
    zeros = [ring.total((1, [outside]), *[(1, [p]) for p in parts if p is not part]) for part in parts]
    rest = context.given(*zeros).prove(poly, strict, 1)
    return rest and ring.cases(inside, ring.derive(poly, [(1, [found])], [inside]), rest)


def _sum_of_squares(context: Context, goal: Goal, top: int) -> Fact | None:
    ring, (poly, strict, effort) = context.ring, goal
    facts, present = context.about(poly)
    equations = [fact for fact in facts if fact.equation]

    def divide(rest: Poly) -> tuple[list[Summand], Poly]:
        multiples: list[Summand] = []
        for equation in equations * len(equations):
            quotient, rest = divmod(rest, equation.poly)
            multiples += [] if quotient.is_zero() else [(quotient, [equation])]
        return multiples, rest

    blocks = _blocks(context, poly, strict, facts, present, top)
    blocks = [block._replace(basis=[b for b in block.basis if not divide(b)[0]]) for block in blocks]
    if not equations:
        blocks = _pruned(poly, blocks, context.search.budget)
    for zero in _zeros(context, poly, facts, present):
        blocks = [_vanishing(block, zero) for block in blocks]
    if sum(len(block.basis) ** 2 for block in blocks) > ENTRIES_AT_EFFORT[effort]:
        return None
    # The matrices are small, and threads that wait for a busy core would use up the budget.
    with _THREADS.limit(limits=1):
        squares = decompose(poly, blocks, lambda part: divide(part)[1], context.search.budget)
    if not squares:
        return None
    summands: list[Summand] = [
        (scale, factors if root.is_one() else [ring.square(root), *factors])
        for scale, root, factors in squares
    ]
    found = ring.derive(poly, summands + divide(poly - ring.total(*summands).poly)[0])
    return found if found.strict or not strict else None


def _blocks(
    context: Context, poly: Poly, strict: bool, facts: list[Fact], present: list[int], top: int
) -> list[Block]:
    """Each product of distinct facts, with the monomials whose squares keep it within the degree."""
    ring = context.ring
    blocks: list[Block] = []
    generators = [ring.generators[variable] for variable in present]
    if not all(is_homogeneous(part) for part in (poly, *[fact.poly for fact in facts])):
        generators.append(ring.one)
    elif top != poly.total_degree():
        return []
    inequalities = [fact for fact in facts if not fact.equation]
    count = 0
    for factors in (
        chosen for size in range(MOST_FACTORS + 1) for chosen in combinations(inequalities, size)
    ):
        room = top - sum(fact.poly.total_degree() for fact in factors)
        if room >= 0 and (room % 2 == 0 or generators[-1].is_one()):
            weight = prod([fact.poly for fact in factors], start=ring.one)
            basis = []
            for chosen in combinations_with_replacement(generators, room // 2):
                basis.append(prod(chosen, start=ring.one))
                if (count := count + 1) > MOST_MONOMIALS:
                    return blocks
            blocks.append(Block(factors, weight, basis))
            if strict and room > 1 and generators[-1].is_one() and all(fact.strict for fact in factors):
                blocks.append(Block(factors, weight, [ring.one]))
    return blocks


def _pruned(poly: Poly, blocks: list[Block], budget: Budget) -> list[Block]:
    """Drop the monomials whose squares have a term that the goal lacks and that nothing could cancel."""
    while True:
        budget.check()
        signs: dict[tuple[int, ...], set[bool]] = defaultdict(set, {m: {True, False} for m in poly.monoms()})
        for _, weight, basis in blocks:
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


def _zeros(context: Context, poly: Poly, facts: list[Fact], present: list[int]) -> list[list[fmpq]]:
    """Simple points of the closed domain at which the goal is tight."""
    points = [values for values, exact in context.samples if exact]
    for choice in product(map(fmpq, (0, 1, -1)), repeat=len(present)) if len(present) <= 5 else ():
        values = dict(zip(present, choice, strict=True))
        points.append([values.get(variable, fmpq(0)) for variable in range(len(context.ring.atoms))])
    return [
        point
        for point in points
        if not poly(*point) and all(holds("==" if f.equation else ">=", f.poly(*point)) for f in facts)
    ]


def _vanishing(block: Block, zero: list[fmpq]) -> Block:
    """The block with only the combinations that vanish at a point, unless its facts do."""
    values = [member(*zero) for member in block.basis]
    if not any(values) or not block.weight(*zero):
        return block
    pivot = max(position for position, value in enumerate(values) if value)
    basis = [
        b - block.basis[pivot] * (value / values[pivot]) for b, value in zip(block.basis, values, strict=True)
    ]
    return block._replace(basis=basis[:pivot] + basis[pivot + 1 :])
