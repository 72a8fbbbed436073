"""The parser's tables, kept beside Python's bytecode, since building one is a quarter of a small `check`.

A table decides how text is read, so it is trusted as the bytecode is. That is why it does not lie in the
user's cache folder, of which nothing is trusted.
"""

import io
import sys
import zlib
from collections.abc import Iterable
from contextlib import suppress
from importlib.util import cache_from_source
from pathlib import Path

import lark
from lark import Lark, Token
from lark.lexer import Lexer

from deltaphi.reference.errors import InputError
from deltaphi.reference.files import write_whole


class _Fed(Lexer):
    """Stands in for a lexer, since tokens are fed to the parser one at a time."""

    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, *_: object) -> Iterable[Token]:  # type: ignore[override]
        return ()


def parser_for(grammar: Path, start: str) -> Lark:
    """The parser for a start symbol of a grammar. Its table is built anew unless a current one was kept."""
    text = grammar.read_text(encoding="utf-8")
    options = {"parser": "lalr", "lexer": _Fed, "start": start, "maybe_placeholders": False}
    origin = repr((lark.__version__, options, text)).encode()
    kept = Path(cache_from_source(grammar)).with_suffix(f".{start}")
    with suppress(OSError, zlib.error):  # zlib's checksum finds damage.
        if (data := zlib.decompress(kept.read_bytes())).startswith(origin):
            return Lark.load(io.BytesIO(data.removeprefix(origin)))
    parser = Lark(text, **options)
    if not sys.dont_write_bytecode:
        parser.save(table := io.BytesIO())
        with suppress(InputError):  # The folder may be read-only.
            write_whole(kept, zlib.compress(origin + table.getvalue(), 1))
    return parser
