"""Putting a Coq project into a folder.

For each certificate, `NAME.v` states what it proves, and `certificates/NAME_certificate.v` holds its
inferences. `checker/` is the same in every project.
"""

from collections.abc import Sequence
from pathlib import Path

from deltaphi.proofs.certificates.export.coq.modules import Module
from deltaphi.proofs.certificates.export.coq.names import file_stems
from deltaphi.reference.destinations import COQ, EXPORT_MARK, make_folder, require_kind
from deltaphi.reference.errors import InputError
from deltaphi.reference.files import write_whole

_CHECKER = Path(__file__).with_name("checker")


def require_ours(folder: Path) -> None:
    """Refuse a file, or the folder of a Coq project that someone else wrote."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: this is a file, and a Coq project needs a folder")
    require_kind(folder / "_CoqProject", COQ)


def write(folder: Path, modules: Sequence[tuple[str, Module]]) -> list[Path]:
    """Write a project of modules, each with a name for its files. Gives the files of their statements."""
    sources = {
        f"checker/{path.name}": path.read_text(encoding="utf-8") for path in sorted(_CHECKER.glob("*.v"))
    }
    stems = file_stems([name for name, _ in modules])
    for stem, (_, module) in zip(stems, modules, strict=True):
        sources[f"certificates/{stem}_certificate.v"] = module.inferences()
        sources[f"{stem}.v"] = module.statements(f"{stem}_certificate")
    texts = {folder / name: f"(* {EXPORT_MARK} *)\n{text}" for name, text in sources.items()}
    texts[folder / "_CoqProject"] = "\n".join([f"# {EXPORT_MARK}", "-Q . Deltaphi", *sources, ""])
    for path in texts:
        require_kind(path, COQ)
    for path, text in texts.items():
        # A file that has not changed keeps its time, so that `make` does not check it again.
        if not path.is_file() or path.read_bytes() != text.encode():
            make_folder(path.parent)
            write_whole(path, text)
    return [folder / f"{stem}.v" for stem in stems]
