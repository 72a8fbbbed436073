"""`deltaphi run`: an algorithm on a file."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from json import JSONEncoder
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from deltaphi.cli.auditing import audit_as_rows, audit_exit
from deltaphi.cli.groups import with_groups
from deltaphi.cli.options import AlgorithmArgument, Settings
from deltaphi.cli.output import Exit, JsonFlag, print_pieces, progress
from deltaphi.cli.plot import PlotOption, draw
from deltaphi.cli.port import PortOption, played_by
from deltaphi.cli.reading import FileArgument, Layout, listed_columns
from deltaphi.reference.catalogue import PROBLEMS, algorithms_of
from deltaphi.reference.destinations import TRACE, require_destination
from deltaphi.reference.errors import InputError, UnsuitableInstanceError

if TYPE_CHECKING:
    from deltaphi.proofs.audit import Audit
    from deltaphi.reference.running import Run


REGISTRATION = {
    "epilog": "\n\n".join(f"{problem}: {', '.join(algorithms_of(problem))}" for problem in PROBLEMS)
}


@with_groups
def run(
    algorithm: AlgorithmArgument,
    file: FileArgument,
    *,
    settings: Settings,
    decisions: Annotated[bool, typer.Option("--decisions", help="List the decisions too.")] = False,
    no_audit: Annotated[bool, typer.Option("--no-audit", help="Skip the optimum and the audit.")] = False,
    audit_all: Annotated[
        bool, typer.Option("--audit-all", help="Audit every event of a long run, however long that takes.")
    ] = False,
    proof: Annotated[
        str | None,
        typer.Option("--proof", metavar="THEOREM|FILE", help="Audit against this theorem or proof file."),
    ] = None,
    trace: Annotated[
        Path | None,
        typer.Option(
            "--trace", metavar="FILE", help="Write the step inequality per event, as .csv or .json."
        ),
    ] = None,
    timeout: Annotated[
        float | None,
        typer.Option(
            "--timeout", metavar="S", help="Seconds for the optimum, and for a solver that can stop early."
        ),
    ] = None,
    plot: PlotOption = None,
    port: PortOption = None,
    layout: Layout,
    json: JsonFlag = False,
) -> None:
    """Run an algorithm on a file, compare its cost with the optimum, and audit it against its theorem.

    Example: deltaphi run round-robin jobs.csv --speed 3 --decisions
    """
    from deltaphi.reference import running
    from deltaphi.reference.readers import read_instance
    from deltaphi.reference.runners.base import Early

    if timeout is not None and not timeout > 0:
        raise InputError(f"--timeout must be above 0, not {timeout}")
    if no_audit and (audit_all or proof is not None or trace is not None):
        raise InputError("--audit-all, --proof and --trace need the audit, so leave out --no-audit")
    if not no_audit:
        from deltaphi.proofs.audit import auditing, tracing

        if trace is not None:
            tracing.require_trace_format(trace)
            require_destination(trace, TRACE, file)
    audit = None
    standing = [""]
    early = Early(timeout, lambda text: standing.append(f"; {text}"))
    # What a user's class prints must not end up inside the JSON.
    with redirect_stdout(sys.stderr):
        player = settings.load(algorithm)
        instance = read_instance(file, layout.options, player.problem, player.fields)
        try:
            with played_by(port, player) as player, progress(f"{player.name}, step") as show:

                def report(done: int, total: int | None) -> None:
                    show(done, total, standing[-1])

                if no_audit:
                    result = running.run(player, instance, with_optimum=False, progress=report, early=early)
                else:
                    with progress("optimum, seconds") as searching, progress("audit, checks") as checked:
                        audit = auditing.audit(
                            player,
                            instance,
                            proof=proof,
                            whole=audit_all,
                            trace=trace is not None,
                            timeout=timeout,
                            progress=report,
                            searching=searching,
                            checked=checked,
                            early=early,
                            announce=lambda cost: print(cost, file=sys.stderr, flush=True),
                        )
                    result = audit.run
                if plot is not None:
                    draw(result, plot)
        except UnsuitableInstanceError as error:
            raise InputError(f"{file}: {error}") from error
    if json:
        unaudited = dict.fromkeys(("guarantee", "holds", "conjecture", "audit"))
        printed = result.to_json(decisions) | unaudited if audit is None else audit.to_json(decisions)
        print_pieces(JSONEncoder().iterencode(printed))
    else:
        print("\n".join(_as_lines(result, audit)))
        if decisions and result.decisions is not None:
            print_pieces(_listed(result.decisions))
    if audit is not None and trace is not None:
        if audit.applies or audit.trace:
            tracing.write_trace(trace, audit.trace)
        else:
            print(f"{trace} is not written, since no theorem applies", file=sys.stderr)
    if result.runner.stopped is not None:
        raise typer.Exit(Exit.UNKNOWN)
    raise typer.Exit(audit_exit(audit) if result.too_small is None else Exit.NEGATIVE)


def _listed(decisions: Sequence[object]) -> Iterator[str]:
    from deltaphi.reference.values import show_value

    yield "decisions "
    for value in decisions:
        yield f" {show_value(value)}"


def _as_lines(result: "Run", audit: "Audit | None") -> list[str]:
    from deltaphi.reference.numbers import format_quantity

    algorithm = result.algorithm
    rows = {"algorithm": str(algorithm), "instance": result.instance.size}
    if result.instance.left_out:
        rows["left out"] = listed_columns(result.instance.left_out)
    if result.too_small is not None:
        rows["answer"] = f"the {'target' if 'target' in algorithm.options else 'budget'} is too small"
        rows["reason"] = result.too_small
    if result.cost is not None:
        obstacle = result.runner.obstacle
        kind = f" for this seed, and not in expectation: {obstacle}" if obstacle else ""
        kind = " in expectation" if result.runner.expected else kind
        rows["gain" if algorithm.problem.maximise else "cost"] = (
            format_quantity(result.cost, whole=True) + kind
        )
    if (stopped := result.runner.stopped) is not None:
        cause = "--timeout" if stopped == "timeout" else "Ctrl-C"
        rows["stopped"] = f"by {cause} at step {result.runner.steps:,}: {result.runner.standing}"
    if result.optimum is not None:
        rows["optimum"] = format_quantity(result.optimum.value, whole=True)
    if result.ratio is not None:
        rows["ratio"] = format_quantity(result.ratio)
    if result.regret is not None:
        rows["regret"] = format_quantity(result.regret)
    if result.on_trust:
        rows["on trust"] = result.on_trust
    if result.rounded and result.cost is not None:
        rows["rounded"] = (
            "yes: the algorithm rounded its numbers up, and the cost is exact for that run"
            if result.cost.is_exact
            else "yes: the cost is enclosed between two rationals, and every decision is exact"
        )
    if result.skipped:
        rows["skipped"] = f"{result.skipped:,} of the logged jobs, of unknown size"
    lines = [*rows.items(), *([] if audit is None else audit_as_rows(audit))]
    return [f"{name:<10} {text}" for name, text in lines]
