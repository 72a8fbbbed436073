"""The LP solvers in the report."""

from dataclasses import replace
from random import Random

from deltaphi.cli.reporting.exhibits import Exhibit, Plan
from deltaphi.cli.reporting.problems.set_cover import cover_tables
from deltaphi.reference.problems.set_cover.instance import SetCoverInstance


def _random_program(sets: int) -> SetCoverInstance:
    random = Random(0)
    return SetCoverInstance(sets, [random.sample(range(sets), 3) for _ in range(2 * sets)])


_PLAN = Plan(
    sizes=(4, 8, 16, 32),
    build=_random_program,
    unit="sets",
    note="The instances are random. The solver sees all at once, and gives its answer at the end.",
    shows_slack=True,
)
_PLANS = {
    "covering-lp": replace(_PLAN, options={"delta": "1/4"}),
    "covering-lp-feasibility": replace(_PLAN, options={"delta": "1/2"}),
}
EXHIBIT = Exhibit(6, "Covering programs", tuple(_PLANS), _PLANS, cover_tables)
