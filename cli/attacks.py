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
from deltaphi.cli.output import print_json, require_destination
from deltaphi.cli.port import played_by
from deltaphi.reference.errors import InputError

if TYPE_CHECKING:
    from deltaphi.adversaries import Finding
    from deltaphi.reference.players import Algorithm

Output = Annotated[
    Path | None, typer.Option("--output", metavar="FILE", help="Save the instance, for `deltaphi run`.")
]
Seconds = Annotated[float, typer.Option("--seconds", metavar="S", help="How long to search.")]
Tries = Annotated[
    int | None, typer.Option("--tries", metavar="N", help="Stop earlier, after about this many instances.")
]


@contextmanager
def victim(name: str, port: str | None, output: Path | None, settings: Settings) -> Iterator["Algorithm"]:
    """Yield the algorithm to attack. If it fails, save the instance so far and say where."""
    from deltaphi.adversaries import VictimError
    from deltaphi.reference.readers import write_instance

    if output is not None:
        require_destination("--output", output)
    try:
        # What a user's class prints must not end up inside the JSON.
        with redirect_stdout(sys.stderr), played_by(port, settings.load(name)) as algorithm:
            yield algorithm
    except VictimError as failure:
        path = output or _fresh_file()
        write_instance(path, failure.instance)
        raise InputError(f"{failure}\nthe instance so far is saved in {path}") from failure


def report(
    algorithm: "Algorithm",
    finding: "Finding | None",
    output: Path | None,
    *,
    as_json: bool,
    keys: Mapping[str, object],
    rows: Mapping[str, str],
    longest: int | None = None,
) -> None:
    """Save and print a finding, with a command's own JSON `keys` or text `rows`.

    The text shows the instance unless it was saved or has more than `longest` characters.
    """
    from deltaphi.reference.numbers import format_quantity, format_rational
    from deltaphi.reference.readers import instance_to_json, write_instance

    if finding is not None and output is not None:
        write_instance(output, finding.instance)
    if as_json:
        options = {name: format_rational(value) for name, value in algorithm.options.items()}
        found = {
            "instance": finding and instance_to_json(finding.instance),
            "cost": finding and finding.cost.to_json(),
            "optimum": finding and finding.optimum.to_json(),
            "ratio": finding and finding.ratio and finding.ratio.to_json(),
        }
        print_json({"algorithm": algorithm.name, "options": options, **found, **keys})
        return
    lines = {"algorithm": str(algorithm), **rows}
    if finding is not None:
        lines |= {"cost": format_quantity(finding.cost), "optimum": format_quantity(finding.optimum)}
        if algorithm.problem.by_regret:
            lines["regret"] = format_quantity(finding.regret)
        elif finding.ratio is not None:
            lines["ratio"] = format_quantity(finding.ratio)
        if output is not None:
            lines["instance"] = f"saved in {output}"
        else:
            text = json.dumps(instance_to_json(finding.instance))
            fits = longest is None or len(text) <= longest
            lines["instance"] = text if fits else "too long to show; save it with --output"
    print("\n".join(f"{name:<10} {text}" for name, text in lines.items()))


def _fresh_file() -> Path:
    from tempfile import mkstemp

    descriptor, name = mkstemp(prefix="deltaphi-failure-", suffix=".json")
    os.close(descriptor)
    return Path(name)
