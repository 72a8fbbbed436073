"""The one rule for where a command may write: it replaces only a file of the kind that it is writing.

So `--trace jobs.csv` and `--plot paper.pdf` are refused, while running the same command twice is not.
"""

import os
import re
from pathlib import Path
from typing import NamedTuple

from deltaphi.reference.errors import InputError


class Kind(NamedTuple):
    """A kind of file that deltaphi writes: its name, its usual suffixes, and a pattern for how it begins."""

    name: str
    suffixes: tuple[str, ...]
    beginning: bytes


EXPORT_MARK = "Written by deltaphi export."  # In a comment on the first line of every exported file.

CERTIFICATE = Kind("a certificate", (".json",), rb'\{.*"format":\s*"deltaphi-certificate"')
RATIO_CERTIFICATE = Kind("a ratio's certificate", (".json",), rb'\{\s*"format":\s*"deltaphi-(best-)?ratio"')
INSTANCE = Kind(
    "an instance",
    (".json",),
    rb'\{(?!.*"(format|schedule)":).*"(setting|requests|jobs|sets|times|predictions|losses)":',
)
TRACE = Kind("a trace", (".csv", ".json"), rb'event,delta_alg,|\{"version": \d+, "events":')
VECTORS = Kind("a file of vectors", (".json",), rb'\{\s*"format":\s*"deltaphi-vectors"')
SCHEMA = Kind("the vectors' schema", (".json",), rb'\{.*"#/\$defs/Vectors"')
PROOF = Kind("a proof file", (".proof",), rb"(#[^\n]*\s*)*+(theorem|erratum)\s")
PAGE = Kind("a report", (".html", ".htm"), rb"<!doctype html>.*deltaphi</title>")
# Matplotlib names itself in a PNG and an SVG, and begins a PDF with bytes of its own.
PLOT = Kind(
    "a plot", (".svg", ".png", ".pdf"), rb"%PDF-[\d.]+\n%\xac\xdc \xab\xba|(\x89PNG|<\?xml).*Matplotlib"
)
LATEX = Kind("an export to LaTeX", (".tex",), f"% {EXPORT_MARK}".encode())
COQ = Kind("an export to Coq", (".v",), rf"(\(\*|#) {EXPORT_MARK}".encode())

_KNOWN_SUFFIXES = (
    ".bib .csv .gz .htm .html .ipynb .json .jsonl .md .mjs .pdf .png .proof .py .svg .swf .tex .toml .tsv .v"
)
_SOURCE_SUFFIXES = (".proof", ".tex", ".v")  # In these, even a few words may be somebody's work.
_PLACEHOLDER = re.compile(rb"[A-Za-z <>/.-]{1,60}")
_HEAD = 4000


def require_destination(path: Path | None, kind: Kind, *others: Path | None) -> None:
    """Refuse, before any work, a path that a file of this kind must not be written to. None is no path.

    `others` are the other files that the command reads or writes.
    """
    if path is None:
        return
    if os.path.isdir(path) or not os.path.isdir(path.parent):
        raise InputError(f"{path}: the output must name a file in a folder that exists")
    if any(other is not None and _is_same(path, other) for other in others):
        raise InputError(f"{path}: this would overwrite the input or another output; name another file")
    require_kind(path, kind)


def require_kind(path: Path, kind: Kind) -> None:
    """Refuse to write a file of this kind under another kind's suffix, or over a file of another kind."""
    suffix = path.suffix.lower()
    if suffix not in kind.suffixes and suffix in _KNOWN_SUFFIXES.split():
        advice = f"name a new file that ends in {kind.suffixes[0]}"
        raise InputError(f"{path}: {kind.name} must not be written to a {suffix} file; {advice}")
    if not os.path.isfile(path):
        return
    try:
        with path.open("rb") as file:
            head = file.read(_HEAD).strip()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    is_placeholder = (
        suffix in kind.suffixes and suffix not in _SOURCE_SUFFIXES and _PLACEHOLDER.fullmatch(head)
    )
    if head and not is_placeholder and not re.match(kind.beginning, head, re.DOTALL):
        advice = "name another output, or move this file away"
        raise InputError(f"{path}: this would overwrite a file that is not {kind.name}; {advice}")


def make_folder(folder: Path) -> None:
    """Make a folder and those above it, unless it exists."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot make the folder: {error.strerror}") from error


def _is_same(path: Path, other: Path) -> bool:
    if os.path.isfile(path) and os.path.isfile(other):
        return path.samefile(other)
    return not os.path.exists(path) and os.path.realpath(path) == os.path.realpath(other)
