"""Checking a stored certificate, with no prover."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from deltaphi.proofs.kernel.certificate import check_file
from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.kernel.printing import show_statement
from deltaphi.proofs.kernel.statement import Statement
from deltaphi.reference.errors import InputError


@dataclass(frozen=True)
class Recheck:
    """The statements that a certificate proves, the main one last, or else why it was rejected."""

    statements: tuple[Statement, ...] = ()
    cause: str | None = None
    path: Path | None = None

    def __bool__(self) -> bool:
        """Whether it was accepted, so that `assert recheck(...)` can fail."""
        return self.accepted

    @property
    def accepted(self) -> bool:
        """Whether the kernel accepted the certificate."""
        return bool(self.statements)

    @property
    def text(self) -> str | None:
        """The main statement, as the kernel prints it."""
        return show_statement(self.statements[-1]) if self.statements else None

    def to_json(self) -> dict[str, Any]:
        """The certificate as `deltaphi recheck --json` lists it."""
        found = {
            "file": str(self.path),
            "accepted": self.accepted,
            "cause": self.cause,
            "statement": self.text,
        }
        return found | {"claims": [statement.name for statement in self.statements]}


def recheck(path: str | Path) -> Recheck:
    """Have the kernel check the certificate in a file. Raises `InputError` if the file cannot be read."""
    try:
        return Recheck(tuple(check_file(Path(path))), path=Path(path))
    except Rejected as error:
        return Recheck(cause=str(error), path=Path(path))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
