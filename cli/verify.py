"""`deltaphi verify`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from deltaphi.cli.output import Exit, JsonFlag, print_json, progress, warn_of_stale
from deltaphi.proofs.verdicts import describe_point, plain

if TYPE_CHECKING:
    from deltaphi.proofs.library.reports import ErratumReport, TheoremReport, Verification

Targets = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[THEOREM | FILE.proof]...",
        help="With none, the whole library. FILE.proof::THEOREM is one of a file.",
    ),
]
Timeout = Annotated[float, typer.Option(metavar="S", help="Processor seconds for each step.")]
Jobs = Annotated[int | None, typer.Option(metavar="N", help="Worker processes [default: all cores].")]


def verify(
    targets: Targets = None,
    certificates: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write each theorem's certificate here.")
    ] = None,
    timeout: Timeout = 5.0,
    jobs: Jobs = None,
    times: Annotated[bool, typer.Option("--times", help="Show every step with its processor time.")] = False,
    explain: Annotated[bool, typer.Option("--explain", help="Show every step with its argument.")] = False,
    no_cache: Annotated[
        bool, typer.Option("--no-cache", help="Neither use nor keep earlier proofs.")
    ] = False,
    watch: Annotated[bool, typer.Option("--watch", help="Verify again whenever a file is saved.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Prove theorems step by step, and show each erratum false.

    \b
    Examples:
      deltaphi verify potential-method my-analysis.proof
      deltaphi verify my-analysis.proof::regret::amortised
    """
    from deltaphi.proofs.library import verifying
    from deltaphi.proofs.library.reports import TheoremReport

    def tell(result: TheoremReport | ErratumReport) -> None:
        if isinstance(result, TheoremReport):
            _print_theorem(result, every_step=bool(targets) or times or explain, times=times)
        else:
            _print_erratum(result)
        sys.stdout.flush()

    in_terminal = sys.stdout.isatty()

    def run() -> Exit:
        with progress("theorems and errata") as report:
            found = verifying.verify(
                *targets or (),
                timeout=timeout,
                jobs=jobs,
                certificates=certificates,
                progress=report if as_json or not in_terminal else None,
                explain=explain,
                cache=not (no_cache or times),
                each=None if as_json else tell,
            )
        if as_json:
            print_json(found.to_json(times))
        else:
            print(found.summary)
        for path in found.stale:
            warn_of_stale(path)
        return exit_code(found)

    if watch:
        from deltaphi.cli.editor import watching

        watching.watch(watching.watched_files(targets or ()), run)
    raise typer.Exit(run())


def exit_code(found: Verification) -> Exit:
    """0 if the verification passed, 1 if something was shown to be wrong, and otherwise 3."""
    return Exit.SUCCESS if found.passed else Exit.NEGATIVE if found.faulty else Exit.UNKNOWN


def _print_theorem(theorem: TheoremReport, every_step: bool, times: bool) -> None:
    total = f" ({sum(step.seconds for step in theorem.steps):.2f} s)" if times else ""
    print(f"{theorem.name}: {theorem.verdict}{total}")
    for assumption in theorem.assumptions:
        print(f"  on trust: {assumption}")
    for step in theorem.steps if theorem.verdict != "vacuous" else ():
        if every_step or step.verdict != "proved":
            seconds = f"{step.seconds:6.2f} s  " if times else ""
            print(f"  {seconds}{step.verdict:<9}  line {step.line}: {step.name}")
        for line in plain(step.argument) if step.verdict == "proved" else step.explanation(theorem.path):
            print(f"      {line}")
    for line in theorem.explanation:
        print(f"  {line}")
    if theorem.verdict == "proved" and theorem.point:
        print(f"  the hypotheses hold {describe_point(theorem.point, width=80)}")


def _print_erratum(erratum: ErratumReport) -> None:
    print(f"erratum {erratum.name}: {erratum.verdict}")
    print(f"  as printed: {erratum.text}")
    print(
        f"  fails {describe_point(erratum.witness or {})}" if erratum.shown else "  it was not shown to fail"
    )
    print(f"  repair: {erratum.repair}")
