"""Running `verify` again whenever one of its files is saved."""

import io
import os
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from functools import partial
from typing import NoReturn

from deltaphi.cli.editor.jobs import job
from deltaphi.proofs.library import verifying
from deltaphi.proofs.library.shelf import library, load
from deltaphi.reference.errors import InputError
from deltaphi.reference.processes import Ended

_POLL_SECONDS = 0.2


def watched_files(targets: Sequence[str]) -> list[str]:
    """The files behind these targets. One that does not exist is refused, as it is probably misspelt."""
    files = []
    for target in targets:
        source = target if os.path.exists(target) else target.partition("::")[0]
        if source not in library().blocks and os.path.isfile(source):
            files.append(source)
        elif source not in library().blocks and os.path.exists(source):
            raise InputError(f"{source}: --watch needs a plain file")
        else:
            load(target)
    if not files:
        raise InputError("--watch needs a proof file to watch, as in 'deltaphi verify --watch my.proof'")
    return list(dict.fromkeys(files))


def watch(files: Sequence[str], command: Callable[[], object]) -> NoReturn:
    """Run a command, and again after each change to the files, until Ctrl-C. A change ends a run at once."""
    while True:
        seen = _stamps(files)
        if _run(command, files, seen):
            _note(f"watching {', '.join(files)}; Ctrl-C stops")
        while _stamps(files) == seen:
            time.sleep(_POLL_SECONDS)
        time.sleep(_POLL_SECONDS / 2)  # An editor may save in several moves.
        _note(f"\nchanged at {time.strftime('%H:%M:%S')}; verifying again")


def _stamps(files: Sequence[str]) -> list[tuple[int, ...] | None]:
    """Something that differs after any of the files was written, replaced or removed."""
    stamps: list[tuple[int, ...] | None] = []
    for file in files:
        try:
            status = os.stat(file)
            stamps.append((status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino))
        except OSError:
            stamps.append(None)
    return stamps


def _run(command: Callable[[], object], files: Sequence[str], seen: object) -> bool:
    """Show what the command prints, as long as the files stay as they were seen. Says whether it ended."""
    with job(partial(_relayed, command), verifying.__name__) as news:
        while True:
            messages = news(_POLL_SECONDS)
            if _stamps(files) != seen:
                return False
            for message in messages:
                if not isinstance(message, Ended):
                    print(message, end="", flush=True)
                    continue
                if message.cause is not None:
                    _note(f"{message.trace or ''}error: there is no answer: {message.cause}")
                return True


class _Relay(io.StringIO):
    """A stream that sends its text at each flush, so that no report is shown in part."""

    def __init__(self, send: Callable[[str], None]) -> None:
        super().__init__()
        self._send = send

    def flush(self) -> None:
        self._send(self.getvalue())
        self.seek(0)
        self.truncate()


def _relayed(command: Callable[[], object], send: Callable[[str], None]) -> None:
    printed = _Relay(send)
    try:
        with redirect_stdout(printed):
            command()
        printed.flush()
    except InputError as error:
        _note(f"error: {error}")


def _note(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
