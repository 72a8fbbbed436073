"""`deltaphi adversary`: a known construction against an algorithm."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from deltaphi.cli import completion
from deltaphi.cli.attacks import Output, report, victim
from deltaphi.cli.groups import with_groups
from deltaphi.cli.options import Settings
from deltaphi.cli.output import JsonFlag, require_destination
from deltaphi.cli.plot import PlotOption, draw
from deltaphi.cli.port import PortOption
from deltaphi.reference.errors import InputError

if TYPE_CHECKING:
    from deltaphi.adversaries import Attack, Schedule

Extras = tuple[dict[str, object], dict[str, str]]


@with_groups
def adversary(
    name: Annotated[
        str, typer.Argument(metavar="NAME", autocompletion=completion.adversaries, help="The adversary.")
    ],
    against: Annotated[
        str | None,
        typer.Option(
            "--against",
            metavar="ALGORITHM",
            autocompletion=completion.algorithms,
            help="The victim: a name, or module:Class.",
        ),
    ] = None,
    size: Annotated[
        int | None,
        typer.Option("--size", metavar="N", help="How many steps, experts, jobs, sets or machines."),
    ] = None,
    schedule: Annotated[
        Path | None, typer.Option("--schedule", metavar="FILE", help="For srpt-exchange: your own schedule.")
    ] = None,
    *,
    settings: Settings,
    plot: PlotOption = None,
    port: PortOption = None,
    output: Output = None,
    json: JsonFlag = False,
) -> None:
    """Play a lower-bound adversary against an algorithm, and show the instance that it builds.

    \b
    NAME                          --size counts
    two-experts                   steps
    halving                       experts
    weighted-majority             experts
    randomized-weighted-majority  experts
    non-clairvoyant               jobs
    round-robin                   jobs
    srpt-exchange                 jobs
    set-cover                     sets
    load-balancing                machines
    load-balancing-random         machines
    softmax-star                  machines

    Example: deltaphi adversary non-clairvoyant --against fifo --size 1000 --output hard.json
    """
    from deltaphi.adversaries import attack, attacking, read_schedule, schedule_of
    from deltaphi.adversaries.exchange import random_schedule
    from deltaphi.adversaries.outcomes import Finding, measure
    from deltaphi.reference.instances import FlowTimeInstance
    from deltaphi.reference.running import run

    default = attacking.adversary(name).victim
    if schedule is not None and (name != "srpt-exchange" or size is not None or against is not None):
        raise InputError("--schedule is for srpt-exchange alone, and takes the place of --size and --against")
    if schedule is not None and output is not None:
        require_destination("--output", output, schedule)
    seed = settings.seed
    with victim(against or default, port, output, settings) as algorithm:
        found: Finding
        start = None
        if schedule is not None:
            start = read_schedule(schedule)
            keys, rows = _exchanges(start, json)
            found = measure(algorithm, start.jobs)
        else:
            found = attack(name, algorithm, size, seed)
            keys, rows = _mean(found) if name == "load-balancing-random" else ({}, {})
            if name == "srpt-exchange" and isinstance(jobs := found.instance, FlowTimeInstance):
                start = (
                    random_schedule(jobs, seed) if algorithm.name == default else schedule_of(algorithm, jobs)
                )
                keys, rows = _exchanges(start, json)
        if plot is not None:
            draw(start or run(algorithm, found.instance), plot)
    report(algorithm, found, output, as_json=json, keys={"adversary": name, **keys}, rows=rows, longest=400)


def _mean(found: "Attack") -> Extras:
    from math import factorial

    from deltaphi.reference.numbers import format_quantity

    # Each order has one job for each machine.
    complete = found.played == factorial(len(found.instance))
    keys = {"mean": found.mean.to_json(), "orders": found.played, "all_orders": complete}
    over = f"all {found.played} orders" if complete else f"a sample of {found.played} orders"
    return keys, {"mean": f"{format_quantity(found.mean)} over {over}, of which the worst follows"}


def _exchanges(start: "Schedule", as_json: bool) -> Extras:
    from deltaphi.adversaries import exchanges
    from deltaphi.adversaries.schedule_files import pieces_to_json
    from deltaphi.reference.numbers import abbreviate, format_rational

    def shown(schedule: "Schedule") -> str:
        pieces = [f"{job}:[{abbreviate(at)}, {abbreviate(end)})" for job, at, end in schedule.pieces]
        return " ".join(pieces) if len(pieces) <= 24 else f"{len(pieces)} pieces"

    steps = []
    rows = {"schedule": f"{shown(start)}; flow time {abbreviate(start.flow_time)}"}
    last = start
    for number, step in enumerate(exchanges(start), 1):
        last, until = step.schedule, step.agrees_until
        if as_json:
            moved = [piece for piece in last.pieces if piece.job in (step.job, step.displaced)]
            steps.append(
                {
                    "time": format_rational(step.time),
                    "job": step.job,
                    "displaced": step.displaced,
                    "agrees_until": None if until is None else format_rational(until),
                    "flow_time": format_rational(last.flow_time),
                    "pieces": pieces_to_json(moved),
                }
            )
        else:
            other = "idle time" if step.displaced is None else f"job {step.displaced}"
            agreement = "throughout" if until is None else f"until {abbreviate(until)}"
            rows[f"step {number}"] = (
                f"at {abbreviate(step.time)}, job {step.job} goes before {other}; "
                f"flow time {abbreviate(last.flow_time)}; agrees with SRPT {agreement}"
            )
    rows["result"] = shown(last)
    rows["checked"] = "no step raises the number of active jobs, and each extends the common prefix"
    keys: dict[str, object] = {
        "schedule": pieces_to_json(start.pieces),
        "flow_time": format_rational(start.flow_time),
        "steps": steps,
        "result": pieces_to_json(last.pieces),
    }
    return keys, rows
