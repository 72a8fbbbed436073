"""`deltaphi adversary`: a known construction against an algorithm."""

from pathlib import Path
from typing import Annotated

import typer

from deltaphi.cli import completion
from deltaphi.cli.attacks import Output, report, victim
from deltaphi.cli.groups import with_groups
from deltaphi.cli.options import Settings
from deltaphi.cli.output import JsonFlag, progress
from deltaphi.cli.plot import PlotOption, draw
from deltaphi.cli.port import PortOption
from deltaphi.reference.destinations import INSTANCE, require_destination
from deltaphi.reference.errors import InputError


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
    paging                        requests
    list-update                   requests
    k-server                      requests
    matching                      vertices
    convex-optimisation           requests
    FILE.json, from `ratio`       requests

    Example: deltaphi adversary non-clairvoyant --against fifo --size 1000 --output hard.json
    """
    from deltaphi.adversaries import attacking

    if schedule is not None and against is not None:
        raise InputError("--schedule takes the place of --against")
    require_destination(output, INSTANCE, schedule)
    with victim(against or attacking.adversary(name).victim, port, output, settings) as algorithm:
        with progress(f"playing {algorithm.name}, step") as played:
            found = attacking.attack(name, algorithm, size, settings.seed, schedule=schedule, progress=played)
        story = found.story
        if plot is not None:
            draw(story.picture or found, plot)
    report(found, found, output, as_json=json, rows=story.rows, longest=400)
