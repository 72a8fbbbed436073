"""`deltaphi optimum`: the offline optimum of an instance, with its certificate."""

import os
from typing import Annotated

import typer

from deltaphi.cli.groups import with_groups
from deltaphi.cli.options import UnitCosts
from deltaphi.cli.output import JsonFlag, counted, print_json, progress
from deltaphi.cli.reading import FileArgument, Layout
from deltaphi.reference.errors import InputError
from deltaphi.reference.instances import (
    FlowTimeInstance,
    Instance,
    LoadBalancingInstance,
    LossesInstance,
    SetCoverInstance,
)
from deltaphi.reference.numbers import Enclosure, Rational, format_decimal, format_rational
from deltaphi.reference.readers import read_instance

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
    unit_costs: UnitCosts = False,
    timeout: Timeout = None,
    *,
    layout: Layout,
    json: JsonFlag = False,
) -> None:
    """Find the offline optimum of an instance, and check its certificate exactly.

    This is the least total flow time, fractional cover or makespan, or the best expert's total.
    With --json the certificate is printed too.

    \b
    Example:
      deltaphi optimum examples/instances/triangle.json
    """
    from deltaphi.reference import optima

    if os.path.isfile(file) and os.path.getsize(file) > _SLOW_TO_READ:
        from deltaphi.reference.optima.worker import warm_up

        warm_up()
    instance = read_instance(file, layout.options)
    if unit_costs:
        if not isinstance(instance, SetCoverInstance):
            raise InputError(f"{file}: --unit-costs is for set cover, and this is another kind of instance")
        instance = instance.with_unit_costs()
    with progress("optimum, seconds") as report:
        best = optima.optimum(instance, timeout=timeout, progress=report)
    skipped = len(instance.skipped) if isinstance(instance, FlowTimeInstance) else 0
    if json:
        certificate = optima.certificate_to_json(best.certificate)
        print_json({"optimum": best.value.to_json(), "certificate": certificate, "skipped": skipped})
        return
    match best.certificate:
        case optima.FlowTimeCertificate():
            problem = f"total flow time of {counted(len(instance), 'job')}"
            proof = "a shortest-first schedule"
        case optima.CoverCertificate(x, y):
            problem = f"covering LP of {counted(len(y), 'element')} and {counted(len(x), 'set')}"
            proof = "a primal and a dual solution"
        case optima.MakespanCertificate(cases=cases):
            problem = f"makespan of {counted(len(instance), 'job')}{_machines(instance)}"
            proof = f"a schedule, and a lower bound in {counted(len(cases), 'case')}"
        case optima.ExpertCertificate(expert, totals):
            measure = "loss" if isinstance(instance, LossesInstance) else "mistakes"
            experts, steps = counted(len(totals), "expert"), counted(len(instance), "step")
            problem = f"{measure} of the best of {experts} in {steps}"
            proof = f"every expert's total; expert {expert} is the best"
    print(f"problem      {problem}\noptimum      {_bounds(best.value)}\ncertificate  {proof}")
    if skipped:
        print(f"skipped      {counted(skipped, 'job')} of unknown size")


def _machines(instance: Instance) -> str:
    return (
        f" on {counted(instance.machines, 'machine')}" if isinstance(instance, LoadBalancingInstance) else ""
    )


def _number(value: Rational) -> str:
    exact = format_rational(value)
    short = len(exact) <= (10 if value.denominator == 1 else 5)
    return exact if short else f"{exact} (about {format_decimal(value)})"


def _bounds(value: Enclosure) -> str:
    if value.is_exact:
        return _number(value.lower)
    gap = f", a gap of {format_decimal(100 * (value.upper / value.lower - 1), 4)}%" if value.lower else ""
    return (
        f"between {_number(value.lower)} and {_number(value.upper)}{gap}; --timeout gives the search longer"
    )
