"""Telling the files of an earlier export from a user's own, which are never replaced."""

from pathlib import Path

from deltaphi.reference.errors import InputError

MARK = "Written by deltaphi export."  # In a comment on the first line of every file.


def earlier_export(path: Path) -> bytes | None:
    """What an earlier export wrote to this file, if it exists. Refuses a file of any other origin."""
    try:
        content = path.read_bytes() if path.is_file() else None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    if content and MARK.encode() not in content.partition(b"\n")[0]:
        raise InputError(
            f"{path}: deltaphi did not write this file, and will not replace it; name another output"
        )
    return content
