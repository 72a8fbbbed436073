"""`deltaphi falsify`: a search for an instance that breaks a guarantee."""

from typing import Annotated

import typer

from deltaphi.cli.attacks import Output, Seconds, Tries, report, victim
from deltaphi.cli.groups import with_groups
from deltaphi.cli.options import AlgorithmArgument, Settings
from deltaphi.cli.output import Exit, JsonFlag, progress
from deltaphi.cli.port import PortOption
from deltaphi.reference.display import counted


@with_groups
def falsify(
    algorithm: AlgorithmArgument,
    bound: Annotated[
        str | None,
        typer.Option("--bound", metavar="CLAIM", help="Your own claim, in place of the library's guarantee."),
    ] = None,
    given: Annotated[
        list[str] | None,
        typer.Option("--given", metavar="COND", help="Test the bound only where this holds. May repeat."),
    ] = None,
    proof: Annotated[
        str | None,
        typer.Option("--proof", metavar="THEOREM|FILE", help="Hold the algorithm to this theorem's bound."),
    ] = None,
    seconds: Seconds = 10.0,
    tries: Tries = None,
    *,
    settings: Settings,
    port: PortOption = None,
    output: Output = None,
    json: JsonFlag = False,
) -> None:
    """Search for an instance that breaks a guarantee, and shrink it.

    A bound may use cost (ALG), optimum (OPT), the algorithm's options, the problem's setting, and sizes such
    as T for the number of requests. An unknown name is answered with the list.

    Exits 1 with a counterexample, 0 with none, and 3 if no instance could be judged.

    Example: deltaphi falsify set-cover --bound "cost <= 2*log(m)*optimum"
    """
    from deltaphi import adversaries

    with (
        victim(algorithm, port, output, settings) as player,
        progress("instances tried") as tell,
    ):
        result = adversaries.falsify(
            player,
            bound,
            given=given or (),
            proof=proof,
            seconds=seconds,
            tries=tries,
            seed=settings.seed,
            progress=tell,
        )
    tried = counted(result.tried, "instance")
    if result.undecided:
        tried += f", of which {result.undecided:,} could not be judged"
    if result.counterexample is not None:
        answer, code = "false, on the instance below", Exit.NEGATIVE
    elif result.undecided < result.tried:
        answer, code = "no counterexample found, which is not a proof", Exit.SUCCESS
    else:
        answer, code = f"unknown: {result.reason or 'no instance was tried'}", Exit.UNKNOWN
    rows = {"claim": result.claim, "tried": tried, "answer": answer}
    report(result, result.counterexample, output, as_json=json, rows=rows)
    raise typer.Exit(code)
