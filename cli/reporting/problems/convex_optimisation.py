"""Convex optimisation in the report."""

from deltaphi.cli.reporting.exhibits import Exhibit, Plan

_PLANS = dict.fromkeys(("gradient-descent", "adagrad"), Plan("convex-optimisation", 24))
EXHIBIT = Exhibit(11, "Convex optimisation", tuple(_PLANS), _PLANS)
