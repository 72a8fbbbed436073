"""Theorems, errata and runs as one web page that needs no network and no script."""

from deltaphi.cli.reporting.page import Report, report

__all__ = ["Report", "report"]
