"""Matching in the report."""

from deltaphi.cli.reporting.exhibits import Exhibit, Plan

_PLANS = dict.fromkeys(("greedy-matching", "water-filling"), Plan("matching", sizes=(2, 4, 8, 16, 32)))
EXHIBIT = Exhibit(10, "Matching", tuple(_PLANS), _PLANS)
