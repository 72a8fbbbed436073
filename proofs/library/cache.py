"""Proofs kept from earlier runs, in the user's cache folder.

Nothing here is trusted. The kernel replays an entry, and checks it against the theorem and each of its steps
as they now stand. An entry that fails in any way is a miss.
"""

import json
import os
from contextlib import suppress
from dataclasses import fields, is_dataclass
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from deltaphi.proofs.certificates.writing import Written, replay, write
from deltaphi.proofs.kernel.limits import MAX_CERTIFICATE_BYTES
from deltaphi.proofs.kernel.statement import Statement, establish
from deltaphi.proofs.kernel.terms import Term, make
from deltaphi.proofs.language.outline import Outline, named_steps
from deltaphi.proofs.library.shelf import Entry
from deltaphi.proofs.prover.outlines.steps import Proof, StepProof
from deltaphi.reference.errors import InputError
from deltaphi.reference.files import read_text, write_whole

MAX_BYTES = 256 << 20
# The fields of a parsed block on which no proof depends.
_LAYOUT = ("line", "text", "comment", "path", "abbreviations", "examples", "glossary")


def default_folder() -> Path | None:
    """The folder that `DELTAPHI_CACHE` names, or else the user's. An empty value turns the cache off."""
    if (named := os.environ.get("DELTAPHI_CACHE")) is not None:
        return Path(named, "proofs") if named else None
    from platformdirs import user_cache_path

    return user_cache_path("deltaphi", appauthor=False) / "proofs"


class Recalled(NamedTuple):
    """A proof that the kernel has just replayed, and its certificate."""

    proof: Proof
    certificate: str


class Cache:
    """A file for each proved theorem, named by its text, the statements that it cites and the time limit."""

    def __init__(self, folder: Path, seconds: float) -> None:
        self._folder, self._setting = folder, f"{version('deltaphi')} {seconds}"

    def _path(self, entry: Entry) -> Path:
        cited = [(name, used.outline.statement) for name, used in entry.cited.items()]
        key = sha256(f"{self._setting} {_fingerprint((entry.outline, cited))}".encode()).hexdigest()
        return self._folder / f"{key[:40]}.json"

    def holds(self, entry: Entry) -> bool:
        """Whether a file is kept for a theorem. Only `recall` says whether it proves anything."""
        return os.path.isfile(self._path(entry))

    def recall(self, entry: Entry) -> Recalled | None:
        """The stored proof of a theorem, if there is one that proves it."""
        path = self._path(entry)
        try:
            found = _replayed(entry.outline, Written(*json.loads(read_text(path, 3 * MAX_CERTIFICATE_BYTES))))
        except Exception:  # A file can be damaged in more ways than the kernel names.
            return None
        with suppress(OSError):
            path.touch()
        return found

    def keep(self, entry: Entry, proof: Proof) -> None:
        """Store the proof of a proved theorem. A cache that cannot be written is no error."""
        results = {result.step.line: result for result in proof.steps}
        steps = [results[step.line] for _, step in named_steps(entry.outline.steps)]
        theorems = [theorem for theorem in (*[step.theorem for step in steps], proof.theorem) if theorem]
        local = [make("and", *step.context.given[len(entry.outline.given) :]) for step in steps]
        with suppress(OSError, InputError):
            self._folder.mkdir(parents=True, exist_ok=True)
            write_whole(self._path(entry), json.dumps(write(proof.certifiable, theorems, local)))

    def trim(self) -> None:
        """Delete the entries that were used longest ago, until the rest fit in `MAX_BYTES`."""
        with suppress(OSError):
            entries = [(path.stat(), path) for path in self._folder.glob("[0-9a-f]" * 40 + ".json")]
            total = 0
            for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
                if (total := total + status.st_size) > MAX_BYTES:
                    path.unlink()


def _fingerprint(part: object) -> str:
    """A text that differs wherever two parsed blocks do, apart from their layout."""
    if isinstance(part, Term):
        return str(part.serial)
    if is_dataclass(part):
        return _fingerprint(
            [getattr(part, field.name) for field in fields(part) if field.name not in _LAYOUT]
        )
    return f"({','.join(map(_fingerprint, part))})" if isinstance(part, list | tuple) else repr(part)


def _replayed(outline: Outline, written: Written) -> Recalled | None:
    """Have the kernel replay a stored proof and each of its steps. None if it proves another statement."""
    claims, (*theorems, whole), local = replay(written)
    if claims[-1][0] != outline.statement:
        return None
    given, results = [given.formula for given in outline.given], []
    for (name, step), theorem, assumed in zip(named_steps(outline.steps), theorems, local, strict=True):
        context = Statement(name, (*given, *assumed.args), (), step.formula)
        establish(context, theorem)
        results.append(StepProof(step, name, theorem, context, "", 0.0))
    results.sort(key=lambda result: result.step.line)
    return Recalled(Proof(whole, claims, results), written.certificate)
