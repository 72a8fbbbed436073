"""Paging in the report."""

from deltaphi.cli.reporting.exhibits import Exhibit, Plan

_PLANS = dict.fromkeys(("lru", "fifo-paging"), Plan("paging", 24, sizes=(8, 16, 32, 64, 128)))
EXHIBIT = Exhibit(7, "Paging", (*_PLANS, "paging-lower-bound"), _PLANS)
