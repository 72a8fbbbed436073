"""Exact online algorithms, their instances and their offline optima.

Each public name is imported when it is first used, so that importing one module stays cheap.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from deltaphi.reference.errors import (
        AlgorithmError,
        InputError,
        InstanceError,
        TooSmallError,
        UnsuitableInstanceError,
    )
    from deltaphi.reference.instances import (
        ExpertsInstance,
        FlowTimeInstance,
        Instance,
        LoadBalancingInstance,
        LossesInstance,
        SetCoverInstance,
    )
    from deltaphi.reference.numbers import Enclosure, Rational, format_rational, parse_rational
    from deltaphi.reference.optima import Optimum, check_optimum, optimum
    from deltaphi.reference.protocols import (
        Advice,
        Algorithm,
        Arrival,
        Balancer,
        Completion,
        Cover,
        CoverSolver,
        Element,
        Job,
        Losses,
        OnlineCover,
        Outcome,
        Picker,
        Problem,
        Program,
        Refusal,
        Sample,
        Scheduler,
        Shares,
        Turn,
        Voter,
        Wake,
    )
    from deltaphi.reference.readers import ReadOptions, read_instance, write_instance
    from deltaphi.reference.registry import ALGORITHMS, load_algorithm
    from deltaphi.reference.runners import (
        CoveringRunner,
        ExpertsRunner,
        FlowTimeRunner,
        LoadBalancingRunner,
        LossesRunner,
        Runner,
        SetCoverRunner,
        Step,
    )
    from deltaphi.reference.running import Run, play, run
else:

    def __getattr__(name: str) -> object:
        if name in __all__:
            for home in _HOMES:
                if hasattr(module := import_module(f"{__name__}.{home}"), name):
                    return getattr(module, name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


# From the cheapest to import to the dearest.
_HOMES = (
    "errors",
    "numbers",
    "instances",
    "protocols",
    "runners",
    "registry",
    "running",
    "readers",
    "optima",
)

__all__ = [
    "ALGORITHMS",
    "Advice",
    "Algorithm",
    "AlgorithmError",
    "Arrival",
    "Balancer",
    "Completion",
    "Cover",
    "CoverSolver",
    "CoveringRunner",
    "Element",
    "Enclosure",
    "ExpertsInstance",
    "ExpertsRunner",
    "FlowTimeInstance",
    "FlowTimeRunner",
    "InputError",
    "Instance",
    "InstanceError",
    "Job",
    "LoadBalancingInstance",
    "LoadBalancingRunner",
    "Losses",
    "LossesInstance",
    "LossesRunner",
    "OnlineCover",
    "Optimum",
    "Outcome",
    "Picker",
    "Problem",
    "Program",
    "Rational",
    "ReadOptions",
    "Refusal",
    "Run",
    "Runner",
    "Sample",
    "Scheduler",
    "SetCoverInstance",
    "SetCoverRunner",
    "Shares",
    "Step",
    "TooSmallError",
    "Turn",
    "UnsuitableInstanceError",
    "Voter",
    "Wake",
    "check_optimum",
    "format_rational",
    "load_algorithm",
    "optimum",
    "parse_rational",
    "play",
    "read_instance",
    "run",
    "write_instance",
]
