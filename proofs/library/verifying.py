"""Verifying theorems and errata, in worker processes that share out the work as they go."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from deltaphi.proofs.library.cache import Cache, default_folder
from deltaphi.proofs.library.reports import ErratumReport, TheoremReport, Verification
from deltaphi.proofs.library.shelf import Entry, library, load
from deltaphi.proofs.library.worker import Examiner, Options, Task
from deltaphi.proofs.prover.budget import backstops
from deltaphi.reference.destinations import CERTIFICATE, make_folder, require_kind
from deltaphi.reference.errors import InputError
from deltaphi.reference.files import write_whole
from deltaphi.reference.processes import Ended, cores, isolated

Report = TheoremReport | ErratumReport


def verify(
    *targets: str | Path,
    timeout: float = 5.0,
    jobs: int | None = None,
    certificates: str | Path | None = None,
    progress: Callable[[int, int], None] | None = None,
    explain: bool = False,
    cache: bool = True,
    each: Callable[[Report], None] | None = None,
) -> Verification:
    """Verify the library's theorems and errata of these names, and these files; with none, the library.

    A target may also be the text of a file, `FILE::THEOREM`, or a theorem followed by `::STEP`.
    `timeout` is the processor time for each attempt on a step. `progress` gets the blocks done and in all,
    and `each` gets each report in order, as soon as it is ready. With `explain`, each proved step has the
    `argument` of its proof, unless that is routine. With `cache`, the kernel replays the proofs that an
    earlier run kept.
    """
    entries = [entry for target in targets for entry in load(target)] if targets else None
    if certificates is not None:
        _prepare_folder(Path(certificates), entries)
    verification = verify_entries(
        entries, timeout=timeout, jobs=jobs, progress=progress, explain=explain, cache=cache, each=each
    )
    if certificates is not None:
        return replace(verification, stale=_write_certificates(verification, Path(certificates)))
    return verification


def verify_entries(
    entries: Sequence[Entry] | None,
    *,
    timeout: float = 5.0,
    jobs: int | None = None,
    progress: Callable[[int, int], None] | None = None,
    explain: bool = False,
    cache: bool = True,
    each: Callable[[Report], None] | None = None,
) -> Verification:
    """Verify loaded blocks, and the repairs of the errata among them. None stands for the library."""
    if not timeout > 0:
        raise InputError(f"the time limit must be a positive number of seconds, not {timeout}")
    if jobs is not None and jobs < 1:
        raise InputError(f"the number of jobs must be at least 1, not {jobs}")
    wanted = _library_names() if entries is None else _with_repairs(entries)
    folder = default_folder() if cache else None
    options = Options(timeout, explain, None if folder is None else Cache(folder, timeout))
    reports: dict[int, Report] = {}
    told = 0
    abandoned: dict[Task, str] = {}
    while left := {number: entry for number, entry in enumerate(wanted) if number not in reports}:
        with TemporaryDirectory(prefix="deltaphi-") as claims:
            earlier = dict(abandoned)
            count = min(jobs or cores(), len(left))
            orders = _orders(list(left), count)
            works = [partial(_work, left, order, options, earlier, Path(claims)) for order in orders]
            current: dict[int, Task] = {}
            # A step has up to three attempts: an induction's base, the step itself, and its definedness.
            clock, processor = backstops(3 * timeout)
            events = isolated(works, clock, jobs=count, renew=True, processor_seconds=processor)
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
                    if progress is not None and not isinstance(event, Ended):
                        progress(len(reports), len(wanted))
                    while each is not None and told in reports:
                        each(reports[told])
                        told += 1
    if options.cache is not None:
        options.cache.trim()
    ordered = [reports[number] for number in range(len(wanted))]
    return Verification(
        tuple(report for report in ordered if isinstance(report, TheoremReport)),
        tuple(report for report in ordered if isinstance(report, ErratumReport)),
    )


def _library_names() -> Sequence[Entry | str]:
    """The names of the library's theorems, then of its errata. Workers parse them, and so share that too."""
    blocks = library().blocks
    return sorted(blocks, key=lambda name: blocks[name].head.keyword == "erratum")


def _with_repairs(entries: Sequence[Entry]) -> Sequence[Entry | str]:
    """The theorems and the repairs of the errata, then the errata. One with a `find` line is refused."""
    for outline in [entry.outline for entry in entries]:
        if outline.find is not None:
            cause = f"{outline.name} has constants to find; run 'deltaphi find {outline.path}'"
            raise InputError(f"{outline.path}:{outline.find.line}: {cause}")
    wanted = dict.fromkeys([*entries, *[entry.repair for entry in entries if entry.repair]])
    return sorted(wanted, key=lambda entry: entry.repair is not None)


def _orders(numbers: list[int], workers: int) -> list[list[int]]:
    """For each worker, the order in which it tries to claim blocks: a stretch of its own, then all backwards.

    Kernel theorems cannot pass between processes, so a worker proves for itself whatever its blocks cite.
    Neighbours cite the same theorems, so little is proved twice if they go to the same worker.
    """
    ends = [len(numbers) * worker // workers for worker in range(workers + 1)]
    return [numbers[start:end] + numbers[::-1] for start, end in pairwise(ends)]


def _work(
    entries: dict[int, Entry | str],
    order: list[int],
    options: Options,
    abandoned: dict[Task, str],
    claims: Path,
    send: Callable[[Task | tuple[int, Report]], None],
) -> None:
    """Examine each block that no worker has claimed yet. To claim one is to make a folder in `claims`."""
    examiner = Examiner(options, abandoned, send)
    for number in order:
        try:
            (claims / str(number)).mkdir()
        except FileExistsError:
            continue
        entry = entries[number]
        if isinstance(entry, str):
            entry = library().entry(entry)
        send((number, examiner.erratum(entry) if entry.repair else examiner.theorem(entry)))


def _prepare_folder(folder: Path, entries: Sequence[Entry] | None) -> None:
    """Make the folder of certificates, and refuse if a file of another kind would be overwritten."""
    if entries is None:
        names = [name for name, block in library().blocks.items() if block.head.keyword == "theorem"]
    elif any(entry.only for entry in entries):
        raise InputError("a single step has no certificate; name its theorem")
    else:
        names = [(entry.repair or entry).outline.name for entry in entries]
    make_folder(folder)
    for name in names:
        require_kind(folder / f"{name}.json", CERTIFICATE)


def _write_certificates(verification: Verification, folder: Path) -> tuple[Path, ...]:
    """Write each certificate, and return the stale files: those named for a theorem that now has none.

    A theorem without a certificate still reserves its file name, so no other theorem is written there.
    """
    seen: Counter[str] = Counter()
    stale = []
    for theorem in verification.theorems:
        # Two files may hold theorems of one name, and some file systems ignore letter case.
        seen[key := theorem.name.casefold()] += 1
        path = folder / f"{theorem.name}{f'~{seen[key]}' if seen[key] > 1 else ''}.json"
        if theorem.certificate is not None:
            require_kind(path, CERTIFICATE)
            write_whole(path, theorem.certificate)
        elif os.path.isfile(path):
            stale.append(path)
    return tuple(stale)
