"""`deltaphi vectors`: the test vectors for a port."""

from pathlib import Path
from typing import Annotated

import typer

from deltaphi.cli.output import JsonFlag, print_json


def vectors(
    directory: Annotated[Path, typer.Argument(metavar="DIR", help="The folder to write to.")],
    json: JsonFlag = False,
) -> None:
    """Write test vectors for a port: a JSON file per algorithm, and their schema.

    \b
    Example:
      deltaphi vectors vectors/
    """
    from deltaphi.porting import write_vectors

    paths = write_vectors(directory)
    if json:
        print_json({"files": list(map(str, paths))})
    else:
        print(f"wrote the vectors of {len(paths) - 1} algorithms, and their schema, to {directory}")
