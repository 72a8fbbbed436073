"""`deltaphi report`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from deltaphi.cli.options import Assignments, with_assignments
from deltaphi.cli.output import JsonFlag, print_json, progress
from deltaphi.cli.verify import Jobs, Targets, Timeout, exit_code
from deltaphi.reference.destinations import PAGE, require_destination


def report(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE.html", help="The page to write.")],
    targets: Targets = None,
    assigned: Assignments = None,
    proof: Annotated[
        str | None,
        typer.Option("--proof", metavar="THEOREM|FILE", help="The theorem of the algorithm named."),
    ] = None,
    timeout: Timeout = 5.0,
    jobs: Jobs = None,
    as_json: JsonFlag = False,
) -> None:
    """Verify theorems, and write them up as one self-contained web page.

    An algorithm, named as module:Class, stands for its theorem and gets charts of its runs.

    Example: deltaphi report weighted-majority my-analysis.proof --output report.html
    """
    require_destination(output, PAGE, *map(Path, [*(targets or ()), proof or ""]))
    from deltaphi.cli import reporting
    from deltaphi.cli.reporting.page import names_an_algorithm

    algorithms = list(filter(names_an_algorithm, targets or ()))
    with redirect_stdout(sys.stderr), progress("theorems and errata") as tell:
        loaded = dict(zip(algorithms, with_assignments(algorithms, assigned), strict=True))
        named = [loaded.get(target, target) for target in targets or ()]
        page = reporting.report(*named, proof=proof, timeout=timeout, jobs=jobs, progress=tell)
    page.save(output)
    if as_json:
        print_json(page.verification.to_json())
    else:
        print(f"{page.verification.summary}\nwrote {output}")
    raise typer.Exit(exit_code(page.verification))
