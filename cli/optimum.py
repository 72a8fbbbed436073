"""`deltaphi optimum`: the offline optimum of an instance, with its certificate."""

import os
import sys
from contextlib import redirect_stdout
from typing import Annotated

import typer

from deltaphi.cli.groups import with_groups
from deltaphi.cli.options import Assignments, UnitCosts, assignments
from deltaphi.cli.output import JsonFlag, print_json, progress
from deltaphi.cli.reading import FileArgument, Layout, listed_columns
from deltaphi.reference.display import counted
from deltaphi.reference.errors import InputError
from deltaphi.reference.numbers import Enclosure, format_decimal, format_quantity

# A file of this many bytes takes about as long to read as the solver takes to load.
_SLOW_TO_READ = 500_000

Timeout = Annotated[
    float | None,
    typer.Option(
        "--timeout",
        metavar="S",
        help="Stop after S seconds with the bounds so far (default 10 for a makespan, 300 for an LP).",
    ),
]


@with_groups
def optimum(
    file: FileArgument,
    problem: Annotated[
        str | None,
        typer.Option(
            "--problem", metavar="PROBLEM", help="What a file of requests is for: a name, or module:Class."
        ),
    ] = None,
    assigned: Assignments = None,
    unit_costs: UnitCosts = False,
    timeout: Timeout = None,
    *,
    layout: Layout,
    json: JsonFlag = False,
) -> None:
    """Find the offline optimum of an instance, and check its certificate exactly.

    A file of requests needs --problem; any other says what it is for.
    With --json the certificate is printed too.

    \b
    Example:
      deltaphi optimum examples/instances/triangle.json
    """
    from deltaphi.reference import optima
    from deltaphi.reference.catalogue import find_problem
    from deltaphi.reference.readers import read_instance
    from deltaphi.reference.readers.given import require_problem
    from deltaphi.reference.settings import read_fields

    if os.path.isfile(file) and os.path.getsize(file) > _SLOW_TO_READ:
        from deltaphi.reference.optima.worker import warm_up

        warm_up()
    fields = assignments(assigned)
    if fields and problem is None:
        raise InputError("--set gives a field of a problem, so name one with --problem")
    with redirect_stdout(sys.stderr):
        instance = read_instance(file, layout.options, problem, fields)
        if problem is not None:
            require_problem(instance, find_problem(problem), f"{file}: {problem}")
            read_fields(instance.problem, fields)
        if unit_costs:
            if not hasattr(instance, "with_unit_costs"):
                raise InputError(
                    f"{file}: --unit-costs is for set cover, and this is another kind of instance"
                )
            instance = instance.with_unit_costs()
        with progress("optimum, seconds") as report:
            best = optima.optimum(instance, timeout=timeout, progress=report)
    if json:
        print_json(best.to_json())
        return
    print(f"problem      {instance.objective}\noptimum      {_bounds(best.value)}")
    print(f"certificate  {best.certificate.summary}")
    if instance.left_out:
        print(f"left out     {listed_columns(instance.left_out)}")
    if best.skipped:
        print(f"skipped      {counted(best.skipped, 'job')} of unknown size")


def _bounds(value: Enclosure) -> str:
    if value.is_exact:
        return format_quantity(value, whole=True)
    gap = f", a gap of {format_decimal(100 * (value.upper / value.lower - 1), 4)}%" if value.lower else ""
    lower, upper = format_quantity(value.lower), format_quantity(value.upper)
    return f"between {lower} and {upper}{gap}; --timeout gives the search longer"
