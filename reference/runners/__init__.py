"""Runners play an algorithm one event at a time, check each decision, and keep the cost."""

from deltaphi.reference.runners.base import Observer, Progress, Runner, Step

__all__ = ["Observer", "Progress", "Runner", "Step"]
