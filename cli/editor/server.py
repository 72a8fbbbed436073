"""The language server. Each version of a file is a `Draft`, and a new one cancels the work on the last."""

import asyncio
from collections.abc import Callable, Generator
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method
from pygls.uris import to_fs_path

from deltaphi import __version__
from deltaphi.cli.editor import checking, hovering
from deltaphi.cli.editor.checking import Checked, Parsed, Remark, Severity
from deltaphi.cli.editor.jobs import job
from deltaphi.cli.editor.navigation import Navigator
from deltaphi.cli.editor.text import Span, Text
from deltaphi.reference.processes import Ended

_PAUSE_SECONDS = 0.2  # Work begins when the typing has stopped for so long.
_POLL_SECONDS = 0.03
_KINDS = {
    "theorem": types.CompletionItemKind.Module,
    **dict.fromkeys(("given", "trust", "step"), types.CompletionItemKind.Reference),
}


class Draft:
    """One version of a file, and what is known of it so far."""

    def __init__(self, uri: str, written: str, version: int | None) -> None:
        self.uri, self.version, self.text = uri, version, Text(written)
        self.path = Path(to_fs_path(uri) or "<text>")
        self.parsed = Parsed({}, [], {"": Span(0, 0)})  # Until it is parsed, the file waits as a whole.
        self.is_parsed = asyncio.Event()
        self._checked: dict[str, Checked] = {}
        self._stopped: str | None = None

    @cached_property
    def navigator(self) -> Navigator:
        """The names of this text."""
        return Navigator(self.text, self.path)

    def verdict(self, line: int) -> str | None:
        """The verdict on the step or the theorem at a line, once there is one."""
        return next((c.verdicts[line] for c in self._checked.values() if line in c.verdicts), None)

    def remarks(self) -> list[Remark]:
        """All that there is to say. A block that is not done says so, lest silence be taken for a proof."""
        remarks = [*self.parsed.remarks, *[r for checked in self._checked.values() for r in checked.remarks]]
        for name, span in self.parsed.waiting.items():
            if name in self._checked and self._checked[name].final:
                continue
            if self._stopped is None:
                remarks.append(Remark(span, Severity.HINT, "checking", "being checked"))
            else:
                remarks.append(Remark(span, Severity.WARNING, "unchecked", f"not checked: {self._stopped}"))
        return sorted(remarks)

    async def check(self, timeout: float, publish: Callable[["Draft"], None]) -> None:
        """Check the text, and publish after each piece of news. Cancelling this kills the processes."""
        await asyncio.sleep(_PAUSE_SECONDS)
        try:
            with job(partial(checking.check, self.text, self.path, timeout), checking.__name__) as news:
                while self._stopped is None:
                    await asyncio.sleep(_POLL_SECONDS)
                    before = self.remarks() if (messages := news(0)) else None
                    for message in messages:
                        self._hear(message)
                    if messages and self.remarks() != before:
                        publish(self)
        except OSError as error:  # No process could be started, or no temporary folder made.
            self._hear(Ended(str(error)))
            publish(self)

    def _hear(self, message: Parsed | Checked | Ended) -> None:
        if isinstance(message, Parsed):
            self.parsed = message
        elif isinstance(message, Checked):
            self._checked[message.name] = message
        else:
            self._stopped = message.cause or "no verdict came"
        self.is_parsed.set()


class _Protocol(LanguageServerProtocol):
    @lsp_method(types.INITIALIZE)
    def lsp_initialize(self, params: types.InitializeParams) -> Generator[Any, Any, types.InitializeResult]:
        """Settle on UTF-16, which every client must offer, whatever this one prefers."""
        if params.capabilities.general is not None:
            params.capabilities.general.position_encodings = [types.PositionEncodingKind.Utf16]
        result: types.InitializeResult = yield from super().lsp_initialize(params)
        return result


class Server:
    """Answers an editor on the standard input and output. `timeout` is the seconds for each step."""

    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._drafts: dict[str, Draft] = {}
        self._tasks: dict[str, asyncio.Task[None]] = {}
        # Whole texts, because pygls would apply a change by Python's line breaks, which include U+2028.
        whole = types.TextDocumentSyncKind.Full
        self._lsp = LanguageServer("deltaphi", __version__, whole, protocol_cls=_Protocol)
        handlers: dict[str, Callable[[Any], object]] = {
            types.TEXT_DOCUMENT_DID_OPEN: self._edited,
            types.TEXT_DOCUMENT_DID_CHANGE: self._edited,
            types.TEXT_DOCUMENT_DID_CLOSE: self._closed,
            types.TEXT_DOCUMENT_HOVER: self._hover,
            types.TEXT_DOCUMENT_COMPLETION: self._complete,
            types.TEXT_DOCUMENT_DEFINITION: self._definition,
        }
        for method, handler in handlers.items():
            self._lsp.feature(method)(partial(handler))  # pygls sets attributes, which a method cannot take.

    def run(self) -> None:
        """Serve until the editor says `exit`, or closes the input."""
        self._lsp.start_io()

    def _edited(self, params: types.DidOpenTextDocumentParams | types.DidChangeTextDocumentParams) -> None:
        uri = params.text_document.uri
        self._forget(uri)
        written = self._lsp.workspace.get_text_document(uri).source
        draft = self._drafts[uri] = Draft(uri, written, params.text_document.version)
        self._publish(draft)  # This takes down what was said of the old text.
        self._tasks[uri] = asyncio.create_task(draft.check(self._timeout, self._publish))

    def _closed(self, params: types.DidCloseTextDocumentParams) -> None:
        self._forget(uri := params.text_document.uri)
        self._lsp.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))

    def _forget(self, uri: str) -> None:
        if uri in self._drafts:
            self._tasks.pop(uri).cancel()
            self._drafts.pop(uri).is_parsed.set()

    def _publish(self, draft: Draft) -> None:
        diagnostics = [
            types.Diagnostic(
                _range(draft.text, span),
                message,
                severity=types.DiagnosticSeverity(severity),
                code=str(code),
                source="deltaphi",
            )
            for span, severity, code, message in draft.remarks()
        ]
        self._lsp.text_document_publish_diagnostics(
            types.PublishDiagnosticsParams(draft.uri, diagnostics, draft.version)
        )

    async def _hover(self, params: types.HoverParams) -> types.Hover | None:
        if (draft := self._drafts.get(params.text_document.uri)) is None:
            return None
        await draft.is_parsed.wait()
        offset = draft.text.offset(params.position.line, params.position.character)
        found = draft.navigator.line_at(offset)
        if self._drafts.get(draft.uri) is not draft or found is None or draft.navigator.is_comment(offset):
            return None
        if offset > (line := found[1]).end:
            return None
        span, paragraphs = Span(line.position, line.end), []
        if (named := draft.navigator.definition(offset)) and named[1].line is not line:
            span, paragraphs = named[0], hovering.meaning(named[1])
        if not (named and draft.navigator.is_citation(named[0])):
            if reading := draft.parsed.readings.get(line.number):
                paragraphs += hovering.how_read(reading)
            if verdict := draft.verdict(line.number):
                paragraphs.append(f"Verdict: {hovering.escaped(verdict)}")
        return types.Hover(_markdown(paragraphs), _range(draft.text, span)) if paragraphs else None

    def _complete(self, params: types.CompletionParams) -> list[types.CompletionItem]:
        if (draft := self._drafts.get(params.text_document.uri)) is None:
            return []
        choices = draft.navigator.choices(draft.text.offset(params.position.line, params.position.character))
        kinds = types.CompletionItemKind
        items = [
            types.CompletionItem(
                name.word,
                kind=_KINDS.get(name.line.keyword, kinds.Variable),
                detail=name.line.keyword,
                documentation=_markdown(hovering.meaning(name)),
            )
            for name in choices.names
        ]
        items += [types.CompletionItem(word, kind=kinds.Variable) for word in choices.variables]
        items += [types.CompletionItem(word, kind=kinds.Keyword) for word in choices.keywords]
        for place, item in enumerate(items):
            # An editor's own idea of a word may stop at the hyphen in a name.
            item.text_edit = types.TextEdit(_range(draft.text, choices.span), item.label)
            item.sort_text = f"{place:05}"
        return items

    def _definition(self, params: types.DefinitionParams) -> types.Location | None:
        if (draft := self._drafts.get(params.text_document.uri)) is None:
            return None
        found = draft.navigator.definition(draft.text.offset(params.position.line, params.position.character))
        if found is None:
            return None
        _, block, _, span = found[1]
        if block in draft.navigator.blocks:
            return types.Location(draft.uri, _range(draft.text, span))
        return types.Location(block.path.resolve().as_uri(), _range(Text(block.source.text), span))


def _range(text: Text, span: Span) -> types.Range:
    return types.Range(types.Position(*text.position(span.start)), types.Position(*text.position(span.end)))


def _markdown(paragraphs: list[str]) -> types.MarkupContent:
    return types.MarkupContent(types.MarkupKind.Markdown, "\n\n".join(paragraphs))
