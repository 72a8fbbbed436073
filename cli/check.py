"""`deltaphi check`: prove or refute one claim, or a file of them."""

from __future__ import annotations

import os
import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from urllib.parse import quote

import typer

from deltaphi.cli.output import Exit, JsonFlag, print_json, progress, warn_of_stale
from deltaphi.proofs.verdicts import LONGEST_WITNESS, Verdict, list_values
from deltaphi.reference.destinations import CERTIFICATE, make_folder, require_destination
from deltaphi.reference.errors import InputError
from deltaphi.reference.files import write_whole

if TYPE_CHECKING:
    from deltaphi.proofs.claims.checking import Checked

# Lets a claim begin with a minus sign.
REGISTRATION = {"context_settings": {"ignore_unknown_options": True}}

_EXITS = {Verdict.PROVED: Exit.SUCCESS, Verdict.UNKNOWN: Exit.UNKNOWN}
_WORST_FIRST = (Exit.BAD_INPUT, Exit.NEGATIVE, Exit.UNKNOWN, Exit.SUCCESS)


def check(
    claim: Annotated[str | None, typer.Argument(metavar="CLAIM", help="In plain text or LaTeX.")] = None,
    given: Annotated[
        list[str] | None, typer.Option("--given", metavar="COND", help="An assumption. May be repeated.")
    ] = None,
    integer: Annotated[
        list[str] | None,
        typer.Option("--integer", metavar="NAME", help="A variable that is an integer. May be repeated."),
    ] = None,
    example: Annotated[
        list[str] | None,
        typer.Option(
            "--example", metavar="VALUES", help="A case that meets the assumptions: 'n = 2, w[i] = 1'."
        ),
    ] = None,
    timeout: Annotated[float, typer.Option("--timeout", metavar="S", help="Seconds for each claim.")] = 10.0,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show the proof in a few lines, or the goal that stayed open.")
    ] = False,
    certificate: Annotated[
        Path | None, typer.Option("--certificate", metavar="FILE", help="Write the certificate here.")
    ] = None,
    batch: Annotated[
        Path | None,
        typer.Option("--batch", metavar="FILE.jsonl", help="Check lines of {id, claim, given, integers}."),
    ] = None,
    certificates: Annotated[
        Path | None,
        typer.Option("--certificates", metavar="DIR", help="Write a batch's certificates here, as ID.json."),
    ] = None,
    jobs: Annotated[
        int | None,
        typer.Option("--jobs", metavar="N", help="Claims of a batch at a time [default: all cores]."),
    ] = None,
    json: JsonFlag = False,
) -> None:
    """Prove a claim, or find a point where it is false or undefined.

    The verdict is proved (exit 0); refuted, undefined or vacuous (1); or unknown (3).

    \b
    Examples:
      deltaphi check "log(1 - eta) >= -eta - eta^2" --given "0 <= eta <= 1/2"
      deltaphi check "2^n >= n^2" --given "n >= 0" --integer n
      deltaphi check --batch examples/claims.jsonl
    """
    if batch is not None:
        if claim is not None or given or integer or example or certificate:
            raise InputError(
                "with --batch, claims and assumptions come from the file; use --certificates DIR"
            )
        raise typer.Exit(_check_file(batch, timeout, explain, certificates, jobs, json))
    if claim is None:
        raise InputError('give a claim, such as "x^2 >= 0", or --batch FILE.jsonl')
    if certificates is not None:
        raise InputError("--certificates is for --batch; for one claim, use --certificate FILE")
    require_destination(certificate, CERTIFICATE)
    from deltaphi.proofs.claims import checking

    result = checking.check(
        claim, given or (), integer or (), timeout=timeout, explain=explain, example=example or ()
    )
    if json:
        print_json(result.to_json())
    else:
        print(_report(result))
    if certificate is not None:
        if result.certificate is None:
            print(f"no certificate was written, since the verdict is {result.verdict}", file=sys.stderr)
        _store(result.certificate, certificate)
    raise typer.Exit(_EXITS.get(result.verdict, Exit.NEGATIVE))


def _check_file(
    path: Path, timeout: float, explain: bool, folder: Path | None, jobs: int | None, json: bool
) -> Exit:
    from deltaphi.proofs.claims.batches import read_batch
    from deltaphi.proofs.claims.checking import Claim, check_batch

    lines = read_batch(path)
    claims = [line.claim for line in lines if isinstance(line.claim, Claim)]
    results = check_batch(claims, timeout=timeout, explain=explain, jobs=jobs)
    if folder is not None:
        make_folder(folder)
    # A line without a certificate keeps its file's name, so that no other stands in for it.
    taken: set[str] = set()
    files = [_file_name(line.id, line.number, taken) for line in lines]
    if folder is not None:
        for file in files:
            require_destination(folder / file, CERTIFICATE, path)
    tally: Counter[str] = Counter()
    exits, width = set(), min(max(len(str(line.id)) for line in lines), 40)
    with progress("claims checked") as report:
        for done, line in enumerate(lines, 1):
            result = next(results) if isinstance(line.claim, Claim) else line.claim
            if folder is not None:
                _store(
                    None if isinstance(result, InputError) else result.certificate, folder / files[done - 1]
                )
            if isinstance(result, InputError):
                print(f"error: {path}, line {line.number}: {result}", file=sys.stderr, flush=True)
                if json:
                    print_json({"id": line.id, "verdict": None, "line": line.number, "error": str(result)})
                tally["unreadable"] += 1
                exits.add(Exit.BAD_INPUT)
                continue
            if json:
                print_json({"id": line.id, **result.to_json()})
            else:
                name = line.id if str(line.id).isprintable() else ascii(line.id)
                print(f"{name!s:{width}}  {_summary(result)}", flush=True)
            tally[result.verdict] += 1
            exits.add(_EXITS.get(result.verdict, Exit.NEGATIVE))
            if json or not sys.stdout.isatty():
                report(done, len(lines))
    if not json:
        print(", ".join(f"{tally[kind]} {kind}" for kind in (*Verdict, "unreadable") if tally[kind]))
    return next(code for code in _WORST_FIRST if code in exits)


def _store(certificate: str | None, path: Path) -> None:
    """Write a certificate. If there is none, warn of an earlier one that is still at the path."""
    if certificate is not None:
        write_whole(path, certificate)
    elif os.path.isfile(path):
        warn_of_stale(path)


def _file_name(name: str | int, line: int, taken: set[str]) -> str:
    """A name inside the folder that no other claim has, even where letter case is ignored."""
    stem = quote(str(name), safe="", errors="replace").lstrip(".")[:200] or "claim"
    while stem.lower() in taken:
        stem += f"-{line}"
    taken.add(stem.lower())
    return f"{stem}.json"


def _summary(result: Checked) -> str:
    place = f" at {list_values(result.witness, LONGEST_WITNESS)}" if result.witness else ""
    if result.verdict is Verdict.VACUOUS or (result.verdict is Verdict.UNKNOWN and result.certificate):
        place = f": {result.fault or result.note}"
    return "\n    ".join([f"{result.verdict}{place}", *result.explanation])


def _report(result: Checked) -> str:
    read, rows = result.read, [("claim", result.read.claim)]
    rows += [("given", given) for given in read.given]
    rows += [("integer", ", ".join(read.integers))] if read.integers else []
    rows.append(("verdict", result.verdict))
    rows += [("values", list_values(result.values))] if result.values else []
    rows += [("witness", list_values(result.witness, LONGEST_WITNESS))] if result.witness else []
    rows += [("because", result.fault)] if result.fault else []
    rows += [("at fault", culprit) for culprit in result.culprits]
    rows += [("point", list_values(case, width=100)) for case in result.cases if case and read.given]
    rows += [("note", result.note)] if result.note else []
    rows += [("repair", command) for command in result.repairs]
    lines = [f"{label:9}{text}" for label, text in rows]
    return "\n".join([*lines, "", *result.explanation] if result.explanation else lines)
