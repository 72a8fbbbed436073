"""Reading and writing whole files, with errors that name the file."""

import errno
import os
from pathlib import Path

from deltaphi.reference.errors import InputError


def read_text(path: Path, limit: int) -> str:
    """Return the UTF-8 text of a file of at most `limit` bytes."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
        if len(data) > limit:
            raise InputError(f"{path}: the file is larger than the limit of {limit:,} bytes")
        return data.decode("utf-8-sig")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}: line {line} is not UTF-8 text; save the file as UTF-8") from error


def write_whole(path: Path, content: str | bytes) -> None:
    """Write a file so that a failure leaves an existing one as it was."""
    data = content.encode() if isinstance(content, str) else content
    try:
        if path.exists() and not path.is_file():
            # A device or a pipe must be written to, never replaced.
            path.write_bytes(data)
            return
        target = path.resolve()
        draft = target.with_name(f".{target.name[:40]}.{os.getpid()}.tmp")
        try:
            draft.write_bytes(data)
            if target.exists():
                # Renaming would pass over the old file's permissions, and then lose them.
                if not os.access(target, os.W_OK):
                    raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot write the file: {error.strerror}") from error
