"""`deltaphi worst-case`: a black-box search for the worst ratio."""

from typing import Annotated

import typer

from deltaphi.cli.attacks import Output, Seconds, Tries, report, victim
from deltaphi.cli.groups import with_groups
from deltaphi.cli.options import AlgorithmArgument, Settings
from deltaphi.cli.output import JsonFlag, progress
from deltaphi.cli.plot import PlotOption, draw
from deltaphi.cli.port import PortOption
from deltaphi.reference.display import counted


@with_groups
def worst_case(
    algorithm: AlgorithmArgument,
    size: Annotated[
        int, typer.Option("--size", metavar="N", help="The requests; or the sets, machines or experts.")
    ],
    events: Annotated[
        int | None,
        typer.Option("--events", metavar="N", help="The most requests, if --size counts others."),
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
    *,
    settings: Settings,
    plot: PlotOption = None,
    port: PortOption = None,
    output: Output = None,
    json: JsonFlag = False,
) -> None:
    """Search for the instance of a given size with the worst ratio.

    For a problem that is judged by regret, it maximises that. Ctrl-C ends the search and keeps the
    best instance so far.

    Example: deltaphi worst-case round-robin --size 8 --output worst.json
    """
    from deltaphi import adversaries

    with (
        victim(algorithm, port, output, settings) as player,
        progress("instances tried", delay=1.0) as tell,
    ):
        found = adversaries.worst_case(
            player,
            size,
            events=events,
            seconds=seconds,
            tries=tries,
            seed=settings.seed,
            jobs=jobs,
            cluster=cluster,
            progress=lambda tried, best: tell(tried, None, f"; best so far {best:.4f}"),
        )
        if plot is not None:
            draw(found, plot)
    rows = {"tried": counted(found.tried, "instance")} | ({"stopped": found.stopped} if found.stopped else {})
    report(found, found, output, as_json=json, rows=rows)
