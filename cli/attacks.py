"""What `adversary`, `falsify` and `worst-case` share: the victim, and the report of an instance."""

import json
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from deltaphi.cli.options import Settings
from deltaphi.cli.output import print_json
from deltaphi.cli.port import played_by
from deltaphi.reference.destinations import INSTANCE, require_destination
from deltaphi.reference.errors import InputError

if TYPE_CHECKING:
    from deltaphi.adversaries import Falsification, Finding
    from deltaphi.reference.players import Algorithm

Output = Annotated[
    Path | None, typer.Option("--output", metavar="FILE", help="Save the instance, for `deltaphi run`.")
]
Seconds = Annotated[float, typer.Option("--seconds", metavar="S", help="How long to search.")]
Tries = Annotated[
    int | None, typer.Option("--tries", metavar="N", help="Stop earlier, after about this many instances.")
]

_TOO_LONG = "too long to show; save it with --output"


@contextmanager
def victim(name: str, port: str | None, output: Path | None, settings: Settings) -> Iterator["Algorithm"]:
    """Yield the algorithm to attack. If it fails, save the instance so far and say where."""
    from deltaphi.adversaries import VictimError
    from deltaphi.reference.readers import write_instance

    require_destination(output, INSTANCE)
    try:
        # What a user's class prints must not end up inside the JSON.
        with redirect_stdout(sys.stderr), played_by(port, settings.load(name)) as algorithm:
            yield algorithm
    except VictimError as failure:
        path = output or _fresh_file()
        write_instance(path, failure.instance)
        raise InputError(f"{failure}\nthe instance so far is saved in {path}") from failure


def report(
    result: "Finding | Falsification",
    finding: "Finding | None",
    output: Path | None,
    *,
    as_json: bool,
    rows: Mapping[str, str],
    longest: int | None = None,
) -> None:
    """Save a result's finding, and print the result as JSON, or as text with a command's own `rows`.

    The text shows the instance unless it was saved or has more than `longest` characters.
    """
    from deltaphi.reference.numbers import format_quantity
    from deltaphi.reference.problem import on_trust
    from deltaphi.reference.readers import instance_to_json, write_instance

    if finding is not None and output is not None:
        write_instance(output, finding.instance)
    if as_json:
        print_json(result.to_json())
        return
    algorithm = result.algorithm
    lines = {"algorithm": str(algorithm), **rows}
    if finding is not None:
        lines["gain" if algorithm.problem.maximise else "cost"] = format_quantity(finding.cost)
        lines["optimum"] = format_quantity(finding.optimum)
        if algorithm.problem.by_regret:
            lines["regret"] = format_quantity(finding.regret)
        elif finding.ratio is not None:
            lines["ratio"] = format_quantity(finding.ratio)
        elif finding.cost.lower > 0 == finding.optimum.upper:
            lines["ratio"] = "none: the optimum is 0"
        if output is not None:
            lines["instance"] = f"saved in {output}"
        elif longest is not None and len(finding.instance) > longest:
            lines["instance"] = _TOO_LONG
        else:
            text = json.dumps(instance_to_json(finding.instance))
            fits = longest is None or len(text) <= longest
            lines["instance"] = text if fits else _TOO_LONG
    if trusted := on_trust(algorithm.problem):
        lines["on trust"] = trusted
    print("\n".join(f"{name:<10} {text}" for name, text in lines.items()))


def _fresh_file() -> Path:
    from tempfile import mkstemp

    descriptor, name = mkstemp(prefix="deltaphi-failure-", suffix=".json")
    os.close(descriptor)
    return Path(name)
