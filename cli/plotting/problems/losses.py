"""Following experts is drawn as voting is."""

from deltaphi.cli.plotting.problems.experts import draw

__all__ = ["draw"]
