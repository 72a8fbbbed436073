"""Scheduling in the report."""

from deltaphi.cli.reporting.exhibits import Exhibit, Plan

EXHIBIT = Exhibit(
    1,
    "Scheduling",
    ("srpt", "round-robin", "non-clairvoyant-lower-bound"),
    {"srpt": Plan("round-robin", 16), "round-robin": Plan("round-robin", 16, options={"speed": 3})},
)
