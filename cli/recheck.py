"""`deltaphi recheck`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from deltaphi.cli.output import Exit, JsonFlag, print_json, progress


def recheck(
    certificates: Annotated[list[Path], typer.Argument(metavar="CERTIFICATE...", show_default=False)],
    as_json: JsonFlag = False,
) -> None:
    """Check certificates with the kernel alone, and print what they prove.

    Example: deltaphi recheck certificates/*.json
    """
    from deltaphi.proofs.certificates import rechecking
    from deltaphi.reference.errors import InputError

    status, listed = Exit.SUCCESS, []
    with progress("certificates") as report:
        for done, path in enumerate(certificates):
            report(done, len(certificates))
            try:
                found = rechecking.recheck(path)
            except InputError as error:
                print(f"error: {error}", file=sys.stderr)
                status, found = Exit.BAD_INPUT, rechecking.Recheck(cause=str(error), path=path)
            else:
                if not found.accepted:
                    print(f"{path}: rejected: {found.cause}", file=sys.stderr)
                    status = max(status, Exit.NEGATIVE)
            if found.accepted and not as_json:
                print(found.text)
            listed.append(found.to_json())
    if as_json:
        print_json({"certificates": listed})
    raise typer.Exit(status)
