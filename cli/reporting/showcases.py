"""Each algorithm beside its theorem: one audited run, and an adversary at growing sizes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from math import log2, nan
from random import Random
from typing import Any

from deltaphi.adversaries import ADVERSARIES, attack
from deltaphi.cli.reporting.charts import Chart, Series
from deltaphi.proofs.audit import Audit, audit, guarantee
from deltaphi.proofs.library.shelf import Entry, library
from deltaphi.reference.instances import ExpertsInstance, Instance, LossesInstance, SetCoverInstance
from deltaphi.reference.numbers import Enclosure
from deltaphi.reference.players import Algorithm
from deltaphi.reference.problem import Problem
from deltaphi.reference.problems.covering_lp.problem import OfflineCover
from deltaphi.reference.problems.flow_time.problem import FlowTime
from deltaphi.reference.problems.losses.problem import ExpertLosses
from deltaphi.reference.registry import load_algorithm
from deltaphi.reference.running import run


@dataclass(frozen=True)
class _Plan:
    """An adversary, its sizes, and the size of the run that is traced. Random instances stand in for None.

    The algorithm is by default the theorem's namesake.
    """

    adversary: str | None
    traced: int | None = None
    sizes: Sequence[int] = (2, 4, 8, 16, 32, 64)
    options: Mapping[str, Any] = field(default_factory=dict)
    algorithm: str | None = None


_FEW = (4, 8, 16, 32)
_PLANS = {
    "srpt": _Plan("round-robin", 16),
    "round-robin": _Plan("round-robin", 16, options={"speed": 3}),
    "set-cover": _Plan("set-cover", 8),
    "softmax-greedy": _Plan("softmax-star", 8, options={"target": 1}),
    "softmax-doubling": _Plan("load-balancing", 8, algorithm="softmax-greedy"),
    "halving": _Plan("halving", 64),
    "weighted-majority": _Plan("weighted-majority"),
    "randomized-weighted-majority": _Plan("randomized-weighted-majority", sizes=(2, 4, 8, 16)),
    "adaptive-weighted-majority": _Plan("two-experts"),
    "multiplicative-weights": _Plan("randomized-weighted-majority", sizes=(2, 4, 8, 16)),
    "covering-lp": _Plan(None, sizes=_FEW, options={"delta": "1/4"}),
    "covering-lp-feasibility": _Plan(None, sizes=_FEW, options={"delta": "1/2"}),
}
_RANDOM_SIZE, _RANDOM_STEPS = 8, 80


@dataclass(frozen=True)
class Showcase:
    """Two charts, what they were made from, and the audit of the run in the first."""

    charts: tuple[Chart, Chart]
    source: str
    audit: Audit


def showcase(entry: Entry) -> Showcase | None:
    """The showcase of one of the library's theorems, if it is about an algorithm."""
    plan = _PLANS.get(entry.outline.name) if entry.shelf is library() else None
    if plan is None:
        return None
    algorithm = load_algorithm(plan.algorithm or entry.outline.name, **plan.options)
    unit = ADVERSARIES[plan.adversary].unit if plan.adversary else "sets"
    tracer, size = (plan.adversary, plan.traced) if plan.traced else (None, _RANDOM_SIZE)
    audited = audit(algorithm, _instance(tracer, algorithm, size), trace=True)
    settings = ", ".join([algorithm.name, *[f"{name} {value}" for name, value in algorithm.options.items()]])
    traced = f"its instance with {size} {unit}" if tracer else "a random instance"
    if plan.adversary is None:
        source = (
            f"{settings}, on random instances: it sees all at once, and its answer comes whole, at the end."
        )
    else:
        source = f"{settings}, against the adversary {plan.adversary}. The run is on {traced}."
    charts = _over_a_run(audited, "Phi" in entry.outline.abbreviations), _by_size(algorithm, plan, unit)
    return Showcase(charts, source, audited)


def _instance(adversary: str | None, algorithm: Algorithm, size: int) -> Instance:
    """A rule that learns from losses gets the mistakes of experts who vote."""
    losses = algorithm.problem is ExpertLosses
    if adversary is None:
        built = _random_instance(algorithm.problem, size)
    else:
        built = attack(adversary, None if losses else algorithm, size).instance
    if losses and isinstance(built, ExpertsInstance):
        steps = zip(built.predictions, built.outcomes, strict=True)
        return LossesInstance([int(vote != outcome) for vote in votes] for votes, outcome in steps)
    return built


def _random_instance(problem: type[Problem], size: int) -> Instance:
    random = Random(0)
    if problem is OfflineCover:
        return SetCoverInstance(size, [random.sample(range(size), 3) for _ in range(2 * size)])
    # The outcome is always yes. Expert 0 is usually right, and the others are usually wrong.
    odds = [0.8, *[0.35] * (size - 1)]
    votes = [[int(random.random() < chance) for chance in odds] for _ in range(_RANDOM_STEPS)]
    return ExpertsInstance(votes, [1] * _RANDOM_STEPS)


def _rough(value: Enclosure | None) -> float:
    return nan if value is None else float(value.lower)


def _totals(changes: Iterable[Enclosure | None]) -> list[float]:
    return list(accumulate(map(_rough, changes), initial=0.0))


def _over_a_run(audited: Audit, has_potential: bool) -> Chart:
    rows = audited.trace
    lines = [
        Series("ALG", _totals(row.delta_alg for row in rows)),
        Series("bound on ALG", [_rough(audited.guarantee)] * (len(rows) + 1), dashed=True),
        Series("OPT", _totals(row.delta_opt for row in rows)),
    ]
    if has_potential:
        lines.append(Series("change in Φ", _totals(row.delta_phi for row in rows)))
    elif audited.run.algorithm.problem is OfflineCover:
        lines.append(Series("slack of the round", [nan, *[_rough(row.slack) for row in rows]]))
    scheduling = audited.run.algorithm.problem is FlowTime
    return Chart("Over one run", "interval" if scheduling else audited.noun, range(len(rows) + 1), lines)


def _by_size(algorithm: Algorithm, plan: _Plan, unit: str) -> Chart:
    promised = guarantee(algorithm)
    assert promised is not None
    rows = []
    for size in plan.sizes:
        instance = _instance(plan.adversary, algorithm, size)
        result = run(algorithm, instance)
        assert result.optimum is not None
        best = result.optimum.value
        bound = promised.judge(instance, result.cost, best, rounded=result.rounded).bound
        rows.append((_rough(result.cost), _rough(bound), _rough(best)))
    ratios = all(best > 0 for _, _, best in rows)
    forced, proved = ([row[side] / (row[2] if ratios else 1) for row in rows] for side in (0, 1))
    return Chart(
        "ALG / OPT as size grows" if ratios else "ALG as size grows, where OPT is 0",
        unit,
        [log2(size) for size in plan.sizes],
        [
            Series("forced by the adversary" if plan.adversary else "measured", forced),
            Series("proved bound", proved, dashed=True),
        ],
        discrete=True,
        names=[str(size) for size in plan.sizes],
        from_zero=True,
    )
