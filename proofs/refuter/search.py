"""The searches for a counterexample to a statement without families, the cheapest first."""

import random
from collections.abc import Iterator
from itertools import chain, islice

from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.refuter.charts import charts
from deltaphi.proofs.refuter.descent import descents, measures
from deltaphi.proofs.refuter.fuzzing import fuzz
from deltaphi.proofs.refuter.problem import Candidate, Problem
from deltaphi.proofs.refuter.sampling import extremes, grid, lattice, scales
from deltaphi.proofs.refuter.smt import models


def candidates(problem: Problem, effort: int, budget: Budget) -> Iterator[Candidate]:
    """The points that one effort tries. Below effort 2 they do not depend on the time that is left."""
    size, chance = len(problem.variables), random.Random(effort)
    if not size:
        yield {}
        return
    views = charts(problem, 3)
    if effort == 0:
        yield from islice(grid(views[0]), 30 * size)
        yield from islice(scales(views, chance), 30 * size)
        return
    if effort == 1:
        yield from islice(lattice(views[0]), 300)
        yield from islice(scales(views, chance), 100 * min(size, 3))
        for measure in measures(problem):
            yield from descents(views[0], measure, chance, 2)
        yield from extremes(views[0], chance)
        return
    yield from models(problem, budget.part(budget.left / 3))
    yield from chain(islice(grid(views[-1]), 1000), islice(lattice(views[0]), 2000))
    for turn in range(4):
        for measure in measures(problem):
            yield from descents(views[(turn + 1) % len(views)], measure, chance, 4)
        yield from islice(scales(views, chance), 500)
        if turn == 1:
            yield fuzz(problem, budget)


def search(problem: Problem, effort: int, budget: Budget) -> Candidate | None:
    """The first confirmed witness among the candidates of one effort."""
    return confirmed(problem, candidates(problem, effort, budget), budget)


def confirmed(problem: Problem, points: Iterator[Candidate], budget: Budget) -> Candidate | None:
    """The first of the points that is a witness."""
    for candidate in points:
        if len(candidate) == len(problem.variables) and problem.fault(candidate):
            return candidate
        budget.spend("step")
        if budget.left <= 0:
            break
    return None
