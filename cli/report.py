"""`deltaphi report`."""

from pathlib import Path
from typing import Annotated

import typer

from deltaphi.cli.output import progress, require_destination
from deltaphi.cli.verify import Jobs, Targets, Timeout, exit_code
from deltaphi.reference.files import PAGE


def report(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE.html", help="The page to write.")],
    targets: Targets = None,
    timeout: Timeout = 5.0,
    jobs: Jobs = None,
) -> None:
    """Verify theorems, and write them up as one self-contained web page.

    Example: deltaphi report weighted-majority my-analysis.proof --output report.html
    """
    for target in targets or [""]:
        require_destination("--output", output, Path(target), PAGE)
    from deltaphi.cli import reporting

    with progress("theorems and errata") as tell:
        page = reporting.report(*targets or (), timeout=timeout, jobs=jobs, progress=tell)
    page.save(output)
    print(f"{page.verification.summary}\nwrote {output}")
    raise typer.Exit(exit_code(page.verification))
