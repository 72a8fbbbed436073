"""Running the grammar over tokens, and saying in words what was expected when it stops."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from lark import Lark, Token, Tree, UnexpectedToken
from lark.parsers.lalr_interactive_parser import InteractiveParser

from deltaphi.proofs.language.lists import is_formula, punctuated, rewrite
from deltaphi.proofs.language.scanner import scan
from deltaphi.proofs.language.shorthand import written_out
from deltaphi.proofs.language.source import Source
from deltaphi.proofs.language.tables import parser_for
from deltaphi.proofs.language.trees import Node, position
from deltaphi.reference.errors import InputError

_OPERANDS = ("NUMBER", "NAME", "_OPEN", "ROOT", "FLOOR", "CEIL")
_NO_ANGLE = re.compile("[=<]<[^,]*$")  # The second sign was taken to open `<u, v>`.
_EXPECTED = {
    "NUMBER": "a number",
    "NAME": "a name",
    "LABEL": "the name of a fact or a theorem",
    "TIMES": "an operator",
    "RELATION": "a comparison",
    "_OPEN": "'('",
    "_CLOSE": "')'",
    "_CLOSE_INDEX": "']'",
    "_END_FLOOR": "'⌋'",
    "_END_CEIL": "'⌉'",
    "_COMMA": "','",
    "_COLON": "':'",
    "_EQUALS": "'='",
    "_CLOSE_FENCE": "a closing bar",
    "_CLOSE_SET": "'}'",
    "_ON": "'on'",
    "_THEN": "'then'",
    "_ELSE": "'else'",
    "BY": "'by'",
    "$END": "the end",
}
_ADVICE = {
    **dict.fromkeys(("if", "where", "when"), "write a condition first, as in 'x > 0 implies ...'"),
    "integer": "declare it with --integer or an 'integer' line, or assume 'n in Z'",
    "!": "write != for different, and 'not' before a formula",
    ";": "write 'and' between formulas",
    "abs": "write abs(x) for an absolute value, and 'or' between formulas",
    "&": "write 'and' between formulas",
    "[": "square brackets hold a family's indices; group with round ones",
    "^": "use brackets to show what is raised to the power",
    "∑": "write a sum as sum(i in 1..n: x[i]), or in LaTeX",
    "∏": "write a product as prod(i in 1..n: x[i]), or in LaTeX",
    "forall": "write 'forall t in 1..T: ...' before the formula",
}


@cache
def _parser(start: str) -> Lark:
    return parser_for(Path(__file__).with_name("grammar.lark"), start)


def parse(
    source: Source,
    start: int,
    end: int,
    form: str | None = None,
    tokens: Iterable[Token] | None = None,
    shorthand: bool = True,
) -> Node:
    """The tree of a formula, or of the rest of a proof file's line if the grammar's `form` of it is given.

    `tokens` stand in for the text, if it is LaTeX. Without `shorthand`, such forms as `2x` are refused.
    """
    source.require_short(start, end)

    def begin() -> InteractiveParser:
        parser = _parser("line" if form else "whole").parse_interactive("")
        if form:
            parser.feed_token(Token(f"_AS_{form}", ""))
        return parser

    parser, taken = begin(), []
    if tokens is None:
        tokens = scan(source, start, end, parser.choices)
        tokens = written_out(source, tokens, end, form) if shorthand else tokens
    try:
        for token in punctuated(source, tokens, end, form):
            if token.type == "_ELSE" and _follows_a_formula(parser):
                token = token.update("_OTHERWISE")
            parser.feed_token(token)
            taken.append(token)
        token = Token("$END", "", start + len(source.text[start:end].rstrip()))
        tree: Node = parser.feed_token(token)
    except UnexpectedToken:
        # The parser reduced before it failed, and so forgot some of what it could have taken.
        parser = begin()
        for earlier in taken:
            parser.feed_token(earlier)
        accepted: set[str] = parser.accepts()  # type: ignore[no-untyped-call]
        raise _unexpected(source, token, accepted, taken[-2:]) from None
    if isinstance(tree, Tree) and any(token.type in ("FOR", "_ALSO", "_OPEN_SET", "NOT") for token in taken):
        rewrite(source, tree)
    return tree


def _follows_a_formula(parser: InteractiveParser) -> bool:
    """Whether what the parser holds since the `then` that still lacks its `else` is a formula."""
    inner = 0  # Conditional terms that are complete, and are being passed over.
    for part in reversed(parser.parser_state.value_stack):
        kind = getattr(part, "type", "")
        if not inner and (is_formula(part) or kind in ("RELATION", "IN", "_THEN")):
            return kind != "_THEN"
        inner += (kind == "_ELSE") - (kind == "IF")
    return False


def _unexpected(source: Source, token: Token, accepted: set[str], before: list[Token]) -> InputError:
    if "TIMES" in accepted:
        accepted.discard("_OPEN")
    *others, last = [words for kind, words in _EXPECTED.items() if kind in accepted] or ["something else"]
    at = position(token)
    written = source.text[at : token.end_pos] if token.end_pos else token.value
    found = "nothing follows" if token.type == "$END" else f"found {written[:30]!r}"
    cause = f"expected {', '.join(others)}{' or ' if others else ''}{last}, but {found}"
    begins_line = source.is_file and not source.text[source.text.rfind("\n", 0, at) + 1 : at].strip()
    if before and before[-1].type == "_CLOSE_FENCE" and token.type == "NUMBER" and before[-1].end_pos == at:
        cause += "; this may be a power or a norm's order that was pasted flat, so write ^ or _ before it"
    elif token == "!" and before and before[-1].type in ("NAME", "NUMBER", "_CLOSE"):
        cause += "; write != for different, and n! as prod(i in 1..n: i)"
    elif "_COMMA" in accepted and _NO_ANGLE.search(source.text, source.text.rfind("\n", 0, at) + 1, at):
        cause += "; =< and << are no comparisons, so write <= or <"
    elif [part.type for part in before] == ["NAME", "TIMES"] and before[1] == "*":
        cause += f"; a star is a product, so write {before[0]}_star for a starred name"
    elif token.type == "_OTHERWISE" and "_ELSE" in accepted:
        cause = "an 'if' inside a comparison chooses between terms, but this one has a formula after 'then'"
    elif token.value in _ADVICE:
        cause += f"; {_ADVICE[token.value]}"
    elif token.type in _OPERANDS and begins_line:
        cause += "; a line continues the one above unless it begins with a keyword, such as 'given' or 'step'"
    elif token.type in _OPERANDS and "TIMES" in accepted:
        cause += "; write * for a product, as in 2*x, and brackets for a function, as in log(x)"
    return source.error(at, cause)
