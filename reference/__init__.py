"""Online problems, exact algorithms for them, their instances and their offline optima.

Each public name is imported when it is first used, so that importing one module stays cheap.
"""

from typing import TYPE_CHECKING

from deltaphi.reference.lazy import lazily

if TYPE_CHECKING:
    from deltaphi.reference.catalogue import ALGORITHMS, PROBLEMS, find_problem
    from deltaphi.reference.domains import (
        Choices,
        Domain,
        Integers,
        Interval,
        Items,
        Subsets,
        Tuples,
        Vectors,
    )
    from deltaphi.reference.errors import (
        AlgorithmError,
        InputError,
        InstanceError,
        ProblemError,
        TooSmallError,
        UnsuitableInstanceError,
    )
    from deltaphi.reference.instances import (
        ExpertsInstance,
        FlowTimeInstance,
        Instance,
        LoadBalancingInstance,
        LossesInstance,
        RequestInstance,
        SetCoverInstance,
    )
    from deltaphi.reference.numbers import Enclosure, Rational, format_rational, parse_rational
    from deltaphi.reference.optima import Optimum, check_optimum, optimum
    from deltaphi.reference.players import Algorithm, Odds, Player, Refusal, Sample
    from deltaphi.reference.problem import Problem, Solution
    from deltaphi.reference.problems.covering_lp.events import Cover, Program
    from deltaphi.reference.problems.covering_lp.problem import CoverSolver
    from deltaphi.reference.problems.covering_lp.runner import CoveringRunner
    from deltaphi.reference.problems.experts.events import Advice, Outcome
    from deltaphi.reference.problems.experts.problem import Voter
    from deltaphi.reference.problems.experts.runner import ExpertsRunner
    from deltaphi.reference.problems.flow_time.events import Arrival, Completion, Shares, Wake
    from deltaphi.reference.problems.flow_time.problem import Scheduler
    from deltaphi.reference.problems.flow_time.runner import FlowTimeRunner
    from deltaphi.reference.problems.load_balancing.events import Job
    from deltaphi.reference.problems.load_balancing.problem import Balancer
    from deltaphi.reference.problems.load_balancing.runner import LoadBalancingRunner
    from deltaphi.reference.problems.losses.events import Losses, Turn
    from deltaphi.reference.problems.losses.problem import Picker
    from deltaphi.reference.problems.losses.runner import LossesRunner
    from deltaphi.reference.problems.set_cover.events import Element
    from deltaphi.reference.problems.set_cover.problem import OnlineCover
    from deltaphi.reference.problems.set_cover.runner import SetCoverRunner
    from deltaphi.reference.readers import ReadOptions, read_instance, write_instance
    from deltaphi.reference.registry import load_algorithm
    from deltaphi.reference.runners import Runner, Step
    from deltaphi.reference.runners.requests import RequestRunner
    from deltaphi.reference.running import Run, play, run
else:
    __getattr__ = lazily(__name__)

__all__ = [
    "ALGORITHMS",
    "PROBLEMS",
    "Advice",
    "Algorithm",
    "AlgorithmError",
    "Arrival",
    "Balancer",
    "Choices",
    "Completion",
    "Cover",
    "CoverSolver",
    "CoveringRunner",
    "Domain",
    "Element",
    "Enclosure",
    "ExpertsInstance",
    "ExpertsRunner",
    "FlowTimeInstance",
    "FlowTimeRunner",
    "InputError",
    "Instance",
    "InstanceError",
    "Integers",
    "Interval",
    "Items",
    "Job",
    "LoadBalancingInstance",
    "LoadBalancingRunner",
    "Losses",
    "LossesInstance",
    "LossesRunner",
    "Odds",
    "OnlineCover",
    "Optimum",
    "Outcome",
    "Picker",
    "Player",
    "Problem",
    "ProblemError",
    "Program",
    "Rational",
    "ReadOptions",
    "Refusal",
    "RequestInstance",
    "RequestRunner",
    "Run",
    "Runner",
    "Sample",
    "Scheduler",
    "SetCoverInstance",
    "SetCoverRunner",
    "Shares",
    "Solution",
    "Step",
    "Subsets",
    "TooSmallError",
    "Tuples",
    "Turn",
    "UnsuitableInstanceError",
    "Vectors",
    "Voter",
    "Wake",
    "check_optimum",
    "find_problem",
    "format_rational",
    "load_algorithm",
    "optimum",
    "parse_rational",
    "play",
    "read_instance",
    "run",
    "write_instance",
]
