"""`deltaphi ratio`: the exact competitive ratio of an algorithm, or the best one for a problem."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from deltaphi.cli import completion
from deltaphi.cli.options import Assignments, assignments
from deltaphi.cli.output import Exit, JsonFlag, print_json, progress
from deltaphi.cli.plot import PlotOption, draw
from deltaphi.reference.destinations import INSTANCE, RATIO_CERTIFICATE, require_destination
from deltaphi.reference.errors import InputError


def ratio(
    subject: Annotated[
        str,
        typer.Argument(
            metavar="ALGORITHM|PROBLEM",
            autocompletion=completion.algorithms,
            help="A name such as clock or paging, your own as module:Class, or a saved table.",
        ),
    ],
    assigned: Assignments = None,
    rival: Annotated[
        str | None,
        typer.Option("--rival", metavar="ALGORITHM", help="Compare with this algorithm, not the optimum."),
    ] = None,
    rival_set: Annotated[
        list[str] | None,
        typer.Option("--rival-set", metavar="NAME=VALUE", help="A field or an option for the rival alone."),
    ] = None,
    features: Annotated[
        str | None,
        typer.Option("--features", metavar="MODULE:FUNCTION", help="Find the best potential made of these."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", metavar="FILE", help="Save the worst instance, for `run`.")
    ] = None,
    certificate: Annotated[
        Path | None, typer.Option("--certificate", metavar="FILE", help="Save the certificate.")
    ] = None,
    check: Annotated[
        Path | None, typer.Option("--check", metavar="FILE", help="Check this certificate; do not search.")
    ] = None,
    seconds: Annotated[
        float, typer.Option("--seconds", "--timeout", metavar="S", help="How long to search, for a problem.")
    ] = 60.0,
    plot: PlotOption = None,
    json: JsonFlag = False,
) -> None:
    """Compute an algorithm's exact competitive ratio, with the loop of requests that forces it.

    For a problem, compute the best ratio of any deterministic algorithm. Its certificate, if its name ends
    in .json, is an algorithm for `run` and `ratio`, and an adversary for `adversary`.

    Exit codes: 1 no finite ratio, or a wrong certificate; 3 a problem's bounds did not meet.

    Example: deltaphi ratio clock --set cache=4 --output worst.json
    """
    from deltaphi.adversaries import ratios
    from deltaphi.cli.ratio_text import describe_result
    from deltaphi.reference.optima.errors import CertificateError

    if certificate is not None and check is not None:
        raise InputError("give --certificate to save one, or --check to check one, not both")
    inputs = [check, *[Path(name.split("@")[-1]) for name in (subject, rival) if name]]
    require_destination(output, INSTANCE, *inputs)
    require_destination(certificate, RATIO_CERTIFICATE, output, *inputs)
    try:
        # What a user's class prints must not end up inside the JSON.
        with redirect_stdout(sys.stderr), progress("states", delay=1.0) as tell:
            result = ratios.ratio(
                subject,
                assignments(assigned),
                rival=rival,
                rival_set=assignments(rival_set, "--rival-set"),
                features=features,
                check=check,
                seconds=seconds,
                progress=tell,
            )
    except CertificateError as error:
        if check is None:
            advice = "unless your methods answer one question in two ways, this is a fault in deltaphi"
            raise InputError(f"the answer that was found did not pass its check: {error}; {advice}") from None
        if json:
            print_json({"accepted": False, "reason": str(error)})
        else:
            print(f"rejected: {check}: {error}")
        raise typer.Exit(Exit.NEGATIVE) from None
    if certificate is not None:
        ratios.write_certificate(certificate, result.certificate)
    if output is not None:
        from deltaphi.reference.readers import write_instance

        write_instance(output, result.instance)
    if plot is not None:
        draw(result, plot)
    if json:
        print_json(result.to_json() | ({} if check is None else {"accepted": True}))
    else:
        print(describe_result(result, output, certificate))
    if isinstance(result, ratios.BestRatio) and not result.settled:
        raise typer.Exit(Exit.UNKNOWN)
    raise typer.Exit(Exit.NEGATIVE if result.ratio is None else Exit.SUCCESS)
