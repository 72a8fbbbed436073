"""Scheduling in the report."""

from typing import Any

from deltaphi.cli.reporting.exhibits import Exhibit, Plan, Table, numbered


def _tables(instance: Any) -> list[Table]:
    return [numbered("job", {key: [job[key] for job in instance["jobs"]] for key in ("release", "size")})]


EXHIBIT = Exhibit(
    1,
    "Scheduling",
    ("srpt", "round-robin", "non-clairvoyant-lower-bound"),
    {"srpt": Plan("round-robin", 16), "round-robin": Plan("round-robin", 16, options={"speed": 3})},
    _tables,
)
