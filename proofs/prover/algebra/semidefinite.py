"""A small interior-point solver for semidefinite feasibility, in floats. What it finds is only a hint."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from deltaphi.proofs.prover.budget import Budget

Array: TypeAlias = NDArray[np.float64]

MOST_STEPS = 50
ACCURACY = 1e-11
SHORTFALL = 1e-6  # A least eigenvalue above minus this may be zero.


def central_solution(equations: Sequence[Array], target: Array, budget: Budget) -> list[Array] | None:
    """Matrices X with `sum(<equations[j][i], X[j]>) == target[i]`, whose least eigenvalue is nearly greatest.

    None if that eigenvalue is negative. The equations are independent, and the target is about 1 in size.
    """
    # Each X is Y + (1 - u) I, where Y is semidefinite, and the last block u is minimised.
    traces = sum(np.einsum("ijj->i", block) for block in equations)
    blocks = [*equations, -np.reshape(traces, (-1, 1, 1))]
    sizes = sorted({block.shape[1] for block in blocks})
    members = [[j for j, block in enumerate(blocks) if block.shape[1] == size] for size in sizes]
    stacks = [np.stack([blocks[j] for j in group], axis=1) for group in members]
    costs = [np.zeros(stack.shape[1:]) for stack in stacks]
    costs[0][-1] = 1
    primal = _minimise(stacks, target - traces, costs, budget)
    least = 1 - primal[0][-1, 0, 0]
    found = {j: stack[k] for group, stack in zip(members, primal, strict=True) for k, j in enumerate(group)}
    if not least > -SHORTFALL:
        return None
    return [found[j] + least * np.eye(len(found[j])) for j in range(len(equations))]


def _minimise(stacks: list[Array], target: Array, costs: list[Array], budget: Budget) -> list[Array]:
    """Mehrotra's predictor and corrector, with the HKM direction. Blocks of one size are stacked."""
    flat = np.hstack([stack.reshape(len(target), -1) for stack in stacks])
    order = sum(cost.shape[0] * cost.shape[1] for cost in costs)
    primal = [cost * 0 + 10 * np.eye(cost.shape[1]) for cost in costs]
    slack, dual = [block / 10 for block in primal], np.zeros(len(target))

    def joined(blocks: list[Array]) -> Array:
        return np.concatenate([block.ravel() for block in blocks])

    def moved(blocks: list[Array], changes: list[Array], share: float) -> list[Array]:
        roots = [np.linalg.inv(np.linalg.cholesky(block)) for block in blocks]
        worst = min(np.linalg.eigvalsh(r @ d @ r.mT).min() for r, d in zip(roots, changes, strict=True))
        lengths.append(min(1, share / max(-worst, ACCURACY)))
        return [block + lengths[-1] * change for block, change in zip(blocks, changes, strict=True)]

    for _ in range(MOST_STEPS):
        budget.check()
        budget.spend("block", len(stacks))
        budget.spend("float", flat.size)
        gap, miss = joined(primal) @ joined(slack), np.abs(flat @ joined(primal) - target).max()
        if max(gap / order, miss) < ACCURACY or (miss < ACCURACY and gap < (1 - primal[0][-1, 0, 0]) / 2):
            break
        lengths: list[float] = []
        try:
            inverses = [np.linalg.inv(block) for block in slack]
            scaled = [x @ a @ w for x, a, w in zip(primal, stacks, inverses, strict=True)]
            schur = flat @ np.hstack([block.reshape(len(target), -1) for block in scaled]).T
            off = [c - z - np.tensordot(dual, a, 1) for c, z, a in zip(costs, slack, stacks, strict=True)]
            aims = [0 * block for block in primal]
            for share in (1, 0.9):
                pull = [(aim - x @ r) @ w for aim, x, r, w in zip(aims, primal, off, inverses, strict=True)]
                step = np.linalg.solve(schur, target - flat @ joined(pull))
                dz = [r - np.tensordot(step, a, 1) for r, a in zip(off, stacks, strict=True)]
                dx = [(aim - x @ d) @ w - x for aim, x, d, w in zip(aims, primal, dz, inverses, strict=True)]
                dx = [(change + change.mT) / 2 for change in dx]
                ahead = moved(primal, dx, share), moved(slack, dz, share)
                centre = gap / order * min(1, max(0.02, (joined(ahead[0]) @ joined(ahead[1]) / gap) ** 2))
                aims = [centre * np.eye(a.shape[1]) - a @ b for a, b in zip(dx, dz, strict=True)]
        except np.linalg.LinAlgError:
            break  # Floats can go no nearer to the boundary.
        if np.abs(flat @ joined(ahead[0]) - target).max() > max(10 * miss, 100 * ACCURACY):
            break
        (primal, slack), dual = ahead, dual + lengths[-1] * step
    return primal
