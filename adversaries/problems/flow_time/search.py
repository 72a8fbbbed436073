"""Jobs as a continuous space, searched by CMA-ES from coarse shapes to fine ones.

A job has two coordinates: the logarithm of its size, and the gap to the next release in units of that size.
Bad cases tend to sit where jobs arrive together or back to back, so the gaps 0 and 1 each get a plateau.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from itertools import accumulate, pairwise
from math import exp, inf, log
from random import Random
from typing import TYPE_CHECKING, Any

from deltaphi.adversaries.search.space import Space
from deltaphi.reference.instances import FlowTimeInstance
from deltaphi.reference.numbers import Rational

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Coordinates = NDArray[np.float64]

Score = Callable[[FlowTimeInstance], float]

_TICKS = 1 << 40
# The largest job stays near 1, so that a scheduler with a fixed quantum is not woken without end.
_LARGEST_LOG_SIZE = 4.0
_LOG_SIZE_RANGE = 16.0
_MOST_KNOTS = 32
_ROUNDING_LOSS = 2e-5
_GRIDS = (1, 2, 4, 6, 12, 20, 60, 100, 1000, 10**4, 10**5, 10**6, 10**8)


@dataclass(frozen=True)
class Jobs(Space[FlowTimeInstance]):
    """`count` jobs, in order of release."""

    count: int

    def instance(self, point: FlowTimeInstance) -> FlowTimeInstance:
        return point

    def climb(self, start: FlowTimeInstance | None, score: Score, random: Random) -> None:
        import numpy as np

        if start is None:
            centre = np.array([[0.0] * self.count, [random.uniform(0, 1.5)] * self.count])
            stages = [(random.randint(2, 4), 0.7, 30), (6, 0.2, 40)]
        else:
            centre = np.array(_coordinates(start, random))
            knots = random.choice([random.randint(4, 12), _MOST_KNOTS])
            stages = [(knots, 10 ** random.uniform(-2.3, -0.7), 150)]
        for knots, step, generations in stages:
            centre = self._evolve(centre, self._basis(knots), step, generations, score, random)

    def simplify(self, point: FlowTimeInstance, score: Score) -> FlowTimeInstance:
        """Round the times to the coarsest grid that keeps nearly all of the score.

        Sizes and gaps are rounded alike, so a job that came just as another ended still does.
        """
        enough = score(point) * (1 - _ROUNDING_LOSS)
        for grid in _GRIDS:
            for unit in (max(point.sizes), Fraction(1)):
                for rounded in _roundings(point, unit, grid):
                    if any(rounded.sizes) and score(rounded) >= enough:
                        return rounded
        return point

    def _basis(self, knots: int) -> "Coordinates":
        """The directions in which the optimiser may move the jobs' coordinates, one for each knot.

        Each is a tent over the logarithm of the job's index, so a few knots move many jobs smoothly. With a
        knot for each job, every job moves by itself.
        """
        import numpy as np

        knots = min(knots, self.count)
        places = [1]
        for knot in range(1, knots):
            places.append(max(places[-1] + 1, round(self.count ** (knot / (knots - 1)))))
        jobs = np.log(np.arange(1, self.count + 1))
        return np.array([np.interp(jobs, np.log(places), row) for row in np.eye(knots)])

    def _evolve(
        self,
        centre: "Coordinates",
        basis: "Coordinates",
        step: float,
        generations: int,
        score: Score,
        random: Random,
    ) -> "Coordinates":
        import numpy as np

        optimiser = _cma()(np.zeros(2 * len(basis)), step, seed=random.getrandbits(31))
        best, best_score = centre, -inf
        for _ in range(generations):
            generation = []
            for _ in range(optimiser.population_size):
                move = optimiser.ask()
                moved = centre + move.reshape(2, -1) @ basis
                value = score(_decode(*moved.tolist()))
                generation.append((move, -value))
                if value > best_score:
                    best, best_score = moved, value
            optimiser.tell(generation)
            if optimiser.should_stop():
                break
        return best


@cache
def _cma() -> Any:
    """The class `cmaes.CMA`, from its file alone. The package also loads scipy.stats, which takes 60 MB."""
    package: Any = find_spec("cmaes")
    spec: Any = PathFinder.find_spec("cmaes._cma", package.submodule_search_locations)
    spec.loader.exec_module(module := module_from_spec(spec))
    return module.CMA


def _decode(log_sizes: list[float], gaps: list[float]) -> FlowTimeInstance:
    """The jobs that these coordinates stand for, with their times rounded to multiples of `1/_TICKS`."""
    top = max(log_sizes)
    scale = min(max(top, -_LARGEST_LOG_SIZE), _LARGEST_LOG_SIZE)
    sizes = [round(_TICKS * exp(scale + max(value - top, -_LOG_SIZE_RANGE))) for value in log_sizes]
    waits = [round(size * _gap_at(gap)) for size, gap in zip(sizes, gaps, strict=True)]
    # A wait beyond all the work there is would add only idle time.
    work = sum(sizes)
    return _spaced([min(wait, work) for wait in waits[:-1]], sizes, _TICKS)


def _gap_at(coordinate: float) -> float:
    """The gap that a coordinate stands for: 0 below 0, itself up to 1, then 1 up to 2, and then growing."""
    if coordinate > 2:
        return exp(min(coordinate - 2, _LOG_SIZE_RANGE / 2))
    return min(max(coordinate, 0), 1)


def _coordinates(jobs: FlowTimeInstance, random: Random) -> list[list[float]]:
    """The inverse of `_decode`. A gap of 0 or 1 is put a little way into its plateau, at random."""
    gaps = []
    for (release, following), size in zip(pairwise(jobs.releases), jobs.sizes, strict=False):
        gap = float((following - release) / size)
        depth = random.uniform(0, 0.1)
        if gap == 0:
            gaps.append(-depth)
        elif gap == 1:
            gaps.append(1 + depth)
        else:
            gaps.append(gap if gap < 1 else 2 + log(gap))
    return [[log(size) for size in jobs.sizes], [*gaps, 0.0]]


def _roundings(jobs: FlowTimeInstance, unit: Fraction, grid: int) -> Iterable[FlowTimeInstance]:
    sizes = [size / unit for size in jobs.sizes]
    waits = [(following - release) / unit for release, following in pairwise(jobs.releases)]
    yield _spaced([round(wait * grid) for wait in waits], [round(size * grid) for size in sizes], grid)
    if grid <= 60:
        yield _spaced(
            [wait.limit_denominator(grid) for wait in waits], [size.limit_denominator(grid) for size in sizes]
        )


def _spaced(waits: Iterable[Rational], sizes: Iterable[Rational], denominator: int = 1) -> FlowTimeInstance:
    return FlowTimeInstance(accumulate(waits, initial=0), sizes, denominator=denominator)
