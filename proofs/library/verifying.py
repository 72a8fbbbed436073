"""Verifying theorems and errata, in worker processes that share out the work as they go."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from deltaphi.proofs.language.outline import named_steps
from deltaphi.proofs.library.reports import ErratumReport, TheoremReport, Verification
from deltaphi.proofs.library.shelf import Entry, library, load
from deltaphi.proofs.library.worker import Examiner, Task
from deltaphi.proofs.prover.budget import backstops
from deltaphi.reference.errors import InputError
from deltaphi.reference.files import CERTIFICATE, require_kind, write_whole
from deltaphi.reference.processes import Ended, cores, isolated

Report = TheoremReport | ErratumReport


def verify(
    *targets: str | Path,
    timeout: float = 5.0,
    jobs: int | None = None,
    certificates: str | Path | None = None,
    progress: Callable[[int, int], None] | None = None,
    explain: bool = False,
) -> Verification:
    """Verify the library's theorems and errata of these names, and these files; with none, the library.

    `timeout` is the processor time for each attempt on a step. `progress` gets the blocks done and in all.
    With `explain`, each proved step has the `argument` of its proof, unless that is routine.
    """
    entries = [entry for target in targets or library().blocks for entry in load(target)]
    if certificates is not None:
        _make_folder(Path(certificates))
        for entry in entries:
            require_kind(Path(certificates, f"{(entry.repair or entry).outline.name}.json"), CERTIFICATE)
    verification = verify_entries(entries, timeout=timeout, jobs=jobs, progress=progress, explain=explain)
    if certificates is not None:
        return replace(verification, stale=_write_certificates(verification, Path(certificates)))
    return verification


def verify_entries(
    entries: Sequence[Entry],
    *,
    timeout: float = 5.0,
    jobs: int | None = None,
    progress: Callable[[int, int], None] | None = None,
    explain: bool = False,
) -> Verification:
    """Verify blocks that are already loaded, and the repairs of the errata among them."""
    if not timeout > 0:
        raise InputError(f"the time limit must be a positive number of seconds, not {timeout}")
    if jobs is not None and jobs < 1:
        raise InputError(f"the number of jobs must be at least 1, not {jobs}")
    for outline in [entry.outline for entry in entries]:
        if outline.find is not None:
            cause = f"{outline.name} has constants to find; run 'deltaphi find {outline.path}'"
            raise InputError(f"{outline.path}:{outline.find.line}: {cause}")
    wanted = list(dict.fromkeys([*entries, *[entry.repair for entry in entries if entry.repair]]))
    reports: dict[int, Report] = {}
    abandoned: dict[Task, str] = {}
    while left := {number: entry for number, entry in enumerate(wanted) if number not in reports}:
        with TemporaryDirectory(prefix="deltaphi-") as claims:
            earlier = dict(abandoned)
            work = partial(_work, left, timeout, earlier, Path(claims), explain)
            count = min(jobs or cores(), len(left))
            current: dict[int, Task] = {}
            # A step has up to three attempts: an induction's base, the step itself, and its definedness.
            clock, processor = backstops(3 * timeout)
            events = isolated([work] * count, clock, jobs=count, renew=True, processor_seconds=processor)
            with closing(events):
                for worker, event in events:
                    if isinstance(event, Task):
                        current[worker] = event
                    elif not isinstance(event, Ended):
                        reports[event[0]] = event[1]
                    elif event.cause is not None:
                        task = current.get(worker)
                        if task is None or task in earlier:
                            raise RuntimeError(f"a worker failed between tasks: {event.trace or event.cause}")
                        abandoned[task] = f"stopped: {event.cause}"
                    if progress is not None:
                        progress(len(reports), len(wanted))
    ordered = [reports[number] for number in range(len(wanted))]
    return Verification(
        tuple(report for report in ordered if isinstance(report, TheoremReport)),
        tuple(report for report in ordered if isinstance(report, ErratumReport)),
    )


def _work(
    entries: dict[int, Entry],
    seconds: float,
    abandoned: dict[Task, str],
    claims: Path,
    explain: bool,
    send: Callable[[Task | tuple[int, Report]], None],
) -> None:
    """Examine each block that no other worker has claimed, the largest first.

    Kernel theorems cannot pass between processes, so a worker proves for itself whatever its blocks cite.
    """
    examiner, numbers = (
        Examiner(seconds, abandoned, send, explain),
        {entry: n for n, entry in entries.items()},
    )

    def claim(entry: Entry) -> bool:
        try:
            (claims / str(numbers[entry])).mkdir()
        except FileExistsError:
            return False
        return True

    for largest in sorted(numbers, key=_size, reverse=True):
        if claim(largest):
            cited = [entry for entry in largest.foundation() if entry in numbers and claim(entry)]
            for entry in (*cited, largest):
                send((numbers[entry], examiner.erratum(entry) if entry.repair else examiner.theorem(entry)))


def _size(entry: Entry) -> int:
    return sum(len(list(named_steps(used.outline.steps))) for used in entry.foundation())


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot make the folder: {error.strerror}") from error


def _write_certificates(verification: Verification, folder: Path) -> tuple[Path, ...]:
    """Gives the stale files. A failed theorem keeps its file's name, so that no other stands in for it."""
    seen: Counter[str] = Counter()
    stale = []
    for theorem in verification.theorems:
        # Two files may hold theorems of one name, and some file systems ignore letter case.
        seen[key := theorem.name.casefold()] += 1
        path = folder / f"{theorem.name}{f'~{seen[key]}' if seen[key] > 1 else ''}.json"
        if theorem.certificate is not None:
            write_whole(path, theorem.certificate)
        elif os.path.isfile(path):
            stale.append(path)
    return tuple(stale)
