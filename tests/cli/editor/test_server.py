"""A real client talks to `deltaphi lsp` over its standard input and output."""

import asyncio
import os
import sys
from contextlib import nullcontext, suppress
from pathlib import Path
from unittest import mock

import pytest
from lsprotocol import types
from pygls.lsp.client import LanguageClient
from pygls.uris import to_fs_path

from deltaphi.cli import lsp
from deltaphi.cli.editor import server
from deltaphi.reference.errors import InputError
from deltaphi.reference.processes import DIED

FLIPPED = """\
theorem flipped
  given x > 1
  let y = 2x
  step wrong-way: y < x
  show x > 0
theorem cites
  integer a, b
  given a <= b
  show sum(i in a..b: f[i]) == f[a] + sum(i in a + 1..b: f[i]) by sum-first
"""
# True, and far beyond the prover, which is given an hour for it.
ENDLESS = """\
theorem fermat
  integer a, b, c, n
  given a >= 1 and b >= 1 and c >= 1 and n >= 3
  show a^n + b^n != c^n
"""
PATIENCE = 120  # Seconds after which the server is taken to hang.


class Editor:
    """A client with one file, which never exists on the disk."""

    def __init__(self, folder):
        self.scratch = folder / "scratch"
        self.scratch.mkdir()
        self.file = types.TextDocumentIdentifier((folder / "my file.proof").as_uri())
        self.runner, self.version, self.published = asyncio.Runner(), 0, []
        self.runner.run(self._start())

    async def _start(self):
        self.client = LanguageClient("test", "1")
        self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda news: self.published.append(news))
        command = (sys.executable, "-m", "deltaphi.cli", "lsp", "--stdio", "--timeout", "3600")
        await self.client.start_io(*command, env=os.environ | {"TMPDIR": str(self.scratch)})
        general = types.GeneralClientCapabilities(position_encodings=["utf-8", "utf-16"])
        answer = await self.client.initialize_async(
            types.InitializeParams(types.ClientCapabilities(general=general))
        )
        self.capabilities = answer.capabilities
        self.client.initialized(types.InitializedParams())
        self.client.text_document_did_open(
            types.DidOpenTextDocumentParams(types.TextDocumentItem(self.file.uri, "deltaphi", 0, ""))
        )

    def type(self, text):
        self.version += 1
        file = types.VersionedTextDocumentIdentifier(version=self.version, uri=self.file.uri)
        change = types.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(file, [change]))

    def wait(self, condition):
        async def poll():
            while not condition():
                await asyncio.sleep(0.02)

        self.runner.run(asyncio.wait_for(poll(), PATIENCE))

    def diagnostics(self, text):
        """What is shown once the server is done with a new text."""
        self.type(text)
        self.wait(
            lambda: (
                self.published
                and self.published[-1].version == self.version
                and all(one.code != "checking" for one in self.published[-1].diagnostics)
            )
        )
        return list(self.published[-1].diagnostics)

    def ask(self, method, kind, line, column):
        async def request():
            params = kind(text_document=self.file, position=types.Position(line, column))
            return await self.client.protocol.send_request_async(method, params)

        return self.runner.run(asyncio.wait_for(request(), PATIENCE))

    def hover(self, line, column):
        return self.ask(types.TEXT_DOCUMENT_HOVER, types.HoverParams, line, column).contents.value

    async def leave(self):
        await self.client.shutdown_async(None)
        self.client.exit(None)
        await self.client.stop()


@pytest.fixture(scope="module")
def editor(tmp_path_factory):
    started = Editor(tmp_path_factory.mktemp("editor"))
    yield started
    started.runner.run(asyncio.wait_for(started.leave(), PATIENCE))
    started.runner.close()
    assert list(started.scratch.iterdir()) == []


def test_a_refuted_step_is_an_error_until_it_is_mended(editor):
    (error,) = editor.diagnostics(FLIPPED)
    assert (error.severity, error.code, str(error.range)) == (1, "refuted", "3:2-3:23")
    assert error.message.startswith("false at x = ")
    assert "```deltaphi\n2*x < x\n```" in editor.hover(3, 20)
    assert editor.hover(3, 20).endswith("Verdict: refuted")
    assert editor.hover(3, 18).startswith("```deltaphi\nlet y = 2x\n```")
    assert "theorem sum-first\n  integer a, b\n  given" in editor.hover(8, 70)
    assert editor.diagnostics(FLIPPED.replace("y < x", "y > x")) == []


def test_a_fault_in_the_text_is_placed_in_utf16_units(editor):
    (error,) = editor.diagnostics("theorem t\r\n  # \u2028 .\r\n  show 𝑥 + 𝑥 >= ?\r\n")
    assert editor.capabilities.position_encoding == "utf-16"
    assert (error.severity, error.code, str(error.range)) == (1, "input", "2:18-2:19")


def test_names_complete_and_lead_to_their_definitions(editor):
    editor.type(FLIPPED.replace("x > 0", "y > 0 by wrong-"))
    first = editor.ask(types.TEXT_DOCUMENT_COMPLETION, types.CompletionParams, 4, 22)[0]
    assert (first.label, str(first.text_edit.range)) == ("wrong-way", "4:16-4:22")
    own = editor.ask(types.TEXT_DOCUMENT_DEFINITION, types.DefinitionParams, 4, 7)
    assert (own.uri, str(own.range)) == (editor.file.uri, "2:6-2:7")
    cited = editor.ask(types.TEXT_DOCUMENT_DEFINITION, types.DefinitionParams, 8, 70)
    rows = Path(to_fs_path(cited.uri)).read_text().split("\n")
    assert rows[cited.range.start.line] == "theorem sum-first"


def descendants(process, generation):
    if generation == 0:
        return [process]
    lists = Path(f"/proc/{process}/task").glob("*/children")
    with suppress(OSError):
        children = [child for listed in lists for child in listed.read_text().split()]
        return [found for child in children for found in descendants(child, generation - 1)]
    return []


def is_running(process):
    with suppress(OSError):
        return Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    return False


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_an_edit_kills_the_old_work_and_takes_down_its_results(editor):
    editor.type(FLIPPED.partition("theorem cites")[0] + ENDLESS)
    editor.wait(
        lambda: editor.published and any(d.code == "refuted" for d in editor.published[-1].diagnostics)
    )
    root, working = editor.client._server.pid, []
    # The server has a nursery, which has the job, which has the provers.
    editor.wait(lambda: working.extend(descendants(root, 3)) or working)
    working += descendants(root, 2)
    assert editor.diagnostics("theorem t\n  show 1 < 2\n") == []
    editor.wait(lambda: not any(map(is_running, working)))
    versions = [news.version for news in editor.published]
    assert versions == sorted(versions)
    latest = [d.code for news in editor.published if news.version == editor.version for d in news.diagnostics]
    assert set(latest) == {"checking"}


def test_a_text_whose_job_died_is_never_left_looking_proved():
    async def published():
        draft, said = server.Draft("untitled:1", "theorem t\n  show 1 < 2", 1), []
        await draft.check(5.0, lambda draft: said.extend(draft.remarks()))
        return said

    with mock.patch.object(server, "job", lambda *_: nullcontext(lambda _: [DIED])):
        (warning,) = asyncio.run(published())
    assert (warning.severity, warning.message) == (2, f"not checked: {DIED.cause}")


def test_without_pygls_the_command_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pygls", None)
    with pytest.raises(InputError, match=r"needs pygls.*\[editor\]"):
        lsp.lsp()
