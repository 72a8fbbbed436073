"""A solved LP is drawn as an online cover is."""

from deltaphi.cli.plotting.problems.set_cover import draw

__all__ = ["draw"]
