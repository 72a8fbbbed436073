"""`deltaphi conform`: test a port against the reference."""

import shlex
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

from deltaphi.cli import completion
from deltaphi.cli.options import Assignments, with_assignments
from deltaphi.cli.output import Exit, JsonFlag, print_json
from deltaphi.cli.port import open_port
from deltaphi.reference.display import counted
from deltaphi.reference.errors import InputError

if TYPE_CHECKING:
    from deltaphi.porting import Difference, Margin, Result


class ConformCommand(TyperCommand):
    """Keeps the words after `--` apart from the algorithms' names."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        end = args.index("--") if "--" in args else len(args)
        ctx.meta["command"] = args[end + 1 :]
        return super().parse_args(ctx, args[:end])

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return [*super().collect_usage_pieces(ctx), "-- COMMAND..."]


REGISTRATION = {"cls": ConformCommand}


def conform(
    context: typer.Context,
    algorithms: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="ALGORITHM",
            autocompletion=completion.algorithms,
            help="Names, or your own as module:Class (default: all that are specified).",
        ),
    ] = None,
    assigned: Assignments = None,
    tolerance: Annotated[
        str | None,
        typer.Option(metavar="ERROR", help="Let numbers differ by ERROR * max(1, |expected|), such as 1e-9."),
    ] = None,
    allow_close_calls: Annotated[
        bool,
        typer.Option(
            "--allow-close-calls", help="Pass a differing decision whose margin is within the tolerance."
        ),
    ] = False,
    examples: Annotated[
        int, typer.Option(min=0, metavar="N", help="Random cases per algorithm, after the vectors.")
    ] = 50,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="The seed of the random cases.")] = 0,
    replay: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Run only the cases of this vector or failure file.")
    ] = None,
    failures: Annotated[
        Path, typer.Option(metavar="DIR", help="Where to write the files that replay failures.")
    ] = Path("port-failures"),
    timeout: Annotated[
        float | None, typer.Option(metavar="S", help="Seconds to wait for each reply (default 5).")
    ] = None,
    json: JsonFlag = False,
) -> None:
    """Test a port in another language, and show the first decision in which it differs.

    COMMAND is run without a shell, and answers JSON lines on its standard input and output.

    \b
    Example:
      deltaphi conform -- node examples/javascript/port.mjs
      deltaphi conform round-robin --tolerance 1e-9 -- ./my-port
    """
    from deltaphi import porting
    from deltaphi.reference.catalogue import ALGORITHMS
    from deltaphi.reference.numbers import parse_rational

    command = context.meta["command"]
    if not command:
        raise InputError("give the port's command after --, as in: deltaphi conform -- node port.mjs")
    try:
        error_allowed = parse_rational("0" if tolerance is None else tolerance)
    except InputError as error:
        raise InputError(f"--tolerance: {error}") from None
    with redirect_stdout(sys.stderr), open_port(command, timeout) as port:
        tested = with_assignments(algorithms or (), assigned)
        try:
            outcome = porting.conform(
                port,
                tested,
                tolerance=error_allowed,
                allow_close_calls=allow_close_calls,
                examples=examples,
                seed=seed,
                cases=None if replay is None else porting.read_cases(replay, tested),
            )
        except porting.PortError as error:
            if json:
                print_json({"passed": False, "error": str(error), "algorithms": []})
            print(f"error: in the handshake, {error}", file=sys.stderr)
            raise typer.Exit(Exit.NEGATIVE) from None
        offered = port.algorithms

    files = {result.algorithm: _saved(result.failure, failures, replay) for result in outcome.results}
    if json:
        print_json(outcome.to_json(files))
    else:
        options = [] if tolerance is None else ["--tolerance", tolerance]
        for result in outcome.results:
            print(f"{result.algorithm:<29} {_summary(result, result.algorithm in offered)}")
            rows = [("close call", _close_call(call)) for call in result.close_calls]
            if result.failure is not None:
                rows = _rows(result.failure)
            if (file := files[result.algorithm]) is not None:
                own = [] if result.algorithm in ALGORITHMS else [result.algorithm]
                again = ["deltaphi", "conform", *own, *options, "--replay", str(file), "--", *command]
                rows.append(("replay", shlex.join(again)))
            for label, text in rows:
                print(f"  {label:<12}" + text.replace("\n", "\n" + " " * 14))
    if all(result.status is porting.Status.SKIPPED for result in outcome.results):
        print("error: nothing was tested, since the port has none of the algorithms", file=sys.stderr)
    if not outcome.passed:
        raise typer.Exit(Exit.NEGATIVE)


def _saved(failure: "Difference | None", folder: Path, replayed: Path | None) -> Path | None:
    from deltaphi.porting.vectors import file_name, write_cases

    if failure is None:
        return None
    path = folder / file_name(failure.case.algorithm)
    try:
        # The file being replayed may hold other cases too, and must stay as it is.
        if replayed is None or replayed.resolve() != path.resolve():
            write_cases(path, [failure.case])
    except InputError as error:
        print(f"warning: {error}", file=sys.stderr)
        return None
    return path


def _summary(result: "Result", offered: bool) -> str:
    if result.failure is not None:
        return "FAILED"
    if result.cases:
        return f"passed {counted(result.cases, 'case')}"
    return "skipped: not run" if offered else "skipped: the port lacks it"


def _rows(failure: "Difference") -> list[tuple[str, str]]:
    from deltaphi.porting.messages import encode, printable
    from deltaphi.reference.readers import instance_to_json

    case = failure.case
    messages = {
        "instance": instance_to_json(case.instance),
        "start": case.exchanges[0].send,
        f"event {failure.step}": failure.event,
        "expected": failure.expected,
    }
    rows = [("case", f"{case.name}: {case.catches}")]
    rows += [(label, printable(encode(value))) for label, value in messages.items()]
    if failure.actual is not None:
        rows.append(("actual", printable(failure.line)))
    rows.append(("difference", failure.cause))
    if failure.margin is not None:
        rows.append(("margin", f"{_amount(failure.margin)}: {failure.margin.meaning}"))
    if failure.close_call:
        rows.append(("close call", "the margin is within the tolerance; --allow-close-calls would pass it"))
    return rows


def _close_call(call: "Difference") -> str:
    assert call.margin is not None
    return f"{call.case.name}, event {call.step}: {call.cause}; margin {_amount(call.margin)}"


def _amount(margin: "Margin") -> str:
    from deltaphi.reference.numbers import format_decimal

    if margin.exact == "0":
        return "0 (a tie)"
    if margin.value.is_exact and len(margin.exact) < 8:
        return margin.exact
    about = f"about {format_decimal(margin.value.upper, 3)}"
    return f"{margin.exact} ({about})" if len(margin.exact) <= 120 else f"{about} (exactly in --json)"
