"""k-server in the report."""

from deltaphi.cli.reporting.exhibits import Exhibit, Plan

EXHIBIT = Exhibit(
    9, "k-server", ("double-coverage",), {"double-coverage": Plan("k-server", 24, sizes=(8, 16, 32, 64, 128))}
)
