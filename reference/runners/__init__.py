"""Runners play an algorithm one event at a time, check each decision, and keep the cost."""

from deltaphi.reference.runners.base import Observer, Progress, Runner, Step
from deltaphi.reference.runners.requests import RequestRunner

__all__ = ["Observer", "Progress", "RequestRunner", "Runner", "Step"]
