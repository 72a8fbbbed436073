"""Reading and writing whole files, with errors that name the file."""

import errno
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from deltaphi.reference.errors import InputError


class Kind(NamedTuple):
    """A kind of file that deltaphi writes: its name, its usual suffixes, and a pattern for how it begins."""

    name: str
    suffixes: tuple[str, ...]
    beginning: bytes


CERTIFICATE = Kind("a certificate", (".json",), rb'\s*\{.*"format":\s*"deltaphi-certificate"')
INSTANCE = Kind("an instance", (".json",), rb'\s*\{(?!.*"(format|events)":)')
PAGE = Kind("a web page", (".html", ".htm"), rb"(?i)\s*<(!doctype html|html)")
_OTHER_SUFFIXES = (
    ".bib .csv .gz .htm .html .ipynb .json .jsonl .md .mjs .pdf .png .proof .py .svg .swf .tex .toml .tsv .v"
)


def require_kind(path: Path, kind: Kind) -> None:
    """Refuse to write a file of this kind under another kind's suffix, or over a file of another kind."""
    suffix = path.suffix.lower()
    advice = f"name a new file that ends in {kind.suffixes[0]}"
    if suffix not in kind.suffixes and suffix in _OTHER_SUFFIXES.split():
        raise InputError(f"{path}: {kind.name} must not be written to a {suffix} file; {advice}")
    head = b""
    with suppress(OSError):  # Writing will say what is wrong.
        if path.is_file():
            with path.open("rb") as file:
                head = file.read(1000).strip()
    # Under the right suffix, text of no known form is taken for what an earlier run left.
    formless = suffix in kind.suffixes and not head.startswith((b"{", b"["))
    if head and not formless and not re.match(kind.beginning, head, re.DOTALL):
        raise InputError(f"{path}: this would overwrite a file that is not {kind.name}; {advice}")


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
