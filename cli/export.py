"""`deltaphi export`."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from deltaphi.cli.output import JsonFlag, print_json, progress
from deltaphi.cli.verify import Jobs, Timeout, exit_code


class Format(StrEnum):
    """What `--to` takes."""

    COQ = "coq"
    LATEX = "latex"


def export(
    to: Annotated[Format, typer.Option(help="A Coq project, or a LaTeX document.")],
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="DIR | FILE.tex", help="The folder or the file to write."),
    ],
    targets: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[THEOREM | FILE.proof | CERTIFICATE]...", help="With none, the whole library."
        ),
    ] = None,
    timeout: Timeout = 5.0,
    jobs: Jobs = None,
    as_json: JsonFlag = False,
) -> None:
    """Verify theorems, and write them out for Coq to check again, or as LaTeX.

    Example: deltaphi export halving my-analysis.proof --to coq --output second-opinion
    """
    from deltaphi.proofs.certificates.export import exporting

    with progress("theorems and errata") as tell:
        done = exporting.export(
            *targets or (), to=to, output=output, timeout=timeout, jobs=jobs, progress=tell
        )
    for theorem in done.verification.theorems:
        if theorem.verdict != "proved":
            left_out = to is Format.COQ and theorem.certificate is None
            fate = "it is left out" if left_out else "see 'deltaphi verify'"
            print(
                f"{theorem.path}:{theorem.line}: {theorem.name} is {theorem.verdict}; {fate}", file=sys.stderr
            )
    if as_json:
        print_json(done.to_json())
    elif not done.written:
        print("nothing was written")
    elif to is Format.COQ:
        for name, path in done.written:
            print(f"{name}: {path}")
        print(f"to check, run in {output}: coq_makefile -f _CoqProject -o Makefile && make")
    else:
        print(f"wrote {output}")
    raise typer.Exit(exit_code(done.verification))
