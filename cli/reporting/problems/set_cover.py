"""Online set cover in the report."""

from deltaphi.cli.reporting.exhibits import Exhibit, Plan

EXHIBIT = Exhibit(2, "Online set cover", ("set-cover",), {"set-cover": Plan("set-cover")})
