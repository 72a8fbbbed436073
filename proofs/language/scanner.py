"""Cutting text into tokens. Most keywords count as such only where the parser can take them."""

import re
import unicodedata
from collections.abc import Callable, Container, Iterator

from lark import Token

from deltaphi.proofs.kernel.terms import FUNCTIONS
from deltaphi.proofs.language.source import MAX_NAME_LENGTH, Source

FUNCTION_NAMES = (*FUNCTIONS, "ln", "min", "max")
# The name of a step or a theorem.
LABEL = re.compile(r"\w(?:[\w']|-(?=\w)|(?<=\d)\.(?=\d))*")
NUMBER = r"(?:[0-9]+(?:\.(?!\.)[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"

# Each kind of token, with its meanings and the ways to write them.
_SPELLINGS = {
    "SIGN": {"+": "+", "-": "- − – ‐ ‑"},
    "TIMES": {"*": "* × ∗", "·": "· ⋅ ∙", "/": "/ ÷ ∕ ⁄"},
    "_POWER": {"^": "^ **"},
    "RELATION": {"<": "<", "<=": "<= ≤ ⩽ ≦", "==": "==", "!=": "!= ≠", ">=": ">= ≥ ⩾ ≧", ">": ">"},
    "ROOT": {"sqrt": "√"},
    "FLOOR": {"floor": "⌊"},
    "CEIL": {"ceil": "⌈"},
    "_END_FLOOR": {"⌋": "⌋"},
    "_END_CEIL": {"⌉": "⌉"},
    "IMPLIES": {"implies": "implies ⇒ ⟹ → ⟶ => ==> ->"},
    "IFF": {"iff": "⇔ ⟺ ↔ <=> <->"},
    "_OR": {"or": "or ∨"},
    "_AND": {"and": "and ∧ &&"},
    "NOT": {"not": "not ¬"},
    "QUANTIFIER": {"forall": "forall ∀", "exists": "exists ∃"},
    "TRUTH": {"true": "true", "false": "false"},
    "IF": {"if": "if"},
    "_THEN": {"then": "then"},
    "_ELSE": {"else": "else"},
    "IN": {"in": "∈"},
    "INFINITY": {"∞": "∞"},
    "BAR": {"abs": "| ∣", "norm": "‖ ∥"},
    "_OPEN_ANGLE": {"<": "⟨ 〈"},
    "_CLOSE_ANGLE": {">": "⟩ 〉"},
    "GRADIENT": {"grad": "∇"},
    "_DOTS": {"..": ".. ... … ⋯"},
    "_OPEN_SET": {"{": "{"},
    "_CLOSE_SET": {"}": "}"},
    "_OPEN": {"(": "("},
    "_CLOSE": {")": ")"},
    "_OPEN_INDEX": {"[": "["},
    "_CLOSE_INDEX": {"]": "]"},
    "_COMMA": {",": ","},
    "_COLON": {":": ":"},
    "_EQUALS": {"=": "= := ≔"},
}
FIXED = {
    spelling: (kind, meaning)
    for kind, meanings in _SPELLINGS.items()
    for meaning, spellings in meanings.items()
    for spelling in spellings.split()
}
# Words that are plain names elsewhere, each with its kind and what must follow it.
_CONTEXTUAL = {
    **dict.fromkeys(("integer", "real"), ("SORT", re.compile(r"\s+(?!in\b)\w"))),
    **{word: (kind, re.compile("")) for word, kind in (("in", "IN"), ("on", "_ON"), ("by", "BY"))},
}
OPENERS = (
    "_OPEN",
    "_OPEN_INDEX",
    "_OPEN_SET",
    "OPEN_FENCE",
    "FLOOR",
    "CEIL",
    "_RAISE",
    "_OPEN_ANGLE",
    "MODULO",
)
CLOSERS = (
    "_CLOSE",
    "_CLOSE_INDEX",
    "_CLOSE_SET",
    "_CLOSE_FENCE",
    "_END_FLOOR",
    "_END_CEIL",
    "_LOWER",
    "_CLOSE_ANGLE",
)
HINT_WORDS = ("summing", "induction", "cases", "witness")
_ORDER = re.compile(r"(?<=[|∣‖∥])(?:_([0-9]+|[A-Za-z]+|∞)|([₁₂ₚ]))")  # That of a norm.
_SLASH = "\u0338"
_SPACE = re.compile(r"[\s\u200b\ufeff]*")
_PLAIN = re.compile(
    rf"([A-Za-z_][A-Za-z0-9_]*)|({NUMBER})|{_SLASH}[=<>≤≥∈≡]|[=<>≤≥∈≡]{_SLASH}"
    r"|\*\*|<[=-]>|==?>|->|&&|[<>=!:]=|\.\.\.?|.",
    re.DOTALL,
)


def normalise(text: str) -> str:
    """The form in which names are compared."""
    return unicodedata.normalize("NFKC", text)


def spelling(text: str) -> str:
    """A variable's name after NFKC, but for ℓ, which stays apart from l. The increment sign is a delta."""
    return "ℓ".join(map(normalise, text.replace("∆", "Δ").split("ℓ")))


def unslashed(text: str) -> str | None:
    """The sign that is struck through in one such as ≰ or ∉. A PDF gives the slash apart, on either side."""
    parts = unicodedata.normalize("NFD", text)
    return (parts.replace(_SLASH, "") or None) if _SLASH in parts else None


def ends_operand(token: Token) -> bool:
    """Whether a term can end with this token."""
    return token.type in ("NUMBER", "NAME", "TRUTH", "INFINITY", "QUALITY", *CLOSERS)


def is_raised(character: str) -> bool:
    """Whether a character is a superscript."""
    return unicodedata.decomposition(character).startswith("<super>")


def is_lowered(character: str) -> bool:
    """Whether a character is a subscript."""
    return unicodedata.decomposition(character).startswith("<sub>")


def words_of(text: str) -> set[str]:
    """Every run of letters and digits in a text. Any of them may be a name."""
    return set(re.findall(r"\w+", normalise("".join(f" {c} " if is_raised(c) else c for c in text))))


def _continues_name(character: str) -> bool:
    # Unicode lets a name hold the middle dot, and NFKC would turn x² into x2.
    plain = spelling(character)
    return f"a{plain}".isidentifier() and {"·", _SLASH}.isdisjoint(plain) and not is_raised(character)


def _run_end(text: str, position: int, end: int, belongs: Callable[[str], bool]) -> int:
    while position < end and belongs(text[position]):
        position += 1
    return position


def scan(source: Source, start: int, end: int, accepted: Callable[[], Container[str]]) -> Iterator[Token]:
    """The tokens between two positions. `accepted` gives the kinds that the parser can take next."""
    text, position = source.text, start
    while (space := _SPACE.match(text, position, end)) and (found := _PLAIN.match(text, space.end(), end)):
        start, position = found.span()
        word = found.group()
        if order := _ORDER.match(text, start, end):
            yield Token("_BELOW", "_", start, end_pos=start)
            position, word = order.end(), normalise(order[1] or order[2])
            kind = "NUMBER" if word.isdigit() else "INFINITY" if word == "∞" else "NAME"
        elif "LABEL" in accepted() and (label := LABEL.match(text, start, end)):
            position, word = label.end(), normalise(label.group())
            kind = word.upper() if word in HINT_WORDS else "LABEL"
        elif found.lastindex == 2:
            kind = "NUMBER"
        elif found.lastindex == 1 or (_continues_name(word[0]) and spelling(word).isidentifier()):
            if not text[start : position + 1].isascii():
                position = _run_end(text, position, end, _continues_name)
                word = spelling(text[start:position])
            if len(word) > MAX_NAME_LENGTH:
                raise source.error(start, f"a name is longer than the limit of {MAX_NAME_LENGTH} characters")
            kind, follower = _CONTEXTUAL.get(word, ("", None))
            if not (follower and kind in accepted() and follower.match(text, position, end)):
                kind, word = FIXED.get(word, ("NAME", word))
        elif word in FIXED:
            kind, word = FIXED[word]
        elif sign := unslashed(word):
            yield Token("NOT", "not", start, end_pos=position)
            kind, word = FIXED.get(sign, ("UNKNOWN", sign))
        elif is_raised(word):
            position = _run_end(text, position, end, is_raised)
            yield from _superscript(source, start, position)
            continue
        elif is_lowered(word):
            raise source.error(start, "a subscript can only be part of a name; write an index as in x[t + 1]")
        elif re.fullmatch("[0-9]+⁄[1-9][0-9]*", normalise(word)):
            kind, word = "NUMBER", normalise(word).replace("⁄", "/")
        else:
            kind, word = FIXED.get(normalise(word), ("UNKNOWN", word))
        yield Token(kind, word, start, end_pos=position)


def _superscript(source: Source, start: int, end: int) -> Iterator[Token]:
    lowered = normalise(source.text[start:end])
    if len(lowered) != end - start or re.search(r"[^\W\d]\w", lowered):
        raise source.error(start, "this superscript is ambiguous; write it with ^ and *, as in x^(2*n)")
    if re.fullmatch(r"\([^()]*\)", lowered):
        raise source.error(start, "a superscript in brackets may be an index or a power; write x[t] or x^t")
    yield Token("_RAISE", source.text[start], start, end_pos=start)
    for token in scan(Source(source.name, lowered), 0, len(lowered), tuple):
        first, last = (start + (at or 0) for at in (token.start_pos, token.end_pos))
        yield Token(token.type, token.value, first, end_pos=last)
    yield Token("_LOWER", source.text[end - 1], end - 1, end_pos=end)
