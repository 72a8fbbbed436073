"""`deltaphi vectors`: the test vectors for a port."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from deltaphi.cli.options import Assignments, with_assignments
from deltaphi.cli.output import JsonFlag, print_json
from deltaphi.reference.display import counted


def vectors(
    directory: Annotated[Path, typer.Argument(metavar="DIR", help="The folder to write to.")],
    algorithms: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="ALGORITHM", help="Names, or your own as module:Class (default: all that are specified)."
        ),
    ] = None,
    assigned: Assignments = None,
    json: JsonFlag = False,
) -> None:
    """Write test vectors for a port: a JSON file per algorithm, and their schema.

    \b
    Example:
      deltaphi vectors vectors/
      deltaphi vectors vectors/ migration:Counter --set patience=3
    """
    from deltaphi.porting import write_vectors

    with redirect_stdout(sys.stderr):
        paths = write_vectors(directory, with_assignments(algorithms or (), assigned))
    if json:
        print_json({"files": list(map(str, paths))})
    else:
        print(
            f"wrote the vectors of {counted(len(paths) - 1, 'algorithm')}, and their schema, to {directory}"
        )
