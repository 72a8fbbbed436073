"""`deltaphi find`: the best constants of a claim, or of a proof file."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from deltaphi.cli.output import Exit, JsonFlag, print_json
from deltaphi.proofs.verdicts import Verdict, list_values
from deltaphi.reference.destinations import CERTIFICATE, PROOF, require_destination
from deltaphi.reference.errors import InputError
from deltaphi.reference.files import write_whole
from deltaphi.reference.numbers import format_decimal

if TYPE_CHECKING:
    from deltaphi.proofs.finding.results import Found

# Lets a claim begin with a minus sign.
REGISTRATION = {"context_settings": {"ignore_unknown_options": True}}

_MOST_WITNESSES = 6


def _repeated(option: str, value: str, text: str) -> typer.models.OptionInfo:
    info: typer.models.OptionInfo = typer.Option(option, metavar=value, help=f"{text} May be repeated.")
    return info


def find(
    claim: Annotated[str, typer.Argument(metavar="CLAIM | FILE.proof", help="In plain text or LaTeX.")],
    given: Annotated[list[str] | None, _repeated("--given", "COND", "An assumption.")] = None,
    integer: Annotated[
        list[str] | None, _repeated("--integer", "NAME", "A variable that is an integer.")
    ] = None,
    least: Annotated[
        list[str] | None, typer.Option("--least", metavar="NAME", help="The constant to make least.")
    ] = None,
    greatest: Annotated[
        list[str] | None, typer.Option("--greatest", metavar="NAME", help="The constant to make greatest.")
    ] = None,
    unknown: Annotated[
        list[str] | None, _repeated("--unknown", "NAME", "Another constant to choose.")
    ] = None,
    in_terms_of: Annotated[
        list[str] | None, _repeated("--in-terms-of", "NAME", "A parameter that the values may depend on.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", metavar="FILE.proof", help="Write the file with the values in.")
    ] = None,
    certificate: Annotated[
        Path | None,
        typer.Option("--certificate", metavar="FILE", help="Write the proof that the values work."),
    ] = None,
    timeout: Annotated[
        float, typer.Option("--timeout", metavar="S", help="Seconds for all the work.")
    ] = 25.0,
    json: JsonFlag = False,
) -> None:
    """Find the least or greatest constant for which a claim holds, and prove it.

    The exit code is 0 if the values are proved, 1 if no value works or none is best, and 3 if unknown.

    \b
    Examples:
      deltaphi find "log(1 + x) >= x - c*x^2" --given "x >= -1/2" --least c
      deltaphi find "r > 0 and A/r + r <= c" --given "A > 0" --least c --unknown r --in-terms-of A
      deltaphi find examples/find/doubling-array.proof --output doubling-array.proof
    """
    from deltaphi.proofs.finding import finding
    from deltaphi.proofs.finding.results import Outcome

    source = Path(claim) if finding.is_file(claim) else None
    if source is None and (least is None) == (greatest is None):
        raise InputError("give either --least NAME or --greatest NAME, or a proof file with a 'find' line")
    if output is not None and source is None:
        raise InputError("--output is for a proof file; the values of a claim are printed")
    require_destination(output, PROOF, source)
    require_destination(certificate, CERTIFICATE, source, output)
    names = {"least": least, "greatest": greatest, "unknown": unknown or (), "in_terms_of": in_terms_of or ()}
    result = finding.find(claim, given or (), integer or (), timeout=timeout, **names)  # type: ignore[arg-type]
    if json:
        print_json(result.to_json())
    else:
        print(_report(result, in_file=source is not None))
    for path, content in ((output, result.text), (certificate, result.certificate)):
        if path is not None and content is not None and result.verdict is Verdict.PROVED:
            write_whole(path, content)
        elif path is not None:
            print(f"{path} was not written, since no values were proved", file=sys.stderr)
    if result.outcome is Outcome.UNBOUNDED or result.verdict not in (Verdict.PROVED, Verdict.UNKNOWN):
        raise typer.Exit(Exit.NEGATIVE)
    raise typer.Exit(Exit.SUCCESS if result.verdict is Verdict.PROVED else Exit.UNKNOWN)


def _report(result: Found, in_file: bool) -> str:
    rows = [] if in_file else [("claim", result.claim), *[("given", given) for given in result.given]]
    rows += [("integer", ", ".join(result.integers))] if result.integers and not in_file else []
    rows += [("on trust", fact) for fact in result.assumptions]
    rows += [("values", list_values(result.values))] if result.values else []
    rows.append(("verdict", result.verdict))
    if result.sharp:
        rows.append(("sharp", f"no {'greater' if result.greatest else 'smaller'} {result.objective} works"))
    if (bounds := result.bounds) is not None and not (result.sharp and bounds.is_exact):
        ends = [format_decimal(end, 13) for end in (bounds.lower, bounds.upper)]
        rows.append(("about", ends[0]) if result.sharp else ("best", f"between {ends[0]} and {ends[1]}"))
    rows += [("witness", list_values(case, width=100)) for case in result.witnesses[:_MOST_WITNESSES]]
    if more := result.witnesses[_MOST_WITNESSES:]:
        rows.append(("", f"and {len(more)} more, which --json lists"))
    rows += [("note", result.note)] if result.note else []
    return "\n".join(f"{label:9}{text}" for label, text in rows)
