"""Exact Gram matrices for a sum of squares, from floating-point ones.

A tight inequality has singular Gram matrices, which rounding would spoil. Their ranges are recognised as
rational subspaces, and the problem is solved again within those, until its solution has room to be rounded.
"""

from collections.abc import Callable, Iterator
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np
from flint import fmpq, fmpq_mat, fmpz_mat

from deltaphi.proofs.prover.algebra.polynomials import Poly
from deltaphi.proofs.prover.algebra.semidefinite import Array, central_solution
from deltaphi.proofs.prover.algebra.signs import Sign
from deltaphi.proofs.prover.budget import Budget

MOST_ROUNDS = 5
DENOMINATORS = (2, 12, 120, 5040, 10**6, 10**9, 10**12)
NEGLIGIBLE = 1e-4  # No eigenvalue above this is taken for zero.


class Block(NamedTuple):
    """A product of facts, which is multiplied by squares of combinations of the basis."""

    facts: tuple[Sign, ...]
    weight: Poly
    basis: list[Poly]


class Square(NamedTuple):
    """One summand: `scale * root^2` times the facts."""

    scale: fmpq
    root: Poly
    facts: tuple[Sign, ...]


def decompose(
    poly: Poly, blocks: list[Block], reduce: Callable[[Poly], Poly], budget: Budget
) -> list[Square] | None:
    """Squares whose sum is the polynomial, up to what the linear map `reduce` sends to zero."""
    size = max(map(abs, poly.coeffs()), default=fmpq(1))
    for _ in range(MOST_ROUNDS):
        blocks = [block for block in blocks if block.basis]
        places = [(j, a, b) for j, block in enumerate(blocks) for a, b in _pairs(len(block.basis))]
        columns = [reduce(blocks[j].weight * blocks[j].basis[a] * blocks[j].basis[b]) for j, a, b in places]
        system = _echelon([*columns, reduce(poly) / size])
        budget.spend("gram", sum(map(len, columns)))
        budget.spend("matrix", len(system) * len(columns))
        if not system or system[-1][0] == len(places):
            return None
        grams = _solve(system, places, blocks, budget)
        if grams is None:
            return None
        if min(np.linalg.eigvalsh(gram)[0] for gram in grams) > 1e-9:
            for values in _roundings(system, [grams[j][a, b] * _copies(a, b) for j, a, b in places]):
                budget.check()
                budget.spend("rounding", len(places) + sum(len(row) for _, row in system))
                if squares := _squares(blocks, (value * size for value in values)):
                    return squares
        cutoff = _cutoff(grams)
        if cutoff is None:
            return None
        blocks = [_restricted(block, gram, cutoff) for block, gram in zip(blocks, grams, strict=True)]
    return None


def _pairs(size: int) -> Iterator[tuple[int, int]]:
    return combinations_with_replacement(range(size), 2)


def _copies(row: int, column: int) -> int:
    """How often an entry stands in a symmetric matrix: once on the diagonal, and twice off it."""
    return 1 if row == column else 2


def _echelon(columns: list[Poly]) -> list[tuple[int, dict[int, fmpq]]]:
    """The equations that match coefficients, in reduced echelon form: each row's pivot and entries."""
    rows = {powers: None for column in columns for powers in column.monoms()}
    positions = {powers: position for position, powers in enumerate(rows)}
    matrix = fmpq_mat(len(rows), len(columns))
    for position, column in enumerate(columns):
        for powers, value in column.terms():
            matrix[positions[powers], position] = value
    reduced, rank = matrix.rref()
    sparse = [{k: value for k, value in enumerate(row) if value} for row in reduced.tolist()[:rank]]
    return [(min(row), row) for row in sparse]


def _solve(
    system: list[tuple[int, dict[int, fmpq]]],
    places: list[tuple[int, int, int]],
    blocks: list[Block],
    budget: Budget,
) -> list[Array] | None:
    dense = np.zeros((len(system), len(places) + 1))
    for position, (_, row) in enumerate(system):
        dense[position, list(row)] = [float(value) for value in row.values()]
    # Orthonormal equations keep the solver's linear systems well conditioned.
    orthonormal = np.linalg.solve(np.linalg.qr(dense[:, :-1].T).R.T, dense).astype(float)
    equations = [np.zeros((len(system), len(block.basis), len(block.basis))) for block in blocks]
    for position, (j, a, b) in enumerate(places):
        equations[j][:, a, b] = equations[j][:, b, a] = orthonormal[:, position]
    return central_solution(equations, orthonormal[:, -1], budget)


def _roundings(system: list[tuple[int, dict[int, fmpq]]], floats: list[float]) -> Iterator[list[fmpq]]:
    """Exact solutions of the equations, ever nearer to the given one."""
    for denominator in DENOMINATORS:
        values = [fmpq(round(value * denominator), denominator) for value in floats] + [fmpq(-1)]
        for pivot, row in system:
            values[pivot] -= sum(value * values[position] for position, value in row.items())
        yield values


def _squares(blocks: list[Block], values: Iterator[fmpq]) -> list[Square] | None:
    """Complete the squares of each block's quadratic form, if all are semidefinite."""
    squares = []
    for facts, _, basis in blocks:
        gram = fmpq_mat(len(basis), len(basis))
        for a, b in _pairs(len(basis)):
            gram[a, b] = gram[b, a] = next(values) / _copies(a, b)
        for position in range(len(basis)):
            row = [gram[position, other] for other in range(len(basis))]
            if any(row):
                if row[position] <= 0:
                    return None
                gram -= fmpq_mat(len(row), 1, row) * fmpq_mat(1, len(row), row) / row[position]
                root = sum((value * member for value, member in zip(row, basis, strict=True)), basis[0] * 0)
                lead = root.leading_coefficient()
                squares.append(Square(lead**2 / row[position], root / lead, facts))
    return squares


def _cutoff(grams: list[Array]) -> float | None:
    """The size below which the eigenvalues are taken for zero, or None if none is `NEGLIGIBLE`.

    It is the geometric middle of the widest gap, by ratio, that starts at a negligible eigenvalue.
    """
    values = np.sort(np.concatenate([np.linalg.eigvalsh(gram) for gram in grams]))
    values = np.maximum(values, max(1e-10, -values[0]))
    ratios = np.where(values[:-1] < NEGLIGIBLE, values[1:] / values[:-1], 0)
    if not ratios.any():
        return None
    widest = ratios.argmax()
    return float(np.sqrt(values[widest] * values[widest + 1]))


def _restricted(block: Block, gram: Array, cutoff: float) -> Block:
    """The block with a basis of short integer vectors that lie in the Gram matrix's range."""
    values, vectors = np.linalg.eigh(gram)
    kernel, size = vectors[:, values < cutoff], len(gram)
    if not kernel.size:
        return block
    if kernel.shape[1] == size:
        return block._replace(basis=[])
    noise = np.sqrt(max(np.abs(values[values < cutoff]).max(), 1e-12) / values[values >= cutoff].min())
    lattice = np.hstack([1000 * np.eye(size), 1000 * kernel / noise]).round().astype(np.int64)
    rows = fmpz_mat(lattice.tolist()).lll().tolist()
    short = np.array([[int(entry) // 1000 for entry in row[:size]] for row in rows])
    errors = np.linalg.norm(short @ kernel, axis=1) / np.linalg.norm(short, axis=1)
    kept = [row for row in np.argsort(errors)[: size - kernel.shape[1]] if errors[row] < 30 * noise]
    zero = block.weight * 0
    basis = [sum((int(c) * b for c, b in zip(short[row], block.basis, strict=True)), zero) for row in kept]
    return block._replace(basis=basis)
