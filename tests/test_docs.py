"""The manual's commands print what it shows, its Python runs, and its links and names lead somewhere."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from deltaphi.proofs.library.shelf import library

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\(([^):\s]+)\)")
PROGRESS = re.compile(r"(?!error)[\w ,-]+: [\d,]+\b.*")


def label(page):
    return str(page.relative_to(ROOT))


def runnable(page):
    return [(kind, text) for kind, text in BLOCK.findall(page.read_text()) if kind in ("console", "python")]


def matches(shown, printed):
    """Whether the lines agree, where a line `...` stands for any lines."""
    pattern = "".join(
        "(?:.*\n)*?" if line.strip() == "..." else re.escape(line.rstrip()) + "\n" for line in shown
    )
    return re.fullmatch(pattern, "".join(line.rstrip() + "\n" for line in printed)) is not None


def test_a_wrong_output_does_not_match():
    assert matches(["a", "...", "d"], ["a", "b", "c", "d"])
    assert not matches(["a", "...", "d"], ["a", "b", "c"])
    assert not matches(["a"], ["a", "b"])


@pytest.mark.parametrize("page", [page for page in PAGES if runnable(page)], ids=label)
def test_the_examples_of_a_page_run_as_shown(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    options = {"cwd": tmp_path, "env": os.environ | {"PATH": path}, "capture_output": True, "text": True}
    for kind, text in runnable(page):
        if kind == "python":
            done = subprocess.run([sys.executable, "-c", text], check=False, **options)
            assert done.returncode == 0, f"{text}\n{done.stderr}"
            continue
        for command, shown in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
            done = subprocess.run(command, shell=True, check=False, **options)
            # Progress depends on the machine's speed.
            messages = [line for line in done.stderr.splitlines() if not PROGRESS.fullmatch(line)]
            printed = [*done.stdout.splitlines(), *messages]
            assert matches(shown.splitlines(), printed), "\n".join([f"$ {command}", *printed])


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=label)
def test_the_links_of_a_page_lead_to_files_and_headings(page):
    for target, _, anchor in (link.partition("#") for link in LINK.findall(BLOCK.sub("", page.read_text()))):
        path = page.parent / target if target else page
        assert path.exists() and (not anchor or anchor in anchors(path)), f"{target}#{anchor}"


def test_the_table_of_statements_names_blocks_that_are_in_the_files_it_links():
    cited = re.findall(
        r"\[`([^`]+)`\]\(\.\./proofs/library/theorems/\w+/([^)]+)\)",
        (ROOT / "docs/statements.md").read_text(),
    )
    assert len(cited) > 30
    assert [(name, library().entry(name).outline.path.name) for name, _ in cited] == cited
