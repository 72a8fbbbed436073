"""Online set cover in the report."""

from typing import Any

from deltaphi.cli.reporting.exhibits import Exhibit, Plan, Table, numbered


def cover_tables(instance: Any) -> list[Table]:
    """The sets of each element, and the cost of each set."""
    sets = [", ".join(str(index + 1) for index in element) for element in instance["elements"]]
    costs = instance.get("costs") or [1] * instance["sets"]
    return [numbered("element", {"is in the sets": sets}), numbered("set", {"cost": costs})]


EXHIBIT = Exhibit(2, "Online set cover", ("set-cover",), {"set-cover": Plan("set-cover")}, cover_tables)
