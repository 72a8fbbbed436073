"""`deltaphi worst-case`: a black-box search for the highest cost over optimum."""

from typing import Annotated

import typer

from deltaphi.cli.attacks import Output, Seconds, Tries, report, victim
from deltaphi.cli.options import (
    AlgorithmArgument,
    Budget,
    Delta,
    Epsilon,
    Eta,
    Seed,
    Speed,
    Target,
    UnitCosts,
)
from deltaphi.cli.output import JsonFlag, progress
from deltaphi.cli.plot import PlotOption, draw
from deltaphi.cli.port import PortOption


def worst_case(
    algorithm: AlgorithmArgument,
    size: Annotated[
        int, typer.Option("--size", metavar="N", help="A scheduler's jobs; else sets, machines or experts.")
    ],
    events: Annotated[
        int | None,
        typer.Option("--events", metavar="N", help="The most elements, jobs for machines, or steps."),
    ] = None,
    seconds: Seconds = 20.0,
    tries: Tries = None,
    jobs: Annotated[
        int | None, typer.Option("--jobs", metavar="N", help="Local processes (default: one per core).")
    ] = None,
    cluster: Annotated[
        str | None,
        typer.Option("--cluster", metavar="ADDRESS", help="Search on this Dask scheduler instead."),
    ] = None,
    epsilon: Epsilon = None,
    eta: Eta = None,
    delta: Delta = None,
    speed: Speed = None,
    target: Target = None,
    budget: Budget = None,
    seed: Seed = 0,
    unit_costs: UnitCosts = False,
    plot: PlotOption = None,
    port: PortOption = None,
    output: Output = None,
    json: JsonFlag = False,
) -> None:
    """Search for the instance of a given size with the highest cost over optimum.

    For experts, whose optimum can be 0, it maximises cost minus optimum. Ctrl-C ends the search and keeps
    the best instance so far.

    Example: deltaphi worst-case round-robin --size 8 --output worst.json
    """
    from deltaphi import adversaries
    from deltaphi.reference.running import run

    options = {
        "epsilon": epsilon,
        "eta": eta,
        "delta": delta,
        "speed": speed,
        "target": target,
        "budget": budget,
    }
    with (
        victim(algorithm, port, output, seed=seed, unit_costs=unit_costs, **options) as player,
        progress("instances tried", delay=1.0) as tell,
    ):
        found = adversaries.worst_case(
            player,
            size,
            events=events,
            seconds=seconds,
            tries=tries,
            seed=seed,
            jobs=jobs,
            cluster=cluster,
            progress=lambda tried, best: tell(tried, None, f"; best so far {best:.4f}"),
        )
        if plot is not None:
            draw(run(player, found.instance), plot)
    rows = {"tried": f"{found.tried:,} instances"} | ({"stopped": found.stopped} if found.stopped else {})
    report(
        player, found, output, as_json=json, keys={"tried": found.tried, "stopped": found.stopped}, rows=rows
    )
