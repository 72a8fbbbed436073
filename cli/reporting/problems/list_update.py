"""List update in the report."""

from deltaphi.cli.reporting.exhibits import Exhibit, Plan

EXHIBIT = Exhibit(
    8, "List update", ("move-to-front",), {"move-to-front": Plan("list-update", 16, options={"items": 4})}
)
