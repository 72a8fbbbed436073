"""Taking items from the front of a LaTeX formula, and making tokens for them."""

from collections import deque
from collections.abc import Iterable

from lark import Token

from deltaphi.proofs.language.latex.items import Item
from deltaphi.proofs.language.scanner import FIXED

BRACKETS = ("(", "[", r"\{")
END = Item("end", "", 0)

Items = deque[Item]


def placed(at: Item, *pieces: str | list[Token]) -> list[Token]:
    """Tokens placed at an item. A string is a fixed spelling, a number or a name."""
    tokens: list[Token] = []
    for piece in pieces:
        if isinstance(piece, str):
            kind, value = FIXED.get(piece, ("NUMBER" if piece[0] in ".0123456789" else "NAME", piece))
            tokens.append(Token(kind, value, at.position))
        else:
            tokens += piece
    return tokens


def upcoming(items: Items) -> Item:
    """The next item, or `END`."""
    return items[0] if items else END


def is_mark(item: Item, text: str) -> bool:
    """Whether an item is this mark, such as `_` or `^`."""
    return item.kind == "mark" and item.text == text


def split(items: Iterable[Item], text: str) -> list[list[Item]]:
    """The runs of items between the signs that have this text."""
    parts: list[list[Item]] = [[]]
    for item in items:
        if item.text == text and item.kind not in ("word", "name"):
            parts.append([])
        else:
            parts[-1].append(item)
    return parts
