"""Writing theorems and certificates out, as a Coq project or as a LaTeX document."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from deltaphi.proofs.certificates.export.coq import folder
from deltaphi.proofs.certificates.export.coq.modules import Module
from deltaphi.proofs.kernel.limits import MAX_CERTIFICATE_BYTES, Rejected
from deltaphi.proofs.library.reports import Verification
from deltaphi.proofs.library.shelf import Entry, library, load
from deltaphi.proofs.library.verifying import verify_entries
from deltaphi.reference.destinations import LATEX, require_destination
from deltaphi.reference.errors import InputError
from deltaphi.reference.files import read_text, write_whole


@dataclass(frozen=True)
class Export:
    """The name of each theorem that was written, with its file, and the verdicts of verifying."""

    written: tuple[tuple[str, Path], ...]
    verification: Verification

    def to_json(self) -> dict[str, Any]:
        """The result as `deltaphi export --json` prints it."""
        written = [{"name": name, "file": str(path)} for name, path in self.written]
        return {"written": written, **self.verification.to_json()}


def export(
    *targets: str | Path,
    to: str,
    output: str | Path,
    timeout: float = 5.0,
    jobs: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Export:
    """Export theorems of the library, proof files and certificates; with none, the whole library.

    `to` is "coq", for which `output` is a folder, or "latex", for which it is a file. Theorems are verified
    first, as by `verify`. One that has no certificate is left out of a Coq project.
    """
    if to not in ("coq", "latex"):
        raise InputError(f"cannot export to {to!r}; choose coq or latex")
    targets = tuple(dict.fromkeys(targets or library().blocks))
    stored = [Path(target) for target in targets if _is_certificate(target)]
    entries = [entry for target in targets if not _is_certificate(target) for entry in load(target)]
    if any(entry.only for entry in entries):
        raise InputError("a single step cannot be exported; name its theorem")
    verify = partial(verify_entries, timeout=timeout, jobs=jobs, progress=progress)
    if to == "coq":
        return _to_coq(entries, stored, Path(output), verify)
    if stored:
        raise InputError(
            f"{stored[0]}: a certificate has no steps to write up; name its theorem or its proof file"
        )
    return _to_latex(entries, Path(output), verify)


def _is_certificate(target: str | Path) -> bool:
    """Whether the target is a file that is named like JSON, or begins like it."""
    path = Path(target)
    if target in library().blocks or not os.access(path, os.R_OK) or not path.is_file():
        return path.suffix == ".json"
    with path.open("rb") as file:
        return path.suffix == ".json" or file.read(1000).lstrip().startswith(b"{")


def _to_coq(
    entries: Sequence[Entry], stored: Sequence[Path], output: Path, verify: Callable[..., Verification]
) -> Export:
    folder.require_ours(output)
    modules = []
    for path in stored:
        try:
            modules.append((Module.of_certificate(read_text(path, MAX_CERTIFICATE_BYTES)), path))
        except Rejected as error:
            raise InputError(f"{path}: rejected: {error}") from None
    verification = verify(entries)
    modules += [
        (Module.of_certificate(theorem.certificate), theorem.path)
        for theorem in verification.theorems
        if theorem.certificate is not None
    ]
    # Every certificate of `check` has the name "claim", so its file's name tells it from the others.
    uses = Counter(module.name for module, _ in modules)
    named = [
        (path.stem if path in stored and uses[module.name] > 1 else module.name, module)
        for module, path in modules
    ]
    paths = folder.write(output, named) if named else []
    return Export(
        tuple((module.name, path) for (module, _), path in zip(modules, paths, strict=True)), verification
    )


def _to_latex(entries: Sequence[Entry], output: Path, verify: Callable[..., Verification]) -> Export:
    from deltaphi.proofs.certificates.export.latex.document import document

    require_destination(output, LATEX)
    # In this order, the blocks pair off with the reports.
    blocks = dict.fromkeys([*entries, *[entry.repair for entry in entries if entry.repair]])
    verification = verify(entries, explain=True)
    theorems = zip([entry for entry in blocks if not entry.repair], verification.theorems, strict=True)
    errata = zip([entry for entry in blocks if entry.repair], verification.errata, strict=True)
    write_whole(output, document(list(theorems), list(errata)))
    return Export(tuple((entry.outline.name, output) for entry in blocks), verification)
