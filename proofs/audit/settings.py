"""The symbols that an instance and the options settle, before any decision is made."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any

from deltaphi.proofs.audit.families import Sparse, column, exact, table
from deltaphi.reference.instances import (
    ExpertsInstance,
    FlowTimeInstance,
    Instance,
    LoadBalancingInstance,
    LossesInstance,
    SetCoverInstance,
)
from deltaphi.reference.numbers.rounding import GRID_ALLOWANCE
from deltaphi.reference.optima import optimum
from deltaphi.reference.players import Algorithm
from deltaphi.reference.problems.covering_lp.problem import OfflineCover
from deltaphi.reference.problems.experts.optimum import ExpertCertificate
from deltaphi.reference.problems.set_cover.problem import SetCover


@dataclass(frozen=True)
class Setting:
    """Values by name. A theorem counts costs in multiples of `unit`: the target, or the one cost of a set."""

    point: dict[str, Any]
    unit: Fraction = Fraction(1)


def setting(algorithm: Algorithm, instance: Instance, rounded: bool = True) -> Setting:
    """The setting of an instance as the algorithm plays it, in a run that may have `rounded`."""
    point: dict[str, Any] = dict(algorithm.options)
    unit = Fraction(1)
    match instance:
        case FlowTimeInstance():
            point |= {"n": len(instance), "s": algorithm.options.get("speed", 1)}
        case SetCoverInstance():
            point |= _covering(algorithm, instance, rounded)
            if algorithm.problem is SetCover or "budget" in algorithm.options:
                unit = instance.costs[0] if instance.has_equal_costs else unit
            if "budget" in algorithm.options and unit:
                point["B"] = algorithm.options["budget"] / unit
        case LoadBalancingInstance():
            unit = algorithm.options.get("target", unit)
            point |= {"m": instance.machines, "n": len(instance), "a": 1, "p": _times(instance, unit)}
        case ExpertsInstance() | LossesInstance():
            point |= _learning(instance)
    return Setting(point, unit)


def _covering(algorithm: Algorithm, instance: SetCoverInstance, rounded: bool) -> dict[str, Any]:
    incidence = Sparse([dict.fromkeys(sets, 1) for sets in instance.elements])
    sizes = {"m": instance.sets, "n": len(instance), "f": max(map(len, instance.elements), default=1)}
    if algorithm.problem is OfflineCover:
        return sizes | {"A": incidence, "c": column(instance.costs)}
    return sizes | {"member": incidence, "allowance": GRID_ALLOWANCE * (rounded and not algorithm.exact)}


def _times(instance: LoadBalancingInstance, unit: Fraction) -> Any:
    @cache
    def forbidden() -> Fraction:
        # Doubling stops below twice the optimum, so this is longer than every target and the optimum.
        return 4 * sum(max(time or 0 for time in row) for row in instance.times) + 2 * unit

    return table(instance.times, lambda time: exact((forbidden() if time is None else time) / unit))


def _learning(instance: ExpertsInstance | LossesInstance) -> dict[str, Any]:
    best = optimum(instance).certificate
    assert isinstance(best, ExpertCertificate)
    point = {"n": instance.experts, "T": len(instance), "k": best.expert + 1, "a": 1, "b": len(instance)}
    if isinstance(instance, LossesInstance):
        return point | {"y": table(instance.losses)}
    return point | {"advice": table(instance.predictions), "outcome": column(instance.outcomes)}
