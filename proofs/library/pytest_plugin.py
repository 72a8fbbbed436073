"""The pytest plug-in: each step of a `*.proof` file is a test, and so is each erratum.

pytest imports this in every project that has deltaphi installed, so the rest is imported on first use.
"""

from __future__ import annotations

import math
import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from deltaphi.proofs.library.reports import TheoremReport, Verification
    from deltaphi.proofs.library.shelf import Entry

_CAVEAT = "proof caveat"
# Other tools use this suffix too. Our files have a line `theorem NAME`, or a line that begins `given`.
_OURS = re.compile(rb"(?im)^\W*((theorem|erratum)[ \t]+[^\s:]+:?[ \t\r]*(#.*)?$|given\s)")


def pytest_addoption(parser: pytest.Parser) -> None:
    """Add the setting `proof_timeout`."""
    parser.addini("proof_timeout", "Processor seconds for each step of a *.proof file.", default="5")


# Before version 7, pytest would refuse this hook, and run no test at all.
if hasattr(pytest, "version_tuple"):

    def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> ProofFile | None:
        """Collect proof files."""
        return ProofFile.from_parent(parent, path=file_path) if file_path.suffix == ".proof" else None


def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter) -> None:
    """List what the proofs that passed take on trust."""
    notes = [note for report in terminalreporter.getreports("passed") for note in report.user_properties]
    for caveat in dict.fromkeys(value for key, value in notes if key == _CAVEAT):
        terminalreporter.write_line(str(caveat))


def _seconds(config: pytest.Config) -> float:
    from deltaphi.reference.errors import InputError

    try:
        setting = config.getini("proof_timeout")
    except (TypeError, pytest.UsageError):
        # In a TOML table pytest takes only the declared type, and a string was always allowed.
        tables = tomllib.loads(Path(config.inipath or "").read_text(encoding="utf-8"))
        setting = (tables.get("pytest") or tables["tool"]["pytest"])["proof_timeout"]
    with suppress(ValueError):
        if 0 < float(str(setting)) < math.inf:
            return float(setting)
    raise InputError(f"proof_timeout must be a positive number of seconds, not {setting!r}")


class ProofFile(pytest.File):
    """A proof file. Its selected blocks are verified together, when the first of their tests runs."""

    def collect(self) -> Iterator[pytest.Item]:
        from deltaphi.proofs.language.outline import named_steps
        from deltaphi.proofs.library.shelf import load_file
        from deltaphi.reference.errors import InputError

        with suppress(OSError), self.path.open("rb") as file:
            beginning = file.read(1 << 20).replace(b"\0", b"")
            if not _OURS.search(beginning) and not self.session.isinitpath(self.path):
                pytest.skip(
                    f"{self.path.name} has no line 'theorem NAME', so it is not a deltaphi proof file"
                )
        try:
            self.seconds = _seconds(self.config)
            entries = load_file(self.path)
        except InputError as error:
            raise self.CollectError(str(error)) from None
        for entry in entries:
            outline = entry.outline
            if outline.find is not None:
                yield UnsolvedItem.from_parent(self, name=outline.name, entry=entry, line=outline.find.line)
                continue
            if entry.repair is not None:
                yield ErratumItem.from_parent(self, name=outline.name, entry=entry, line=outline.line)
                continue
            for name, step in sorted(named_steps(outline.steps), key=lambda pair: pair[1].line):
                yield StepItem.from_parent(self, name=f"{outline.name}::{name}", entry=entry, line=step.line)

    @cached_property
    def verification(self) -> Verification:
        """The verdicts on the blocks that have a selected test."""
        from deltaphi.proofs.library.verifying import verify_entries

        items = [item for item in self.session.items if isinstance(item, _Item) and item.parent is self]
        entries = [item.entry for item in items if not isinstance(item, UnsolvedItem)]
        return verify_entries(entries, timeout=self.seconds)


class _Item(pytest.Item):
    def __init__(self, *, parent: ProofFile, entry: Entry, line: int, **options: Any) -> None:
        super().__init__(parent=parent, **options)
        self.file, self.entry, self.line = parent, entry, line

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.line - 1, self.name

    def report(self, entry: Entry) -> TheoremReport:
        """The verdict on a theorem that this test rests on. Its caveats are kept for the summary."""
        place = (entry.outline.path, entry.outline.line)
        theorem = next(
            found for found in self.file.verification.theorems if (found.path, found.line) == place
        )
        caveats = [f"on trust in {theorem.name}: {trusted}" for trusted in theorem.assumptions]
        self.user_properties += [(_CAVEAT, caveat) for caveat in caveats]
        return theorem


class StepItem(_Item):
    """Passes if the step is proved. For `show`, the theorem must also have its cases."""

    def runtest(self) -> None:
        theorem = self.report(self.entry)
        step = next(step for step in theorem.steps if step.line == self.line)
        lacks_a_case = step.name == "show" and theorem.verdict == "unknown" and theorem.certificate
        if step.verdict == "vacuous" or lacks_a_case:
            pytest.fail(f"{theorem.verdict}: " + "\n".join(theorem.explanation), pytrace=False)
        if step.verdict != "proved":
            pytest.fail(f"{step.verdict}: " + "\n".join(step.explanation(self.path)), pytrace=False)


class UnsolvedItem(_Item):
    """Fails: a theorem with a `find` line claims nothing until its constants are filled in."""

    def runtest(self) -> None:
        pytest.fail(f"{self.name} has constants to find; run 'deltaphi find {self.path}'", pytrace=False)


class ErratumItem(_Item):
    """Passes if the statement is shown false or undefined, and its repair is proved."""

    def runtest(self) -> None:
        erratum = next(erratum for erratum in self.file.verification.errata if erratum.name == self.name)
        if not erratum.shown:
            pytest.fail(f"{erratum.verdict}: the erratum was not shown to fail", pytrace=False)
        if self.entry.repair and self.report(self.entry.repair).verdict != "proved":
            pytest.fail(f"its repair, {erratum.repair}, is not proved", pytrace=False)
