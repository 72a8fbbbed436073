"""Runners play an algorithm one event at a time, check each decision, and keep the cost."""

from deltaphi.reference.runners.base import Observer, Progress, Runner, Step
from deltaphi.reference.runners.covering import CoveringRunner, SetCoverRunner
from deltaphi.reference.runners.flow_time import FlowTimeRunner
from deltaphi.reference.runners.learning import ExpertsRunner, LossesRunner
from deltaphi.reference.runners.load_balancing import LoadBalancingRunner

__all__ = [
    "CoveringRunner",
    "ExpertsRunner",
    "FlowTimeRunner",
    "LoadBalancingRunner",
    "LossesRunner",
    "Observer",
    "Progress",
    "Runner",
    "SetCoverRunner",
    "Step",
]
